"""Notes which ops of which frames an edit has put in doubt."""

from functools import cache

from ...ir.binder import Change
from ...ir.nodes import Alias, Block, Formed, Op, Region
from ...ir.symbols import Symbols, resolve
from .frames import Frame, home_of
from .plans import plan_of
from .store import Store


def note_change(change: Change, store: Store, symbols: Symbols) -> None:
    @cache
    def frames_at(region: Region) -> list[Frame]:
        return store.frames_of(home_of(region))

    for waiting in store.pending:
        for frame in waiting:
            frame.queue = []
    for op in change.removed:
        if isinstance(op, Op):
            for frame in frames_at(op.parent):
                store.forget(frame, op)
                frame.queue = []
            _leave_regions(op, store)
    frames_at.cache_clear()
    for value in change.dead:
        for frame in frames_at(value.region):
            frame.pop(value, None)
    edited = [*change.removed, *change.added]
    for statement in edited:
        store.calls_changed |= isinstance(statement, Alias)  # A location may name an argument.
        if not isinstance(statement, Formed):
            continue
        form, is_label = statement.form, isinstance(statement, Block)
        is_structural = is_label or bool(statement.regions)
        store.calls_changed |= bool(form.symbol) or any(resolve(each, statement) for each in form.references)
        for frame in frames_at(statement.parent):
            frame.demands_are_stale |= is_structural
            has_blocks = frame.has_jumps or statement.parent is frame.region or len(statement.parent.labels) > 1
            jumps = isinstance(statement, Op) and plan_of(statement).jumps
            if jumps or (is_label and has_blocks) or (is_structural and not frame.is_swept):
                store.restart(frame)
    for region in {statement.parent for statement in edited}:
        _edit_region(region, store)
    for op in [*change.added, *change.rebound]:
        if isinstance(op, Op):
            for frame in frames_at(op.parent):
                store.mark(frame, op)
            for region in op.regions:
                _edit_region(region, store)
    names = change.symbols | {
        region.op.form.symbol.name
        for region in {statement.parent for statement in change.added}
        if region.op and region.op.form.symbol and len(region.items) <= len(change.added)  # It was a declaration.
    }
    for name in names:
        store.calls_changed = True
        for op in symbols.mentioning(name):
            store.mark_everywhere(op)


def _leave_regions(old: Op, store: Store) -> None:
    """A removed op's regions are gone, or belong to a new op that may be of another kind."""
    was = plan_of(old)
    for region in old.regions:
        now = plan_of(region.op) if region.op and region.alive else None
        if now and (now.walks, now.is_loop) == (was.walks, was.is_loop):
            continue
        for frame in store.frames_of(region):
            store.drop(frame)
        for frame in store.frames_of(home_of(old.parent)) if now else ():
            store.restart(frame)


def _edit_region(region: Region, store: Store) -> None:
    """Its arguments or its terminators may be others now."""
    if not region.alive:
        return
    if region.op and plan_of(region.op).walks:
        store.mark_everywhere(region.op)
    for frame in store.frames_of(region):
        store.wake(frame)
        if frame.has_jumps and frame.bound is not region.arguments:
            store.restart(frame)
        store.calls_changed |= frame.bound is not region.arguments or not region.items
