"""Runs a command whose writes cannot reach the user's files.

``python -ISB shield.py SCRATCH DIVERTED TARGET [REQUIRED...] -- COMMAND...``

The command gets a user and a mount namespace of its own, in which it has the same identity. There,
writes under TARGET and each REQUIRED path go to DIVERTED, or fail where the kernel has no overlay
for the path. A host that refuses runs the command as it is, unless a path is REQUIRED.

Writes to the folders that SCRATCH/elsewhere lists are diverted too, where that can be done.
"""

from __future__ import annotations

import os
import sys

NEW_USER, NEW_MOUNTS = 0x10000000, 0x20000
READ_ONLY, REMOUNT, BIND, RECURSIVE = 1, 32, 4096, 16384
LOCKED_FLAGS = 2 | 4 | 8
"""No set-user-ID, devices or programs: statvfs and mount number them alike, and they must stay."""
GUARDED = "WARP_EVAL_READ_ONLY"
"""The user's environment, which Python has to guard unless its writes are diverted here."""


def _system_call(name: str, *arguments: bytes | int | None) -> None:
    import ctypes

    typed = [ctypes.c_ulong(each) if isinstance(each, int) else each for each in arguments]
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*typed):
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")


def _mount(source: str, place: str, flags: int, kind: str = "", options: str = "") -> None:
    _system_call("mount", *map(os.fsencode, (source, place, kind)), flags, os.fsencode(options))


def _write(file: str, text: str) -> None:
    with open(file, "w", encoding="ascii") as stream:
        stream.write(text)


def _map_identity(process: int) -> None:
    """Root keeps its rights over other users' files only if all of them are mapped."""
    if os.geteuid():
        _write(f"/proc/{process}/setgroups", "deny")
    for name, own in (("uid_map", os.geteuid()), ("gid_map", os.getegid())):
        with open(f"/proc/self/{name}", encoding="ascii") as known:
            ranges = [(own, 1)] if os.geteuid() else [line.split()[::2] for line in known]
        _write(
            f"/proc/{process}/{name}", "".join(f"{low} {low} {count}\n" for low, count in ranges)
        )


def _enter_namespaces() -> None:
    """A child that stays outside writes the maps."""
    process, (entered, telling) = os.getpid(), os.pipe()
    mapper = os.fork()
    if not mapper:
        try:
            os.close(telling)
            if os.read(entered, 1):
                _map_identity(process)
                os._exit(0)
        finally:
            os._exit(1)
    try:
        _system_call("unshare", NEW_USER | NEW_MOUNTS)
        os.write(telling, b"!")
    finally:
        os.close(telling)
        unmapped = os.waitpid(mapper, 0)[1]
    if unmapped:
        raise PermissionError("the user cannot be mapped into a namespace")


def _handle(path: str) -> str:
    """A name that outlasts mounts over the path, and needs no quoting among a mount's options."""
    return f"/proc/self/fd/{os.open(path, os.O_PATH)}"


def _divert(folder: str, diverted: str) -> None:
    upper, work = (os.path.join(diverted, folder.lstrip("/"), part) for part in (".up", ".work"))
    for each in (upper, work):
        os.makedirs(each, exist_ok=True)
    layers = f"lowerdir={_handle(folder)},upperdir={_handle(upper)},workdir={_handle(work)}"
    inner = _handle(work)
    _mount("overlay", folder, 0, "overlay", f"{layers},userxattr")
    # The kernel leaves it unreadable, which would stop `clean`.
    os.chmod(f"{inner}/work", 0o700)


def _freeze(path: str) -> None:
    _mount(path, path, BIND | RECURSIVE)
    with open("/proc/self/mounts", "rb") as table:
        escaped = {line.split()[1] for line in table}
    for each in escaped:
        place = os.fsdecode(each.decode("unicode_escape").encode("latin-1"))
        if _is_within(place, path) and os.path.exists(place):
            kept = os.statvfs(place).f_flag & LOCKED_FLAGS
            _mount("", place, REMOUNT | BIND | READ_ONLY | kept)


def _is_within(path: str, folder: str) -> bool:
    return os.path.commonpath([path, folder]) == folder


def _written_before(scratch: str) -> set[str]:
    file = os.path.join(scratch, "elsewhere")
    if not os.path.exists(file):
        return set()
    with open(file, "rb") as listed:
        return set(filter(os.path.isdir, map(os.fsdecode, listed.read().split(b"\0"))))


def _shield(scratch: str, diverted: str, paths: list[str]) -> None:
    _enter_namespaces()
    directory, real_scratch = os.getcwd(), _handle(scratch)
    done: list[str] = []
    needed = set(map(os.path.realpath, paths))
    for path in sorted(needed | _written_before(scratch)):
        if not any(_is_within(path, folder) for folder in done):
            try:
                _divert(path, diverted)
            except OSError:
                if path not in needed:
                    continue  # The workload has to write there.
                _freeze(path)
            done.append(path)
            if _is_within(os.path.realpath(scratch), path):
                _mount(real_scratch, scratch, BIND | RECURSIVE)
    os.chdir(directory)
    if any(_is_within(os.environ.get(GUARDED, os.sep), folder) for folder in done):
        del os.environ[GUARDED]


def _is_allowed(scratch: str, diverted: str, paths: list[str]) -> bool:
    """Tried in a child, since a namespace that is refused halfway cannot be left."""
    trial = os.fork()
    if not trial:
        try:
            _shield(scratch, diverted, paths)
            os._exit(0)
        finally:
            os._exit(1)
    return not os.waitpid(trial, 0)[1]


def main(arguments: list[str]) -> None:
    end = arguments.index("--")
    (scratch, diverted, *paths), command = arguments[:end], arguments[end + 1 :]
    if sys.platform == "linux" and _is_allowed(scratch, diverted, paths):
        _shield(scratch, diverted, paths)
    elif paths[1:]:
        sys.exit(f"This host refuses the namespace that would keep writes from {paths[1]}")
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
