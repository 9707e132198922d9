"""A given object that the host works with may hold an input, of which the kernels have a copy."""

from __future__ import annotations

from typing import NamedTuple

from warp_eval.lower.back.support.guards_objects import held_by, is_held, shared_with
from warp_eval.lower.front.data.ragged import Ragged
from warp_eval.lower.front.data.storage import Storage
from warp_eval.lower.front.host.handing import RETURN
from warp_eval.lower.front.host.hosting import GENERATORS
from warp_eval.lower.front.values import Host
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.statements import Line
from warp_eval.lower.notes import Unsupported

_HOLD_NO_INPUT = (str, bytes, type, *GENERATORS)


class Watch(NamedTuple):
    before: list[Line]
    after: list[Line]


def watch_over(b: Walker, inputs: list[Storage], owners: list[Host]) -> Watch:
    """Written inputs, and the `owners` of attributes that are set, get their new values last, so no
    object may hold one. It may hold an input that is only read, as long as nothing writes that."""
    shown = [each for each in b.sharing.shown if not isinstance(each.sample, _HOLD_NO_INPUT)]
    if not shown or not (inputs or owners):
        return Watch([], [])
    written = [str(each.listed or each.host) for each in inputs if each.dirty]
    read = [str(each.listed or each.host) for each in inputs if not each.dirty]
    read += [each.text(b, RETURN) for each in b.adopted.values() if isinstance(each, Ragged)]
    for each in shown:
        _refuse_captured_holder(b, each, written, owners)
    held, shared, contents = map(b.names.fresh, ("held", "shared", "contents"))
    objects = ", ".join(dict.fromkeys(each.text for each in shown))
    clashes = [f"is_held({held}, {each.text})" for each in owners]
    clashes += [f"shared_with({held}, {', '.join(written)})"] if written else []
    watch = Watch([Line("let", f"{held} = held_by({objects})")], [])
    watch.before.extend(Line("guard", f"require(not {each})") for each in clashes)
    if read:
        watch.before.append(Line("step", f"{shared} = shared_with({held}, {', '.join(read)})"))
        watch.before.append(Line("step", f"{contents} = contents_of({shared})"))
        # Today's code would make the host's write a second time.
        watch.after.append(Line("effect", f"require(contents_of({shared}) == {contents})"))
    return watch


def _refuse_captured_holder(b: Walker, host: Host, written: list[str], owners: list[Host]) -> None:
    held = held_by(host.sample)
    samples = [each.sample for each in b.symbols.by_path.values() if each.var.data in written]
    if shared_with(held, *samples) or any(is_held(held, each.sample) for each in owners):
        reason = f"`{host.text}` is handed to code that would miss a write to what it holds"
        raise Unsupported(reason, b.sharing.shown[host])
