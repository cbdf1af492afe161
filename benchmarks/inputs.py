"""Made-up models in the generic form, which `mlir-lsp-server` can read too."""

HANDLE = "tensor<*x!tf_type.resource>"


def training_step(lines):
    """One TensorFlow function with an open batch size, and a variable for each ten lines."""
    layers = max(1, lines // 10)
    arguments = "".join(f', %w{n}: {HANDLE} {{tf._user_specified_name = "w{n}"}}' for n in range(layers))
    text = [
        "!rate = tensor<f32>",
        f"func.func @main(%x0: tensor<?x8xf32>, %rate: !rate{arguments}) -> tensor<?x8xf32> {{",
    ]
    for n in range(layers):
        size = 8 + n % 48
        rows, wide, weights = "tensor<?x8xf32>", f"tensor<?x{size}xf32>", f"tensor<8x{size}xf32>"
        transposed = "{transpose_a = false, transpose_b = true}"
        text += [
            f'  %r{n} = "tf.ReadVariableOp"(%w{n}) {{device = ""}} : ({HANDLE}) -> {weights}',
            f'  %m{n} = "tf.MatMul"(%x{n}, %r{n}) {{device = ""}} : ({rows}, {weights}) -> {wide}',
            f'  %a{n} = "tf.Relu"(%m{n}) {{device = ""}} : ({wide}) -> {wide}',
            f'  %s{n} = "tf.Shape"(%a{n}) {{device = ""}} : ({wide}) -> tensor<2xi32>',
            f'  %b{n} = "tf.Reshape"(%m{n}, %s{n}) {{device = ""}} : ({wide}, tensor<2xi32>) -> {wide}',
            f'  %y{n} = "tf.MatMul"(%b{n}, %r{n}) {transposed} : ({wide}, {weights}) -> {rows}',
            f'  %x{n + 1} = "tf.Tanh"(%y{n}) {{device = ""}} : ({rows}) -> {rows}',
            f'  %g{n} = "tf.MatMul"(%x{n}, %b{n}) {{transpose_a = true}} : ({rows}, {wide}) -> {weights}',
            f'  %d{n} = "tf.Mul"(%g{n}, %rate) {{device = ""}} : ({weights}, !rate) -> {weights}',
            f'  "tf.AssignSubVariableOp"(%w{n}, %d{n}) {{device = ""}} : ({HANDLE}, {weights}) -> ()',
        ]
    return "\n".join([*text, f"  return %x{layers} : tensor<?x8xf32>", "}", ""])


def pass_log(passes, lines):
    """What `--mlir-print-ir-after-all` prints, with every third pass changing something."""
    module = training_step(lines)
    dumps = (module.replace("tf.Tanh", "tf.Sin", n // 3) for n in range(passes))
    return "".join(f"// -----// IR Dump After Pass{n} (pass-{n}) //----- //\n{dump}\n" for n, dump in enumerate(dumps))


def small_functions(count):
    """As in a lit test: each function has types of its own, so that no line repeats."""
    text = []
    for n in range(1, count + 1):
        tensor = f"tensor<{n}x?xf32>"
        text += [
            f"func.func @f{n}(%a: {tensor}, %b: {tensor}) -> {tensor} {{",
            f"  %c = arith.addf %a, %b : {tensor}",
            f"  %d = math.exp %c : {tensor}",
            f"  return %d : {tensor}",
            "}",
        ]
    return "\n".join([*text, ""])


def bufferized(lines):
    """One function that allocates a buffer, writes it through a view, and frees the one before."""
    steps = max(1, lines // 5)
    buffer, view = "memref<64xf32>", "memref<8xf32, strided<[1], offset: 8>>"
    text = ["func.func @main(%i: index) {", f"  %m0 = memref.alloc() : {buffer}"]
    for n in range(1, steps + 1):
        text += [
            f"  %m{n} = memref.alloc() : {buffer}",
            f"  %v{n} = memref.subview %m{n}[8] [8] [1] : {buffer} to {view}",
            f"  %x{n} = memref.load %m{n - 1}[%i] : {buffer}",
            f"  memref.store %x{n}, %v{n}[%i] : {view}",
            f"  memref.dealloc %m{n - 1} : {buffer}",
        ]
    return "\n".join([*text, f"  memref.dealloc %m{steps} : {buffer}", "  return", "}", ""])


def torch_model(lines):
    """Residual layers in Torch-MLIR's own syntax, with an open batch size."""
    layers = max(1, lines // 3)
    rows, square = "!torch.vtensor<[?,16],f32>", "!torch.vtensor<[16,16],f32>"
    text = [f"func.func @main(%x0: {rows}, %w: {square}) -> {rows} {{", "  %one = torch.constant.int 1"]
    for n in range(layers):
        text += [
            f"  %m{n} = torch.aten.mm %x{n}, %w : {rows}, {square} -> {rows}",
            f"  %r{n} = torch.aten.relu %m{n} : {rows} -> {rows}",
            f"  %x{n + 1} = torch.aten.add.Tensor %r{n}, %x{n}, %one : {rows}, {rows}, !torch.int -> {rows}",
        ]
    return "\n".join([*text, f"  return %x{layers} : {rows}", "}", ""])


def chain_of_blocks(count):
    """One function in which each block passes a value on to the next."""
    text = ["func.func @main(%a: i32) -> i32 {", "  cf.br ^bb0(%a : i32)"]
    for n in range(count):
        text += [f"^bb{n}(%x{n}: i32):", f"  %y{n} = arith.addi %x{n}, %a : i32", f"  cf.br ^bb{n + 1}(%y{n} : i32)"]
    return "\n".join([*text, f"^bb{count}(%last: i32):", "  return %last : i32", "}", ""])


def op_definitions(count):
    """A `.td` file of one dialect, with as little of MLIR's own classes as it takes."""
    text = [
        "def ins; def outs;",
        "class Dialect { string name = ?; }",
        "class Type; def AnyType : Type;",
        "class Op<Dialect dialect, string mnemonic> {",
        "  Dialect opDialect = dialect; string opName = mnemonic; dag arguments = (ins); dag results = (outs);",
        "}",
        'def Toy : Dialect { let name = "toy"; }',
    ]
    fields = "let arguments = (ins AnyType:$input); let results = (outs AnyType:$output);"
    return "\n".join([*text, *(f'def Op{n} : Op<Toy, "op{n}"> {{ {fields} }}' for n in range(count)), ""])
