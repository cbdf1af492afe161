"""Becomes the `__main__.py` of the bundled server's folder, which Python then puts first on its path."""

from mlir_lens.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
