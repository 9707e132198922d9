"""Which strings may be written in a report: those that stand in the target's source."""

from __future__ import annotations

import functools
import gc
import linecache
import os
import re
import sys
import traceback
from types import CodeType, FunctionType

SOURCES_VARIABLE = "WARP_EVAL_SOURCES"
"""Names a file with all of the target's pinned source. Without it, no report is being written."""
MOST_CHARACTERS = 400

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__))) + os.sep


@functools.cache
def _read(file: str) -> str:
    with open(file, encoding="utf-8", errors="replace") as stream:
        return stream.read()


@functools.cache
def _words(file: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", _read(file)))


@functools.lru_cache(maxsize=4096)
def _holds(file: str, text: str, before: str, after: str) -> bool:
    """A dictionary may have very many keys, so most texts are ruled out without a search."""
    if not _words(file).issuperset(re.findall(r"\w+", text)):
        return False
    word = re.escape(text)
    return bool(re.search(f"{word}(?<={before}{word}){after}", _read(file)))


def _is_written(text: str, before: str, after: str) -> bool:
    file = os.environ.get(SOURCES_VARIABLE)
    return not file or _holds(file, text, before, after)


def is_literal(value: str | bytes) -> bool:
    text = value.decode("latin-1") if isinstance(value, bytes) else value
    spellings = {text, text.encode("unicode_escape").decode()}
    return not text or any(_is_written(each, quote, quote) for each in spellings for quote in "'\"")


def is_public_key(key: str) -> bool:
    """A keyword, as in `dict(cutoff=1)`, spells a key too."""
    return is_literal(key) or (key.isidentifier() and _is_written(key, r"[(,\s]", "=[^=]"))


@functools.lru_cache(maxsize=1)
def _names_in_code(modules_loaded: int) -> frozenset[str]:
    codes = [each.__code__ for each in gc.get_objects() if type(each) is FunctionType]
    for code in codes:
        codes.extend(each for each in code.co_consts if type(each) is CodeType)
    return frozenset(name for code in codes for name in (*code.co_names, *code.co_varnames))


def is_public_attribute(name: str) -> bool:
    """A library's attribute is named by its code. One that `setattr` made of data is not."""
    in_source = _is_written(name, r"\.", r"\b") or _is_written(name, r"\s", r" ?[:=]")
    return in_source or is_public_key(name) or name in _names_in_code(len(sys.modules))


def foreign(text: str) -> str:
    """The brackets have the engine keep a text for the terminal, and out of the report."""
    return text if is_literal(text) else f"⟦{re.sub('[⟦⟧]', '?', text)}⟧"


def describe_error(error: BaseException) -> str:
    message = str(error)[:MOST_CHARACTERS]
    return f"{type(error).__name__}: {message if _is_ours(error) else foreign(message)}"


def _is_ours(error: BaseException) -> bool:
    """Whether this package worded it, and did not just meet it or pass it on."""
    return any(
        frame.f_code.co_filename.startswith(_PACKAGE)
        and f"raise {type(error).__name__}(" in linecache.getline(frame.f_code.co_filename, line)
        for frame, line in list(traceback.walk_tb(error.__traceback__))[-1:]
    )
