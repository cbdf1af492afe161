"""Compiles the reader's hot modules with mypyc, from the same source, when a wheel is built.

Without a C compiler, or with MLIR_LENS_COMPILE=0, the wheel is plain Python and opens files a little slower.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HOT = [
    *(f"lexical/{name}" for name in ("characters", "tokens", "groups", "masks", "names", "comments")),
    *(f"syntax/{name}" for name in ("scanner", "boundaries", "skipping", "lookahead", "vocabulary", "separators")),
    *(f"syntax/{name}" for name in ("form", "forms", "generic_form", "custom_form", "type_clause")),
    *(f"ir/{name}" for name in ("pages", "nodes", "reader", "binder", "scopes", "symbols", "alias_table")),
    "syntax/conventional_types",
    "syntax/heads",
    "ir/chunk",
    "syntax/arguments",
    "analyses/verification/bindings",
]
# The C compiler takes longer with the default levels.
LEVELS = {"MYPYC_OPT_LEVEL": "2", "MYPYC_DEBUG_LEVEL": "0"}


class Compile(BuildHookInterface):
    folder = None

    def initialize(self, version, build_data):
        if version == "editable" or os.environ.get("MLIR_LENS_COMPILE") == "0":
            return
        self.folder = tempfile.TemporaryDirectory()
        work = Path(self.folder.name)
        shutil.copytree(Path(self.root, "analysis/mlir_analysis"), work / "mlir_analysis")
        sources = [f"mlir_analysis/{module}.py" for module in HOT]
        command = [sys.executable, "-m", "mypyc", *sources]
        run = subprocess.run(command, cwd=work, env={**LEVELS, **os.environ}, capture_output=True, text=True)
        if run.returncode:
            self.app.display_warning(f"Building as plain Python, as mypyc failed:\n{(run.stdout + run.stderr)[-2000:]}")
            return
        libraries = f"*{EXTENSION_SUFFIXES[0]}"
        for library in [*work.glob(libraries), *work.glob(f"mlir_analysis/**/{libraries}")]:
            build_data["force_include"][str(library)] = library.relative_to(work).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version, build_data, artifact_path):
        if self.folder:
            self.folder.cleanup()
