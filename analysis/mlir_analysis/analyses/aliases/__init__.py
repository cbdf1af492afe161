from ...ir.binder import Change
from ...ir.chunk import Analysis


class Aliases(Analysis):
    """Not written yet."""

    def update(self, change: Change) -> None:
        pass

    def advance(self, deadline: float) -> bool:
        return True


class AliasRemarks(Analysis):
    """Not written yet."""

    def update(self, change: Change) -> None:
        pass

    def advance(self, deadline: float) -> bool:
        return True
