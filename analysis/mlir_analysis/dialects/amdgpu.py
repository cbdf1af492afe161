"""The amdgpu dialect, whose ops follow each new GPU."""

from ..definitions.dialect import Dialect

DIALECT = Dialect("amdgpu", changes_often=True)
