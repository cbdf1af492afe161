"""Becomes the `__main__.py` of the bundled server's folder, which Python then puts first on its path."""

import sys
from importlib import import_module
from pathlib import Path


def prefer_compiled(folder: Path) -> None:
    """Puts the compiled analyses before the plain ones, if this Python can load them.

    Only trying tells: a library's name says nothing of the C library that it needs nor, on macOS, of the processor.
    """
    if not (libraries := list(folder.glob("*__mypyc.*"))):
        return
    sys.path.insert(0, str(folder))
    try:
        for library in libraries:
            import_module(library.name.partition(".")[0])
    except ImportError:
        sys.path.remove(str(folder))


if __name__ == "__main__":
    prefer_compiled(Path(__file__).absolute().with_name("compiled"))
    from mlir_lens.cli import main

    raise SystemExit(main())
