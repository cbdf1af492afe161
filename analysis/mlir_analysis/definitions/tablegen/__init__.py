"""Reads dialects from their `.td` files, with no build.

    definitions = load(["my-project", find_llvm() or "."])
    definitions["arith"].ops["arith.addf"].operands[0].name  # "lhs"

`declarations` documents the data. On the way to it, `sources` finds files, `includes` connects them, `language`
evaluates them, `ods` describes their records, `linking` joins the files' parts, and `cache` keeps the result.
"""

from .loading import Definitions, Progress, load
from .project import Project, load_project
from .sources import find_llvm

__all__ = ["Definitions", "Progress", "Project", "find_llvm", "load", "load_project"]
