"""Diagnostics as the protocol's JSON."""

from pathlib import Path
from typing import Any

from mlir_analysis.ir.diagnostic import Diagnostic
from mlir_analysis.syntax.buffer import Span

from .open_file import OpenFile

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the page with it. In a checkout it is with the other docs.
_MANUAL = next(filter(Path.exists, [_PACKAGE / "diagnostics.md"]), _PACKAGE.parents[1] / "docs/diagnostics.md").as_uri()


def params(file: OpenFile, diagnostics: list[Diagnostic]) -> dict[str, Any]:
    """Those of `textDocument/publishDiagnostics`, for the file's present version."""
    return {"uri": file.uri, "version": file.version, "diagnostics": [_diagnostic(file, each) for each in diagnostics]}


def _diagnostic(file: OpenFile, diagnostic: Diagnostic) -> dict[str, Any]:
    data: dict[str, Any] = {
        "range": _range(file, diagnostic.span),
        "severity": diagnostic.severity.value,
        "code": diagnostic.code,
        "codeDescription": {"href": f"{_MANUAL}#{diagnostic.code}"},
        "source": "mlir-lens",
        "message": diagnostic.message,
    }
    if diagnostic.notes:
        data["relatedInformation"] = [
            {"location": {"uri": file.uri, "range": _range(file, at.span)}, "message": message}
            for message, at in diagnostic.notes
        ]
    return data


def _range(file: OpenFile, span: Span) -> dict[str, Any]:
    start, end = span
    return {
        "start": {"line": start[0], "character": file.character(start)},
        "end": {"line": end[0], "character": file.character(end)},
    }
