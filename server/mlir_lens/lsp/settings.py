"""The user's settings. `docs/editors.md` lists them."""

from dataclasses import dataclass, field

from mlir_analysis.report import ReportOptions


@dataclass(frozen=True, slots=True)
class Settings:
    report: ReportOptions = field(default_factory=ReportOptions)
    shape_hints: bool = True
    """Inlay hints for open dimensions."""
    content_hints: bool = True
    """Inlay hints for what a shape tensor holds."""
    references_through_aliases: bool = False
    """References to a resource handle are every access to its variable, through any alias."""
