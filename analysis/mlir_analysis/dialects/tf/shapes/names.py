"""The attributes that hold TensorFlow's names for a function's arguments."""

from ....analyses.shapes.interfaces import NamesArgument, NamesArguments
from ....attributes import Attribute, Dictionary
from ....definitions.dialect import Dialect


def _inputs(entry_function: Attribute) -> list[str]:
    """Those of `{inputs = "x:0,y", outputs = "z"}`."""
    inputs = entry_function.get("inputs") if isinstance(entry_function, Dictionary) else None
    return [name.removesuffix(":0") for name in inputs.split(",")] if isinstance(inputs, str) else []


def define_attributes(dialect: Dialect) -> None:
    """Defines them all."""
    dialect.define_attribute("_user_specified_name", NamesArgument())
    dialect.define_attribute("entry_function", NamesArguments(_inputs))
