"""The rocdl dialect, whose ops follow each new GPU."""

from ..definitions.dialect import Dialect

DIALECT = Dialect("rocdl", changes_often=True)
