"""When a `tf_executor.graph` does what its ops would do one after another, in the order of the text."""

from ...dialects import FLOW
from ...dialects.dialect import Control
from ...ir.nodes import Op, Region

ROUTERS = frozenset(name for name, how in FLOW.items() if how.control in (Control.SWITCH, Control.MERGE, Control.FEED))
"""With these, some ops of a graph may not run, or run many times."""


def first_router(graph: Region) -> Op | None:
    return next((op for op in graph.items if isinstance(op, Op) and op.form.name in ROUTERS), None)


class Fetches:
    """Which ops a graph's fetch waits for. Whether any other runs depends on whether the graph is pruned."""

    def __init__(self) -> None:
        self.fetched: set[Op] = set()
        """The ops along each way to a fetch that was found."""
        self.unfetched: set[Op] = set()

    def reach(self, op: Op) -> bool:
        graph, previous, stack = op.parent, {op: op}, [op]
        self.fetched.update(last for last in graph.items[-1:] if isinstance(last, Op))
        while stack:
            current = stack.pop()
            if current in self.fetched:
                while previous[current] is not current:
                    self.fetched.add(current := previous[current])
                return True
            for user in (user for result in current.results for user in result.users):
                if (
                    isinstance(node := user.ancestor_in(graph), Op)
                    and node not in previous
                    and node not in self.unfetched
                ):
                    previous[user] = current
                    previous[node] = user if node is not user else current
                    stack.append(node)
        self.unfetched.update(previous)
        return False
