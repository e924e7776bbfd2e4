"""A list of authorities in SQLite, so that one of millions of rows is searched without being held in memory."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from legal_assets.core.atomic import replacing
from legal_assets.tasks.open.authorities.parties import search_words, sides
from legal_assets.tasks.open.authorities.records import Authority, volume_and_page

_TABLES = """
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    CREATE TABLE entries (id INTEGER PRIMARY KEY, name TEXT, year INTEGER, court TEXT, line TEXT);
    -- The page has no type, so that the section 240.10 does not become the number 240.1.
    CREATE TABLE citations (volume TEXT COLLATE NOCASE, page, entry INTEGER);
    CREATE VIRTUAL TABLE names USING fts5(first, second, content = '', detail = column, columnsize = 0);
    CREATE TABLE warnings (causes TEXT);
"""
_INDEXES = """
    CREATE INDEX by_citation ON citations (volume, page, entry);
    CREATE INDEX by_entry ON citations (entry);
"""
_NAMED = """
    SELECT id FROM names CROSS JOIN entries ON id = names.rowid
    WHERE names MATCH ? AND (? IS NULL OR year IS NULL OR year = ?) LIMIT ?
"""
_ROWS_AT_ONCE = 10_000
# A name such as "State v. Smith" has thousands of cases. The first of them show that it exists.
_MOST_NAMESAKES = 2000


class Entry(NamedTuple):
    """Entries with one id are parts of one authority: CourtListener keeps names and citations in two files."""

    id: int
    keys: tuple[str, ...] = ()
    # None for a part that holds only citations.
    name: str | None = None
    year: int | None = None
    court: str = ""
    # The list's own line, where it has lines and not columns.
    line: str = ""


class AuthorityIndex:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    @classmethod
    def in_memory(cls, entries: Iterable[Entry]) -> Self:
        database = sqlite3.connect(":memory:", check_same_thread=False)
        _fill(database, entries, ())
        return cls(database)

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True, check_same_thread=False))

    @staticmethod
    def write(path: Path, entries: Iterable[Entry], warnings: Sequence[str]) -> None:
        """Reading `entries` may add to `warnings`."""
        with replacing(path) as scratch, closing(sqlite3.connect(scratch)) as database:
            _fill(database, entries, warnings)

    def warnings(self) -> list[str]:
        return list(json.loads(self._database.execute("SELECT causes FROM warnings").fetchone()[0]))

    @cached_property
    def has_names(self) -> bool:
        return bool(self._database.execute("SELECT 1 FROM entries WHERE name != '' LIMIT 1").fetchone())

    def cited_as(self, key: str) -> Iterator[Authority]:
        query = "SELECT DISTINCT entry FROM citations WHERE volume = ? AND page = ?"
        return self._authorities(self._database.execute(query, volume_and_page(key)).fetchall())

    def named_like(self, name: str, year: int | None) -> Iterator[Authority]:
        """Those that have all the words of the name, and then those that have one word of each party."""
        parties = [search_words(party) for party in sides(name)]
        columns = ("first", "second") if len(parties) == 2 else ("{first second}",)
        for joint in (" AND ", " OR ") if all(parties) else ():
            terms = (
                joint.join(f'"{word}"' for word in words[: -1 if joint == " AND " else None] or words)
                for words in parties
            )
            match = " AND ".join(f"{column}: ({term})" for column, term in zip(columns, terms, strict=True))
            yield from self._authorities(self._database.execute(_NAMED, (match, year, year, _MOST_NAMESAKES)))

    def next_first_page(self, key: str) -> int | None:
        """Where the next listed case of that volume starts."""
        query = "SELECT min(page) FROM citations WHERE volume = ? AND page > ?"
        (page,) = self._database.execute(query, volume_and_page(key)).fetchone()
        return page if isinstance(page, int) else None

    def _authorities(self, ids: Iterable[tuple[int]]) -> Iterator[Authority]:
        for row in ids:
            cited = self._database.execute("SELECT trim(volume || ' ' || page) FROM citations WHERE entry = ?", row)
            keys = tuple(key for (key,) in cited)
            listed = self._database.execute("SELECT name, year, court, line FROM entries WHERE id = ?", row)
            name, year, court, line = listed.fetchone() or ("", None, "", "")
            decided = f"{court} {year or ''}".strip()
            text = line or ", ".join(filter(None, (name, *keys))) + (f" ({decided})" if decided else "")
            yield Authority(text, "listed", keys, name, year, court)


def _fill(database: sqlite3.Connection, entries: Iterable[Entry], warnings: Sequence[str]) -> None:
    database.executescript(_TABLES)
    remaining = iter(entries)
    while batch := list(islice(remaining, _ROWS_AT_ONCE)):
        described = ((each.id, each.name, each.year, each.court, each.line) for each in batch if each.name is not None)
        database.executemany("INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?, ?)", described)
        cited = ((*volume_and_page(key), each.id) for each in batch for key in each.keys)
        database.executemany("INSERT INTO citations VALUES (?, ?, ?)", cited)
        named = ((each.id, *_searched(each.name)) for each in batch if each.name)
        database.executemany("INSERT INTO names (rowid, first, second) VALUES (?, ?, ?)", named)
    database.execute("INSERT INTO warnings VALUES (?)", [json.dumps(list(warnings))])
    database.executescript(_INDEXES)


def _searched(name: str) -> tuple[str, str]:
    first, second, *_ = *(" ".join(search_words(party)) for party in sides(name)), ""
    return first, second
