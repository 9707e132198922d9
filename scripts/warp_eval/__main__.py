"""Answers one request from the engine: ``python -m warp_eval REQUEST.json REPLY.json``."""

from __future__ import annotations

import importlib
import json
import sys
from pathlib import Path

# Imported on demand, so that an operation pays only for the packages that it needs.
OPERATIONS = {
    "audit": "warp_eval.operations.audit",
    "bind": "warp_eval.operations.bind",
    "compile": "warp_eval.operations.cuda_compile",
    "device": "warp_eval.operations.device",
    "gpu": "warp_eval.operations.gpu",
    "interpreter": "warp_eval.operations.interpreter",
    "lower": "warp_eval.operations.lowering",
    "patch": "warp_eval.operations.patch",
    "preflight": "warp_eval.operations.preflight",
    "records": "warp_eval.operations.records",
    "runs": "warp_eval.operations.runs",
    "trial": "warp_eval.trial.step",
    "replay": "warp_eval.operations.replay",
}


def main(request_file: str, reply_file: str) -> None:
    request = json.loads(Path(request_file).read_text(encoding="utf-8"))
    reply = importlib.import_module(OPERATIONS[request["operation"]]).answer(request)
    text = json.dumps(reply, allow_nan=False)
    Path(reply_file).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
