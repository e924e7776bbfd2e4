"""Review tables, as the pipeline sees them. Each is a leaderboard of its own."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError, NearMissError, benchmark_name_error
from legal_assets.core.records import TaskSplit
from legal_assets.documents import names_files
from legal_assets.documents.review_tables import contract_key, field_columns, is_review_header
from legal_assets.files.candidate import Candidate
from legal_assets.files.keys import find_key, has_keys
from legal_assets.files.tables import TABLE_SUFFIXES
from legal_assets.tasks.base import ItemSet, Recognition, Source, Task, UsersTasks
from legal_assets.tasks.custom.columns import is_plain_header
from legal_assets.tasks.custom.data_files import data_files, refuse_namesakes
from legal_assets.tasks.custom.definition import Definition
from legal_assets.tasks.custom.names import task_split_of
from legal_assets.tasks.custom.task_files import YAML_SUFFIXES, read_task_file, task_file_beside
from legal_assets.tasks.fields import versions
from legal_assets.tasks.fields.altered.copies import (
    RECIPE_KIND,
    RECIPE_SUFFIX,
    altered_copies,
    read_recipe,
    recipe_among,
)
from legal_assets.tasks.fields.altered.export import export_copies
from legal_assets.tasks.fields.altered.maker import MAKER
from legal_assets.tasks.fields.columns import cell_value
from legal_assets.tasks.fields.items import ReviewTable, has_contracts_across, read_items
from legal_assets.tasks.fields.task import FieldsTask
from legal_assets.tasks.hooks import Exporter, QuestionMaker
from legal_assets.tasks.registry import is_benchmark_name

# A table with one of these is a list of questions or of answers, even if each row names a contract.
_NOT_FIELDS = ("question", "question_text", "prompt", "query", "frage", "问题", "answer", "prediction", "text")
_SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xlsm")


class ReviewTables(UsersTasks):
    name = "fields"
    # Before users' other tasks, which report what is wrong with a table or task file that cannot be read.
    precedence = 80

    @property
    def reader_version(self) -> str:
        return f"{versions.READER.value}+{versions.ALTERED_COPIES.value}"

    def recognise(self, candidate: Candidate) -> Recognition | None:
        if candidate.path.suffix == RECIPE_SUFFIX and read_recipe(candidate.path):
            return Recognition(RECIPE_KIND)
        if (definition := _definition(candidate.path)) is None:
            return None
        reviews = _local_reviews(definition)
        if not (definition.task_file or definition.settings.kind):
            if _answers_a_task_beside(reviews[0]):
                return Recognition("vendor_sheet")
            if not reviews[0].paths_in(reviews[0].document_column):
                cause = f"looks like a review table, but none of its contracts is in {candidate.path.parent}"
                raise NearMissError(candidate.path, f"{cause}; {definition.advice('`documents: FOLDER`')}")
        if is_benchmark_name(definition.name):
            raise benchmark_name_error(candidate.path, definition.name)
        needed = [definition.path, *(place for places in definition.data.values() for place in places)]
        needed += (path for review in reviews for path in review.paths_in(review.document_column).values())
        feeds = tuple(TaskSplit(definition.name, split) for split in definition.data)
        return Recognition("review_table", feeds, tuple(dict.fromkeys(map(str, needed))))

    def read(self, wanted: TaskSplit, sources: Sequence[Source]) -> ItemSet:
        if recipe := recipe_among(wanted, sources):
            return altered_copies(self.read(recipe.original, sources), recipe)
        feeding = [source for source in sources if wanted in source.feeds]
        definitions = filter(None, (_definition(source.path) for source in feeding))
        claims = {each.path: each for each in definitions if each.name == wanted.task}
        if not claims:
            return ItemSet()
        # A task file describes its table, which then makes no claim of its own.
        *others, definition = sorted(claims.values(), key=lambda each: each.task_file is not None)
        # The sample's files feed a split that they do not name.
        split = wanted.split if wanted.split in definition.data else next(iter(definition.data))
        paths = data_files(definition, split, feeding)
        refuse_namesakes(wanted.task, [*(other.path for other in others if other.path not in paths), definition.path])
        return read_items([ReviewTable.open(definition, path) for path in paths])

    def task(self, name: str, settings: Mapping[str, Any]) -> Task:
        return FieldsTask(name, settings)

    def exporters(self) -> Mapping[str, Exporter]:
        return {"altered-contracts": export_copies}

    def question_maker(self) -> QuestionMaker:
        return MAKER


def _definition(path: Path) -> Definition | None:
    """What the file says of a task of kind fields, if it is one's table or task file."""
    with suppress(InputError):
        if path.suffix.lower() in YAML_SUFFIXES:
            definition = read_task_file(path)
        elif path.suffix.lower() in TABLE_SUFFIXES:
            task, split = task_split_of(path)
            definition = task_file_beside(path) or Definition(task, path, {split: (str(path),)})
        else:
            return None
        settings = definition.settings
        if any((settings.kind, settings.fields, settings.date_order, settings.columns.document)):
            return definition if settings.kind in (None, "fields") else None
        if settings.columns.model_dump(exclude_none=True, exclude={"ignore"}) or settings.prompt:
            return None
        for table in _local_tables(definition)[:1]:
            names = definition.header(table, _is_any_header)
            if not (find_key(names, *_NOT_FIELDS) or is_plain_header(names)):
                return definition if _names_contracts(definition, table, names) else None
    return None


def _is_any_header(names: Sequence[str]) -> bool:
    return is_plain_header(names) or is_review_header(names)


def _names_contracts(definition: Definition, path: Path, names: Sequence[str]) -> bool:
    """Only a spreadsheet is searched for a column of files under any name, as other formats can be very large."""
    if not (is_review_header(names) or path.suffix.lower() in _SPREADSHEETS):
        return False
    if has_contracts_across(names):
        return True
    try:
        review = ReviewTable.open(definition, path)
    except InputError:
        # `recognise` opens it again, and names the fault.
        return is_review_header(names) and path.suffix.lower() in _SPREADSHEETS
    cells = [cell_value(row, review.document_column) for row in review.table.rows]
    is_named = names_files(cells) or 2 * len(review.paths_in(review.document_column)) > len(cells)
    return is_named and len(review.table.columns) > 1


def _local_tables(definition: Definition) -> list[Path]:
    return [Path(place) for places in definition.data.values() for place in places if Path(place).is_file()]


def _local_reviews(definition: Definition) -> list[ReviewTable]:
    return [ReviewTable.open(definition, path) for path in _local_tables(definition)]


def _answers_a_task_beside(sheet: ReviewTable) -> bool:
    """Whether a task file in its folder describes another table with these contracts and fields."""

    def contracts(review: ReviewTable) -> set[str]:
        return {contract_key(cell_value(row, review.document_column)) for row in review.table.rows}

    fields = list(field_columns(sheet.table.columns))
    for path in sorted(sheet.table.path.parent.iterdir()):
        if path.suffix.lower() in YAML_SUFFIXES and (definition := _definition(path)):
            with suppress(InputError):
                for review in _local_reviews(definition):
                    shared = sum(has_keys(review.table.columns, name) for name in fields)
                    if (
                        review.table.path != sheet.table.path
                        and 2 * shared > len(fields)
                        and contracts(review) & contracts(sheet)
                    ):
                        return True
    return False


BENCHMARK = ReviewTables()
