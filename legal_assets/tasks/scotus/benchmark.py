"""The oral-argument benchmark, as the pipeline sees it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.tasks.base import GENERATED_SPLIT, Benchmark, ItemSet, Recognition, Source, Task
from legal_assets.tasks.hooks import Exporter, QuestionMaker
from legal_assets.tasks.scotus import versions
from legal_assets.tasks.scotus.backgrounds import FOREIGN_BACKGROUND, cases_with_foreign_background
from legal_assets.tasks.scotus.items import build_items
from legal_assets.tasks.scotus.kinds import KINDS, PUBLISHED_SPLIT
from legal_assets.tasks.scotus.prompts import load_wording
from legal_assets.tasks.scotus.question_files import QuestionFile, kind_of, read_question_file
from legal_assets.tasks.scotus.question_maker import TranscriptQuestions
from legal_assets.tasks.scotus.task import OralArgumentTask
from legal_assets.tasks.scotus.transcripts.reading import transcript_kind

if TYPE_CHECKING:
    from legal_assets.core.downloads import Downloadable


class OralArguments(Benchmark):
    name = "scotus"
    title = "Oral arguments"
    checks = MappingProxyType({"background_is_facts": "No case has a dialogue in place of its facts."})

    def __init__(self) -> None:
        self.levels = {kind.name: (task,) for task, kind in KINDS.items()}

    @property
    def reader_version(self) -> str:
        return fingerprint(load_wording(), versions.READER.value)

    def recognise(self, candidate: Candidate) -> Recognition | None:
        if kind := transcript_kind(candidate):
            return Recognition(kind)
        document = candidate.first_record
        if "conversations" not in document:
            return None
        split = GENERATED_SPLIT if document.get("split") == GENERATED_SPLIT else PUBLISHED_SPLIT
        return Recognition("questions", (TaskSplit(kind_of(candidate.path, document).task, split),))

    def read(self, wanted: TaskSplit, sources: Sequence[Source]) -> ItemSet:
        result = ItemSet()
        by_case: dict[str, list[QuestionFile]] = defaultdict(list)
        chosen: dict[str, tuple[Source, QuestionFile]] = {}
        for source in sources:
            if not any(fed.split == wanted.split for fed in source.feeds):
                continue
            try:
                file = read_question_file(source.path)
            except InputError as error:
                result.problems += [error.problem] if wanted in source.feeds else []
                continue
            by_case[file.case].append(file)
            if wanted in source.feeds:
                if file.case in chosen and (older := chosen[file.case][0]).sha256 != source.sha256:
                    result.problems.append(Problem(str(older.path), f"{source.path} replaces it", warning=True))
                chosen[file.case] = source, file
        wording = load_wording()
        foreign = cases_with_foreign_background([file for _, file in chosen.values()])
        for case, (_, file) in sorted(chosen.items()):
            result.problems += file.problems
            if not file.background.strip() and wanted.split != GENERATED_SPLIT:  # `generate` has said so.
                result.problems.append(Problem(str(file.path), "has no background", warning=True))
            flags = [FOREIGN_BACKGROUND] if case in foreign else []
            result.items += build_items(KINDS[wanted.task], file, by_case[case], wording, flags)
        return result

    def task(self, name: str, settings: Mapping[str, Any]) -> Task:
        return OralArgumentTask(name)

    def downloads(self) -> "Mapping[str, Downloadable]":
        from legal_assets.core.github import PublishedSet
        from legal_assets.tasks.scotus.oyez_download import Oyez

        published = PublishedSet(
            "cooperativex/oral_argument",
            "aa2fc9de7985e98c8f26bf62394d0556864bc466",
            "data",
            "cooperativex/oral_argument states no licence. Its transcripts are by Oyez, Inc., under CC BY-NC 4.0.",
        )
        return {self.name: published, "oyez": Oyez()}

    def exporters(self) -> Mapping[str, Exporter]:
        from legal_assets.tasks.scotus import question_set_export, result_export

        return {"scotus": result_export.export, "questions": question_set_export.export}

    def question_maker(self) -> QuestionMaker:
        return TranscriptQuestions()


BENCHMARK = OralArguments()
