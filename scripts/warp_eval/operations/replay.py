"""Calls the unchanged seam on its captures: a capture counts only if it does the same again."""

from __future__ import annotations

import time
from pathlib import Path

from warp_eval.capture import chance
from warp_eval.capture.agreement import ROUNDING, compare_outcomes
from warp_eval.capture.doubts import Doubts, other_memory_and_clocks
from warp_eval.capture.for_authors import write_notes
from warp_eval.capture.live_run import LiveRun
from warp_eval.capture.memos import Memos
from warp_eval.capture.outcome import Outcome
from warp_eval.capture.samples import Samples
from warp_eval.capture.sampling import RUN_SECONDS
from warp_eval.capture.store import FORGETS_FILE, PROBLEM_FILE, Store
from warp_eval.messages import ReplayReply, ReplayRequest
from warp_eval.target import describe_error
from warp_eval.values.comparison import Comparison
from warp_eval.values.fingerprint import describe
from warp_eval.values.path import MODULE, TYPE

PATHS_NAMED = 12
MEMO_FACTOR = 2
"""A smaller saving cannot be told from the noise of a busy host."""


def answer(request: ReplayRequest) -> ReplayReply:
    store = Store(Path(request["store"]))
    reply: ReplayReply = {
        "calls": store.calls(request["method"]),
        "writes_arguments": False,
        "written": [],
        "consecutive": 0,
        "sizes": [],
        "forgets": False,
        "spread": None,
        "arguments": "",
        "result": "",
        "problem": None,
    }
    if not reply["calls"]:
        return {
            **reply,
            "problem": store.read(PROBLEM_FILE, "no call ran to its end and was saved"),
        }
    chance.take_over()
    try:
        samples = Samples.of(request)
        reply |= _replay(samples)
        if reply["forgets"]:
            store.write(FORGETS_FILE, None)
        if not reply["problem"]:
            write_notes(samples, Path(request["root"]), store.folder, request["method"])
    except (Exception, SystemExit) as error:
        return {**reply, "problem": describe_error(error)}
    return reply


def _replay(samples: Samples) -> ReplayReply:
    found: ReplayReply = {"spread": 0.0}
    unused, remembers, described = Memos({}, samples.reach), False, {}
    for call in samples.calls:
        arguments = samples.arguments(call)
        passed = [f"{name}: {describe(v)}" for name, v in arguments.items() if name != MODULE]
        memos = Memos(arguments, samples.reach)
        outcome = samples.observe(arguments)
        remembers = remembers or memos.have_grown()
        agreement = _agreement(samples, call, outcome)
        if agreement.where:
            where = _without_keys(agreement.where[0])
            return {"problem": f"the replayed call differs from the recorded one, at `{where}`"}
        found["arguments"], found["result"] = ", ".join(passed), describe(outcome.returned)
        described[call] = found["arguments"]
        found["spread"] = max(found["spread"] or 0.0, agreement.max_error)
    written = {
        _without_keys(w.path.shown())
        for call in samples.calls
        for w in samples.outcome(call).state()
    }
    found["written"], found["writes_arguments"] = sorted(written)[:PATHS_NAMED], bool(written)
    found["consecutive"] = _replay_consecutive(samples)
    found["sizes"] = [
        {**each._asdict(), "arguments": described[each.call]} for each in samples.weights
    ]
    if remembers and samples.weights:
        found["forgets"] = _must_forget(samples, unused, samples.weights[0].seconds)
    return found


def _must_forget(samples: Samples, unused: Memos, in_the_run: float) -> bool:
    """Whether a call with the caches put back is nearer to the application's than one without."""

    def repeated() -> float:
        unused.forget()
        run = samples.run()
        calls = run.calls[: max(1, int(RUN_SECONDS / max(in_the_run, 1e-9)))]
        seconds = []
        for _ in range(2):
            started = time.perf_counter()
            for call in calls:
                call()
            seconds.append((time.perf_counter() - started) / len(calls))
            run.reset()
        return min(seconds)

    hit = repeated()
    if MEMO_FACTOR * hit > in_the_run:
        return False
    samples.forgets = True
    miss = repeated()
    return miss > MEMO_FACTOR * hit and miss * hit < in_the_run**2


def _agreement(samples: Samples, call: int, replayed: Outcome) -> Comparison:
    """Values may differ that depend on what new memory held or on a clock, and on nothing else."""

    def refilled(byte: int) -> Outcome:
        arguments = samples.arguments(call)
        with other_memory_and_clocks(samples.reach, byte):
            return samples.observe(arguments)

    recorded = samples.outcome(call)
    agreement = compare_outcomes(recorded, replayed, ROUNDING)
    if not agreement.wrong:
        return agreement
    first, again, other = map(refilled, (0x40, 0x40, 0))
    if compare_outcomes(first, again, ROUNDING).wrong:
        return agreement
    return compare_outcomes(first, recorded, ROUNDING, Doubts(refilled=other))


def _replay_consecutive(samples: Samples) -> int:
    """How many calls the kept run has. One that does not repeat after a reset is not used."""
    try:
        kept = samples.consecutive()
        if kept and _repeats(samples, *kept) and _repeats(samples, *kept):
            return len(kept[1])
    except Exception:
        pass  # The samples replayed, and serve in its place.
    samples.reject_consecutive()
    return 0


def _repeats(samples: Samples, run: LiveRun, outcomes: list[Outcome]) -> bool:
    run.reset()
    return not any(
        compare_outcomes(recorded, samples.observe(arguments), ROUNDING).wrong
        for arguments, recorded in zip(run.arguments_in_turn(), outcomes)
    )


def _without_keys(path: str) -> str:
    """Keys are the user's data, and this text reaches the report."""
    return path.partition("[")[0].removesuffix(TYPE)
