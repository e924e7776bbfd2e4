import pytest
from pydantic import BaseModel

from legal_assets.core.errors import InputError
from legal_assets.files.yaml_files import read_yaml


class Settings(BaseModel, extra="forbid"):
    temperature: float


def read(tmp_path, content):
    (tmp_path / "a.yaml").write_text(content, encoding="utf-8")
    return read_yaml(tmp_path / "a.yaml")


def test_scalars_mean_what_they_look_like(tmp_path):
    value = read(tmp_path, 'a: [No, on, 010, 1:30, 2024-01-02, 1e-5, 12, true, null, "\\ud83d\\ude00"]\nb:').value
    assert value == {"a": ["No", "on", "010", "1:30", "2024-01-02", 1e-5, 12, True, None, "😀"], "b": None}


def test_blocks_and_tagged_text_are_plain_text(tmp_path):
    assert read(tmp_path, "a: >\n  x\n  y\nb: !!str 5").value == {"a": "x y\n", "b": "5"}


def test_a_merged_key_may_be_overridden(tmp_path):
    assert read(tmp_path, "a: &a {x: 1, y: 2}\nb:\n  <<: *a\n  x: 3").value["b"] == {"x": 3, "y": 2}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a:\n  x: 1\n  x: 2", "line 3: the key 'x' was already given$"),
        ("a:\n\tx: 1", "line 2: .* not tabs"),
        ("a: 1\nb: \x07", "line 2: holds a control character"),
        ("a: !!python/name:os.getcwd", "the tag .*os.getcwd is not allowed"),
        ("a: {{question}}", "put a value that starts with {{ in quotes"),
        ("[" * 102 + "]" * 102, "nested deeper"),
        ("[" * 600, "nested deeper"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9)), "aliases expanded"),
    ],
    ids=range(8),
)
def test_a_fault_names_its_line_and_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("temprature: 1", "line 3: unknown key 'temprature'; did you mean 'temperature'"),
        ("temperature: warm", "line 3: mine.temperature: Input should be a valid number"),
    ],
)
def test_a_wrong_setting_names_its_line(tmp_path, setting, cause):
    file = read(tmp_path, f"# models\nmine:\n  {setting}")
    with pytest.raises(InputError, match=cause):
        file.validate(Settings, file.value["mine"], "mine")


def test_no_break_spaces_from_a_web_page_count_as_layout(tmp_path):
    assert read(tmp_path, "a:\n\xa0\xa0b:\xa0§\xa0823").value == {"a": {"b": "§\xa0823"}}
