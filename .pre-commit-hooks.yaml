- id: mlir-lens
  name: mlir-lens check
  description: Finds syntax, value and symbol errors in MLIR of any dialect.
  entry: mlir-lens check --severity warning
  language: python
  files: \.(mlir|ttir|ttgir|fir|cir)$
  # It spreads its files over the cores itself.
  require_serial: true
