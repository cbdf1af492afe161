"""An op's attributes by their names in the generic form, however its custom form spells them."""

from typing import NamedTuple

from ...attributes import Attribute, DialectAttribute, Dictionary, Keyword, fields_of, values_in
from ...syntax.form import Form, expand_aliases
from ...syntax.per_form import per_form_and_key


class Clause(NamedTuple):
    """Where a custom form writes an attribute, among the `values_in` its text."""

    keyword: str = ""
    """The word that it follows: `dims` for `dims = [0]`, `dims(0)` or `dims[0]`. By default, the op's name."""
    skip: int = 0
    """How many values come between: 2 for the `[1]` of `dims = [0] x [1]`."""
    column: int | None = None
    """For a list of rows such as `[0:4, 1:8:2]`, which part of each row. A row that is too short gives 1."""


class Clauses:
    """An op's interface that gives the clause for each attribute that its custom form does not write by name.

    `Clauses(permutation="dims", index=Clause())`. A string is short for a `Clause` with that keyword.
    """

    def __init__(self, **clauses: Clause | str) -> None:
        self.by_name = {name: Clause(each) if isinstance(each, str) else each for name, each in clauses.items()}


@per_form_and_key
def attribute_of(form: Form, name: str) -> Attribute | None:
    """An attribute, or a field of one, such as the `offset_dims` of `#stablehlo.gather<...>`. None if there is none."""
    if (found := form.attribute(name)) is not None:
        return found
    clauses = None if form.generic else form.definition.interface(Clauses)
    if clauses and (clause := clauses.by_name.get(name)):
        if (found := _read(form, clause)) is not None:
            return found
        if clause.keyword and (found := _field(form, clause.keyword)) is not None:
            return found
    return _field(form, name)


def _field(form: Form, name: str) -> Attribute | None:
    for key in form.entries:
        if name in (form.attribute_text(key) or ""):
            outer = form.attribute(key)
            fields = fields_of(outer) if isinstance(outer, DialectAttribute) else outer
            if isinstance(fields, Dictionary) and name in fields:
                return fields[name]
    return None


def written_values(form: Form) -> tuple[Attribute | None, ...]:
    """The `values_in` all that follows an op's name."""
    return values_in(expand_aliases(form.text[form.name_end :], form.aliases))


def _read(form: Form, clause: Clause) -> Attribute | None:
    values, start = written_values(form), clause.skip
    if clause.keyword:
        if Keyword(clause.keyword) not in values:
            return None
        start += values.index(Keyword(clause.keyword)) + 1
    found = values[start] if start < len(values) else None
    if clause.column is None:
        return found
    if not isinstance(found, tuple):
        return None
    rows = [row for row in found if isinstance(row, tuple)]
    return tuple(row[clause.column] if clause.column < len(row) else 1 for row in rows)
