"""A given object that the host works with may hold an input, of which the kernels have a copy."""

from __future__ import annotations

from typing import NamedTuple

from warp_eval.lower.back.support.guards_objects import held_by, shared_with
from warp_eval.lower.front.handing import RESULT
from warp_eval.lower.front.hosting import GENERATORS
from warp_eval.lower.front.ragged import Ragged
from warp_eval.lower.front.storage import Storage
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.statements import Line
from warp_eval.lower.notes import Unsupported

_HOLD_NO_INPUT = (str, bytes, type, *GENERATORS)


class Watch(NamedTuple):
    before: list[Line]
    after: list[Line]


def watch_over(b: Walker, inputs: list[Storage]) -> Watch:
    """A written input gets its new values last, so no object may hold it. One may hold an input
    that is only read, as long as no library writes it."""
    shown = [each for each in b.shown if not isinstance(each.sample, _HOLD_NO_INPUT)]
    if not shown or not inputs:
        return Watch([], [])
    written = [str(each.listed or each.host) for each in inputs if each.dirty]
    read = [str(each.listed or each.host) for each in inputs if not each.dirty]
    read += [each.text(b, RESULT) for each in b.adopted.values() if isinstance(each, Ragged)]
    _refuse_captured_holders(b, written)
    held, shared, contents = map(b.names.fresh, ("held", "shared", "contents"))
    objects = ", ".join(dict.fromkeys(each.text for each in shown))
    watch = Watch([Line("let", f"{held} = held_by({objects})")], [])
    if written:
        guard = f"require(not shared_with({held}, {', '.join(written)}))"
        watch.before.append(Line("guard", guard))
    if read:
        watch.before.append(Line("step", f"{shared} = shared_with({held}, {', '.join(read)})"))
        watch.before.append(Line("step", f"{contents} = contents_of({shared})"))
        # Today's code would make the library's write a second time.
        watch.after.append(Line("effect", f"require(contents_of({shared}) == {contents})"))
    return watch


def _refuse_captured_holders(b: Walker, written: list[str]) -> None:
    samples = [each.sample for each in b.symbols.by_path.values() if each.var.data in written]
    for host, origin in b.shown.items() if samples else ():
        if shared_with(held_by(host.sample), *samples):
            reason = f"`{host.text}` is handed to code that would miss a write to its array"
            raise Unsupported(reason, origin)
