"""Blocks, the control-flow graph and dominance."""

from hypothesis import given
from hypothesis import strategies as st

from mlir_analysis import Span, TextEdit, parse
from mlir_analysis.ir.blocks import dominates, graph_of
from mlir_analysis.ir.dominance import DominatorTree

DIAMOND = """func.func @f(%c: i1) {
  %top = my.op : i1
  cf.cond_br %c, ^left, ^right
^left:
  %one = my.op : i1
  cf.br ^join(%one : i1)
^right:
  cf.br ^join(%top : i1)
^join(%x: i1):
  return
^dead:
  return
}"""


def body(document):
    return document.chunks[0].body.ops[0].regions[0]


def test_blocks_and_their_edges():
    graph = graph_of(body(parse(DIAMOND)))
    entry, left, right, join, dead = graph.blocks
    assert (entry.successors, join.predecessors) == ([left, right], [left, right])
    assert [op.name for op in left.ops] == ["my.op", "cf.br"]
    assert join.branches == [left.last_op, right.last_op]
    assert [[each.name for each in block.arguments] for block in (entry, left, join)] == [["%c"], [], ["%x"]]
    assert [graph.is_reachable(block) for block in (join, dead)] == [True, False]


def test_dominance_follows_an_edited_branch():
    document = parse(DIAMOND)
    region = body(document)
    *_, join, dead = graph_of(region).blocks
    user = join.last_op
    assert [dominates(region.scope[name], user) for name in ("%c", "%top", "%x", "%one")] == [True, True, True, False]
    assert dominates(region.scope["%one"], dead.last_op)
    document.edit(TextEdit(Span((2, 2), (2, 99)), "cf.br ^left"))
    assert dominates(region.scope["%one"], user)


def test_an_edit_within_a_block_keeps_the_graph():
    document = parse(DIAMOND)
    graph = graph_of(body(document))
    document.edit(TextEdit(Span((4, 0), (4, 0)), "  %two = my.op : i1\n"))
    assert graph_of(body(document)) is graph
    assert len(graph.blocks[1].ops) == 3


def reached(successors, without):
    found = [] if without == 0 else [0]
    for node in found:
        found += [each for each in set(successors[node]) if each not in found and each != without]
    return found


@given(st.lists(st.lists(st.integers(0, 7), max_size=3), min_size=8, max_size=8))
def test_a_node_dominates_those_that_are_cut_off_without_it(successors):
    tree = DominatorTree(successors)
    for first in range(8):
        still = reached(successors, first)
        assert [tree.dominates(first, second) for second in range(8)] == [second not in still for second in range(8)]
