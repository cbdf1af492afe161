"""What handles stand for, and the arguments and ops where that is decided."""

from enum import IntEnum, auto
from typing import NamedTuple

from ...attributes import SymbolRef
from ...definitions.memory import Family
from ...definitions.resources import VARIABLE, Maker, Sharing
from ...ir.functions import argument_attribute, is_function
from ...ir.nodes import Value
from ...lexical import quote, unquote
from ...syntax.form import Form
from ...syntax.per_form import per_form_and_key
from .devices import DEFAULT_JOB, UNPLACED, Device, device_of

UNIQUE_ID = "tf._resource_arg_unique_id"
BOUND_INPUT = "tf_saved_model.bound_input"


class Identity(IntEnum):
    """What tells a variable from others."""

    ARGUMENT = auto()
    """Given to an entry function."""
    GLOBAL = auto()
    """A symbol: a saved model's global tensor, or a global buffer."""
    NAMED = auto()
    """Looked up by its name, in a container of a device."""
    UNNAMED = auto()
    """Any of several resources, which may or may not be one."""
    LOCAL = auto()
    """A new one each time its op runs."""
    UNKNOWN = auto()


class Variable(NamedTuple):
    """What a handle stands for: a variable, another resource such as a table, or a buffer."""

    identity: Identity
    name: str = ""
    container: str = ""
    """Empty for the device's default one."""
    device: Device = UNPLACED
    """As far as its own function says."""
    family: Family = VARIABLE
    key: object = None
    """What tells it apart where no name does."""

    def __str__(self) -> str:
        if isinstance(self.key, Value):
            return f"the {self.family} of {self.key.name or self.key.owner.name}"
        if self.identity is Identity.ARGUMENT:
            return f"the variable with unique ID {self.name}"
        if self.identity is Identity.GLOBAL:
            return f"the {'global tensor' if self.family.is_variable else self.family} @{self.name}"
        if self.identity is not Identity.NAMED:
            return f"an {self.identity.name.lower()} {self.family}"
        container = f" in container {quote(self.container)}" if self.container else ""
        return f'the {self.family} "{self.name}"{container}' + (f" on {self.device}" if str(self.device) else "")

    def may_be(self, other: "Variable") -> bool:
        """Whether two that are not equal may still be one, once TensorFlow has chosen their devices."""
        if self.identity not in (Identity.NAMED, Identity.UNNAMED) or not self.family.has_devices:
            return self == other
        if (self.identity, self.family, self.name) != (other.identity, other.family, other.name):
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
        is_placed = self.identity is Identity.NAMED and self.family.has_devices
        return is_placed and self.device.within(device) != self.device


UNKNOWN = Variable(Identity.UNKNOWN, family=Family("resource"))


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
        return Variable(Identity.GLOBAL, "::@".join(symbol.path), key=module)
    if isinstance(number := written_attribute(parameter, UNIQUE_ID), int):
        return Variable(Identity.ARGUMENT, str(number), key=parameter.region)
    return Variable(Identity.ARGUMENT, key=parameter)


def written_attribute(parameter: Value, name: str) -> object:
    """`argument_attribute`, without a look at each of a model's thousands of arguments if none has it."""
    form = (parameter.region.op or parameter.owner).form
    return argument_attribute(parameter, name) if _may_write(form, name) else None


@per_form_and_key
def _may_write(form: Form, name: str) -> bool:
    return name in form.text or bool(form.alias_uses)


def made_variable(result: Value, as_tensorflow: bool = False) -> Variable | None:
    """What a handle-making op gives; None for any other value. TensorFlow's analysis compares names as written."""
    form = result.owner.form
    if not (maker := form.definition.interface(Maker)) or form.fault or not result.op:
        return None
    sharing = maker.in_tensorflow if as_tensorflow else maker.sharing
    if sharing is Sharing.LITERAL:
        return Variable(Identity.NAMED, _string(form, "shared_name"), _string(form, "container"), family=maker.family)
    if sharing is Sharing.FAMILY:
        return Variable(Identity.UNNAMED, family=maker.family)
    if sharing is Sharing.NEVER or (name := _string(form, "shared_name")) == maker.anonymous_name:
        return Variable(Identity.LOCAL, family=maker.family, key=result)
    identity = Identity.NAMED if name else Identity.UNNAMED
    container = _string(form, "container")
    if as_tensorflow:
        return Variable(identity, name, container, Device(alias=_string(form, "device")), maker.family)
    device = device_of(result.op)
    return Variable(identity, name, "" if container == device.job else container, device, maker.family)


def _string(form: Form, name: str) -> str:
    return unquote(form.attribute_text(name) or "")
