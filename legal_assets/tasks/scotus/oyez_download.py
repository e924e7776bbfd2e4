"""Cases and their hearings from the Oyez API."""

from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from legal_assets.core.downloads import Download, PoliteClient
from legal_assets.core.errors import ConfigError, InputError, Problem
from legal_assets.core.file_names import safe_file_name
from legal_assets.core.progress import progress
from legal_assets.files.json_files import read_json
from legal_assets.tasks.scotus.transcripts.oyez_json import is_case, is_hearing

API = "https://api.oyez.org"
_TERMS = "Oyez texts are by Oyez, Inc., under CC BY-NC 4.0: give credit, and use them for non-commercial purposes only."
# A petition that is held, or a case that is argued again, is listed up to three terms after its filing.
_TERMS_TRIED = 4


class Oyez:
    terms = _TERMS
    next_command = "generate"

    def fetch(
        self, client: PoliteClient, mirror: str | None, folder: Path, term: int | None, docket: str | None
    ) -> Download:
        if docket and (first_term := term or term_of(docket)):
            terms = [term] if term else list(range(first_term, first_term + _TERMS_TRIED))
            return fetch_docket(client, mirror or API, terms, docket.strip(), folder)
        if term:
            return fetch_term(client, mirror or API, term, folder)
        raise ConfigError("Give --term YEAR, and --docket NUMBER too for a single case.")


def term_of(docket: str) -> int | None:
    """The term in which a docket such as 24-362 was filed. It may have been argued in that one or a later one."""
    year = docket[:2]
    if not year.isdigit() or docket[2:3].upper() not in ("-", "A"):
        return None
    return int(year) + (1900 if int(year) >= 55 else 2000)


def fetch_term(client: PoliteClient, api: str, term: int, folder: Path) -> Download:
    url = f"{api}/cases?per_page=0&filter=term:{term}"
    listed, _ = client.document(url)
    if not isinstance(listed, list) or not listed:
        raise InputError(url, f"Oyez lists no cases for the term {term}")
    download = Download()
    with progress(f"term {term}", len(listed), "cases") as advance:
        for case in listed:
            docket = str(case.get("docket_number") or "")
            try:
                _fetch_case(
                    client,
                    _on(api, case.get("href")) or _case_url(api, term, docket),
                    api,
                    f"{term}.{docket}",
                    folder,
                    download,
                )
            except InputError as error:
                download.problems.append(error.problem)
            advance(1)
    return download


def fetch_docket(client: PoliteClient, api: str, terms: list[int], docket: str, folder: Path) -> Download:
    """The case from the first of these terms that has it."""
    download = Download()
    for term in terms:
        # Oyez files a few cases under their docket number with a space at the end.
        for spelling in (docket, f"{docket} "):
            try:
                _fetch_case(client, _case_url(api, term, spelling), api, f"{term}.{docket}", folder, download)
            except InputError:
                continue
            return download
    raise InputError(
        api, f"Oyez has no case {docket} in the term {' or '.join(map(str, terms))}. Give another with --term"
    )


def _case_url(api: str, term: int, docket: str) -> str:
    return f"{api}/cases/{term}/{quote(docket, safe='')}"


def _on(api: str, href: str | None) -> str | None:
    """Links are followed on the chosen server only, so a mirror is never left."""
    return api + urlsplit(href).path if href else None


def _hearings(case: dict[str, Any], name: str, folder: Path) -> dict[Path, str | None]:
    audio = filter(None, case.get("oral_argument_audio") or ())
    return {folder / f"{name}-t{number:02}.json": each.get("href") for number, each in enumerate(audio, 1)}


def _fetch_case(client: PoliteClient, url: str, api: str, name: str, folder: Path, download: Download) -> None:
    name = safe_file_name(name.strip())
    path = folder / f"{name}.json"
    # A case with a hearing still to come, or still to be transcribed, is asked for again.
    if path.is_file() and (known := _hearings(read_json(path), name, folder)) and all(map(Path.is_file, known)):
        download.already_there += 1 + len(known)
        return
    case, content = client.document(url)
    if not isinstance(case, dict) or not is_case(case):
        raise InputError(url, "Oyez has no such case")
    download.save(path, content)
    for hearing_path, href in _hearings(case, name, folder).items():
        if hearing_path.is_file():
            download.already_there += 1
        elif hearing_url := _on(api, href):
            _fetch_hearing(client, hearing_url, hearing_path, download)


def _fetch_hearing(client: PoliteClient, url: str, path: Path, download: Download) -> None:
    try:
        hearing, content = client.document(url)
    except InputError as error:
        download.problems.append(error.problem)
        return
    if isinstance(hearing, dict) and is_hearing(hearing) and hearing["transcript"]:
        download.save(path, content)
    else:
        download.problems.append(Problem(path.stem, "Oyez has no transcript of this hearing", warning=True))
