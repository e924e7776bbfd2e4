"""Invented Word files, written as XML."""

import random
import zipfile
from itertools import count

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml" '
    f'xmlns:r="{_OFFICE}/relationships" xmlns:m="{_OFFICE}/math" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"'
)
_ROOTS = {"document": "document", "header": "hdr", "footer": "ftr"}
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"


def write_word(path, body, **parts):
    """`parts` are named by their kind, such as `styles`, which is also the id of the link to them."""
    parts = {"document": f"<w:body>{body}</w:body>", **parts}
    types = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="application/vnd.openxmlformats-officedocument.'
        f'wordprocessingml.{name}{".main" * (name == "document")}+xml"/>'
        for name in parts
    )

    def links(targets):
        listed = (
            f'<Relationship Id="{kind}" Type="{_OFFICE}/relationships/{kind}" Target="{target}"/>'
            for kind, target in targets.items()
        )
        return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(listed)}</Relationships>'

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        default = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        file.writestr("[Content_Types].xml", f'<Types xmlns="{_PACKAGE}/content-types">{default}{types}</Types>')
        file.writestr("_rels/.rels", links({"officeDocument": "word/document.xml"}))
        file.writestr("word/_rels/document.xml.rels", links({name: f"{name}.xml" for name in list(parts)[1:]}))
        for name, content in parts.items():
            root = _ROOTS.get(name, name)
            file.writestr(f"word/{name}.xml", f"<w:{root} {_NAMESPACES}>{content}</w:{root}>")
    return path


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, style=""):
    return f"<w:p><w:pPr>{style}</w:pPr>{''.join(each if '<' in each else run(each) for each in runs)}</w:p>"


def numbered(depth, list_id=1):
    return f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'


def level(depth, form, text, start=1, more=""):
    values = f'<w:start w:val="{start}"/><w:numFmt w:val="{form}"/>{more}<w:lvlText w:val="{text}"/>'
    return f'<w:lvl w:ilvl="{depth}">{values}</w:lvl>'


def definition(number, *levels):
    return f'<w:abstractNum w:abstractNumId="{number}">{"".join(levels)}</w:abstractNum>'


def word_list(list_id, number, restart=None):
    override = f'<w:lvlOverride w:ilvl="0"><w:startOverride w:val="{restart}"/></w:lvlOverride>' if restart else ""
    return f'<w:num w:numId="{list_id}"><w:abstractNumId w:val="{number}"/>{override}</w:num>'


def style(name, content, kind="paragraph"):
    return f'<w:style w:type="{kind}" w:styleId="{name}"><w:name w:val="{name}"/>{content}</w:style>'


def field(code, result=None, form=""):
    def mark(kind, inner=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar></w:r>'

    shown = "" if result is None else mark("separate") + run(result)
    begin = mark("begin", form and f"<w:ffData>{form}</w:ffData>")
    return f'{begin}<w:r><w:instrText xml:space="preserve"> {code} </w:instrText></w:r>{shown}{mark("end")}'


def bookmark(name, content, number=1):
    return f'<w:bookmarkStart w:id="{number}" w:name="{name}"/>{content}<w:bookmarkEnd w:id="{number}"/>'


def cell(text, setting=""):
    return f"<w:tc><w:tcPr>{setting}</w:tcPr>{text if '<' in text else paragraph(text)}</w:tc>"


def table(*rows):
    cells = ("".join(each if each.startswith(("<w:tc>", "<w:trPr>")) else cell(each) for each in row) for row in rows)
    grid = '<w:gridCol w:w="3000"/>' * 3
    return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{''.join(f'<w:tr>{each}</w:tr>' for each in cells)}</w:tbl>"


def note(kind, number, text):
    return f'<w:{kind} w:id="{number}">{paragraph(f"<w:r><w:{kind}Ref/></w:r>", f" {text}")}</w:{kind}>'


def note_mark(kind, number):
    return f'<w:r><w:{kind}Reference w:id="{number}"/></w:r>'


def text_box(text):
    box = f"<v:textbox><w:txbxContent>{paragraph(text)}</w:txbxContent></v:textbox>"
    return f'<w:r><w:pict><v:rect style="width:300pt;height:30pt">{box}</v:rect></w:pict></w:r>'


class RandomContract:
    """Mixes the features. Every struck run holds the word STRUCK."""

    def __init__(self, seed):
        self._random, self._ids = random.Random(seed), count(2)
        self._notes = {"footnote": [], "endnote": []}
        self._targets, self._depth, self._list = [], -1, 1

    def write(self, path):
        pick = self._random.choice
        forms = ("lowerLetter", "upperLetter", "lowerRoman", "upperRoman", "decimal", "decimalZero", "ordinal")
        top = pick([("decimal", "%1."), ("upperRoman", "Article %1"), ("ordinalText", "%1:"), ("cardinalText", "%1.")])
        links = [f'<w:pStyle w:val="Clause{depth}"/>' for depth in range(3)]
        levels = (
            level(0, *top, start=pick([1, 1, 4, 19]), more=links[0]),
            level(1, pick(["decimal", "decimalZero"]), "%1.%2", more=links[1]),
            level(2, pick(forms), "(%3)", start=pick([1, 1, 25]), more=links[2]),
            level(3, pick(forms), pick(["(%4)", "%3-%4"])),
        )
        lists = [word_list(1, 1), word_list(2, 1, restart=1), word_list(3, 1, restart=7), word_list(4, 2)]
        styles = [style(f"Clause{depth}", f"<w:pPr>{numbered(depth)}</w:pPr>") for depth in range(3)]
        styles += [
            style("Heir", '<w:basedOn w:val="Clause0"/>'),
            style("Gone", "<w:rPr><w:strike/></w:rPr>", "character"),
            style("Secret", "<w:rPr><w:vanish/></w:rPr>", "character"),
        ]
        kinds = [self._clause] * 8 + [self._table, self._recital, self._box, self._plain]
        body = "".join(pick(kinds)() for _ in range(30))
        # One page, so that the footnotes come after all of the text.
        page = '<w:sectPr><w:pgSz w:w="16000" w:h="31000"/></w:sectPr>'
        return write_word(
            path,
            body + self._plain() + page,
            styles="".join(styles),
            numbering=definition(1, *levels) + definition(2, level(0, "upperLetter", "(%1)")) + "".join(lists),
            **{f"{kind}s": "".join(notes) for kind, notes in self._notes.items()},
        )

    def _words(self, most=4):
        words = ("tenant", "pays", "rent", "within", "days", "notice", "may", "not", "sublet", "30", "premises")
        return " ".join(self._random.choices(words, k=self._random.randint(1, most)))

    def _clause(self):
        self._depth = self._random.randint(0, min(self._depth + 1, 3))
        if not self._depth and self._list < 3 and self._random.random() < 0.2:
            self._list += 1
        setting = numbered(self._depth, self._list)
        if self._list == 1 and self._depth < 3 and self._random.random() < 0.5:
            name = "Heir" if not self._depth and self._random.random() < 0.5 else f"Clause{self._depth}"
            setting = f'<w:pStyle w:val="{name}"/>'
        content, number = self._sentence(), next(self._ids)
        if self._depth == 1:
            self._targets.append(f"_Ref{number}")
        return paragraph(bookmark(f"_Ref{number}", content, number), style=setting)

    def _recital(self):
        return paragraph(self._sentence(), style=numbered(0, 4))

    def _plain(self):
        return paragraph(self._sentence())

    def _box(self):
        return paragraph(text_box(self._words()))

    def _table(self):
        def text():
            return self._random.choice(["", "X", self._words(2)])

        rows = [
            [self._words(2), text(), text()],
            [cell(self._words(2), '<w:gridSpan w:val="2"/>'), text()],
            [cell(self._words(1), '<w:vMerge w:val="restart"/>'), text(), text()],
            [cell("", "<w:vMerge/>"), text(), "X"],
        ]
        return table(*rows) + self._plain()

    def _sentence(self):
        return run(self._words()) + "".join(self._feature() + run(f" {self._words(2)}") for _ in range(2))

    def _feature(self):
        pick, number = self._random.choice, next(self._ids)
        kind = pick(["struck", "hidden", "tracked", "footnote", "endnote", "tick", "choice", "reference", "symbol"])
        if kind == "struck":
            return run(" STRUCK", pick(["<w:strike/>", "<w:dstrike/>", '<w:rStyle w:val="Gone"/>']))
        if kind == "hidden":
            return run(" hidden", pick(["<w:vanish/>", '<w:rStyle w:val="Secret"/>']))
        if kind == "tracked":
            # Beside a tracked deletion, LibreOffice shows two numbers for a paragraph.
            return f'<w:ins w:id="{number}" w:author="a">{run(" added")}</w:ins>'
        if kind in self._notes:
            self._notes[kind].append(note(kind, number, self._words()))
            return note_mark(kind, number)
        if kind == "tick":
            state = pick([0, 1])
            box = f'<w14:checkbox><w14:checked w14:val="{state}"/></w14:checkbox>'
            return f"<w:sdt><w:sdtPr>{box}</w:sdtPr><w:sdtContent>{run('☐☒'[state])}</w:sdtContent></w:sdt>"
        if kind == "choice":
            entries = "".join(f'<w:listEntry w:val="{each}"/>' for each in ("London", "Paris", "Berlin"))
            return field("FORMDROPDOWN", form=f'<w:ddList><w:result w:val="{pick(range(3))}"/>{entries}</w:ddList>')
        if kind == "reference" and self._targets:
            return run(" see ") + field(rf"REF {pick(self._targets)} \w \h")
        return f'<w:r><w:sym w:font="Symbol" w:char="{pick(["F0B1", "F0A3", "F0B3", "F0B4", "F061"])}"/></w:r>'
