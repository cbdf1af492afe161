"""The ops and blocks of a part, and which of them use which."""

import re
from collections.abc import Iterable, Sequence

from ..lexical import MAX_NESTING
from ..syntax.form import expand_aliases
from .dumps import Dump, Part
from .patterns import Pattern, names_in, split_locations

_LOCATION_ALIAS = re.compile(r"#loc\d*\b")
_LONGEST_TEXT = 10_000


class Node:
    """An op or a block's label. Its lines are its first, and those that go on with it or close its regions."""

    __slots__ = (
        "children", "defines", "index", "lines", "name", "operands", "parent", "partner", "results", "text", "users",
    )  # fmt: skip

    def __init__(self, index: int, line: int, name: str, pattern: Pattern, parent: "Node | None") -> None:
        self.index = index
        """Its place among the nodes of its part."""
        self.lines = [line]
        """As indexes into the part's patterns."""
        self.name, self.parent = name, parent
        self.text, self.results = pattern.key, pattern.results
        self.defines: list[str] = []
        """The names that it binds: results and arguments, and for a label its own."""
        self.operands: list[tuple[Node, int]] = []
        """For each name that it uses, the node that binds it, and its place in that node's `defines`."""
        self.users: list[Node] = []
        self.children: list[Node] = []
        self.partner: Node | None = None
        """The same op in the part that this one is being matched with."""


class _Scope:
    """What is known within one pair of braces."""

    def __init__(self, owner: Node | None) -> None:
        self.owner = owner
        self.latest: Node | None = None
        self.bound: list[str] = []


def nodes_of(part: Part) -> list[Node]:
    """In the order of the text. The first is the part's own op."""
    nodes: list[Node] = []
    scopes = [_Scope(None)]
    visible: dict[str, tuple[Node, int]] = {}
    early: dict[str, list[tuple[Node, int]]] = {}
    """The uses of names that nothing has bound yet, each with its place among the operands."""

    def bind(name: str, node: Node, scope: _Scope) -> None:
        visible[name] = definition = node, len(node.defines)
        node.defines.append(name)
        scope.bound.append(name)
        for user, place in early.pop(name, ()):
            user.operands[place] = definition
            node.users.append(user)

    for line, (pattern, text) in enumerate(zip(part.patterns, part.own_lines(), strict=True)):
        has_braces = pattern.balance or pattern.closes
        for _ in range(min(max(pattern.closes, -pattern.balance), len(scopes) - 1)) if has_braces else ():
            for name in scopes.pop().bound:
                visible.pop(name, None)
        scope = scopes[-1]
        node = scope.latest or scope.owner
        if pattern.op or pattern.is_label or not node:
            node = scope.latest = Node(len(nodes), line, part.op_name(pattern) or "^", pattern, scope.owner)
            nodes.append(node)
            if scope.owner:
                scope.owner.children.append(node)
        else:
            node.lines.append(line)
            node.text += pattern.key if len(node.text) < _LONGEST_TEXT else ""
        if has_braces:
            scopes += [_Scope(node) for _ in range(_opened(pattern))]
        for place, name in enumerate(names_in(text)):
            if place < pattern.results or pattern.is_label:
                bind(name, node, scope)
            elif definition := visible.get(name):
                node.operands.append(definition)
                definition[0].users.append(node)
            elif name[0] == "%" and (scopes[-1] is not scope or line == 0):
                bind(name, node, scopes[-1])  # An argument in the op's header.
            else:
                early.setdefault(name, []).append((node, len(node.operands)))
                node.operands.append((node, -1))
    return nodes


def _opened(pattern: Pattern) -> int:
    return min(MAX_NESTING, pattern.balance + pattern.closes)


def release(nodes: Iterable[Node]) -> None:
    """Cuts the cycles among nodes that are done with, so that their memory is free without a garbage collection."""
    for node in nodes:
        node.partner = node.parent = None
        node.operands, node.users, node.children = [], [], []


def wiring(nodes: Sequence[Node]) -> list[list[tuple[int, int]]]:
    """Which node each one uses. Two parts with the same patterns and wiring differ only in their names."""
    return [[(source.index, place) for source, place in node.operands] for node in nodes]


def locations_of(part: Part, nodes: Sequence[Node]) -> list[str]:
    """What stands in each node's `loc(...)`, with aliases expanded. Empty where it has none, or an unknown one."""
    lines, expanded = part.own_lines(), dict[str, str]()
    written = (split_locations(lines[node.lines[-1]])[1][4:-1] for node in nodes)
    found = (_expand(text, part.dump, expanded, 0) if "#" in text else text for text in written)
    return ["" if text == "unknown" else text for text in found]


def _expand(text: str, dump: Dump, expanded: dict[str, str], depth: int) -> str:
    for name in _LOCATION_ALIAS.findall(text) if depth < MAX_NESTING // 2 else ():
        if name not in expanded:
            expanded[name] = "unknown"  # Aliases may go round in a circle.
            value = _expand(dump.location_aliases.get(name, "unknown"), dump, expanded, depth + 1)
            expanded[name] = value if len(value) < _LONGEST_TEXT else f'"{hash(value)}"'
    return expand_aliases(text, expanded)
