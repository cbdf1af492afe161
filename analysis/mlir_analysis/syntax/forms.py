"""Reads forms, and remembers them by their text."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Final

from ..definitions.definition import OpDefinition
from ..definitions.op_syntax import OperandOrder
from ..definitions.registry import Registry
from ..lexical import ANY_STRING, SUFFIX, SYMBOL, char_at, unquote
from ..lexical.names import breaks_a_string
from . import heads
from .custom_form import read_custom, read_label
from .form import Form, SymbolName, alias_names
from .generic_form import read_generic
from .scanner import Fault
from .skipping import is_whole_op
from .stands_for import StandsFor
from .vocabulary import Vocabulary

MAX_RESULTS: Final = 100_000
LONGEST_LINE: Final = 4096
"""Longer forms seldom repeat, and are not remembered."""
_MOST_KEPT: Final = 16_000_000
"""In characters of the forms' texts, with `_UPKEEP` more for each form."""
_UPKEEP: Final = 600

# `%, %:2 = `
_RESULTS: Final = re.compile(r"(%\s*+(?::\s*+\d{1,18}\s*+|)?+(?:,\s*+%\s*+(?::\s*+\d{1,18}\s*+|)?+|)*+)(=\s*+)?")
_GROUP: Final = re.compile(r"%\s*(?::\s*(\d+))?")
_LABEL: Final = re.compile(rf"\^{SUFFIX}")
# `(%, %) wraps "___"`
_WRAPS: Final = re.compile(r'\s*+(?:\([%,\s]*+\)|)?+\s*+wraps\s*+("_*+")')
# `@a::@b`, outside a string.
_REFERENCE: Final = re.compile(rf"{ANY_STRING}|({SYMBOL}(?:::{SYMBOL}|)*+)")
# What MLIR's printer writes for a value that is missing.
_UNPRINTED: Final = re.compile("<<(?:UNKNOWN SSA|NULL) VALUE>>")
# A control character, or a blank that MLIR does not take for one.
_UNSEEN: Final = re.compile(r"[\x01-\x08\x0e-\x1f\xa0\u2000-\u200f\u2028-\u202f\u3000]")
_SYMBOL: Final = re.compile(SYMBOL)
_NO_ALIASES: Final[Mapping[str, str]] = {}
_FIRST_SLOTS: Final[tuple[int, ...]] = tuple(range(32))


class _Store:
    """What has been read with one registry. Documents share it, since the tests of a project repeat each other."""

    def __init__(self) -> None:
        self.forms: dict[tuple[tuple[str, ...], str, Fault | None], Form] = {}
        self.lines: dict[str, dict[str, Form]] = {}
        self.vocabularies: dict[str, Vocabulary] = {}
        self._size = 0

    def make_room(self, form: Form) -> None:
        """For a form that is about to be kept. Once the store is full, it starts over."""
        if self._size >= _MOST_KEPT:
            self._size = 0
            self.forms.clear()
            for lines in list(self.lines.values()):
                lines.clear()
        self._size += len(form.text) + _UPKEEP


@lru_cache(maxsize=1)
def _store_of(registry: Registry) -> _Store:
    return _Store()


class Forms:
    """Gives a document its forms."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.empty = Form(registry, ("",), "", None, {})
        self._store = _store_of(registry)

    def get(self, segments: tuple[str, ...], dialect: str, fault: Fault | None) -> Form:
        """The shared form of a scanned statement."""
        may_be_kept = len(segments[0]) <= LONGEST_LINE
        if (form := self._store.forms.get((segments, dialect, fault)) if may_be_kept else None) is None:
            form = Form(self.registry, segments, dialect, fault, _NO_ALIASES)
            read_form(form, self.vocabulary(dialect))
            if len(form.text) <= LONGEST_LINE:
                self._store.make_room(form)
                self._store.forms[segments, dialect, fault] = form
        return form

    def use(self, registry: Registry) -> None:
        """Reads later forms with another registry. Those that ops already have stay as they are."""
        self.registry, self._store = registry, _store_of(registry)

    def vocabulary(self, dialect: str) -> Vocabulary:
        """What op names mean in a region that has this default dialect."""
        if (found := self._store.vocabularies.get(dialect)) is None:
            found = self._store.vocabularies[dialect] = Vocabulary(self.registry, dialect)
        return found

    def lines(self, dialect: str) -> dict[str, Form]:
        """The form of each line seen to hold one whole op, by its text less its indent and its names."""
        if (found := self._store.lines.get(dialect)) is None:
            found = self._store.lines[dialect] = {}
        return found

    def learn_line(self, line: str, key: str, dialect: str) -> Form | None:
        """Adds an unindented line to `lines`, if it holds one whole op. `key` is the line less its names."""
        vocabulary = self.vocabulary(dialect)
        if not is_whole_op(line, vocabulary) or breaks_a_string(key):
            return None
        if (form := read_form(Form(self.registry, (key,), dialect, None, _NO_ALIASES), vocabulary)).fault:
            return None
        self._store.make_room(form)
        self.lines(dialect)[key] = form
        return form

    def specialise(self, form: Form, aliases: Mapping[str, str], uses: tuple[int, ...]) -> Form:
        """The form as it reads with a chunk's aliases, and with some ambiguous slots as operands."""
        segments, dialect, fault = form.source
        special = Form(self.registry, segments, dialect, fault, aliases, form.mask)
        read_form(special, self.vocabulary(dialect), uses)
        special.specialises = form
        return special

    def dialect_within(self, header: str, dialect: str) -> str:
        """The default dialect in the regions of the op that starts with `header`."""
        start = heads.name_start(header, 0)
        name = header[start : heads.name_end(header, start)]
        return self.vocabulary(dialect).meaning(name).dialect_within if name else dialect


def read_form(form: Form, vocabulary: Vocabulary, uses: tuple[int, ...] = ()) -> Form:
    """Fills in a new form. `uses` are ambiguous slots that are known to be operands."""
    text = form.text
    if text.startswith("^") and (label := _LABEL.match(text)):
        form.name, form.name_end = label[0], label.end()
        form.is_label = True
        fault = read_label(form)
    else:
        fault = _read_op(form, vocabulary, uses)
    form.fault = form.fault or fault
    if form.fault and (unseen := _UNSEEN.search(form.mask)):
        form.fault = Fault("syntax-op", _name_unseen(unseen[0]), unseen.start())
    if "<<" in text and (mark := _UNPRINTED.search(text)) and form.mask[mark.start()] == "<":
        message = f"MLIR printed `{mark[0]}` for a value that was erased while in use, or lies outside the printed op"
        form.fault = Fault("value-unprinted", message, mark.start())
    if form.fault:
        form.result_types = (None,) * form.result_count
        form.operand_types = (None,) * len(form.operand_slots)
    elif len(form.result_types) < form.result_count:
        form.result_types = (None,) * form.result_count
    if len(form.operand_types) != len(form.operand_slots):
        form.operand_types = (None,) * len(form.operand_slots)
    definition = form.definition
    if definition.interfaces and (stands_for := _stands_for(definition)) and (name := stands_for.name(form)):
        form.definition = definition.standing_for(name, form.registry.op(name))
    if "@" in text and text.count("@") > (form.symbol is not None and not form.generic):
        own = form.symbol.start if form.symbol else -1
        form.references = tuple(each for each in symbol_references(text) if each[0].start != own)
    if "!" in text or "#" in text:
        form.alias_uses = tuple(alias_names(text))
    form.plain = (
        form.result_count == len(form.result_types) <= 1
        and not (form.is_label or form.fault or form.region_ends or form.wrapper)
        and not (form.symbol or form.references or form.successors or form.parameters)
        and form.syntax.order is not OperandOrder.PAIRS
        and not (form.definition.is_read_by_format and list(form.operand_slots) != sorted(form.operand_slots))
    )
    return form


@lru_cache(maxsize=4096)
def _stands_for(definition: OpDefinition) -> StandsFor | None:
    return definition.interface(StandsFor)


def _name_unseen(char: str) -> str:
    if char == "\x1b":
        return "The text holds a terminal's colour codes. Save the output without colour"
    return f"MLIR does not allow U+{ord(char):04X} ({unicodedata.name(char, 'a control character').lower()}) here"


def _read_op(form: Form, vocabulary: Vocabulary, uses: tuple[int, ...]) -> Fault | None:
    text, start = form.text, 0
    count = len(form.name_offsets)
    form.operand_slots = _FIRST_SLOTS[:count] if count <= len(_FIRST_SLOTS) else tuple(range(count))
    if (
        text.startswith("% = ") and count and not form.name_offsets[0] and not char_at(text, 4).isspace()
    ):  # As most ops begin.
        form.groups, form.operand_slots = (1,), form.operand_slots[1:]
        form.name_end = start = 4
    elif text.startswith("%") and (results := _RESULTS.match(text)):
        groups = tuple([int(count or 1) for count in _GROUP.findall(results[1])])
        form.name_end = start = results.end()
        if form.name_offsets[: len(groups)] != [match.start() for match in _GROUP.finditer(results[1])]:
            return Fault("syntax-op", "Expected a name after `%`", 0)
        if not results[2]:
            return Fault("syntax-op", "Expected `=` and an op after the result names", 0)
        if sum(groups) > MAX_RESULTS or 0 in groups:
            return Fault("syntax-limit", f"An op may name from 1 to {MAX_RESULTS:,} results", 0)
        form.groups = groups
        form.operand_slots = form.operand_slots[len(groups) :]
    if (end := heads.name_end(text, start)) == start:
        return Fault("syntax-op", "Expected an op's name" if start else "Expected an op", start)
    _name(form, start, end, vocabulary)
    form.syntax, form.has_syntax = form.definition.syntax, form.definition.has_syntax
    if form.syntax.wraps and (wraps := _WRAPS.match(form.mask, form.name_end)):
        _unwrap(form, wraps, vocabulary)
    elif text[start] != '"':
        fault = read_custom(form, uses)
        return None if _is_read_by_format(form) else fault
    return read_generic(form)


def _is_read_by_format(form: Form) -> bool:
    """A dialect's own file reads sooner, so a format is tried only where that leaves a type open."""
    if not form.definition.is_read_by_format or form.fault or (form.has_syntax and None not in form.result_types):
        return False
    from .parts.adoption import read_by_format

    return read_by_format(form)


def _name(form: Form, start: int, end: int, vocabulary: Vocabulary) -> None:
    meaning = vocabulary.meaning(form.text[start:end])
    form.name_start, form.name_end, form.name, form.definition = start, end, meaning.name, meaning.definition


def _unwrap(form: Form, wraps: re.Match[str], vocabulary: Vocabulary) -> None:
    form.wrapper = form.name
    _name(form, wraps.start(1), wraps.end(1), vocabulary)
    form.controls = sum(form.name_offsets[slot] < form.name_start for slot in form.operand_slots)
    form.operand_slots = form.operand_slots[form.controls :] + form.operand_slots[: form.controls]


def symbol_references(text: str) -> Iterator[tuple[SymbolName, ...]]:
    """Each `@a` or `@a::@b` outside a string."""
    for match in _REFERENCE.finditer(text):
        if match[1]:
            yield tuple(
                SymbolName(unquote(part[0][1:]), *part.span()) for part in _SYMBOL.finditer(text, *match.span())
            )
