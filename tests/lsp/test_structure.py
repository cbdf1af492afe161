"""The outline, workspace symbols, folding, selection, calls and semantic tokens, over stdio."""

from lsprotocol import types

from editor import capabilities, session, span
from mlir_analysis import parse
from mlir_analysis.ide.extents import folds

MODULE = """
    !t = i32
    #loc = loc("a")
    module {
      memref.global @weights : memref<4xf32>
      // Two lines
      // of comment.
      func.func @main(%c: i1) {
        call ¦@helper() : () -> ()
        cf.br ^exit
      ^exit:
        scf.if %c {
          ¦func.call @helper() : () -> ()
          %w = memref.get_global @weights : memref<4xf32>
        } else {
          my.launch @kernels::@"the kernel"
        }
        return
      }
      func.func private @helper()
      module @kernels {
        "func.func"() <{sym_name = "the kernel"}> ({
          "my.op"() {callee = @helper,
                     more} : () -> ()
        }) : () -> ()
      }
    }
"""


def tree(symbols):
    return [(each.name, tree(each.children)) if each.children else each.name for each in symbols]


async def outline(editor):
    return await editor.request("textDocument/documentSymbol")


async def test_outline(editor):
    await editor.open(MODULE)
    found = await outline(editor)
    inside = ["@weights", ("@main", ["^exit"]), "@helper", ("@kernels", ['@"the kernel"'])]
    assert tree(found) == ["!t", ("builtin.module", inside)]
    weights, main, _, kernels = found[1].children
    assert [each.kind.name for each in (weights, main, kernels)] == ["Variable", "Function", "Module"]
    assert (span(main.range), span(main.selection_range)) == (((6, 2), (17, 3)), ((6, 12), (6, 17)))
    await editor.replace((6, 13), (6, 17), "renamed")
    assert tree((await outline(editor))[1].children)[1] == ("@renamed", ["^exit"])


def function(name, *ops, indent=""):
    return "".join(f"{indent}{line}\n" for line in (f"func.func @{name}() {{", *ops, "  return", "}"))


def module(*functions):
    return f"module {{\n{''.join(function(*each, indent='  ') for each in functions)}}}\n"


async def test_a_pass_log_names_its_passes_and_marks_those_that_changed_nothing(editor):
    dumps = [
        ("Before Inliner (inline)", "#map = affine_map<(d0) -> (d0)>\n" + module(("f", "my.a", "my.b"), ("g", "my.c #map"))),
        ("After CSE (cse)", function("f", "my.a")),
        ("After CSE (cse)", function("g", "my.c affine_map<(d0) -> (d0)>")),
        ("After Canonicalizer (canonicalize)", function("f", "my.a")),
        ("After Inliner (inline)", module(("f", "my.a"), ("g", "my.c affine_map<(d0) -> (d0)>"))),
        ("After SymbolDCE (symbol-dce)", module(("f", "my.a"))),
        ("After Lower Failed (lower)", module(("f", "my.a"))),
        ("After CSE (cse) ('func.func' operation: @f)", module(("f", "my.a")) + "\n" + module(("f", "my.a"))),
    ]  # fmt: skip
    [warning] = await editor.open("".join(f"// -----// IR Dump {title} //----- //\n{text}\n" for title, text in dumps))
    assert warning.code == "log-compiler-error"
    found = (await outline(editor))[:-1]  # The last is the tool's output.
    assert [(each.name, each.detail) for each in found] == [
        ("Before Inliner (inline)", "builtin.module"),
        ("CSE (cse) −1 my.b", "@f"),
        ("CSE (cse) (unchanged)", "@g"),
        ("Canonicalizer (canonicalize) (unchanged)", "@f"),
        ("Inliner (inline) (unchanged)", "builtin.module"),
        ("SymbolDCE (symbol-dce) −1 func.func −1 func.return −1 my.c", "builtin.module"),
        ("Lower (lower) (failed)", "builtin.module"),
        ("CSE (cse) (unchanged)", "@f"),
    ]
    assert tree(found[1].children) == ["@f"]
    row = found[3].range.start.line + 2
    await editor.replace((row, 3), (row, 4), "z")
    names = [each.name for each in await outline(editor)][3:5]
    assert names == ["Canonicalizer (canonicalize) +1 my.z −1 my.a", "Inliner (inline) +1 my.a −1 my.z"]
    folds = await editor.request("textDocument/foldingRange")
    assert sum(each.kind == "region" for each in folds) == len(dumps)


async def test_workspace_symbols_of_open_files(editor):
    await editor.open(MODULE)
    found = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("KERNEL"))
    assert [(each.name, each.container_name, each.location.range.start.line) for each in found] == [
        ("@kernels", "builtin.module", 19),
        ('@"the kernel"', "@kernels", 20),
    ]


async def test_folding(editor):
    await editor.open(MODULE)
    found = sorted(
        (each.start_line, each.end_line, each.kind) for each in await editor.request("textDocument/foldingRange")
    )
    assert [fold for fold in found if fold[2]] == [(0, 1, "imports"), (4, 5, "comment")]
    regions = [(2, 24), (6, 16), (9, 16), (10, 12), (13, 14), (19, 23), (20, 22), (21, 22)]
    assert [fold[:2] for fold in found if not fold[2]] == regions


async def test_a_selection_grows_from_a_name_to_the_file(editor):
    await editor.open("""
        func.func @f(%a: i1) {
          "my.use"(%¦a, %a) {k = [1]} : (i1, i1) -> ()
          return
        }
        // End.
    """)
    [found] = await editor.request("textDocument/selectionRange", positions=[types.Position(*editor.marks[0])])
    texts = []
    while found:
        texts.append(editor.buffer.slice(span(found.range)))
        found = found.parent
    op = editor.buffer.lines[1].strip()
    body = f"{{\n  {op}\n  return\n}}"
    whole = f"func.func @f(%a: i1) {body}"
    assert texts == ["%a", "%a, %a", "(%a, %a)", op, f"{op}\n  return", body, whole, f"{whole}\n// End."]


async def test_call_hierarchy(editor):
    await editor.open(MODULE)
    [helper], [main] = await editor.ask("prepareCallHierarchy"), await editor.ask("prepareCallHierarchy", 1)
    assert (helper.name, main.name) == ("@helper", "@main")
    await editor.replace((0, 0), (0, 0), "\n")
    incoming = await editor.client.call_hierarchy_incoming_calls_async(types.CallHierarchyIncomingCallsParams(helper))
    outgoing = await editor.client.call_hierarchy_outgoing_calls_async(types.CallHierarchyOutgoingCallsParams(main))

    def lines(call):
        return [each.start.line for each in call.from_ranges]

    assert [(call.from_.name, lines(call)) for call in incoming] == [("@main", [8, 12]), ('@"the kernel"', [22])]
    assert [(call.to.name, lines(call)) for call in outgoing] == [("@helper", [8, 12]), ('@"the kernel"', [15])]


async def test_semantic_tokens_mark_resources_and_unused_values():
    async with session(capabilities()) as editor:
        await editor.open("""
            !r = tensor<!tf_type.resource>
            func.func @f(%early: i1, ¦%v: !r, %idle: i1) {
              %pair:2 = "my.op"(%v) {f = @f} : (!r) -> (i1, !r)
              "my.use"(%pair#1, %unknown)[^next] : (!r, i1) -> ()¦
            ^next:
              return
            }
        """)
        found = await editor.request("textDocument/semanticTokens/range", range=editor.range(*editor.marks))
    legend, tokens, row, column = editor.server.capabilities.semantic_tokens_provider.legend, [], 0, 0
    for down, right, length, type, bits in zip(*[iter(found.data)] * 5, strict=True):
        row, column = row + down, right if down else column + right
        modifiers = [name for bit, name in enumerate(legend.token_modifiers) if bits >> bit & 1]
        tokens.append(
            " ".join([editor.buffer.lines[row][column : column + length], legend.token_types[type], *modifiers])
        )
    assert [token for token in tokens if token != "!r type"] == [
        "%v parameter declaration resource",
        "%idle parameter declaration unused",
        "%pair variable declaration resource",
        "%v parameter resource",
        "@f function",
        "%pair#1 variable resource",
        "^next label",
    ]


def test_past_the_editors_limit_the_longest_folds_are_kept():
    chunks = parse("".join(f"\n// -----\n{function('f', *['my.op'] * size)}" for size in (1, 5, 1))).chunks
    assert sorted(last - first for first, last, _ in folds(chunks, 3)) == [4, 6, 8]
    assert len(folds(chunks, None)) == 6


async def test_a_chunk_folds_wherever_its_separator_stands(editor):
    await editor.open("// -----\nmy.op\n")
    for row in 0, 1:
        assert [(each.start_line, each.kind) for each in await editor.request("textDocument/foldingRange")] == [
            (row, "region")
        ]
        await editor.replace((0, 0), (0, 0), "\n")
