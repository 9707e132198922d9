"""Says what today's whole runs pin down, and where a patched one departs from that."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from warp_eval.messages import RunsReply, RunsRequest
from warp_eval.whole_run.expectation import Expectation
from warp_eval.whole_run.spread import check_spread


def answer(request: RunsRequest) -> RunsReply:
    reply: RunsReply = {"coverage": None, "departures": [], "calls": 0, "wrong_calls": []}
    if request["today"]:
        expectation = Expectation([Path(each) for each in request["today"]], request)
        reply["coverage"] = expectation.coverage()
        if request["patched"]:
            reply["departures"] = expectation.departures(Path(request["patched"]))
    if request["patched"] and request["spread"]:
        with open(os.devnull, "w", errors="ignore") as nowhere, contextlib.redirect_stdout(nowhere):
            reply["calls"], reply["wrong_calls"] = check_spread(Path(request["patched"]), request)
    return reply
