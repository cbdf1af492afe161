"""The dialects that a document is read with."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeVar

from ..attributes.heads import type_names
from .declarations import OpDeclaration, TypeOrAttributeDeclaration
from .definition import UNKNOWN_OP, OpDefinition
from .dialect import Dialect
from .sources import Declared, Origin, Source

T = TypeVar("T")

TOP_DIALECT = "builtin"
"""The default dialect at the top of a file, as MLIR's grammar fixes it."""

Loader = Callable[[], Dialect | None]


class Registry:
    """Finds definitions by name. It never changes, and loads a dialect when something of it is first met."""

    def __init__(
        self, loaders: Mapping[str, Loader], bare_names: Mapping[str, str], sources: Sequence[Source] = ()
    ) -> None:
        """`bare_names` gives the full name of each op that may be written without its dialect, as `return` may."""
        self._loaders, self.bare_names = loaders, bare_names
        self.sources = tuple(sources)
        """Of declarations, the nearest first."""
        self._declared_dialects = frozenset(name for source in sources for name in source.names)
        self._given_dialects = frozenset(name for each in sources if each.origin is Origin.USER for name in each.names)
        self._dialects: dict[str, Dialect | None] = {}
        self._declared_ops: dict[str, OpDefinition] = {}

    def with_dialects(self, *dialects: Dialect) -> Registry:
        """A registry that has these too. Each replaces any dialect of its name."""
        added = {dialect.name: partial(_given, dialect) for dialect in dialects}
        return Registry({**self._loaders, **added}, self.bare_names, self.sources)

    def with_sources(self, *sources: Source) -> Registry:
        """A registry that looks for declarations in these first."""
        return Registry(self._loaders, self.bare_names, (*sources, *self.sources))

    def declarations(self, dialect: str) -> Iterator[Declared]:
        """What each source has of a dialect, the nearest first."""
        for source in self.sources:
            if dialect in source.names and (found := source.load(dialect)):
                yield Declared(found, source.origin)

    def dialect(self, name: str) -> Dialect | None:
        """None for one that has no definitions."""
        if name not in self._dialects and name in self._loaders:
            self._dialects[name] = self._loaders[name]()
        return self._dialects.get(name)

    def dialects(self) -> Iterator[Dialect]:
        """Loads every dialect."""
        return filter(None, map(self.dialect, self._loaders))

    def op(self, name: str) -> OpDefinition:
        """The definition for a full name. Only the user's declarations are looked at before they are needed."""
        if found := self._declared_ops.get(name):
            return found
        prefix, _, rest = name.partition(".")
        dialect = self.dialect(prefix)
        own = (dialect and dialect.op(rest)) or UNKNOWN_OP
        holder = self.declaring_dialect(name)
        if not holder:
            return own
        definition = self._declared_ops[name] = own.declared_by(partial(self._find_op, holder, name))
        if holder in self._given_dialects and definition.origin is Origin.USER:
            definition.read_as_declared()
        return definition

    def declaring_dialect(self, name: str) -> str:
        """The dialect of a full name, if some source declares it. A few have a dot in their own names."""
        while name := name.rpartition(".")[0]:
            if name in self._declared_dialects:
                break
        return name

    def declared_type(self, name: str) -> TypeOrAttributeDeclaration | None:
        """The nearest declaration of `!name`."""
        found = (declared.types.get(name) for declared, _ in self.declarations(self.declaring_dialect(name)))
        return next(filter(None, found), None)

    def declared_attribute(self, name: str) -> TypeOrAttributeDeclaration | None:
        """The nearest declaration of `#name`."""
        found = (declared.attributes.get(name) for declared, _ in self.declarations(self.declaring_dialect(name)))
        return next(filter(None, found), None)

    def type_interface(self, type: str | None, kind: type[T]) -> T | None:
        """An interface of a type, or else of its elements: a tensor of pointers has that of the pointer."""
        for name in type_names(type or ""):
            if (found := self._type_interface(name, kind)) is not None:
                return found
        return None

    def dialect_interface(self, op_name: str, kind: type[T]) -> T | None:
        """An interface of the dialect that an op belongs to."""
        dialect = self.dialect(op_name.partition(".")[0])
        return dialect.definition.interface(kind) if dialect else None

    def attribute_interface(self, key: str, kind: type[T]) -> T | None:
        """An interface of a dictionary's key, such as `llvm.noalias`."""
        prefix, _, rest = key.partition(".")
        dialect = self.dialect(prefix)
        definition = dialect.attributes.get(rest) if dialect else None
        return definition.interface(kind) if definition else None

    def full_name(self, written: str, default_dialect: str) -> str:
        """What an op's name means in a region with this default dialect."""
        if "." in written:
            return written
        dialect = self.dialect(default_dialect)
        if dialect and dialect.takes_bare_names:
            return self.bare_names.get(written, written)
        # MLIR's parser falls back on the top level's dialect, so `module` means the same everywhere.
        known = self.bare_names.get(written, "")
        return known if known.startswith(f"{TOP_DIALECT}.") else f"{default_dialect}.{written}"

    def has_bare_names(self, dialect: str) -> bool:
        """Whether a text may use some op of a dialect, and never spell the dialect's name."""
        return any(name.startswith(f"{dialect}.") for name in self.bare_names.values())

    def dialect_within(self, name: str, inherited: str) -> str:
        """The default dialect in the regions of an op. One of unknown syntax at the top may well set its own."""
        definition = self.op(name)
        if definition.default_dialect:
            return definition.default_dialect
        dialect, dot, _ = name.partition(".")
        return dialect if dot and not definition.has_syntax and inherited == TOP_DIALECT else inherited

    def _find_op(self, dialect: str, name: str) -> tuple[OpDeclaration, Origin] | None:
        for declared, origin in self.declarations(dialect):
            if name in declared.ops:
                return declared.ops[name], origin
            if declared.lists_all_ops:
                break
        return None

    def _type_interface(self, name: str, kind: type[T]) -> T | None:
        prefix, _, rest = name.partition(".")
        dialect = self.dialect(prefix)
        definition = dialect.types.get(rest) if dialect else None
        return definition.interface(kind) if definition else None


def _given(dialect: Dialect) -> Dialect:
    return dialect
