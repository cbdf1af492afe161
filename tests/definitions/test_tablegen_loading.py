"""Includes, the order of folders, the cache, and finding LLVM."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from td_files import BASE, TOY, write

from mlir_analysis.definitions.tablegen import find_llvm, load


def op(name, summary='""', includes=("Toy.td",)):
    lines = [f'include "{each}"' for each in includes]
    return "\n".join([*lines, f'def {name} : Op<Toy, "{name}"> {{ let summary = {summary}; }}'])


@pytest.fixture
def project(tmp_path):
    return write(tmp_path / "project", {"mlir/base.td": BASE, "Toy.td": TOY, "a.td": op("a"), "b.td": op("b")})


@pytest.fixture
def reading(tmp_path):
    """Loads folders, and gives the toy ops' summaries and the names of the files that had to be read."""

    def read(*folders):
        paths = []
        definitions = load(folders, lambda _done, _total, path: paths.append(Path(path).name), tmp_path / "cache")
        return {name[4:]: each.summary for name, each in definitions["toy"].ops.items()}, sorted(paths)

    return read


def test_only_what_includes_a_changed_file_is_read_again(project, reading):
    assert reading(project)[1] == ["Toy.td", "a.td", "b.td", "base.td"]
    assert reading(project) == ({"a": "", "b": ""}, [])
    assert reading(write(project, {"a.td": op("a", '"new"')})) == ({"a": "new", "b": ""}, ["a.td"])
    assert reading(write(project, {"Toy.td": TOY + "\n"}))[1] == ["Toy.td", "a.td", "b.td"]
    assert reading(write(project, {"c.td": op("c", includes=["a.td"])}))[1] == ["c.td"]
    (project / "b.td").unlink()
    assert reading(project) == ({"a": "new", "c": ""}, [])


def test_a_file_may_rely_on_what_includes_it(project, reading):
    part = "#ifdef WANTED\n" + op("part", "text", includes=()) + "\n#endif"
    whole = '#define WANTED\ninclude "Toy.td"\ndefvar text = "{}";\ninclude "part.td.inc"'
    assert reading(write(project, {"part.td.inc": part, "whole.td": whole.format("one")}))[0]["part"] == "one"
    assert reading(write(project, {"whole.td": whole.format("two")}))[0]["part"] == "two"


def test_a_lit_test_leaves_a_real_dialect_whole(project, tmp_path):
    write(project, {"test/c.td": "// RUN: toy-tblgen %s\n" + op("c")})
    assert load([project], cache_folder=tmp_path / "cache")["toy"].lists_all_ops


def test_a_cpp_header_is_not_read(project, reading):
    write(project, {"a.h": "#include <vector>", "c.td": op("c", includes=["Toy.td", "a.h"])})
    assert "a.h" not in reading(project)[1]


def test_files_that_include_each_other(project, reading):
    write(project, {"a.td": op("a", includes=["Toy.td", "b.td"]), "b.td": op("b", includes=["a.td"])})
    assert reading(project)[0] == {"a": "", "b": ""}


def test_the_earlier_folder_wins(project, tmp_path, reading):
    other = write(tmp_path / "other", {"x.td": op("a", '"other"')})
    assert reading(other, project, tmp_path / "absent")[0] == {"a": "other", "b": ""}
    assert reading(project, other)[0] == {"a": "", "b": ""}


def test_the_nearest_include_wins_unless_compile_commands_say_otherwise(project, tmp_path, reading):
    files = {f"{name}/include/x/text.td": f'defvar text = "{name}";' for name in ("far", "near")}
    write(project, files | {"near/lib/c.td": op("c", "text", ["Toy.td", "x/text.td"])})
    assert reading(project)[0]["c"] == "near"
    outside = write(tmp_path / "outside", {"x/text.td": 'defvar text = "outside";'})
    commands = f'--- !FileInfo:\n  filepath: "{project}/near/lib/c.td"\n  includes: "{outside};/absent"\n'
    assert reading(write(project, {"build/tablegen_compile_commands.yml": commands}))[0]["c"] == "outside"
    write(outside, {"x/text.td": 'defvar text = "changed";'})
    assert reading(project)[0]["c"] == "changed"


def test_links_in_a_circle_and_files_of_other_kinds_are_passed_over(project, reading):
    write(project, {"llvm/Registers.td": "def R0;"})
    (project / "llvm/up").symlink_to(project)
    assert reading(project)[1] == ["Toy.td", "a.td", "b.td", "base.td"]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:-1] + b"\0\0"])
def test_a_damaged_cache_is_rebuilt(project, tmp_path, reading, damage):
    first = reading(project)
    for path in (tmp_path / "cache").iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert reading(project) == first
    assert reading(project)[1] == []


def test_a_cache_that_cannot_be_written(project, tmp_path, reading):
    (tmp_path / "cache").write_text("a file")
    assert reading(project)[0] == {"a": "", "b": ""}


def test_several_writers_at_once(project, reading):
    with ThreadPoolExecutor(4) as pool:
        assert [ops for ops, _ in pool.map(reading, [project] * 4)] == [{"a": "", "b": ""}] * 4
    assert reading(project)[1] == []


def test_definitions_cross_processes(project, tmp_path):
    definitions = load([project], cache_folder=tmp_path / "cache")
    assert pickle.loads(pickle.dumps(definitions)).op("toy.a") == definitions.op("toy.a") is not None


def test_finding_llvm(tmp_path, monkeypatch):
    monkeypatch.delenv("MLIR_LENS_LLVM")
    monkeypatch.setenv("PATH", "")
    assert find_llvm(system_root=str(tmp_path)) is None
    places = ["usr/lib/llvm-9/include", "usr/lib/llvm-20/include", "installed/include", "llvm-project/mlir/include"]
    write(tmp_path, {f"{place}/mlir/IR/OpBase.td": "" for place in places})
    write(tmp_path, {"mine/build/CMakeCache.txt": f"MLIR_DIR:PATH={tmp_path}/installed/lib/cmake/mlir\n"})
    (tmp_path / "installed/lib/cmake/mlir").mkdir(parents=True)
    tools = {"installed/bin/opt": 2, "llvm-project/build/bin/opt": 3, "mine/build/bin/opt": 2, "alone/bin/opt": 1}
    for tool, place in tools.items():
        (write(tmp_path, {tool: ""}) / tool).chmod(0o755)
        assert find_llvm(str(tmp_path / tool), str(tmp_path)) == str(tmp_path / places[place])
