"""Expressions as text, with `min`, `max` and `%` where the stored form has only their parts."""

from collections.abc import Callable
from math import gcd

from .expressions import (
    UNKNOWN,
    Dim,
    Expr,
    Function,
    FunctionKind,
    Sum,
    Symbol,
    exact_quotient,
    from_terms,
    leads_negative,
    terms,
)

_SUM, _PRODUCT, _ATOM = range(3)
Text = tuple[str, int]
"""With how tightly its outermost operator binds."""


class Printer:
    """Writes expressions as text. `as_python` keeps to `+ - * // %`, `min` and `max`, for a program to evaluate."""

    def __init__(self, name: Callable[[Symbol], str], as_python: bool = False) -> None:
        self._name, self._as_python = name, as_python

    def text(self, dim: Dim, at_least: int = _SUM) -> str:
        """An expression, in brackets if its outermost operator binds less tightly than `at_least`."""
        text, strength = self._any(dim)
        return text if strength >= at_least else f"({text})"

    def _any(self, dim: Dim) -> Text:
        if isinstance(dim, Symbol):
            return self._name(dim), _ATOM
        if isinstance(dim, Function):
            return self._function(dim)
        if isinstance(dim, Sum):
            return self._folded(dim) or self._factored(dim) or self._sum(dim)
        return ("?", _ATOM) if isinstance(dim, Expr) else (str(dim), _ATOM if dim >= 0 else _SUM)

    def _function(self, dim: Function) -> Text:
        first, last = dim.arguments[0], dim.arguments[-1]
        listed = ", ".join(map(self.text, dim.arguments)) if dim.kind is not FunctionKind.FLOOR else ""
        match dim.kind, self._as_python:
            case FunctionKind.FLOOR, _:
                return self._binary(first, "//", last)
            case FunctionKind.RAMP, _:
                return f"max({listed}, 0)", _ATOM
            case FunctionKind.BROADCAST, True:
                return f"max({listed}) * min({listed}, 1)", _PRODUCT
            case FunctionKind.TRUNCATE, True:
                a, b = self.text(first, _ATOM), self.text(last, _ATOM)
                return f"(max({a} // {b}, 0) + min(-(-{a} // {b}), 0))", _ATOM
            case FunctionKind.IS_NATURAL, True:
                return f"min(max({listed} + 1, 0), 1)", _ATOM
            case FunctionKind.IS_ZERO, True:
                return f"max(1 - max({listed}, -({listed})), 0)", _ATOM
            case FunctionKind.IS_NATURAL | FunctionKind.IS_ZERO, False:
                right = from_terms({f: -count for f, count in terms(first).items() if count < 0 or not f})
                relation = ">=" if dim.kind is FunctionKind.IS_NATURAL else "=="
                return f"({self.text(first + right)} {relation} {self.text(right)})", _ATOM
        return f"{dim.kind}({listed})", _ATOM

    def _binary(self, left: Dim, operator: str, right: Dim) -> Text:
        return f"{self.text(left, _PRODUCT)} {operator} {self.text(right, _ATOM)}", _PRODUCT

    def _folded(self, dim: Sum) -> Text | None:
        """A sum that is one `min`, `max`, `%` or `//`."""
        for factors, count in dim.terms.items():
            for atom in factors:
                if not isinstance(atom, Function):
                    continue
                inner, divisor = atom.arguments[0], atom.arguments[-1]
                if atom.kind is FunctionKind.FLOOR and dim == inner - divisor * atom:
                    return self._binary(inner, "%", divisor)
                if len(factors) > 1 or len(dim.terms) == 1:
                    continue
                rest = dim - count * atom
                if (
                    atom.kind is FunctionKind.FLOOR
                    and count == 1
                    and isinstance(rest, int)
                    and isinstance(divisor, int)
                ):
                    if terms(inner).get(()) and (moved := inner + rest * divisor) is not UNKNOWN:
                        return self._binary(moved, "//", divisor)
                elif atom.kind is FunctionKind.RAMP and _size(other := rest + count * inner) + _size(rest) <= dim.size:
                    pair = sorted([other, rest], key=lambda each: isinstance(each, int))
                    if UNKNOWN not in pair:
                        return f"{'max' if count > 0 else 'min'}({', '.join(map(self.text, pair))})", _ATOM
        return None

    def _factored(self, dim: Sum) -> Text | None:
        """A size is most often a product, which the stored form has multiplied out."""
        if len(dim.terms) == 1 or leads_negative(dim) or all(len(f) < 2 and not _has_floor(f) for f in dim.terms):
            return None
        common = gcd(*dim.terms.values())
        factors: list[Dim] = [common] if common > 1 else []
        rest = dim // common
        while isinstance(rest, Sum) and (pair := _split(rest)):
            factor, rest = pair
            factors.append(factor)
        return (" * ".join(self.text(each, _ATOM) for each in [*factors, rest]), _PRODUCT) if factors else None

    def _sum(self, dim: Sum) -> Text:
        text = ""
        for factors, count in sorted(dim.terms.items(), key=lambda term: term[1] < 0):
            words = [str(abs(count))] if abs(count) != 1 or not factors else []
            is_alone = len(words) + len(factors) == 1 and (count > 0 or text)
            words += [self.text(atom, _PRODUCT if is_alone else _ATOM) for atom in factors]
            if text:
                text += " - " if count < 0 else " + "
            elif count < 0:
                text = "-"
            text += " * ".join(words)
        return text, _PRODUCT if len(dim.terms) == 1 and text[0] != "-" else _SUM


def _size(dim: Dim) -> int:
    return dim.size if isinstance(dim, Expr) else 0


def _has_floor(factors: tuple[Expr, ...]) -> bool:
    return any(isinstance(atom, Function) and atom.kind is FunctionKind.FLOOR for atom in factors)


def _split(dim: Sum) -> tuple[Dim, Dim] | None:
    """A factor `a * atom + b`, and the rest."""
    lead, count = next(iter(dim.terms.items()))
    for at, atom in enumerate(lead if len(lead) > 1 else ()):
        constant = dim.terms.get(lead[:at] + lead[at + 1 :], 0)
        factor = (count * atom + constant) // gcd(count, constant)
        if (rest := exact_quotient(dim, factor)) is not None:
            return factor, rest
    return None
