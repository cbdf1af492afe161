"""The TableGen language, from text to lazily evaluated records. It knows nothing of MLIR."""
