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
