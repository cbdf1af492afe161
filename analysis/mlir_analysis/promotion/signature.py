"""The signature of the function that is promoted, whose attributes tell its callers which variable is which."""

from collections import Counter

from ..analyses.aliases import Identity, Variable
from ..analyses.aliases.variables import BOUND_INPUT, written_attribute
from ..ir.nodes import Op
from ..lexical import quote
from .lists import Attributes
from .plan import PromotionPlan
from .steps import Invocation, Layout, Port

INDEX_PATH = "tf_saved_model.index_path"
OF_HANDLES: Attributes = dict.fromkeys(["tf._handle_dtypes", "tf._handle_shapes", "tf._output_shapes"])
"""What describes an argument as a handle, and is untrue of its value."""


def is_exported(function: Op) -> bool:
    """Whether it is one of a saved model's signatures."""
    return (function.form.attribute_text("tf_saved_model.exported_names") or "[]").replace(" ", "") != "[]"


def bound_inputs_last(function: Op, ports: list[Port]) -> list[Port]:
    """A saved model lists what it binds itself after what callers pass."""
    arguments = function.regions[0].arguments

    def is_bound(port: Port) -> bool:
        return port.old is not None and not port.variable and bool(written_attribute(arguments[port.old], BOUND_INPUT))

    return sorted(ports, key=is_bound) if is_exported(function) else ports


class VariableLabels:
    """The attributes that name variables, with no more than it takes to tell them apart."""

    def __init__(self, function: Op, variables: list[Variable]) -> None:
        named = [each for each in variables if each.identity in (Identity.NAMED, Identity.UNNAMED)]
        self._containers = Counter(name for name, _ in {(each.name, each.container) for each in named})
        self._devices = Counter((each.name, each.container) for each in named)
        for argument in function.regions[0].arguments if named else ():
            if isinstance(name := written_attribute(argument, "tf.resource_name"), str):
                self._containers[name] += 1
        self._is_exported = is_exported(function)

    def of(self, variable: Variable) -> Attributes:
        """Those of the argument or result that carries a variable."""
        if variable.identity is Identity.ARGUMENT:
            return {}
        found: Attributes = {"tf.resource_name": quote(variable.name)}
        if self._containers[variable.name] > 1 and variable.identity is not Identity.GLOBAL:
            found["tf.resource_container"] = quote(variable.container)
        if self._devices[variable.name, variable.container] > 1:
            found["tf.device"] = quote(str(variable.device))
        return found | self.path_of(variable) | {BOUND_INPUT: None}

    def path_of(self, variable: Variable) -> Attributes:
        """Each argument and result of an exported function needs one."""
        return {INDEX_PATH: f"[{quote(variable.name or 'variable')}]"} if self._is_exported else {}


class PromotedSignature:
    """The promoted function's new arguments and results, with their attributes."""

    def __init__(self, plan: PromotionPlan, root: Invocation) -> None:
        body, held = root.body, root.held
        arguments = body.region.arguments
        ports = [Port(each.index, next(iter(held[each])) if each in held else None) for each in arguments]
        given = {port.variable for port in ports}
        ports += [Port(None, each) for each in plan.sources if each in body.needs and each not in given]
        self.inputs = Layout(tuple(bound_inputs_last(root.function, ports)), len(arguments))
        last = body.region.items[-1]
        count = len(last.operands) if isinstance(last, Op) else 0
        written = [each for each in plan.sources if each in body.writes]
        self.outputs = Layout.carrying([frozenset()] * count, written)
        self._results = {variable: number for number, variable in enumerate(written, count)}
        self._arguments = set(self.inputs.variables)
        self._labels, self._sources = VariableLabels(root.function, list(plan.reached)), plan.sources

    def argument_attributes(self, variable: Variable, is_first: bool) -> Attributes:
        """`is_first`: no earlier argument carries the same variable."""
        found = OF_HANDLES | self._labels.of(variable)
        if is_first and variable in self._results:
            found["tf.aliasing_output"] = f"{self._results[variable]} : i64"
        return found

    def result_attributes(self, variable: Variable) -> Attributes:
        """A result names its variable only where no argument does."""
        if variable not in self._arguments:
            return self._labels.of(variable)
        return self._labels.path_of(variable._replace(name=self.label(variable)))

    def label(self, variable: Variable) -> str:
        """The variable's name, or else its handle's."""
        return (variable.identity is not Identity.ARGUMENT and variable.name) or self._sources[variable].name[1:]
