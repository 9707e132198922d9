"""Calls the unchanged seam on its captures: a capture counts only if it gives the same result."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

from warp_eval.capture.recorder import WRITES_FILE
from warp_eval.capture.samples import MODULE, Samples, saved_calls
from warp_eval.capture.values import describe, difference
from warp_eval.target import describe_error, prepare_call


def answer(request: dict[str, Any]) -> dict[str, Any]:
    store = Path(request["store"])
    reply: dict[str, Any] = {
        "calls": saved_calls(store, request["method"]),
        "writes_arguments": (store / WRITES_FILE).exists(),
        "spread": None,
        "arguments": "",
        "result": "",
        "problem": None,
    }
    if not reply["calls"]:
        return {**reply, "problem": "no call could be saved"}
    try:
        samples = Samples.of(request)
        last = samples.calls[-1]
        arguments = [pair for pair in samples.arguments(last).items() if pair[0] != MODULE]
        reply["arguments"] = ", ".join(f"{name}: {describe(value)}" for name, value in arguments)
        reply["result"] = describe(samples.result(last))
        gap = max(
            difference(
                prepare_call(samples.function, samples.arguments(call))(), samples.result(call)
            )
            for call in samples.calls
        )
    except Exception as error:
        return {**reply, "problem": describe_error(error)}
    if math.isinf(gap):
        return {**reply, "problem": "the replayed result differs from the recorded one"}
    return {**reply, "spread": gap}
