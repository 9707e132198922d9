"""Refuses Python's writes to the user's environment, where no shield diverts them."""

from __future__ import annotations

import errno
import os
import sys
from typing import Any, Callable

_CHANGED_ARGUMENTS = {
    **dict.fromkeys(("open", "os.remove", "os.mkdir", "os.rmdir", "shutil.rmtree"), (0,)),
    **dict.fromkeys(("os.truncate", "os.chmod", "os.chown", "os.utime"), (0,)),
    **dict.fromkeys(("os.link", "os.symlink"), (1,)),
    "os.rename": (0, 1),
}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT


def guard(environment: str, scratch: str, is_timed: bool, refused: Callable[[], None]) -> None:
    """The hook slows a run, so a timed one has it only if an earlier run has tried to write."""
    tried = os.path.join(scratch, "tried-to-write")
    if is_timed and not os.path.exists(tried):
        return
    prefix, own = (os.path.realpath(each) + os.sep for each in (environment, scratch))

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _CHANGED_ARGUMENTS or (event == "open" and not arguments[2] & _WRITING):
            return
        for path in (arguments[index] for index in _CHANGED_ARGUMENTS[event]):
            real = "" if isinstance(path, int) else os.path.realpath(os.fsdecode(path))
            if real.startswith(prefix) and not real.startswith(own):
                open(tried, "w").close()
                refused()
                raise PermissionError(errno.EACCES, "warp-eval keeps it as it is", real)

    sys.addaudithook(on_event)
