"""What handles stand for, and the arguments and ops where that is decided."""

from enum import IntEnum, auto
from typing import NamedTuple

from ...attributes import SymbolRef
from ...dialects.tf.devices import DEFAULT_JOB, UNPLACED, Device, device_of
from ...dialects.tf.resources import ANONYMOUS_NAME, LITE_VARIABLE, MAKERS, VARIABLE, Sharing
from ...ir.functions import argument_attribute, is_function
from ...ir.nodes import Value
from ...lexical import quote, unquote
from ...syntax.form import Form

UNIQUE_ID = "tf._resource_arg_unique_id"
BOUND_INPUT = "tf_saved_model.bound_input"


class Kind(IntEnum):
    """What tells a variable from others."""

    ARGUMENT = auto()
    """Given to an entry function."""
    GLOBAL = auto()
    """A saved model's global tensor."""
    NAMED = auto()
    """Looked up by its name, in a container of a device."""
    UNNAMED = auto()
    """Any of several resources, which may or may not be one."""
    LOCAL = auto()
    """A new one each time its op runs."""
    UNKNOWN = auto()


class Variable(NamedTuple):
    """A variable, or another resource such as a table."""

    kind: Kind
    name: str = ""
    container: str = ""
    """Empty for the device's default one."""
    device: Device = UNPLACED
    """As far as its own function says."""
    family: str = VARIABLE
    key: object = None
    """What tells it apart where no name does."""

    def __str__(self) -> str:
        if isinstance(self.key, Value):
            return f"the {self.family} of {self.key.name or self.key.owner.name}"
        if self.kind is Kind.ARGUMENT:
            return f"the variable with unique ID {self.name}"
        if self.kind is Kind.GLOBAL:
            return f"the global tensor @{self.name}"
        if self.kind is not Kind.NAMED:
            return f"an {self.kind.name.lower()} {self.family}"
        container = f" in container {quote(self.container)}" if self.container else ""
        return f'the {self.family} "{self.name}"{container}' + (f" on {self.device}" if str(self.device) else "")

    def may_be(self, other: "Variable") -> bool:
        """Whether two that are not equal may still be one, once TensorFlow has chosen their devices."""
        if self.kind not in (Kind.NAMED, Kind.UNNAMED) or self.family == LITE_VARIABLE:
            return self == other
        if (self.kind, self.family, self.name) != (other.kind, other.family, other.name):
            return False
        default = self.device.job or other.device.job or DEFAULT_JOB
        return (self.container or default) == (other.container or default) and self.device.may_be(other.device)

    def doubt(self, other: "Variable") -> str:
        """Why two variables of one name may or may not be one."""
        if self.container != other.container:
            return f"the default container may be {quote(self.container or other.container)}"
        return "their devices may be the same"

    def moves_with(self, device: Device) -> bool:
        """Whether it is another variable, or may be, when a call puts its function on a device."""
        is_placed = self.kind is Kind.NAMED and self.family != LITE_VARIABLE
        return is_placed and self.device.within(device) != self.device


UNKNOWN = Variable(Kind.UNKNOWN, family="resource")


def is_parameter(value: Value) -> bool:
    """Whether it is an argument of a function."""
    region, owner = value.region, value.owner
    if not region.op or not is_function(region.op):
        return False
    return owner is region.op or (owner.form.is_label and not region.parameters and owner is region.items[0])


def given_variable(parameter: Value) -> Variable:
    """What a function's argument stands for when the function is called from outside."""
    if isinstance(symbol := written_attribute(parameter, BOUND_INPUT), SymbolRef):
        module = parameter.region.op and parameter.region.op.parent
        return Variable(Kind.GLOBAL, "::@".join(symbol.path), key=module)
    if isinstance(number := written_attribute(parameter, UNIQUE_ID), int):
        return Variable(Kind.ARGUMENT, str(number), key=parameter.region)
    return Variable(Kind.ARGUMENT, key=parameter)


def written_attribute(parameter: Value, name: str) -> object:
    """`argument_attribute`, without a look at each of a model's thousands of arguments if none has it."""
    form = (parameter.region.op or parameter.owner).form
    if (is_written := form.cache.get(key := (written_attribute, name))) is None:
        is_written = form.cache[key] = name in form.text or bool(form.alias_uses)
    return argument_attribute(parameter, name) if is_written else None


def made_variable(result: Value, as_tensorflow: bool = False) -> Variable | None:
    """What a handle-making op gives; None for any other value. TensorFlow's analysis compares names as written."""
    form = result.owner.form
    if not (maker := MAKERS.get(form.name)) or form.fault or not result.op:
        return None
    sharing = maker.in_tensorflow if as_tensorflow else maker.sharing
    if sharing is Sharing.LITERAL:
        return Variable(Kind.NAMED, _string(form, "shared_name"), _string(form, "container"), family=maker.family)
    if sharing is Sharing.FAMILY:
        return Variable(Kind.UNNAMED, family=maker.family)
    if sharing is Sharing.NEVER or (name := _string(form, "shared_name")) == ANONYMOUS_NAME:
        return Variable(Kind.LOCAL, family=maker.family, key=result)
    kind, container = Kind.NAMED if name else Kind.UNNAMED, _string(form, "container")
    if as_tensorflow:
        return Variable(kind, name, container, Device(alias=_string(form, "device")), maker.family)
    device = device_of(result.op)
    return Variable(kind, name, "" if container == device.job else container, device, maker.family)


def _string(form: Form, name: str) -> str:
    return unquote(form.attribute_text(name) or "")
