"""Writes random TensorFlow programs that pass variables around in every way that we follow."""

import random
from itertools import count

RANKED, UNRANKED, TRUTH, INDEX = "tensor<f32>", "tensor<*xf32>", "tensor<i1>", "tensor<i32>"
HANDLE, BARE_HANDLE = "tensor<!tf_type.resource<tensor<f32>>>", "tensor<*x!tf_type.resource>"
CONTROL = "!tf_executor.control"
ANONYMOUS = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"
CALL_ATTRIBUTES = 'config = "", config_proto = "", executor_type = ""'


class Writer:
    """One block. In a graph, each op is an island that waits for the one before."""

    def __init__(self, program, values, depth, is_graph=False):
        self.program, self.random, self.depth, self.is_graph = program, program.random, depth, is_graph
        self.values, self.lines, self.token = dict(values), [], None

    def pick(self, *types):
        return self.random.choice([name for name, type in self.values.items() if type in types][-5:])

    def tensor(self):
        return self.pick(RANKED, UNRANKED)

    def handle(self):
        return self.pick(HANDLE, BARE_HANDLE)

    def types(self, names):
        return [self.values[name] for name in names]

    def bind(self, types):
        """The text before the `=`, and the names: a group, or one name for each."""
        if len(types) > 1 and self.random.random() < 0.6:
            group = self.program.name()
            written, names = [f"{group}:{len(types)}"], [f"{group}#{number}" for number in range(len(types))]
        else:
            written = names = [self.program.name() for _ in types]
        self.values.update(zip(names, types, strict=True))
        return written, names

    def island(self, written):
        waits, self.token = f"({self.token})" if self.token else "", self.program.name()
        return f"{', '.join([*written, self.token])} = tf_executor.island{waits}"

    def op(self, name, operands, results, attributes="", regions=()):
        signature = f"({', '.join(self.types(operands))}) -> ({', '.join(results)})"
        written, names = self.bind(results)
        head = f"{self.island(written)} wraps " if self.is_graph else f"{', '.join(written)} = " * bool(written)
        bodies = f" ({', '.join(regions)})" if regions else ""
        self.lines.append(f'{head}"{name}"({", ".join(operands)}){bodies} {{{attributes}}} : {signature}')
        return names

    def end(self, name, operands):
        if name == "tf.Yield" or self.random.random() < 0.3:
            self.is_graph = False
            self.op(name, operands, [])
        else:
            self.lines.append(f"{name} {', '.join(operands)} : {', '.join(self.types(operands))}" if operands else name)
        return self

    def text(self, label=""):
        return "{\n" + label + "".join(f"  {line}\n" for line in "\n".join(self.lines).split("\n")) + "}"

    def fill(self, length):
        simple = [self.read] * 3 + [self.write] * 3 + [self.copy, self.make, self.local]
        nested = [self.call, self.branch, self.loop] * 2 + [self.inline] * 2
        for step in self.random.choices(simple + nested * (self.depth > 0), k=length):
            step()
        return self

    def read(self):
        [seen] = self.op("tf.ReadVariableOp", [self.handle()], [self.random.choice([RANKED, UNRANKED])])
        return self.op("tf.Mul", [seen, self.tensor()], [RANKED])[0]

    def write(self):
        self.op(f"tf.Assign{self.random.choice(['', 'Add', 'Sub'])}VariableOp", [self.handle(), self.tensor()], [])

    def copy(self):
        name = self.random.choice(["tf.Identity", "tf.Cast", "tf.IdentityN"])
        operands = [self.handle(), self.tensor(), self.handle()] if name == "tf.IdentityN" else [self.handle()]
        self.op(name, operands, [BARE_HANDLE] if name == "tf.Cast" else self.types(operands))

    def make(self):
        container, name = self.random.choice(["", "", "c"]), self.random.choice("xy")
        self.op("tf.VarHandleOp", [], [HANDLE], f'container = "{container}", shared_name = "{name}"')

    def local(self):
        anonymous = "tf.VarHandleOp", f'container = "", shared_name = "{ANONYMOUS}"'
        name, attributes = self.random.choice([anonymous, ("tf.MlirLocalVarOp", "")])
        self.op("tf.AssignVariableOp", [*self.op(name, [], [HANDLE], attributes), self.tensor()], [])

    def passed(self):
        return [self.pick(RANKED), *(self.pick(HANDLE) for _ in range(self.random.randrange(3)))]

    def test(self):
        return self.op("tf.Less", [self.read(), self.tensor()], [TRUTH])[0]

    def shuffled(self, handles):
        return self.random.sample(handles, len(handles)) if self.program.is_tangled else handles

    def inner(self, extra=(), is_graph=False):
        return Writer(self.program, self.values | dict(extra), self.depth - 1, is_graph)

    def call(self):
        operands = self.passed()
        types, callee = self.types(operands), self.program.callee(len(operands), self.depth - 1)
        if self.is_graph or self.random.random() < 0.5:
            self.op("tf.StatefulPartitionedCall", operands, types, f"{CALL_ATTRIBUTES}, f = {callee}")
        else:
            signature = f"({', '.join(types)}) -> ({', '.join(types)})"
            self.lines.append(
                f"{', '.join(self.bind(types)[0])} = func.call {callee}({', '.join(operands)}) : {signature}"
            )

    def branch(self):
        is_case, operands = self.random.random() < 0.4, self.passed()
        types, choice = self.types(operands), self.test()
        choice = self.op("tf.Cast", [choice], [INDEX])[0] if is_case else choice
        name = "tf.Case" if is_case else "tf.If"
        if self.is_graph or self.random.random() < 0.5:
            first, second = (self.program.callee(len(operands), self.depth - 1) for _ in range(2))
            callees = f"branches = [{first}, {second}]" if is_case else f"then_branch = {first}, else_branch = {second}"
            self.op(name, [choice, *operands], types, f"{callees}, is_stateless = false")
        else:
            sides = [self.inner().fill(2) for _ in range(2)]
            regions = [side.end("tf.Yield", [side.pick(RANKED), *self.shuffled(operands[1:])]).text() for side in sides]
            self.op(f"{name}Region", [choice], types, "is_stateless = false", regions)

    def loop(self):
        operands = self.passed()
        types = self.types(operands)
        if self.is_graph or self.random.random() < 0.5:
            condition, body = (self.program.callee(len(operands), depth) for depth in (None, self.depth - 1))
            self.op("tf.While", operands, types, f"cond = {condition}, body = {body}, is_stateless = false")
            return
        regions = []
        for is_body in False, True:
            arguments = {self.program.name(): type for type in types}
            inner = self.inner(arguments)
            if is_body:
                inner.fill(2).end("tf.Yield", [inner.pick(RANKED), *self.shuffled([*arguments][1:])])
            else:
                inner.end("tf.Yield", [inner.test(), *[*arguments] * self.random.randrange(2)])
            regions.append(inner.text(f"^bb0({parameters(arguments)}):\n"))
        self.op("tf.WhileRegion", operands, types, "is_stateless = false", regions)

    def inline(self):
        is_graph = not self.is_graph and self.program.may_nest_graph and self.random.random() < 0.4
        self.program.may_nest_graph, before = self.program.may_nest_graph and not is_graph, self.program.may_nest_graph
        inner = self.inner(is_graph=is_graph).fill(3)
        self.program.may_nest_graph = before
        given = [inner.tensor(), inner.handle()][: self.random.randrange(3)]
        types = inner.types(given)
        if is_graph:
            inner.values[inner.token] = CONTROL
            body, written = inner.end("tf_executor.fetch", [*given, inner.token]).text(), self.bind(types)[0]
            self.lines.append(f"{', '.join(written)} = " * bool(written) + f"tf_executor.graph {body}")
        elif self.is_graph:
            self.lines.append(f"{self.island(self.bind(types)[0])} {inner.end('tf_executor.yield', given).text()}")
        else:
            name = self.random.choice(["tf_device.launch", "tf_device.cluster"])
            self.op(name, [], types, 'device = ""', [inner.end("tf_device.return", given).text()])


def parameters(arguments):
    return ", ".join(f"{name}: {type}" for name, type in arguments.items())


class Program:
    """`@main`, its callees, and `@outer`, which calls it. A tangled one also swaps handles in branches and loops."""

    def __init__(self, seed, is_tangled=False):
        self.random, self.is_tangled, self.may_nest_graph = random.Random(seed), is_tangled, True
        self.numbers, self.functions, self.callees = count(), [], {}
        types = [RANKED, HANDLE, *[HANDLE] * self.random.randrange(2)]
        arguments = {self.name(): type for type in types}
        main = Writer(self, arguments, depth=2).fill(self.random.randint(3, 7))
        self.define("main", "", arguments, main, [main.read()])
        outer = Writer(self, {self.name(): RANKED}, depth=0)
        for name in "xpq":
            outer.op("tf.VarHandleOp", [], [HANDLE], f'container = "", shared_name = "{name}"')
        [first] = arguments = {outer.pick(RANKED): RANKED}
        for _ in range(2):
            operands = [outer.pick(RANKED), *(outer.pick(HANDLE) for _ in types[1:])]
            outer.op("func.call", operands, [RANKED], "callee = @main")
        self.define(
            "outer", "", {first: RANKED}, outer, [outer.op("tf.Mul", [outer.tensor(), outer.read()], [RANKED])[0]]
        )
        self.text = "\n".join(self.functions) + "\n"

    def name(self):
        return f"%{self.random.choice(['', 'v'])}{next(self.numbers)}"

    def define(self, name, visibility, arguments, body, results):
        types = ", ".join(body.types(results))
        body.end("func.return", results)
        if self.random.random() < 0.2:
            region = body.text(f"^bb0({parameters(arguments)}):\n")
            hidden = ', sym_visibility = "private"' * bool(visibility)
            attributes = f'function_type = ({", ".join(arguments.values())}) -> ({types}), sym_name = "{name}"{hidden}'
            self.functions.append(f'"func.func"() <{{{attributes}}}> ({region}) : () -> ()')
        else:
            self.functions.append(f"func.func {visibility}@{name}({parameters(arguments)}) -> ({types}) {body.text()}")

    def callee(self, size, depth):
        """Often one that has callers already. With no depth, a loop's condition."""
        known = self.callees.setdefault((size, depth), [])
        if not known or self.random.random() < 0.6:
            arguments = {self.name(): type for type in [RANKED, *[HANDLE] * (size - 1)]}
            body, before, self.may_nest_graph = Writer(self, arguments, depth), self.may_nest_graph, True
            if size == 1:
                body.make()
            results = [body.test()] if depth is None else [body.fill(2).pick(RANKED), *body.shuffled([*arguments][1:])]
            self.may_nest_graph = before
            known.append(f"f{next(self.numbers)}")
            self.define(known[-1], "private " * (self.random.random() < 0.9), arguments, body, results)
            return f"@{known[-1]}"
        return f"@{self.random.choice(known)}"
