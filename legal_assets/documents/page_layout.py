"""The reading order of a page whose text is not drawn in that order. Heights grow downwards."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from legal_assets.core.regexes import lazy_regex

# Where a column other than the first can start, and the least width of its lines, as shares of the page's width.
_COLUMN_STARTS, _NARROWEST_COLUMN = (0.3, 0.72), 0.12
_FEWEST_LINES, _MARGIN_PHRASES = 3, 3
_BAND_HEIGHT, _MOST_BANDS = 8, 400
_PROSE = lazy_regex(r"(?:\S+ ){3}\S|[\u3400-\u9fff]{8}")
# What a form has where a value is to be filled in.
BLANK = lazy_regex(r"[:：]\s*[$€£]?\s*$|___", re.MULTILINE)


@dataclass(slots=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float
    text: str = ""

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def shares_row(self, other: "Box") -> bool:
        return self.top <= other.middle <= self.bottom or other.top <= self.middle <= other.bottom

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )


class Bands:
    """Boxes by their height on the page, so that in a table of many cells each is compared only with its row."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        self._boxes = boxes
        self._indexes: defaultdict[int, list[int]] = defaultdict(list)
        for index, box in enumerate(boxes):
            for band in _bands_of(box):
                self._indexes[band].append(index)

    def indexes_near(self, box: Box) -> set[int]:
        return set[int]().union(*(self._indexes[band] for band in _bands_of(box)))

    def near(self, box: Box) -> list[Box]:
        """All that reach into its height, and some more."""
        return [self._boxes[index] for index in self.indexes_near(box)]


def _bands_of(box: Box) -> range:
    first, last = (int(min(max(edge / _BAND_HEIGHT, 0), _MOST_BANDS)) for edge in (box.top, box.bottom))
    return range(first, last + 1)


# Words that follow each other in one row, with no gap wider than a letter is high.
Phrase = list[Box]


def phrases(words: Sequence[Box]) -> list[Phrase]:
    found: list[Phrase] = []
    for word in words:
        last = found[-1][-1] if found else None
        if last and word.shares_row(last) and last.left <= word.left < last.right + max(word.height, last.height):
            found[-1].append(word)
        else:
            found.append([word])
    return found


def span(phrase: Phrase) -> Box:
    top, bottom = min(word.top for word in phrase), max(word.bottom for word in phrase)
    return Box(phrase[0].left, top, phrase[-1].right, bottom, " ".join(word.text for word in phrase))


def as_text(ordered: Sequence[Phrase]) -> str:
    text, last = "", None
    for box in map(span, filter(None, ordered)):
        text += (" " if last and box.shares_row(last) and box.left > last.left else "\n") + box.text
        last = box
    return text.strip()


def may_mix_columns(drawn: Sequence[Box], width: float) -> bool:
    """A quick test on the boxes of the phrases, in the order of drawing, that most pages fail."""
    lines = [each for each in drawn if each.width > _NARROWEST_COLUMN * width]
    returns = [
        second.bottom < first.top
        for first, second in pairwise(lines)
        if first.left > _COLUMN_STARTS[0] * width and second.right < first.left
    ]
    return any(returns) or len(returns) >= _FEWEST_LINES - 1


def in_columns(drawn: list[Phrase], rules: Sequence[Box], width: float) -> list[Phrase]:
    """Columns of running text that are drawn row by row, or the right one first, are put one after the other."""
    spans = list(map(span, drawn))
    starts = Counter(round(each.left) for each in spans if _COLUMN_STARTS[0] < each.left / width < _COLUMN_STARTS[1])
    for start in sorted(start for start in starts if starts[start] + starts[start + 1] >= _FEWEST_LINES - 1):
        for left, right in _beside(spans, rules, start - 2):
            if _are_columns([spans[at] for at in left], [spans[at] for at in right]) and _are_mixed(left, right, spans):
                moved, first = {*left, *right}, min(*left, *right)
                sides = [_by_rows([drawn[at] for at in side]) for side in (left, right)]
                after = [phrase for at, phrase in enumerate(drawn) if at > first and at not in moved]
                before, rest = in_columns(drawn[:first], rules, width), in_columns(after, rules, width)
                return [*before, *sides[0], *in_columns(sides[1], rules, width), *rest]
    return drawn


def _beside(spans: Sequence[Box], rules: Sequence[Box], gutter: float) -> Iterator[tuple[list[int], list[int]]]:
    """For each stretch of the page in which no text or rule crosses the gutter, what lies on each side of it."""
    boxes = [*spans, *(rule for rule in rules if rule.left < gutter < rule.right)]
    downwards = sorted(range(len(boxes)), key=lambda at: boxes[at].middle)
    for crosses, group in groupby(downwards, lambda at: boxes[at].left < gutter < boxes[at].right):
        if not crosses:
            places = _without_margins(list(group), spans)
            yield [at for at in places if spans[at].left < gutter], [at for at in places if spans[at].left >= gutter]


def _without_margins(downwards: list[int], spans: Sequence[Box]) -> list[int]:
    """Without a title, a running head or a page number, which stands well apart from the rest."""
    gaps = [
        place
        for place, (upper, lower) in enumerate(pairwise(spans[at] for at in downwards), 1)
        if lower.top - upper.bottom > 1.5 * upper.height
    ]
    if len(gaps) > len(downwards) / 4:
        return downwards
    start = max((place for place in gaps if place <= _MARGIN_PHRASES), default=0)
    return downwards[start : min((place for place in gaps if place >= len(downwards) - _MARGIN_PHRASES), default=None)]


def _are_columns(left: Sequence[Box], right: Sequence[Box]) -> bool:
    """False for a table, in whose rows the two sides belong together."""
    for side in (left, right):
        prose = [each.text for each in side if _PROSE.search(each.text)]
        if len(prose) < _FEWEST_LINES or len("".join(prose)) < 0.7 * sum(len(each.text) for each in side):
            return False
    lines = [each for each in left if _PROSE.search(each.text)]
    edge, gutter = min(each.left for each in lines), min(each.left for each in right)
    runs_on = [
        line.text[-1] in ".;,-。；，" or following.text[0].islower() or line.right - edge > 0.8 * (gutter - edge)
        for line, following in pairwise(lines)
    ]
    return sum(runs_on) > len(runs_on) / 2


def _are_mixed(left: Sequence[int], right: Sequence[int], spans: Sequence[Box]) -> bool:
    """Sides that take turns by paragraphs are the cells of a table, as in a contract in two languages."""
    left, right = ([at for at in side if _PROSE.search(spans[at].text)] for side in (left, right))
    if max(right) < min(left):
        return not any(unicodedata.bidirectional(each) in ("R", "AL") for each in spans[right[0]].text)
    on_left = set(left)
    turns = sum((first in on_left) != (second in on_left) for first, second in pairwise(sorted([*left, *right])))
    return turns >= min(len(left), len(right))


def _by_rows(unordered: Sequence[Phrase]) -> list[Phrase]:
    rows: list[list[Phrase]] = []
    for phrase in sorted(unordered, key=lambda each: each[0].middle):
        if rows and phrase[0].shares_row(rows[-1][0][0]):
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
    return [phrase for row in rows for phrase in sorted(row, key=lambda each: each[0].left)]


def returns_to_a_row(drawn: Sequence[Box]) -> bool:
    """Whether the drawing goes back up the page, and then adds to a row that it had left."""
    turns = (at for at, (first, second) in enumerate(pairwise(drawn), 1) if second.bottom < first.top)
    return any(later.shares_row(earlier) for at in turns for later in drawn[at:] for earlier in drawn[:at])


def without_late_values(drawn: list[Phrase]) -> tuple[list[Phrase], list[Box]]:
    """Takes out the values of a printed form that are drawn after the whole form, and not beside their labels."""
    spans = list(map(span, drawn))
    labels = [at for at, each in enumerate(spans) if BLANK.search(each.text)]
    kept, values = [], []
    for at, box in enumerate(spans):
        is_late = any(_fills(box, label, at, spans) for label in labels if label < at - 1)
        if is_late and not re.search(r"[:：](?:\s|$)|___", box.text):
            values.append(box)
        else:
            kept.append(drawn[at])
    return kept, values


def _fills(value: Box, label_at: int, value_at: int, spans: Sequence[Box]) -> bool:
    label = spans[label_at]
    if not value.shares_row(label) or value.left < label.left:
        return False
    between = spans[label_at + 1 : value_at]
    if not any(each.top > label.middle for each in between):
        return False
    if value.left < label.right:
        return "___" in label.text
    # A line of another column has more lines that start just where it does, and that have no label.
    starts_column = sum(abs(each.left - value.left) < 1 and _has_no_label(each, spans) for each in spans) > 1
    is_next = not any(each.shares_row(label) and label.right < each.left < value.left for each in spans)
    return is_next and not starts_column and "___" not in label.text


def _has_no_label(box: Box, spans: Sequence[Box]) -> bool:
    return not any(each.left < box.left and each.shares_row(box) and BLANK.search(each.text) for each in spans)


def with_values(ordered: list[Phrase], values: Sequence[Box]) -> list[Phrase]:
    """Puts each value of a form among the words of its row, or else after the label above or below it."""
    ordered = [list(phrase) for phrase in ordered]
    line = median([word.height for phrase in ordered for word in phrase] or [12.0])
    for value in (each for (each,) in _by_rows([[each] for each in values])):
        # A box for several lines has its label beside the first.
        first = Box(value.left, value.top, value.right, min(value.bottom, value.top + 2 * line), value.text)
        places = [(phrase, at) for phrase in ordered for at in range(len(phrase))]
        if not places:
            ordered.append([first])
            continue
        phrase, at = min(places, key=lambda place: _distance(first, place[0][place[1]], line))
        word = phrase[at]
        if word.shares_row(first):
            at += word.left < first.left + min(line, first.right - first.left) / 2
        elif abs(word.middle - first.middle) > 3 * line:
            ordered.insert(ordered.index(phrase) + (word.top < first.top), [first])
            continue
        else:
            at = len(phrase)
        phrase.insert(at, Box(first.left, word.top, first.right, word.bottom, first.text))
    return ordered


def _distance(value: Box, word: Box, line: float) -> tuple[int, float]:
    """In rising order: a word of its row to the left, one to the right, and then any other, above before below."""
    across = max(word.left - value.right, value.left - word.right, 0)
    if word.shares_row(value):
        is_before = word.left < value.left + min(line, value.right - value.left) / 2
        # A tick box most often has its label close on its right.
        if not is_before and across < 2 * line:
            return 0, across
        return (1, -word.left) if is_before else (2, across)
    down = value.middle - word.middle
    return 3, across + (down if down > 0 else -2 * down)
