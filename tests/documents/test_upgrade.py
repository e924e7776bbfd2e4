"""A home that release 9841e41 makes with its own code, and its own reading of documents."""

import os
import shutil
import subprocess
import sys

from tests.documents.word_files import paragraph, table, write_word
from tests.mock_openai import MockOpenAI
from tests.support import unpack_release
from tests.tasks.open.conftest import Firm, reply


def test_only_the_rows_whose_document_reads_differently_are_asked_again(tmp_path, tmp_path_factory, data, monkeypatch):
    changed = ["clause_numbers.docx", "empty_cells.docx", "encoded.eml", "filled_form.pdf", "struck_text.docx"]
    for name in changed:
        shutil.copyfile(data / "faults" / "documents" / name, tmp_path / name)
    shutil.copyfile(min((data / "contracts" / "full_contract_pdf").iterdir(), key=os.path.getsize), tmp_path / "a.pdf")
    write_word(tmp_path / "b.docx", paragraph("1. Rent") + paragraph() + table(["Roof", "X"]) + paragraph("End"))
    (tmp_path / "c.txt").write_bytes(b"\r\nLease\r\n\r\n1. Rent is due. \r\n")
    cells = [*changed, "a.pdf", "b.docx", "c.txt", "a.pdf; c.txt", ""]
    monkeypatch.chdir(tmp_path)
    with MockOpenAI(reply) as server:
        (firm := Firm(tmp_path, server)).define()
        rows = [(f"Invented question {number}?", "Yes.", cell) for number, cell in enumerate(cells)]
        firm.write(rows, ("question", "reference", "attachments"))
        code = unpack_release("9841e41", tmp_path_factory.mktemp("code"))
        environment = os.environ | {"PYTHONPATH": str(code), "LEGAL_ASSETS_HOME": str(firm.home)}
        arguments = ["run", "--data", "leases.csv", "--model", "a", "--judge", "judge", "--no-baselines"]
        subprocess.run([sys.executable, "-m", "legal_assets", *arguments], env=environment, check=True)
        assert firm.asked("a") == firm.asked("judge") == len(cells)

        assert firm.run(judge="judge").exit_status == 0
        asked = [call.prompt.split()[1] for call in server.calls if call.body["model"] == "a"]
        assert (sorted(asked), firm.asked("judge")) == (changed, len(changed))
        assert firm.metric()[1:] == (len(cells), True)
