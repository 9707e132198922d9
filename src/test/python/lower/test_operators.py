"""The rules for sorting, searching, ragged data and filters, against the real libraries."""

import pytest

from lower.fuzz.inputs import Call
from lower.fuzz.judging import judge
from lower.operators import IN_THREADS, OF_NUMPY
from lower.test_rules import CALLS, lines, program

HEAD = "windows = np.lib.stride_tricks.sliding_window_view\n"
LARGE = Call(6, "large")
PROGRAMS = {line: program(line) for line in lines(OF_NUMPY)}
PROGRAMS |= {
    line: f"out = np.zeros(n)\nfor i in range(n):\n out[i] = {line}\nreturn out"
    for line in lines(IN_THREADS)
}


def counts_of(folder, line, calls, back_ends):
    verdict = judge(folder, HEAD + PROGRAMS[line], calls, back_ends)
    assert not verdict.sort, verdict.details
    assert verdict.counts["lowered"] and not verdict.counts["partly on the host"]
    return verdict.counts


@pytest.mark.parametrize("line", PROGRAMS)
def test_an_operator_gives_what_its_library_gives(tmp_path, line):
    assert counts_of(tmp_path, line, CALLS, ["shuffled", "numpy"])["served"] >= 2
