"""The modules that a wheel has compiled do without what mypyc silently changes."""

import sysconfig
from pathlib import Path

import pytest

import mlir_analysis

PACKAGE = Path(mlir_analysis.__file__).parent
SUFFIX = sysconfig.get_config_var("EXT_SUFFIX")
SOURCES = [path.with_name(path.name.removesuffix(SUFFIX) + ".py") for path in PACKAGE.rglob(f"*{SUFFIX}")]


@pytest.mark.skipif(not SOURCES, reason="This install is plain Python")
def test_none_has_a_cached_property():
    """It would be worked out anew at each use."""
    assert [path.name for path in SOURCES if "cached_property" in path.read_text(encoding="utf-8")] == []
