"""The manual keeps up with the product."""

import json
import re
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from mlir_lens import __version__

ROOT = Path(__file__).parents[1]
SOURCE = "\n".join(
    path.read_text(encoding="utf-8") for folder in ("analysis", "server") for path in (ROOT / folder).rglob("*.py")
)


def test_each_code_has_an_entry():
    codes = set(re.findall(r'"((?:syntax|value|symbol|alias|shape|check|opt)-[a-z-]+)"', SOURCE))
    codes |= {f"promote-{word}" for word in re.findall(r'(?:refusal|obstacles\.add)\(\s*"([a-z]+)"', SOURCE)}
    entries = set(re.findall(r"(?m)^### (\S+)$", (ROOT / "docs/diagnostics.md").read_text(encoding="utf-8")))
    assert len(codes) > 25
    assert codes - entries == set()


async def test_a_diagnostic_links_to_its_entry(editor):
    [error] = await editor.open("my.op %nowhere")
    link = urlparse(error.code_description.href)
    assert f"### {link.fragment}\n" in Path(url2pathname(link.path)).read_text(encoding="utf-8")


def test_links_lead_to_files():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text(encoding="utf-8"))
        missing = [each for each in targets if not (page.parent / each).exists()]
        assert (page.name, missing) == (page.name, [])


def test_the_extension_has_the_servers_version():
    assert json.loads((ROOT / "editors/vscode/package.json").read_text(encoding="utf-8"))["version"] == __version__
