"""Describes the interpreter that runs the target."""

from __future__ import annotations

import platform
import re
import sys
import sysconfig
from importlib import metadata

from warp_eval.harness.environment import env_fingerprint
from warp_eval.messages import InterpreterReply, InterpreterRequest


def answer(request: InterpreterRequest) -> InterpreterReply:
    packages: dict[str, str] = {}
    for distribution in metadata.distributions():
        if name := distribution.metadata["Name"]:
            packages.setdefault(re.sub(r"[-_.]+", "-", name).lower(), distribution.version)
    runs = (sys.implementation.cache_tag, sysconfig.get_platform(), *platform.libc_ver())
    return {"env": env_fingerprint(), "packages": packages, "platform": " ".join(map(str, runs))}
