"""Files that show one program at different stages, and so make a log together."""

import os
import re
from pathlib import Path

_STAGES = (".source", ".ttir", ".ttgir")
"""Triton's, in order."""
# `0_1_3_cse.mlir`, from `--mlir-print-ir-tree-dir`: how many dumps each op has had, from the outermost one in.
_IN_TREE = re.compile(r"((?:\d+_)+)[^/\\]*\.mlir")
# `model.6.flow.mlir`, from IREE's `--dump-compilation-phases-to`.
_PHASE = re.compile(r"(.+)\.(\d+)\.[\w\-]+\.mlir")


def may_be_linked(name: str) -> bool:
    """Whether a file's name alone leaves it open that it has relatives."""
    return name.endswith(_STAGES) or bool(_IN_TREE.fullmatch(name) or _PHASE.fullmatch(name))


def linked_files(path: Path, is_dump: bool) -> list[Path]:
    """All the stages of a file's program, earliest first. `is_dump` says that the file has a dump's header."""
    if path.suffix in _STAGES:
        return [each for each in map(path.with_suffix, _STAGES) if each == path or each.is_file()]
    if phase := _PHASE.fullmatch(path.name):
        return _phases(path.parent, phase[1])
    counts = _counts(path.name)
    return dumps_under(path.parents[len(counts) - 1]) if is_dump and 0 < len(counts) < len(path.parents) else [path]


def dumps_under(folder: Path) -> list[Path]:
    """The files of a tree of dumps, in the order of their passes; or else of the compilation phases in a folder."""
    found = [Path(inner, name) for inner, _, names in os.walk(folder) for name in names if _counts(name)]
    return sorted(found, key=lambda path: (_counts(path.name), path)) or _phases(folder, None)


def place_in_tree(path: Path) -> str:
    """The folders that stand for a dump's op and those around it. Empty for a file that is in no tree."""
    depth = len(_counts(path.name))
    return "/".join(path.parent.parts[-depth:]) if depth else ""


def _counts(name: str) -> list[int]:
    found = _IN_TREE.fullmatch(name)
    return [int(count) for count in found[1].split("_")[:-1]] if found else []


def _phases(folder: Path, stem: str | None) -> list[Path]:
    names = (_PHASE.fullmatch(path.name) for path in folder.glob("*.mlir"))
    ordered = sorted((name[1], int(name[2]), name[0]) for name in names if name and stem in (None, name[1]))
    return [folder / name for _, _, name in ordered]
