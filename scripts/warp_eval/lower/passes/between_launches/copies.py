"""Spares the kernels that only clear or copy a whole array, and uploads that nothing reads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from warp_eval.lower.ir.build import ZERO, const, stored_shape
from warp_eval.lower.ir.expr import Buffer
from warp_eval.lower.ir.host_lines import (
    bottom_up,
    defined,
    has_role,
    host_statements,
    lines_in,
    used,
    uses_in,
)
from warp_eval.lower.ir.spelling import dtype_text, host_text, shape_text
from warp_eval.lower.ir.statements import (
    Body,
    Launch,
    Line,
    Statement,
    Store,
    flattened,
    jumps_out,
    loaded_in,
    stored_in,
)
from warp_eval.lower.passes.between_launches.hoisting import escaping_from


def allocation(buffer: Buffer) -> Line:
    shape = shape_text(stored_shape(buffer))
    return Line("allocate", f"{buffer.name} = empty({shape}, {dtype_text(buffer.element.dtype)})")


def without_idle_uploads(body: Body) -> Body:
    """An argument that is written all over before it is read needs only memory."""

    def cheaper(place: int, upload: Statement) -> Statement:
        names = defined(upload) if has_role(upload, "transfer") else frozenset()
        users = (e for e in body[place + 1 :] if any(names & used(i) for i in host_statements([e])))
        first = next(users, None) if names else None
        written = stored_in(first.body) if isinstance(first, Launch) else set()
        idle = [each for each in written if each.name in names and _overwrites(first, each)]
        return allocation(idle[0]) if idle else upload

    return [cheaper(place, each) for place, each in enumerate(body)]


def without_plain_copies(body: Body, needed: Sequence[str]) -> Body:
    """An array that was computed only to be copied changes places with its target."""
    uses = uses_in(body, needed)
    shared = escaping_from(body) | {n for line in lines_in(body, "transfer") for n in used(line)}
    shared |= {name for line in lines_in(body, "step") for name in defined(line)}

    def as_line(before: Statement | None, each: Statement) -> Statement:
        stores = _whole_array_stores(each)
        if not stores:
            return _named_as_copy(each) if isinstance(each, Launch) else each
        target, value = stores[0].buffer, stores[0].value
        if value.is_const and all(store.value is value for store in stores):
            plain = const(value.data, value.kind.in_python)
            return Line("device", f"fill({target.name}, {host_text(plain)})")
        if not (source := _copied_by(stores)):
            return each
        is_spare = source.is_fresh and uses[source.name] == 2 and _overwrites(before, source)
        if is_spare and shared.isdisjoint([source.name, target.name]):
            return Line("step", f"{target.name}, {source.name} = {source.name}, {target.name}")
        return Line("device", f"copy_into({target.name}, {source.name})")

    return bottom_up(body, lambda block: list(map(as_line, [None, *block], block)))


def _named_as_copy(launch: Launch) -> Launch:
    """For one that only moves a temporary to its place."""
    values = [each.value if isinstance(each, Store) else ZERO for each in launch.body]
    source = values[0].data if values else None
    if isinstance(source, Buffer) and source.is_fresh and all(v.data is source for v in values):
        return replace(launch, name=f"copy_{source.name}")
    return launch


def _whole_array_stores(launch: Statement) -> list[Store]:
    """Its stores, if it does nothing but write all of one array."""
    if not isinstance(launch, Launch):
        return []
    stores = [each for each in launch.body if isinstance(each, Store) and not each.atomic]
    return stores if stores and stores == launch.body and _covers(launch, stores) else []


def _copied_by(stores: list[Store]) -> Buffer | None:
    target, source = stores[0].buffer, stores[0].value.data
    if not isinstance(source, Buffer) or (source.shape, source.dtype) != (
        target.shape,
        target.dtype,
    ):
        return None
    is_copy = all(each.value.data is source and each.value.args == each.index for each in stores)
    return source if is_copy else None


def _overwrites(launch: Statement | None, buffer: Buffer) -> bool:
    if not isinstance(launch, Launch) or buffer in loaded_in(launch.body):
        return False
    stores = [e for e in flattened(launch.body) if isinstance(e, Store) and e.buffer is buffer]
    is_certain = all(each in launch.body and not each.atomic for each in stores)
    is_certain &= "return" not in jumps_out(launch.body)
    return bool(stores) and is_certain and _covers(launch, stores)


def _covers(launch: Launch, stores: list[Store]) -> bool:
    buffer = stores[0].buffer
    if any(each.buffer is not buffer for each in stores) or not launch.threads:
        return False
    spans = {span.var: span for span in launch.threads}
    spelled_out = 1
    for size, places in zip(stored_shape(buffer), zip(*(each.index for each in stores))):
        span = spans.pop(places[0], None) if len(set(places)) == 1 else None
        if all(place.is_const for place in places) and size.is_const:
            spelled_out *= size.data
        elif not span or (span.start, span.stop, span.step) != (ZERO, size, 1):
            return False
    return not spans and len({each.index for each in stores}) == spelled_out
