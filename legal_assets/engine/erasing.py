"""`forget --erase`: what a home holds of some files, and its removal.

Stored rows are removed by the files that they were made from. A cache or note that cannot say what it came from keeps
only what the remaining data accounts for.
"""

import json
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.core.hashing import file_sha256, fingerprint
from legal_assets.core.home import Home
from legal_assets.engine import preparation
from legal_assets.engine.kept_replies import KeptReplies
from legal_assets.engine.stages import reviewing
from legal_assets.store import catalog, garbage, history, locations, response_cache, spending
from legal_assets.store.facts import InputFile
from legal_assets.store.partitions import Partition
from legal_assets.store.presence import Presence
from legal_assets.store.rehearsal import Rehearsal
from legal_assets.store.store import Store
from legal_assets.tasks.base import REFERRED, Source
from legal_assets.tasks.registry import question_maker
from legal_assets.tasks.stored import available_task_splits, stored_sources

# What an erasure that was killed had found. The evidence for it may be gone by now.
_UNFINISHED = "erasing"
# A hash of each path that was erased, so that erasing it again is not taken for a typing error.
_FINISHED = "erased"
# These only save time or show the latest state, and an error message in them may quote any prompt.
_REMOVED_WHOLE = ("report.html", "datasets", garbage.HANDOVERS)
_CLEARED_NOTES = ("automation_failures", "early_verdicts", "backfills")
_OWN_ENTRIES = (
    *("format.json", "results.duckdb", "catalogs", "dagster", "data", "documents", "generated", "generated-sample"),
    *("history", "imported", "indexes", "ledger", "links", "locks", "notes", "responses", "spend"),
    *("models.yaml", "cluster.yaml", "automation.yaml", *_REMOVED_WHOLE),
)
# Many matters may have the same task file or list of authorities, so equal content does not show a moved file.
_OFTEN_ALIKE = (".yaml", ".yml", ".txt")


@dataclass(frozen=True)
class Erasure:
    """What `forget --erase` deletes."""

    paths: list[str]
    # The files under those paths or attached to them, also under names that they had before.
    files: list[str]
    # The tasks that lose all their results, replaced ones included.
    tasks: list[str]
    # Those of them that other files feed too. Their next run takes the remaining replies from the cache.
    shared_tasks: list[str]
    results: int
    replies: int
    reviews: int
    # Earlier catalogs in which somebody made tables of their own.
    written_catalogs: list[Path]
    # What may hold the same text, and stays.
    warnings: list[str]

    def describe(self) -> str:
        lines = [
            f"This deletes for good what the home holds of {', '.join(self.paths)}:",
            f"- the text of {len(self.files)} files, and all that was made from it",
            f"- {self.results} results, replaced ones included" + f", on {', '.join(self.tasks)}" * bool(self.tasks),
            f"- {self.replies} cached replies of models and judges, which no remaining data accounts for",
            f"- {self.reviews} reviews by people, which cannot be made again",
            "- Dagster's record of all past runs, the home's report.html and datasets/, and the errors in spend",
            *(f"- {database}, with the tables that somebody made in it" for database in self.written_catalogs),
            *(f"{task} has other files too. Run it again: their replies stay cached." for task in self.shared_tasks),
            "Your own files stay, as do exports, reports and review sheets that were written elsewhere.",
            *(f"warning: {warning}" for warning in self.warnings),
        ]
        return "\n".join(lines)


@dataclass
class _Files:
    """The files to erase. It is saved in the note of an unfinished erasure."""

    paths: list[str]
    files: list[str] = field(default_factory=list)
    # The results on questions generated from a file are known only by their question files being gone.
    may_have_generated: bool = False
    # The tasks that they fed, each as TASK/SPLIT.
    tasks: list[str] = field(default_factory=list)
    are_replies_erased: bool = False

    def covers(self, path: str | Path) -> bool:
        return str(path) in self.files or _lies_in(self.paths, path)


def _lies_in(paths: Sequence[str], path: str | Path) -> bool:
    real = [str(Path(each).resolve()) for each in paths if not locations.is_remote(each)]
    return locations.covers(paths, path) or locations.covers(real, Path(path).resolve())


class Eraser:
    def __init__(self, store: Store, paths: Sequence[str]) -> None:
        """Finds the files, and changes nothing."""
        self._store, self._home = store, store.home
        unfinished = _Files(**self._home.recall(_UNFINISHED) or {"paths": []})
        self._erased = _Files(list(dict.fromkeys([*unfinished.paths, *paths])), unfinished.files)
        self._erased.tasks, self._erased.may_have_generated = unfinished.tasks, unfinished.may_have_generated
        self._erased.are_replies_erased = unfinished.are_replies_erased and set(paths) <= set(unfinished.paths)
        self._find_files([path for path in paths if path not in unfinished.paths])
        self._erased.tasks = sorted(self._tasks(stored_sources(store)))

    def foresee(self) -> Erasure:
        """What `erase` will delete. Raises ConfigError if some of it would be read again."""
        self._refuse_beside_a_run()
        after = Rehearsal(self._home)
        self._forget(after)
        # A rehearsal deletes no file.
        copies = self._imported_copies()
        sources = [each for each in stored_sources(after) if each.path not in copies]
        self._refuse_if_still_read(sources)
        made, tasks = self._made_from(sources), self._tasks(sources)
        kept = KeptReplies(self._store, after, made, tasks, self._erased.covers)
        old_catalogs = (self._home.root / catalog.FOLDER).glob(f"*/{self._home.database.name}")
        return Erasure(
            self._erased.paths,
            self._erased.files,
            sorted(tasks),
            sorted(tasks & {str(fed) for source in sources for fed in source.feeds}),
            len({each.version for each in made if each.asset == history.RESULT_ASSET}),
            0 if self._erased.are_replies_erased else response_cache.prune(self._home, kept.keeps, dry_run=True),
            0 if self._erased.are_replies_erased else reviewing.erase_reviews(after, tasks, kept.answers, dry_run=True),
            list(filter(catalog.was_written_to, old_catalogs)),
            list(self._what_stays(sources)),
        )

    def erase(self) -> None:
        """Everything but Dagster's records. Each step can be repeated, and `finish` comes last."""
        store, erased = self._store, self._erased
        self._refuse_beside_a_run()
        self._save()
        self._forget(store)
        sources = stored_sources(store)
        made, tasks = self._made_from(sources), self._tasks(sources)
        erased.tasks = sorted(tasks)
        if not erased.are_replies_erased:
            # First, as the results of a task that has other files too tell which replies those need.
            kept = KeptReplies(store, store, made, tasks, erased.covers)
            reviewing.erase_reviews(store, tasks, kept.answers)
            response_cache.prune(self._home, kept.keeps)
            erased.are_replies_erased = True
        self._save()
        store.retire([each for each in made if store.get(each.asset, each.key) == each])
        history.remove(self._home, {each.version for each in made})
        self._erase_leftovers(sources)
        with self._home.lock("publish"):
            self._home.database.unlink(missing_ok=True)
            _remove(self._home.root / catalog.FOLDER)
        store.publish()
        garbage.collect(store, timedelta(0))

    def finish(self) -> None:
        with self._home.editing(_FINISHED) as finished:
            finished |= dict.fromkeys(map(fingerprint, self._erased.paths), True)
        with self._home.editing(_UNFINISHED) as note:
            note.clear()

    def _save(self) -> None:
        with self._home.editing(_UNFINISHED) as note:
            note |= vars(self._erased)

    def _refuse_beside_a_run(self) -> None:
        if Presence(self._home, garbage.RUNS).alive() or Presence(self._home, garbage.HANDOVERS).alive():
            raise ConfigError(f"A run is at work in {self._home.root}, and could store the text again. Wait for it.")

    def _partitions(self) -> list[Partition]:
        archived = (history.load(record)[0] for record in history.records(self._home))
        return [*self._store.all(trials=True), *archived]

    def _find_files(self, named: Sequence[str]) -> None:
        sources, erased = stored_sources(self._store), self._erased
        inputs = {(file["path"], file["sha256"]) for each in self._partitions() for file in _inputs(each)}
        inputs |= {(str(source.path), source.sha256) for source in sources}
        inputs |= {(origin["path"], origin["sha256"]) for origin in _imported_origins(self._home).values()}
        found = {str(source.path) for source in sources if source.location in erased.paths}
        found |= {path for path, _ in inputs if _lies_in(erased.paths, path) or _is_hub_copy(erased.paths, path)}
        for path in named:
            self._refuse_if_unknown(path, [each for each, _ in inputs])
        hashes = {sha256 for path, sha256 in inputs if path in found}
        hashes |= {file_sha256(path) for path in map(Path, named) if path.is_file()}
        current = {str(source.path) for source in sources}
        moved = {path for path, sha256 in inputs if sha256 in hashes and not path.endswith(_OFTEN_ALIKE)} - current
        erased.files = sorted({*erased.files, *found, *moved, *self._companions(sources, found)})
        erased.files += [str(copy) for copy in self._imported_copies() if str(copy) not in erased.files]
        kinds = [source.kind for source in sources if str(source.path) in found]
        is_one_known_file = all(path in found for path in named)
        erased.may_have_generated |= bool(set(kinds) & set(question_maker().kinds)) or not (kinds or is_one_known_file)
        self._hashes = hashes

    def _refuse_if_unknown(self, path: str, inputs: Sequence[str]) -> None:
        if _lies_in([str(self._home.root)], path) or path == str(self._home.root):
            raise ConfigError(f"{path} lies in the home. Name the file that you gave to --data or to import.")
        ordered = (each for order in self._home.recall("orders").values() for each in order.get("data", ()))
        known = [*locations.remembered(self._home), *ordered, *inputs]
        is_known = any(_lies_in([path], each) or _is_hub_copy([path], each) for each in known)
        if not (is_known or Path(path).exists() or fingerprint(path) in self._home.recall(_FINISHED)):
            raise unknown_name("location", path, known)

    def _imported_copies(self) -> list[Path]:
        return [copy for copy, origin in _imported_origins(self._home).items() if self._erased.covers(origin["path"])]

    def _companions(self, sources: Sequence[Source], found: Collection[str]) -> Iterator[str]:
        """The attachments, task files and lists that only these files' questions use."""
        tables = {
            items.key.task_split: {row["source"] for row in self._store.rows(items, "items", ["source"])}
            for items in self._store.all("items")
        }
        for source in sources:
            if source.kind != REFERRED:
                for fed in source.feeds:
                    tables.setdefault(fed, set()).add(str(source.path))
        # A task file has no questions of its own, and goes with its tables.
        tables = {
            fed: {path for path in paths if not path.endswith((".yaml", ".yml"))} for fed, paths in tables.items()
        }
        ended = {fed for fed, paths in tables.items() if paths and paths <= set(found)}
        ended |= {
            fed for source in sources if str(source.path) in found and _is_task_file(source) for fed in source.feeds
        }
        return (str(source.path) for source in sources if source.feeds and set(source.feeds) <= ended)

    def _forget(self, store: Store) -> None:
        """Stop reading the files, and read what remains."""
        erased = self._erased
        locations.drop(store.home, erased.paths, erased.files)
        for name in ("orders", "generation_orders"):
            with store.home.editing(name) as orders:
                for key, order in list(orders.items()):
                    if order.get("data"):
                        order["data"] = [each for each in order["data"] if not erased.covers(each)]
                        if not order["data"]:
                            del orders[key]
        if not isinstance(store, Rehearsal):
            for copy in self._imported_copies():
                copy.unlink()
        # Or else a task whose other files cannot be read would keep its earlier items.
        store.retire(fed := [items for items in store.all("items") if self._is_made_from_them(items)])
        preparation.prepare(store, None, remote=False)
        tasks = {*erased.tasks, *(str(items.key.task_split) for items in fed)}
        store.retire([checks for checks in store.all("checks") if str(checks.key.task_split) in tasks])
        preparation.update_items(store, [each for each in available_task_splits(store) if str(each) in tasks])

    def _refuse_if_still_read(self, sources: Sequence[Source]) -> None:
        for source in sources:
            if _lies_in(self._erased.paths, source.path):
                users = (each for each in sources if set(each.feeds) & set(source.feeds) and each is not source)
                tables = [str(each.path) for each in users if each.kind != REFERRED or _is_task_file(each)]
                raise ConfigError(
                    f"Nothing was erased, because {source.path} would be read again for "
                    f"{', '.join(tables or map(str, source.feeds))}. Take it out of there, or erase that too."
                )

    def _is_made_from_them(self, partition: Partition, current: Collection[str] | None = None) -> bool:
        def is_dropped_question_file(path: str) -> bool:
            is_generated = Path(path).is_relative_to(self._home.generated(sample=False))
            is_related = self._erased.may_have_generated or any(
                each.startswith(f"{partition.key.task}/") for each in self._erased.tasks
            )
            return is_generated and is_related and current is not None and path not in current

        return any(
            self._erased.covers(each["path"]) or is_dropped_question_file(each["path"]) for each in _inputs(partition)
        )

    def _made_from(self, sources: Sequence[Source]) -> list[Partition]:
        current = {str(source.path) for source in sources}
        return [each for each in self._partitions() if self._is_made_from_them(each, current)]

    def _tasks(self, sources: Sequence[Source]) -> set[str]:
        return {*self._erased.tasks, *(str(each.key.task_split) for each in self._made_from(sources))}

    def _erase_leftovers(self, sources: Sequence[Source]) -> None:
        root, hashes = self._home.root, {source.sha256 for source in sources}
        unused_texts = (path for path in root.glob("documents/*") if path.name.partition(".")[0] not in hashes)
        links = (path for path in root.glob("links/*/*/*") if self._erased.covers(path))
        for path in [*(root / name for name in _REMOVED_WHOLE), *unused_texts, *links, *root.rglob(".*.tmp")]:
            _remove(path)
        for name in _CLEARED_NOTES:
            with self._home.editing(name) as note:
                note.clear()
        spending.remove_error_messages(self._home)

    def _what_stays(self, sources: Sequence[Source]) -> Iterator[str]:
        for source in sources:
            is_copy = source.sha256 in self._hashes and not source.path.name.endswith(_OFTEN_ALIKE)
            if is_copy or str(source.path) in self._erased.files:
                yield f"{source.path} is still read, so its text stays."
        for path in sorted(self._home.root.glob("[!.]*")):
            if path.name not in _OWN_ENTRIES:
                yield f"{path} was put into the home by hand or with --output, and stays."


def _inputs(partition: Partition) -> Sequence[InputFile]:
    return partition.dataset.input_files


def _is_task_file(source: Source) -> bool:
    return source.path.suffix.lower() in (".yaml", ".yml")


def _is_hub_copy(paths: Sequence[str], path: str) -> bool:
    """Whether the file lies where the Hub's client keeps one of these datasets."""
    names = (locations.hub_repository(each) for each in paths if locations.is_remote(each))
    return any(f"datasets--{name.replace('/', '--')}" in Path(path).parts for name in names)


def _imported_origins(home: Home) -> dict[Path, dict[str, str]]:
    """For each copy of imported outputs, the `path` and `sha256` of the user's file."""
    found = {}
    for copy in home.imported.rglob("*.jsonl"):
        with suppress(ValueError, KeyError), copy.open("rb") as file:
            found[copy] = json.loads(file.readline())["origin"]
    return found


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
