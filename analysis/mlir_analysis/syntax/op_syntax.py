"""What a dialect's table may say about the custom form of an op."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class OpSyntax:
    """All fields are optional: MLIR's general conventions fill in what is left out.

    A type rule is a comma-separated list of terms, one for each value. The last term repeats.

    | Term | Type |
    |---|---|
    | `t0`, `t1`, `t-1` | That one among the types after the last `:` |
    | `types` | All of those, in order |
    | `inputs`, `outputs` | Those before, or after, the `->`, `to` or `into` |
    | `returned` | The first of `outputs` |
    | `whole` | All after the last `:`, as one type |
    | `results`, `operands` | The op's own result or operand types |
    | `outs`, `to` | The types in `outs(...)`; those after `to` |
    | `truth` | `i1`, where the op ends in `true` or `false` |
    | `element(T)`, `bool(T)` | T's element type; T with `i1` elements |
    | `?` | Not written |
    | `A or B` | A where it is written, else B |
    | anything else | Itself, such as `index` |

    A term that starts with `*` is the one that repeats, so that later terms count from the end.
    """

    results: str = ""
    """A type rule for the results. A function type after the `:` overrules it, but for `whole` and `returned`."""
    operands: str = ""
    """A type rule for the operands, in the order they are written."""
    arguments: str = ""
    """A type rule for the region arguments that the header binds, as in `%i = ...`."""
    unwraps: str = ""
    """An argument written `%name: W<T>`, where this is W, has the type T."""
    last_result: str = ""
    """The type of one more result that is never written, such as a control token."""
    needs_type: bool = False
    """The op is unfinished without a `:` and a type."""
    yields: bool = False
    """The results have the types that the region's terminator gives."""
    replicates: bool = False
    """Each yielded value gives several results, and `[...]` operands are numbered before the others."""
    parameters: bool = False
    """`%name: type` in the header binds a region argument."""
    shares_arguments: bool = False
    """Every region sees the header's arguments, not only the next one."""
    interleaved: bool = False
    """Operands and arguments are written in pairs, but numbered firsts before seconds."""
    merges_repeats: bool = False
    """A name that is written twice is one operand."""
    companion: str = ""
    """Each region argument brings a second one, named with this suffix."""
    wraps: bool = False
    """`wraps` may follow, with one generic op that stands for the region."""
    payload: bool = False
    """A `{...}` straight after the name only names an op, and is no region."""
    quotes: bool = False
    """A string and a list of operands follow the name, and are no generic op."""
    function: bool = False
    symbol: bool = False
    """The first `@name` is defined here."""
    calls: bool = False
    """The first `@name` must be defined somewhere."""
    isolated: bool = False
    """Regions see no value from outside."""
    ordered: bool = False
    """In its regions a value must be defined before it is used."""
    default_dialect: str = ""
    """What a name without a dot means in its regions."""


@dataclass(frozen=True, slots=True)
class SyntaxTable:
    """All that the dialects tell the reader."""

    ops: Mapping[str, OpSyntax]
    """By full name. `dialect.*` stands for the rest of a dialect's ops."""
    bare_names: Mapping[str, str]
    """Full names for those that may be written without their dialect anywhere."""
    statements: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """By default dialect, the bare names of its ops that have no results."""
    defines_symbol: Mapping[str, bool] = field(default_factory=dict)
    """For an op that is otherwise unknown, whether it defines its leading `@name` or refers to it."""

    def find(self, name: str) -> OpSyntax | None:
        return self.ops.get(name) or self.ops.get(name.partition(".")[0] + ".*")

    def full_name(self, written: str, default_dialect: str) -> str:
        if "." in written:
            return written
        if default_dialect in ("builtin", "func"):
            return self.bare_names.get(written, written)
        return "builtin.module" if written == "module" else f"{default_dialect}.{written}"

    def dialect_within(self, name: str, inherited: str) -> str:
        """The default dialect in the regions of an op."""
        syntax = self.ops.get(name)
        if syntax and syntax.default_dialect:
            return syntax.default_dialect
        dialect, dot, _ = name.partition(".")
        return dialect if dot and not syntax and inherited == "builtin" else inherited

    def vocabulary(self, dialect: str) -> "Vocabulary":
        """What is known of the ops in a region that has this default dialect."""
        words = self.statements.get(dialect)
        return Vocabulary(self, dialect, words or frozenset(), words is not None)


class Vocabulary(NamedTuple):
    """What the names in one region mean."""

    table: SyntaxTable
    dialect: str
    words: frozenset[str]
    """The bare words that begin an op."""
    is_complete: bool
    """No other bare word is likely to."""

    def find(self, written: str) -> OpSyntax | None:
        """The entry for an op's name as it is written here."""
        return self.table.find(self.table.full_name(written, self.dialect))
