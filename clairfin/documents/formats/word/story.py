"""A story is a run of paragraphs and tables: the body, a text box, a note, a page header or footer."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from clairfin.documents.formats.footnote_marks import marked_text, marks_in_brackets
from clairfin.documents.formats.named_figures import named_figure
from clairfin.documents.formats.office.blocks import POINTS_PER_EM, Block, ChartPart, Note, Paragraph, merged
from clairfin.documents.formats.office.elements import Element, name_of
from clairfin.documents.formats.office.package import Part, R
from clairfin.documents.formats.prose import without_invisibles
from clairfin.documents.formats.symbol_fonts import as_drawn
from clairfin.documents.formats.word import drawings
from clairfin.documents.formats.word.fields import Field
from clairfin.documents.formats.word.file import WordFile
from clairfin.documents.formats.word.shown_cells import table_blocks, with_tables_joined
from clairfin.documents.formats.word.styles import UNKNOWN, Look, Properties, Setting, shading, stated
from clairfin.documents.formats.word.wordml import OFF, TWIPS, W, children, find, is_on, points, value
from clairfin.documents.left_out import EMPTY_FIELDS, EQUATIONS, HIDDEN, IMPORTED_PARTS

BLOCKS = ("p", "tbl", "altChunk")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_TITLE_LEVELS = {"title": 0, "subtitle": 1, **{f"heading {level + 1}": level for level in range(9)}}
_BODY_TEXT_LEVEL = "9"
_LEAST_RISE = 1.0


class _Piece(NamedTuple):
    text: str
    look: Look


@dataclass(slots=True)
class _Draft:
    """A paragraph while it is read."""

    style: str = ""
    setting: Setting = field(default_factory=Setting)
    pieces: list[_Piece] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    omissions: list[str] = field(default_factory=list)
    anchored: list[Block] = field(default_factory=list)


class Story:
    def __init__(self, file: WordFile, part: Part) -> None:
        self._file, self._part = file, part
        self._fields: list[Field] = []
        """Those that are open, outermost first. A field may run over many paragraphs."""
        self._over_artwork = False
        """Whether a drawing lies behind the text of this page, so that white text may well show."""

    def read(self, elements: list[Element], setting: Setting) -> list[Block]:
        blocks = list(self._blocks(elements, setting))
        if not all(each.in_result for each in self._fields):
            raise ValueError("A field's instruction never ends.")
        return blocks

    def _blocks(self, elements: list[Element], setting: Setting) -> Iterator[Block]:
        draft, elements = _Draft(), with_tables_joined(elements)
        for element, following in zip(elements, [*elements[1:], None], strict=False):
            if name_of(element) == "tbl":
                yield from table_blocks(element, setting, self._file.styles, self._in_cell)
            elif name_of(element) == "altChunk":
                yield Paragraph("", omissions=[IMPORTED_PARTS])
            else:
                draft.style = self._file.styles.id_of(element)
                properties = self._file.styles.of_paragraph(element, draft.style)
                draft.setting = replace(setting, backdrop=shading(properties) or setting.backdrop)
                self._inline(element, draft)
                if following is None or name_of(following) != "p" or not self._runs_on(element, draft):
                    yield from (self._finished(draft, properties), *draft.anchored)
                    draft = _Draft()

    def _in_cell(self, cell: Element, setting: Setting) -> list[Block]:
        return list(self._blocks(list(children(cell, *BLOCKS)), setting))

    def _runs_on(self, paragraph: Element, draft: _Draft) -> bool:
        """Whether its mark is deleted or hidden, or it is only the large first letter of the next."""
        deleted = any(find(paragraph, f"pPr/rPr/{change}") is not None for change in ("del", "moveFrom"))
        hidden = self._look(find(paragraph, "pPr/rPr"), draft).unseen == HIDDEN
        # This kind of hidden mark only sets a heading on the line of its text.
        hidden = hidden and not is_on(paragraph, "pPr/rPr/specVanish")
        return deleted or hidden or value(paragraph, "pPr/framePr", "dropCap") in ("drop", "margin")

    def _finished(self, draft: _Draft, properties: Properties) -> Paragraph:
        names = self._file.styles.names(draft.style)
        if names and names[0].startswith(("toc ", "table of figures")) and names[0] != "toc heading":
            return Paragraph("")
        list_id, indents = stated(properties, "numId"), properties.get("ind", {})
        left, first, hanging = (
            points(length, TWIPS)
            for length in (
                indents.get("left") or indents.get("start", ""),
                indents.get("firstLine", ""),
                indents.get("hanging", ""),
            )
        )
        stops = (position for position, kind in properties.get("tabs", {}).items() if kind != "clear")
        worded = [piece for piece in draft.pieces if piece.text.strip()]
        return Paragraph(
            marked_text(_raised(draft.pieces)),
            label=self._file.numbering.next_label(list_id, int(stated(properties, "ilvl") or 0)),
            level=_heading_level(names, properties),
            listed=list_id not in ("", "0") or any(name.startswith("list") for name in names),
            bold=all(piece.look.bold or piece.look.script == "superscript" for piece in worded),
            indent=max(left + (-hanging or first), 0) / POINTS_PER_EM,
            tab_stops=tuple(sorted(points(position, TWIPS) for position in stops)),
            notes=draft.notes,
            omissions=draft.omissions,
        )

    def _inline(self, parent: Element, draft: _Draft) -> None:
        """Hyperlinks, smart tags, content controls and the like only wrap the runs that they show."""
        for child in parent:
            name, start = name_of(child), len(draft.pieces)
            if name == "r":
                self._run(child, draft)
            elif name in ("del", "moveFrom"):
                draft.omissions.append("Tracked deletions")
            elif name == "subDoc":
                draft.omissions.append(IMPORTED_PARTS)
            elif name == "fldSimple":
                self._fields.append(Field(child, value(child, attribute="instr"), in_result=True))
                self._inline(child, draft)
                self._end_field(self._look(None, draft), draft)
            elif name == "oMath" and any(name_of(part) != "r" for part in child):
                # On one line, the parts of a power or a fraction would run together.
                draft.omissions.append(EQUATIONS)
                self._add(" … ", self._look(None, draft), draft)
            elif not name.endswith("Pr"):
                self._inline(child, draft)
            if name == "bdo" and value(child) == "rtl":
                draft.pieces[start:] = [_Piece(text[::-1], look) for text, look in draft.pieces[start:][::-1]]

    def _look(self, formatting: Element, draft: _Draft) -> Look:
        on_page = self._over_artwork and draft.setting.backdrop == self._file.page.backdrop
        setting = replace(draft.setting, backdrop=UNKNOWN) if on_page else draft.setting
        return self._file.styles.look(formatting, draft.style, setting)

    def _run(self, run: Element, draft: _Draft) -> None:
        look = self._look(find(run, "rPr"), draft)
        if any(is_on(control, "sdtPr/showingPlcHdr") for control in run.iterancestors(W + "sdt")):
            look = replace(look, unseen="Placeholder text")
        for child in run:
            name = name_of(child)
            if name == "lastRenderedPageBreak" or (name == "br" and value(child, attribute="type") == "page"):
                self._over_artwork = False
            if name in ("t", "sym", *_CHARACTERS):
                self._add(_characters(child, look.font), look, draft)
            elif name == "fldChar":
                self._field_character(child, look, draft)
            elif name == "instrText" and self._fields:
                self._fields[-1].instruction += child.text or ""
            elif name == "ruby":
                self._inline(find(child, "rubyBase"), draft)
            elif name == "commentReference":
                draft.omissions.append("Comments")
            elif name in ("footnoteReference", "endnoteReference") and self._shows(look, draft):
                self._note(child, look, draft)
            elif name in ("drawing", "pict", "object"):
                self._drawing(child, look, draft)

    def _shows(self, look: Look, draft: _Draft) -> bool:
        if not all(each.in_result for each in self._fields):
            return False
        for each in self._fields:
            each.has_result = True
        if look.unseen:
            draft.omissions.append(look.unseen)
        return not look.unseen

    def _add(self, text: str, look: Look, draft: _Draft) -> None:
        # A white or struck-out space still parts two words.
        if text.isspace() and look.unseen != HIDDEN:
            look = replace(look, unseen="")
        if text and self._shows(look, draft):
            draft.pieces.append(_Piece(text, look))

    def _field_character(self, character: Element, look: Look, draft: _Draft) -> None:
        kind = value(character, attribute="fldCharType")
        if kind == "begin":
            self._fields.append(Field(character))
        elif kind == "separate" and self._fields:
            self._fields[-1].in_result = True
        else:
            self._end_field(look, draft)

    def _end_field(self, look: Look, draft: _Draft) -> None:
        ended = self._fields.pop() if self._fields else None
        if ended and not ended.has_result:
            self._add(ended.drawn(), look, draft)
            if ended.lacks_result and self._shows(look, draft):
                draft.omissions.append(EMPTY_FIELDS)

    def _note(self, reference: Element, look: Look, draft: _Draft) -> None:
        kind = name_of(reference).removesuffix("Reference")
        part, note = self._file.take_note(kind, value(reference, attribute="id"))
        if value(reference, attribute="customMarkFollows") in ("", *OFF):
            mark = self._file.next_mark(kind)
            self._add(f"({mark})", replace(look, script="superscript"), draft)
        else:
            mark = "".join(reference.getparent().itertext()).strip()
        blocks = Story(self._file, part).read(list(children(note, *BLOCKS)), self._file.page)
        paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
        draft.omissions += [omission for paragraph in paragraphs for omission in paragraph.omissions]
        text = marks_in_brackets(" ".join(paragraph.text for paragraph in paragraphs))
        rest: list[Block] = [block for block in blocks if not isinstance(block, Paragraph)]
        draft.notes.append(Note(mark, f"{kind} {mark}".strip(), text.removeprefix(f"({mark}) "), rest))

    def _drawing(self, drawing: Element, look: Look, draft: _Draft) -> None:
        """Of its run's formatting, only being hidden bears on a drawing."""
        if not self._shows(look if look.unseen == HIDDEN else replace(look, unseen=""), draft):
            return
        self._over_artwork |= drawings.lies_behind_text(drawing)
        for content in drawings.contents(drawing):
            if isinstance(content, str):
                draft.omissions.append(content)
            elif name_of(content) == "chart":
                draft.anchored.append(ChartPart(self._part.data_of(content.get(R + "id"))))
            elif name_of(content) != "txbxContent":
                draft.anchored += drawings.lettering(content, self._part)
            else:
                setting = Setting(draft.setting.backdrop if drawings.is_unfilled(content) else UNKNOWN)
                draft.anchored += _boxed(
                    Story(self._file, self._part).read([*children(content, *BLOCKS)], setting)
                )


def _boxed(blocks: list[Block]) -> list[Block]:
    """What a text box holds."""
    paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
    lines = [line for paragraph in paragraphs for line in paragraph.text.split("\n")]
    if len(paragraphs) == len(blocks) and (tile := named_figure(lines)):
        blocks = [merged(paragraphs, tile, listed=True)]
    return [replace(block, boxed=True) if isinstance(block, Paragraph) else block for block in blocks]


def _characters(element: Element, font: str) -> str:
    if name_of(element) == "sym":
        return as_drawn(chr(int(value(element, attribute="char"), 16)), value(element, attribute="font"))
    stored = (element.text or "").replace("\n", " ")
    return _CHARACTERS.get(name_of(element)) or without_invisibles(as_drawn(stored, font))


def _raised(pieces: list[_Piece]) -> Iterator[tuple[str, bool]]:
    """A rise counts from the line's own level. A lowered digit after a figure is no part of it either."""
    level = max(0, min((look.rise for text, look in pieces if text.strip()), default=0))
    before = ""
    for text, look in pieces:
        lowered = look.script == "subscript" and before.isdigit()
        yield text, lowered or look.script == "superscript" or look.rise - level >= _LEAST_RISE
        before = before if look.script == "subscript" else text[-1]


def _heading_level(style_names: list[str], properties: Properties) -> int | None:
    outline = stated(properties, "outlineLvl")
    if outline:
        return None if outline == _BODY_TEXT_LEVEL else int(outline)
    return next((_TITLE_LEVELS[name] for name in style_names if name in _TITLE_LEVELS), None)
