"""What lit tests hold besides MLIR: RUN lines, CHECK lines and `expected-` comments."""
