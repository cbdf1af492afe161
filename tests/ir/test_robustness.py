"""Odd files, other kinds of editor, and faults, over stdio."""

import sys

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig

from editor import SERVER, capabilities, session, span


@pytest.mark.parametrize(
    ("encoding", "codec", "size"), [("utf-8", "utf-8", 1), ("utf-16", "utf-16-le", 2), ("utf-32", "utf-32-le", 4)]
)
async def test_positions_after_japanese_and_emoji(encoding, codec, size):
    line = 'my.op {s = "日本語😀é"} %a, @"層😀", %b'

    def at(part, end=False):
        return 1, len(line[: line.index(part) + end * len(part)].encode(codec)) // size

    def around(part):
        return at(part), at(part, end=True)

    async with session(capabilities(encoding)) as editor:
        [error] = await editor.open(f'%a = my.make\n{line}\nfunc.func private @"層😀"()')
        assert span(error.range) == around("%b")
        editor.marks = [at("%a"), at('"層'), at("%b", end=True)]
        assert span((await editor.ask("hover")).range) == around("%a")
        assert span((await editor.ask("documentHighlight", 1))[1].range) == around('@"層😀"')
        assert span((await editor.ask("rename", new_name="z")).document_changes[0].edits[1].range) == around("%a")
        tokens = await editor.request("textDocument/semanticTokens/range", range=editor.range((1, 0), (2, 0)))
        (_, start), (_, end) = around('@"層😀"')
        assert list(tokens.data[5:8]) == [0, start - at("%a")[1], end - start]
        assert await editor.replace(*around("%b"), "%a") == []
        assert span((await editor.ask("completion", 2)).items[0].text_edit.range) == around("%b")


async def test_an_untitled_buffer(editor):
    await editor.open('%a = ¦my.op loc("model.py":1:1)\nmy.use ¦%a', "untitled:Untitled-1")
    [found] = await editor.ask("definition", 1)
    assert (found.uri, span(found.range).start) == ("untitled:Untitled-1", (0, 0))
    assert "(untitled:Untitled-1#L1,6)" in await editor.hover(1)
    assert "`model.py:1`" in await editor.hover()
    assert editor.preview(await editor.ask("rename", 1, new_name="b")).endswith("my.use %b")


@pytest.mark.parametrize(("bom", "newline"), [("", "\r\n"), ("\ufeff", "\n"), ("\ufeff", "\r\n")])
async def test_line_ends_and_a_bom_survive_edits(editor, bom, newline):
    def saved(*lines):
        return bom + newline.join(lines) + newline

    def applied(edits):
        text = editor.buffer.text
        starts = [sum(len(line + newline) for line in editor.buffer.lines[:row]) for row in range(9)]
        for edit in reversed(edits):
            start, end = (starts[row] + column for row, column in span(edit.range))
            text = text[:start] + edit.new_text + text[end:]
        return text

    async def result(title, diagnostics=()):
        action = await editor.client.code_action_resolve_async((await editor.actions(diagnostics))[title])
        return applied(action.edit.document_changes[0].edits)

    head, body = "func.func @f(%a: i1) { // café", "my.use %a loc(#l)"
    assert await editor.open(saved('¦#l = loc("a")', head, body.replace("%", "¦%"), "}")) == []
    assert span((await editor.ask("definition", 1))[0].range) == ((1, 13), (1, 15))
    assert await result("Strip locations") == saved(head, "my.use %a", "}")
    edits = await editor.request("textDocument/formatting", options=types.FormattingOptions(2, True))
    assert applied(edits) == saved('#l = loc("a")', head, f"  {body}", "}")
    errors = await editor.open(saved("¦my.use %a"))
    comment = "// expected-error @+1 {{`%a` is not defined}}"
    assert await result("Insert an expected-error comment", errors) == saved(comment, "my.use %a")


async def ask_everything(editor, position):
    """The answers of every feature."""
    editor.marks = [position]
    simple = "hover definition implementation documentHighlight completion prepareRename prepareCallHierarchy"
    return [
        *[await editor.ask(feature) for feature in simple.split()],
        await editor.ask("references", context=types.ReferenceContext(True)),
        await editor.request("textDocument/documentSymbol"),
        await editor.request("textDocument/foldingRange"),
        await editor.request("textDocument/formatting", options=types.FormattingOptions(2, True)),
        (await editor.request("textDocument/semanticTokens/range", range=editor.range())).data,
        await editor.actions(),
        await editor.request("textDocument/selectionRange", positions=[types.Position(*position)]),
    ]


@pytest.mark.parametrize(("text", "cause"), [("m\0o\0d\0\n\0", "UTF-16"), ("ML\ufffdR\r\0\x01", "bytecode")])
async def test_nul_bytes_give_one_message_and_no_answers(editor, text, cause):
    [error] = await editor.open(text)
    assert cause in error.message
    assert not any((await ask_everything(editor, (0, 1)))[:-1])


async def test_every_feature_answers_at_any_depth_and_past_the_end(editor):
    depth = 490
    assert await editor.open("module @m {\n" * depth + "%a = my.op @m\n" + "}\n" * depth) == []
    assert "%a" in (await ask_everything(editor, (depth, 1)))[0].contents.value
    assert (await ask_everything(editor, (5000, 7)))[0] is None


FAULTY = """
import sys
from mlir_analysis.ide import extents
from mlir_analysis.rewrites import strip_names
extents.folds = strip_names.applies = lambda *arguments: 1 / 0
from mlir_lens.cli import main
sys.exit(main())
"""


async def test_a_fault_in_one_feature_leaves_the_others_working():
    async with session(
        capabilities(), ClientServerConfig([sys.executable, "-c", FAULTY], SERVER.client_factory)
    ) as editor:
        errors = await editor.open("%total = my.op\nmy.use ¦%totl\n¦%b = my.op")
        with pytest.raises(JsonRpcException, match="ZeroDivisionError"):
            await editor.request("textDocument/foldingRange")
        editor.marks.reverse()
        assert "Did you mean %total?" in await editor.actions(errors)
        assert await editor.replace((1, 7), (1, 12), "%total") == []
        assert "%b" in await editor.hover()


async def test_a_plain_editor_with_a_workspace(tmp_path):
    for name in "lib/layers.mlir", ".hidden/layers.mlir", "layers.txt", "open.mlir":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("// conv\nfunc.func private @conv_on_disk()\n")
    async with session(types.ClientCapabilities(), root_uri=tmp_path.as_uri()) as editor:
        await editor.open("module {\n  ¦func.func @conv(%x: i1) { return }\n}", (tmp_path / "open.mlir").as_uri())
        found = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("conv"))
        assert [(each.name, each.location.uri) for each in found] == [
            ("@conv", editor.uri),
            ("@conv_on_disk", (tmp_path / "lib/layers.mlir").as_uri()),
        ]
        flat = await editor.request("textDocument/documentSymbol")
        assert [(each.name, each.container_name) for each in flat] == [
            ("builtin.module", None),
            ("@conv", "builtin.module"),
        ]
        assert "%arg0" in editor.preview((await editor.actions())["Strip value names"].edit)
        await editor.open("%a = my.op\n" + "my.use %a\n" * 2000)
        for trigger, count in (types.CodeActionTriggerKind.Automatic, 0), (types.CodeActionTriggerKind.Invoked, 1):
            context = types.CodeActionContext([], trigger_kind=trigger)
            actions = await editor.request("textDocument/codeAction", range=editor.range((0, 0)), context=context)
            assert [action.title for action in actions].count("Strip value names") == count
