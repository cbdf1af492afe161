"""What the definitions tell the scanner of the ops in one region."""

from ..definitions.op_syntax import OpSyntax
from ..definitions.registry import Registry


class Vocabulary:
    """What op names mean in a region that has some default dialect."""

    def __init__(self, registry: Registry, dialect: str) -> None:
        self._registry, self._dialect = registry, dialect
        defined = registry.dialect(dialect)
        words = defined.bare_statements if defined else None
        self.words = words or frozenset()
        """The bare words that begin an op."""
        self.is_complete = words is not None
        """No other bare word is likely to."""

    def find(self, written: str) -> OpSyntax | None:
        """The syntax of the op whose name is written so here, if it is known."""
        definition = self._registry.op(self._registry.full_name(written, self._dialect))
        return definition.syntax if definition.has_syntax else None

    def names_an_op(self, name: str) -> bool:
        """Whether a full name has a definition of its own."""
        prefix, _, rest = name.partition(".")
        dialect = self._registry.dialect(prefix)
        return dialect is not None and rest in dialect.ops
