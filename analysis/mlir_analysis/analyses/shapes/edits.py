"""Notes which ops of which instances an edit has made stale."""

from functools import cache

from ...ir.change import Change
from ...ir.nodes import Formed, Label, Op, Region
from ...ir.symbols import resolve
from .instances import BodyInstance, enclosing_body
from .semantics import semantics_of
from .store import Store


def note_change(change: Change, store: Store) -> None:
    """Marks the ops that must be evaluated again, and drops what was known of removed ones."""

    @cache
    def instances_at(region: Region) -> list[BodyInstance]:
        return store.instances_of(enclosing_body(region))

    if store.liveness.update(change):
        store.reports_changed = True  # Another op may now be the first to demand something.
        for instances in store.instances.values():
            for instance in instances.values():
                if instance.reports:
                    instance.demands_are_stale = True
                    store.wake(instance)
    for waiting in store.pending:
        for instance in waiting:
            instance.queue = []
    for op in change.removed_ops:
        for instance in instances_at(op.parent):
            store.forget(instance, op)
            instance.queue = []
        _leave_regions(op, store)
    instances_at.cache_clear()
    for value in change.dead:
        for instance in instances_at(value.region):
            instance.pop(value, None)
    store.calls_changed |= change.has_aliases or bool(change.stale_symbols)  # A location may name an argument.
    for statement in change.edited:
        if not isinstance(statement, Formed):
            continue
        form, is_label = statement.form, isinstance(statement, Label)
        is_structural = is_label or bool(statement.regions)
        store.calls_changed |= any(resolve(each, statement) for each in form.references)
        for instance in instances_at(statement.parent):
            instance.demands_are_stale |= is_structural
            has_blocks = instance.has_jumps or statement.parent is instance.region or len(statement.parent.labels) > 1
            jumps = isinstance(statement, Op) and semantics_of(statement).jumps
            if jumps or (is_label and has_blocks) or (is_structural and not instance.is_solved):
                store.restart(instance)
    for region in change.regions:
        _edit_region(region, store)
    for op in change.stale_ops:
        for instance in instances_at(op.parent):
            store.mark(instance, op)
        for region in op.regions:
            _edit_region(region, store)
    for op in change.stale_references:
        store.mark_everywhere(op)
    _mark_context_readers(change, store)


def _mark_context_readers(change: Change, store: Store) -> None:
    """Those whose results gained or lost a use, and all of them if a blob changed. See `ReadsContext`."""
    used = {value.op for op in [*change.removed_ops, *change.stale_ops] for value in op.operands if value}
    if store.resources.update(change):
        used.update(op for body in store.instances if not body.op for op in body.walk_ops())
    for op in used:
        if op and op.alive and semantics_of(op).context:
            store.mark_everywhere(op)


def _leave_regions(old: Op, store: Store) -> None:
    """A removed op's regions are gone, or belong to a new op that may be of another kind."""
    was = semantics_of(old)
    for region in old.regions:
        now = semantics_of(region.op) if region.op and region.alive else None
        if now and (now.has_inline_regions, now.is_loop) == (was.has_inline_regions, was.is_loop):
            continue
        for instance in store.instances_of(region):
            store.drop(instance)
        for instance in store.instances_of(enclosing_body(old.parent)) if now else ():
            store.restart(instance)


def _edit_region(region: Region, store: Store) -> None:
    """Its arguments or its terminators may be others now."""
    if not region.alive:
        return
    if region.op and semantics_of(region.op).has_inline_regions:
        store.mark_everywhere(region.op)
    for instance in store.instances_of(region):
        store.wake(instance)
        if instance.has_jumps and instance.bound is not region.arguments:
            store.restart(instance)
        store.calls_changed |= instance.bound is not region.arguments or not region.items
