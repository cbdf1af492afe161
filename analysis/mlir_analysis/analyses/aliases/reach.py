"""Which ops may reach a variable that they are not given, by running code that the file does not show."""

from ...definitions.registry import Registry
from ...definitions.resources import DefaultReach, Reach
from ...syntax.form import Form
from ...syntax.per_form import per_form


@per_form
def reach_of(form: Form) -> Reach:
    """What the ops of a form may touch."""
    return reach_by_name(form.name, form.registry)


def reach_by_name(name: str, registry: Registry) -> Reach:
    """What the op's definition says, or else its dialect. An op that neither knows may touch anything."""
    if own := registry.op(name).interface(Reach):
        return own
    if default := registry.dialect_interface(name, DefaultReach):
        return default.of(name)
    return Reach.UNKNOWN
