"""The pattern of each dialect's public page. `mlir_analysis.ide.reference.public_page` fills it in."""

from mlir_analysis.definitions.declarations import DialectDeclaration

_LLVM = {
    "acc": "OpenACCDialect", "affine": "Affine", "amdgpu": "AMDGPU", "amx": "X86", "arith": "ArithOps",
    "arm_neon": "ArmNeon", "arm_sme": "ArmSME", "arm_sve": "ArmSVE", "async": "AsyncDialect",
    "bufferization": "BufferizationOps", "builtin": "Builtin", "cf": "ControlFlowDialect", "complex": "ComplexOps",
    "dlti": "DLTIDialect", "emitc": "EmitC", "func": "Func", "gpu": "GPU", "index": "IndexOps", "irdl": "IRDL",
    "linalg": "Linalg", "llvm": "LLVM", "math": "MathOps", "memref": "MemRef", "ml_program": "MLProgramOps",
    "mpi": "MPI", "nvgpu": "NVGPU", "nvvm": "NVVMDialect", "omp": "OpenMPDialect/ODS", "pdl": "PDLOps",
    "pdl_interp": "PDLInterpOps", "ptr": "PtrOps", "quant": "QuantDialect", "rocdl": "ROCDLDialect",
    "scf": "SCFDialect", "shape": "ShapeDialect", "shard": "Shard", "smt": "SMT", "sparse_tensor": "SparseTensorOps",
    "spirv": "SPIR-V", "tensor": "TensorOps", "tosa": "TOSA", "transform": "Transform", "ub": "UBOps",
    "vcix": "VCIXDialect", "vector": "Vector", "wasmssa": "WasmSSAOps", "x86vector": "X86", "xegpu": "XeGPU",
    "xevm": "XeVMDialect",
}  # fmt: skip
_TRITON = {"tt": "TritonOps", "ttg": "TritonGPUOps", "ttng": "TritonNvidiaGPUOps"}
# Each IREE dialect's page, and the last C++ namespace of its ops, which is in their headings.
IREE = {
    "check": ("Check", "check"),
    "flow": ("Flow", "flow"),
    "hal": ("HAL", "hal"),
    "hal_inline": ("HALInline", "halinline"),
    "hal_loader": ("HALLoader", "halloader"),
    "io_parameters": ("IOParameters", "ioparameters"),
    "iree_codegen": ("IREECodegen", "codegen"),
    "iree_encoding": ("Encoding", "encoding"),
    "iree_gpu": ("IREEGPU", "gpu"),
    "iree_linalg_ext": ("LinalgExt", "linalgext"),
    "iree_tensor_ext": ("TensorExt", "tensorext"),
    "iree_vector_ext": ("IREEVectorExt", "vectorext"),
    "pcf": ("PCF", "pcf"),
    "stream": ("Stream", "stream"),
    "util": ("Util", "util"),
    "vm": ("VM", "vm"),
    "vmvx": ("VMVX", "vmvx"),
}
_OTHERS = {
    "chlo": "https://openxla.org/stablehlo/generated/chlo#{name}_chlo{op_class}",
    "mhlo": "https://www.tensorflow.org/mlir/hlo_ops#{name}_mhlo{op_class}",
    "sdy": "https://openxla.org/shardy/sdy_dialect#{name}_sdy{op_class}",
    "stablehlo": "https://openxla.org/stablehlo/spec#{mnemonic}",
    "tf": "https://www.tensorflow.org/mlir/tf_ops#{name}_tf{op_class}",
    "tfl": "https://www.tensorflow.org/mlir/tfl_ops#{name}_tfl{op_class}",
    "torch": "https://github.com/llvm/torch-mlir/tree/main/include/torch-mlir/Dialect/Torch/IR",
}


def page_pattern(dialect: DialectDeclaration) -> str:
    """The pattern for a dialect, or "" if it has no page."""
    namespace = dialect.cpp_namespace.lower().split("::")[1:]
    if page := _LLVM.get(dialect.name):
        namespace = ["mlir", *namespace] if dialect.name in ("smt", "tosa") else namespace
        return f"https://mlir.llvm.org/docs/Dialects/{page}/#{{name}}-{''.join(namespace)}{{op_class}}"
    if page := _TRITON.get(dialect.name):
        anchor = "-".join(["{dashed_name}", *namespace, "{op_class}"]).replace("nvidia_gpu", "nvidia-gpu")
        return f"https://triton-lang.org/main/dialects/{page}.html#{anchor}"
    if dialect.name in IREE:
        page, prefix = IREE[dialect.name]
        return f"https://iree.dev/reference/mlir-dialects/{page}/#{{name}}-{prefix}{{op_class}}"
    return _OTHERS.get(dialect.name, "")
