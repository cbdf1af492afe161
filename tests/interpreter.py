"""Runs the programs of `programs.py`, before and after a promotion. A tensor is a number modulo a prime."""

import zlib
from collections import defaultdict
from itertools import count
from typing import NamedTuple

from mlir_analysis import parse
from mlir_analysis.analyses.verification import chunk_errors
from mlir_analysis.ir.functions import argument_attribute, functions_in, symbol_name
from programs import ANONYMOUS, CONTROL

PRIME = 1_000_003
ARITHMETIC = {
    "tf.AddV2": lambda a, b: a + b,
    "tf.Sub": lambda a, b: a - b,
    "tf.Mul": lambda a, b: a * b + 3 * a + 1,
    "tf.Less": lambda a, b: (a + 2 * b) % 3 > 0,
}
UPDATES = {"tf.AssignAddVariableOp": "tf.AddV2", "tf.AssignSubVariableOp": "tf.Sub"}


class Handle(NamedTuple):
    container: str
    name: str


class Machine:
    def __init__(self, text, seed):
        [self.chunk] = parse(text).chunks
        assert not chunk_errors(self.chunk), chunk_errors(self.chunk)[0]
        self.functions = {symbol_name(each): each for each in functions_in(self.chunk.body)}
        self.seed, self.store, self.locals = seed, {}, count()
        self.held = defaultdict(set)
        """The arguments and ops that made each handle which a value held."""
        self.makers = defaultdict(set)

    def load(self, handle):
        if handle not in self.store:
            assert handle.container != "local", "a local variable is read before it is assigned"
            return zlib.crc32(repr((self.seed, handle)).encode()) % PRIME
        return self.store[handle]

    def changes(self):
        untouched = Machine("", self.seed)
        named = {handle: value for handle, value in self.store.items() if handle.container != "local"}
        return {handle: value for handle, value in named.items() if value != untouched.load(handle)}

    def enter(self, name, inputs):
        """Calls a function as its attributes tell a caller to, be it promoted or not. Gives its own results."""
        function = self.functions[name]
        arguments = function.regions[0].arguments
        inputs = inputs + [
            self.named(lambda key, it=it: argument_attribute(it, key)) for it in arguments[len(inputs) :]
        ]
        pairs = list(zip(arguments, inputs, strict=True))
        for argument, given in pairs:
            self.makers[given].add(argument)
        is_value = [isinstance(given, Handle) and "resource" not in argument.type for argument, given in pairs]
        outputs = self.call(name, [self.load(it) if loads else it for it, loads in zip(inputs, is_value, strict=True)])
        written = {argument_attribute(argument, "tf.aliasing_output"): given for argument, given in pairs}
        for number, attributes in enumerate(result_attributes(function)):
            if "tf.resource_name" in attributes:
                written[number] = self.named(attributes.get)
        self.store |= {handle: outputs[number] for number, handle in written.items() if number is not None}
        return [output for number, output in enumerate(outputs) if number not in written]

    def named(self, attribute):
        """Without a container, the name must be enough."""
        name, container = attribute("tf.resource_name"), attribute("tf.resource_container")
        return Handle(self.containers[name] if container is None else container, name)

    def call(self, name, inputs):
        return self.run(self.functions[name].regions[0], inputs, {})

    def run(self, region, inputs, values):
        self.bind(region.arguments, inputs, values)
        *ops, last = region.ops
        for op in ops:
            operands = [values[each] for each in op.operands if each.type != CONTROL]
            self.bind([each for each in op.results if each.type != CONTROL], self.step(op, operands, values), values)
        return [values[each] for each in last.operands if each.type != CONTROL]

    def bind(self, names, contents, values):
        for name, content in zip(names, contents, strict=True):
            values[name] = content
            if isinstance(content, Handle):
                self.held[name].add(content)

    def step(self, op, operands, values):
        name, attribute = op.name, op.form.attribute
        callees = [reference[0].name for reference in op.form.references]

        def body(number, inputs):
            return self.run(op.regions[number], inputs, values) if op.regions else self.call(callees[number], inputs)

        if name in ARITHMETIC:
            return [ARITHMETIC[name](*operands) % PRIME]
        if name in ("tf.Identity", "tf.IdentityN", "tf.Cast", "tf.NoOp"):
            return operands
        if name in ("tf.VarHandleOp", "tf.MlirLocalVarOp"):
            is_local = attribute("shared_name") in (None, ANONYMOUS)
            handle = (
                Handle("local", next(self.locals))
                if is_local
                else Handle(*map(attribute, ("container", "shared_name")))
            )
            self.makers[handle].add(op.results[0])
            return [handle]
        if name == "tf.ReadVariableOp":
            return [self.load(operands[0])]
        if name.startswith("tf.Assign"):
            handle, value = operands
            self.store[handle] = (
                ARITHMETIC[UPDATES[name]](self.load(handle), value) % PRIME if name in UPDATES else value
            )
            return []
        if name.startswith(("tf.If", "tf.Case")):
            return body(operands[0], operands[1:])
        if name.startswith("tf.While"):
            for _ in range(3):
                if not body(0, operands)[0]:
                    break
                operands = body(1, operands)
            return operands
        return body(0, operands)


def result_attributes(function):
    form = function.form
    if form.generic:
        return form.attribute("res_attrs") or []
    start = form.mask.rindex("->")
    ends = [offset for offset in range(start, len(form.mask) - 2) if form.mask[offset] in ",)"]
    found = [{} for _ in ends]
    for number, end in enumerate(ends):
        if form.mask[end - 1] == "}":
            entries = form.dictionary_at(form.mask.rindex("{", 0, end))
            found[number] = {key: form.text[entry.value + 1 : entry.end - 1] for key, entry in entries.items()}
    return found
