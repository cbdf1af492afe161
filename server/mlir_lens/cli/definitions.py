"""`--definitions DIR`, which every command has. It sets the registry that `parse` reads with."""

import argparse
import sys
import warnings

from mlir_analysis import (
    DefinitionsWarning,
    default_registry,
    load_definitions,
    set_default_registry,
    standard_registry,
)

from .files import InputError

_MOST_PROBLEMS = 5


def add_argument(parser: argparse.ArgumentParser) -> None:
    """Declares the option."""
    parser.add_argument(
        "--definitions",
        action="append",
        default=[],
        metavar="DIR",
        help="know the ops that the .td files under DIR define; repeat it, and the earlier folder wins",
    )


def use(folders: list[str], all_problems: bool = False) -> None:
    """Loads the folders, and says what in them could not be read. With none, nothing on the machine is looked at."""
    problems = _load(folders)
    shown = problems if all_problems else problems[:_MOST_PROBLEMS]
    for problem in shown:
        print(f"{problem.filename}:{problem.lineno}: warning: {problem.message}", file=sys.stderr)
    if rest := len(problems) - len(shown):
        print(f"mlir-lens: {rest:,} more problems in .td files; `mlir-lens ops --problems` lists them", file=sys.stderr)


def use_in_worker(folders: list[str]) -> None:
    """Gives a process that was not forked the definitions of its parent, which has already told their problems."""
    if default_registry() is standard_registry():
        _load(folders)


def _load(folders: list[str]) -> list[warnings.WarningMessage]:
    with warnings.catch_warnings(record=True, action="always", category=DefinitionsWarning) as caught:
        try:
            set_default_registry(load_definitions(*folders) if folders else None)
        except NotADirectoryError as error:
            raise InputError(f"--definitions {error.filename}: {error.strerror}") from error
    return [each for each in caught or () if each.category is DefinitionsWarning]
