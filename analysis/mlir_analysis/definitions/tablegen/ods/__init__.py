"""From records to the plain data of `declarations`, by the classes of MLIR's Operation Definition Specification."""
