"""Writes small TableGen projects for the tests."""

from pathlib import Path

from mlir_analysis.definitions.tablegen import load

BASE = Path(__file__).with_name("base.td").read_text()
TOY = 'include "mlir/base.td"\ndef Toy : Dialect { let name = "toy"; let cppNamespace = "::mlir::toy"; }\n'


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def toy_project(folder, text):
    """A folder that holds MLIR's base classes too, so that no installed LLVM is read."""
    return write(folder, {"include/mlir/base.td": BASE, "include/mlir/IR/OpBase.td": "", "Toy.td": TOY + text})


def loaded(tmp_path, text):
    """The definitions of a file that has the dialect `Toy` on its first two lines, and then the text."""
    folder = write(tmp_path / "project", {"include/mlir/base.td": BASE, "Toy.td": TOY + text})
    return load([folder], cache_folder=tmp_path / "cache")
