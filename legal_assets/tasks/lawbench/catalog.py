"""The 20 tasks: how each is recognised, what its reference looks like, and how it is scored."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from pathlib import Path

import yaml

NAME = "lawbench"
ZERO_SHOT, ONE_SHOT = "zero_shot", "one_shot"
PUBLISHED_ROWS = 500


class Kind(Enum):
    FREE_TEXT = auto()
    COMPREHENSION = auto()
    PROOFREADING = auto()
    ONE_LABEL = auto()
    LABELS = auto()
    ENTITIES = auto()
    TRIGGERS = auto()
    ARTICLES = auto()
    TERM = auto()
    AMOUNT = auto()


@dataclass(frozen=True, slots=True)
class Definition:
    # LawBench's own id, such as 3-4.
    number: str
    title: str
    kind: Kind
    # The first words of the instruction.
    opening: str
    # A pattern of the whole reference, whose group is the gold value.
    reference: str = "(.*)"
    # The example answer in the zero-shot instruction.
    example: str = ""
    # What parts the gold value into several.
    separator: str = ";"
    # Text that the official scorer deletes from the reference.
    deleted: str = ""
    # A pattern of the references whose rows the official scorer skips.
    skipped: str = "(?!)"
    official_note: str | None = None

    @property
    def name(self) -> str:
        return f"{NAME}_{self.number.replace('-', '_')}"

    @property
    def labels(self) -> tuple[str, ...]:
        return _labels().get(self.number, ())

    def skips(self, reference: str) -> bool:
        return bool(re.search(self.skipped, reference))

    def fits(self, reference: str) -> bool:
        return self.skips(reference) or bool(re.fullmatch(self.reference, reference, re.DOTALL))

    def gold(self, reference: str) -> str:
        found = re.fullmatch(self.reference, reference, re.DOTALL)
        return (found[1] if found else reference).replace(self.deleted, "")


@cache
def _labels() -> dict[str, tuple[str, ...]]:
    listed = yaml.safe_load(Path(__file__).with_name("labels.yaml").read_text(encoding="utf-8"))
    return {number: tuple(labels) for number, labels in listed.items()}


_LETTER = r"\s*(?:正确答案[:：]|\[正确答案\])([A-Z])(?:。|<eoa>)?\s*"
_TERM = {"reference": r"\s*刑期[:：](\d+)个月\s*", "example": "12月", "skipped": "死刑|无期"}
_TERM_OPENING = "根据下列事实、罪名和刑法法条预测判决刑期"

_ALL = (
    Definition("1-1", "article recitation", Kind.FREE_TEXT, "回答以下问题，只需直接给出法条内容", deleted="答案:"),
    Definition("1-2", "knowledge questions", Kind.ONE_LABEL, "请你运用法律知识从A,B,C,D", _LETTER, "A"),
    Definition(
        "2-1",
        "proofreading",
        Kind.PROOFREADING,
        "纠正下面法律文书句子中字词的",
        official_note="official score of lawbench_2_1 approximated",
    ),
    Definition(
        "2-2",
        "dispute focus",
        Kind.ONE_LABEL,
        "判断句子包含的争议焦点类别",
        r"\s*争议焦点类别[:：](.+?)。?\s*",
        "本金争议",
        skipped=r"[:：]赔偿。?\s*$",
    ),
    Definition(
        "2-3",
        "marital disputes",
        Kind.LABELS,
        "根据标签确定句子类别，标签包括",
        r"\s*类别[:：](.+?)。?\s*",
        "不动产分割、有夫妻共同财产",
        separator="、",
    ),
    Definition("2-4", "consultation topic", Kind.ONE_LABEL, "确定以下咨询的类别，每个咨询", r"\s*(.+?)\s*", "婚姻家庭"),
    Definition(
        "2-5", "reading comprehension", Kind.COMPREHENSION, "请根据所给段落回答问题，回答尽可能", deleted="回答:"
    ),
    Definition("2-6", "named entities", Kind.ENTITIES, "依据给出的实体类型提取句子的实体信息", r"(|.+:.*)"),
    Definition("2-7", "news summary", Kind.FREE_TEXT, "下面是一段新闻报道，请用一句话给出"),
    Definition("2-8", "argument mining", Kind.ONE_LABEL, "请你根据给定的一个诉方观点", _LETTER, "A"),
    Definition(
        "2-9", "event detection", Kind.LABELS, "下面是一句法律文本，请判断这句文本触发了", example="支付/给付；卖出"
    ),
    Definition(
        "2-10", "trigger words", Kind.TRIGGERS, "下面是一句法律文本，请判断这句文本中的哪些词", example="法医鉴定;骨折"
    ),
    Definition(
        "3-1",
        "articles from facts",
        Kind.ARTICLES,
        "根据下列事实和罪名给出涉及的刑法法条",
        r"\s*法条[:：]刑法第(\d+(?:、\d+)*)条\s*",
        "刑法第128条、刑法第341条",
        separator="、",
    ),
    Definition("3-2", "article from a scene", Kind.FREE_TEXT, "请根据具体场景与问题给出法律依据"),
    Definition("3-3", "charges", Kind.LABELS, "请你模拟法官依据下面事实给出罪名", r"\s*罪名[:：](.+?)\s*", "盗窃;诈骗"),
    Definition("3-4", "prison term", Kind.TERM, _TERM_OPENING, **_TERM),
    Definition("3-5", "prison term, with the article's text", Kind.TERM, _TERM_OPENING, **_TERM),
    Definition("3-6", "case analysis", Kind.ONE_LABEL, "请你运用法律知识分析下列案件", _LETTER, "A"),
    Definition(
        "3-7",
        "amount of the crime",
        Kind.AMOUNT,
        "请你仔细计算文书中涉及的犯罪总金额",
        r"\s*上文涉及到的犯罪金额[:：](\d+(?:\.\d*)?)元。?\s*",
        "2000元",
    ),
    Definition("3-8", "consultation", Kind.FREE_TEXT, "请回答下列问题，首先给出回答，然后给出"),
)
DEFINITIONS = {definition.name: definition for definition in _ALL}

_LEVEL_NAMES = {"1": "memorisation", "2": "understanding", "3": "application"}
LEVELS = {
    **{
        level: tuple(each.name for each in _ALL if each.number.startswith(digit))
        for digit, level in _LEVEL_NAMES.items()
    },
    # LawBench's overall score is the plain mean of its tasks, not of its levels.
    # It comes last, because a comparison weighs each task by the last level that lists it.
    "total": tuple(DEFINITIONS),
}
