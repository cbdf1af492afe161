"""Writes the shipped facts, analysis/mlir_analysis/dialects/facts/*.json, from installed packages.

    apt-get install libmlir-22-dev mlir-22-tools
    pip install jaxlib tensorflow-cpu
    pip install --no-deps torch-mlir iree-base-compiler triton litert-converter
    python scripts/generate_facts.py /usr/lib/llvm-22

The wheels may also be in other environments of the same Python: name their site-packages with --packages.
"""

import argparse
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from fact_sources import registries
from fact_sources.bindings import read_bindings
from fact_sources.headers import read_header
from fact_sources.irdl_classes import read_classes
from fact_sources.pages import IREE, page_pattern
from fact_sources.regularity import with_regularity

from mlir_analysis.definitions.codec import encode
from mlir_analysis.definitions.declarations import DialectDeclaration, OpDeclaration
from mlir_analysis.definitions.tablegen import load
from mlir_analysis.dialects.facts import FOLDER

WITH_EXCEPTIONS = "Apache-2.0 WITH LLVM-exception"
NOT_SHIPPED = ("summary", "description", "assembly_format", "transformer", "location")


class Package(NamedTuple):
    """An installed wheel: its site-packages folder, and its name with its version."""

    site: Path
    version: str

    @classmethod
    def find(cls, name: str, paths: list[str]) -> "Package":
        """The first installation in some folders."""
        for found in metadata.distributions(name=name, path=paths):
            return cls(Path(str(found.locate_file(""))), f"{name} {found.version}")
        sys.exit(f"{name} is not installed")


def facts_only(item: Any) -> Any:
    """A description without anything that its authors wrote as prose or as code."""
    if isinstance(item, tuple):
        return tuple(map(facts_only, item))
    if isinstance(item, Mapping):
        return {name: facts_only(each) for name, each in item.items()}
    if not is_dataclass(item) or isinstance(item, type):
        return item
    values = {each.name: facts_only(getattr(item, each.name)) for each in fields(item) if each.name not in NOT_SHIPPED}
    if not re.fullmatch(r"true|false|-?[\d.]+", values.get("default", "0")):
        del values["default"]
    return type(item)(**values)


def gathered(name: str, ops: Iterable[OpDeclaration], version: str, credit: str, **more: Any) -> DialectDeclaration:
    """A dialect of those ops that are its own. Of two with one name, the earlier is kept."""
    own = {op.name: op for op in reversed(list(ops)) if op.name.startswith(f"{name}.")}
    if not own:
        sys.exit(f"{version} has no ops of {name}")
    return DialectDeclaration(name, version=version, credit=credit, ops=own, **more)


def llvm(prefix: Path) -> Iterator[DialectDeclaration]:
    """LLVM's own dialects, from their definitions."""
    version = re.findall(r'LLVM_VERSION_STRING "(.+)"', (prefix / "include/llvm/Config/llvm-config.h").read_text())[0]
    for dialect in load([prefix / "include"]).values():
        ops, types = registries.allows_unknown(prefix / "bin/mlir-opt", dialect.name)
        dialect = replace(dialect, allows_unknown_ops=ops, allows_unknown_types=types)
        yield replace(dialect, version=f"LLVM {version}", credit=f"The LLVM Project, {WITH_EXCEPTIONS}")


def triton(package: Package, prefix: Path) -> Iterator[DialectDeclaration]:
    """Triton's dialects, whose definitions are in its wheel."""
    for dialect in load([package.site / "triton/include", prefix / "include"]).values():
        if dialect.location and Path(dialect.location.file).is_relative_to(package.site):
            yield replace(dialect, version=package.version, credit="The Triton authors, MIT")


def openxla(jaxlib: Package, tensorflow: Package) -> Iterator[DialectDeclaration]:
    """StableHLO and its relatives: signatures from JAX's bindings, and traits from TensorFlow's headers."""
    headers = {
        "stablehlo": "external/stablehlo/stablehlo/dialect/StablehloOps.h.inc",
        "chlo": "external/stablehlo/stablehlo/dialect/ChloOps.h.inc",
        "mhlo": "tensorflow/compiler/xla/mlir_hlo/mhlo/IR/hlo_ops.h.inc",
        "sdy": "external/shardy/shardy/dialect/sdy/ir/ops.h.inc",
    }
    for name, header in headers.items():
        declared = {op.name: op for op in read_header(tensorflow.site / "tensorflow/include" / header)}
        ops = []
        for op in read_bindings(jaxlib.site / f"jaxlib/mlir/dialects/_{name}_ops_gen.py"):
            other = declared.get(op.name, op)
            results = op.results if any(each.name for each in op.results) else other.results
            ops.append(replace(op, traits=other.traits, results=results) if op.detail == "signature" else other)
        versions = f"{jaxlib.version}, {tensorflow.version}"
        yield gathered(name, [*ops, *declared.values()], versions, "The OpenXLA authors, Apache-2.0")


def tensorflow(package: Package, litert: Package) -> Iterator[DialectDeclaration]:
    """TensorFlow's dialects and TensorFlow Lite's."""
    credit = "The TensorFlow authors, Apache-2.0"
    folder = package.site / "tensorflow/include/tensorflow/compiler/mlir/tensorflow/ir"
    ops = [*read_header(folder / "tf_all_ops.h.inc"), *read_header(folder / "host_runtime/tfrt_ops.h.inc")]
    ops += registries.tensorflow_ops(package.site)
    yield gathered("tf", ops, package.version, credit, lists_all_ops=False, allows_unknown_ops=True)
    for name in ("tf_device", "tf_executor", "tf_saved_model"):
        # C++ may register more ops than the header declares.
        yield gathered(name, read_header(folder / f"{name}.h.inc"), package.version, credit, lists_all_ops=False)
    library = litert.site / "litert_converter/libLiteRTCompilerMLIR.so"
    classes = sorted(litert.site.glob("litert_converter/tools/model_utils/dialect/tfl/*.py"))
    ops = [op for path in classes for op in read_classes(path)]
    ops += registries.registered_ops(litert.site, library, ["tfl"], registries.LITERT_CONTEXT)
    yield gathered("tfl", ops, litert.version, credit)


def torch(package: Package) -> Iterator[DialectDeclaration]:
    """The Torch dialect."""
    ops = read_bindings(package.site / "torch_mlir/dialects/_torch_ops_gen.py")
    yield gathered("torch", ops, package.version, f"The Torch-MLIR authors, {WITH_EXCEPTIONS} or BSD-3-Clause")


def iree(package: Package) -> Iterator[DialectDeclaration]:
    """IREE's dialects. Of those that have no Python bindings, only the names of ops are known."""
    folder = package.site / "iree/compiler"
    ops = [op for name in IREE for path in folder.glob(f"dialects/_{name}_ops_gen.py") for op in read_bindings(path)]
    library = folder / "_mlir_libs/libIREECompiler.so"
    ops += registries.registered_ops(package.site, library, IREE, registries.IREE_CONTEXT)
    credit = f"The IREE authors, {WITH_EXCEPTIONS}"
    for name in IREE:
        # StableHLO has a dialect named `check` too.
        yield gathered(name, ops, package.version, credit, lists_all_ops=name != "check")


def main() -> None:
    """Replaces all the shipped facts."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("llvm", type=Path, help="the folder with LLVM's bin/ and include/")
    parser.add_argument("--packages", action="append", default=[], metavar="DIR")
    options = parser.parse_args()

    def package(name: str) -> Package:
        return Package.find(name, [str(Path(each).absolute()) for each in (*options.packages, *sys.path)])

    dialects = [
        *llvm(options.llvm),
        *triton(package("triton"), options.llvm),
        *openxla(package("jaxlib"), package("tensorflow-cpu")),
        *tensorflow(package("tensorflow-cpu"), package("litert-converter")),
        *torch(package("torch-mlir")),
        *iree(package("iree-base-compiler")),
    ]
    for path in FOLDER.glob("*.json"):
        path.unlink()
    for dialect in dialects:
        text = encode(facts_only(replace(with_regularity(dialect), docs_url=page_pattern(dialect))))
        (FOLDER / f"{dialect.name}.json").write_bytes(text.encode())
        print(f"{dialect.name}: {len(dialect.ops)} ops, {dialect.version}")


if __name__ == "__main__":
    main()
