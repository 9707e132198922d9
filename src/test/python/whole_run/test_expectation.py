"""Whole runs are compared by value, and what varies anyway is learned from today's."""

import json
import pickle
import random
import time

import numpy as np
import pytest

from warp_eval.capture.clocks import racing
from warp_eval.whole_run.expectation import Expectation
from warp_eval.whole_run.text import tables_in

pytestmark = pytest.mark.without_warp

TERMS = {"ordered": True, "sensitive": False, "binding": None}
TERMS["tolerance"] = {"rtol": 1e-7, "atol": 0}


@pytest.fixture
def run(tmp_path):
    def run(stdout="", stderr="", **files):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        (folder / "files").mkdir(parents=True)
        (folder / "stdout").write_text(stdout, newline="")
        (folder / "stderr").write_text(stderr, newline="")
        for position, content in enumerate(files.values()):
            with (folder / "files" / str(position)).open("wb") as file:
                if isinstance(content, dict):
                    np.savez_compressed(file, **content)
                elif isinstance(content, np.ndarray):
                    np.save(file, content)
                else:
                    file.write(content.encode() if isinstance(content, str) else content)
        index = {"root": str(folder), "files": list(files), "too_large": []}
        (folder / "index.json").write_text(json.dumps(index))
        return folder

    return run


def departures(today, varied, patched, **terms):
    return Expectation([today, varied], {**TERMS, **terms}).departures(patched)


def test_numbers_count_and_timings_and_greetings_do_not(run):
    line = "step {}: energy {} in {} s, {} steps/s\n".format
    today = run(line(1, -1.23456789, 0.5, 2.0), "lib.py:3: RuntimeWarning: overflow\n 5%|\r")
    varied = run(line(1, -1.2345679, 500.1, 0.002), "lib.py:3: RuntimeWarning: overflow\n")
    sound = run("Warp 1.19 initialized\n" + line(1, -1.234567891, 0.001, 1000.0))
    assert departures(today, varied, sound) == []
    coverage = Expectation([today, varied], TERMS).coverage()
    assert (coverage["numbers"], coverage["varying_numbers"]) == (3, 2)
    for wrong in (line(2, -1.23456789, 0.5, 2.0), line(1, -1.2346, 0.5, 2.0), "diverged\n"):
        assert len(departures(today, varied, run(wrong))) == 1


def test_an_array_is_one_record_however_numpy_wraps_it(run):
    values = np.linspace(0, 1, 30)
    noisy = values + 1e-17
    assert str(noisy).count("\n") != str(values).count("\n")
    assert departures(run(str(values)), run(str(values)), run(str(noisy))) == []
    assert departures(run(str(values)), run(str(values)), run(str(values[::-1])))


def test_order_counts_unless_workers_print(run):
    today, swapped = run("job 1: 7\njob 2: 9\n"), run("job 2: 9\njob 1: 7\n")
    assert departures(today, today, swapped)
    assert not departures(today, today, swapped, ordered=False)


@pytest.mark.parametrize(
    "saved",
    [
        lambda x: x,
        lambda x: {"a": np.arange(3), "b": x},
        lambda x: json.dumps({"name": "run", "values": x.tolist()}, indent=2),
        lambda x: "id;value\r\n" + "".join(f"{n};{v!r}\r\n" for n, v in enumerate(x.tolist())),
    ],
)
def test_files_are_compared_by_value(run, saved):
    values = np.array([1e12, 0.25, 1 / 3, 7e-9])
    today, varied = (run(out_1200=saved(values * each)) for each in (1, 1 + 1e-8))
    assert departures(today, varied, run(out_1201=saved(values * (1 - 1e-13)))) == []
    assert departures(today, varied, run(out_1200=saved(values * [1, 1, 1, 1.01])))
    assert departures(today, varied, run(out_1200=saved(values[:3])))
    assert departures(today, varied, run())


def test_other_files_go_by_their_bytes_unless_those_vary(run):
    today, other = run(image=b"\x89PNG\0a"), run(image=b"\x89PNG\0b")
    assert departures(today, today, other)
    assert not departures(today, other, run(image=b"\x89PNG\0c"))
    assert Expectation([today, other], TERMS).coverage()["varying_files"] == 1


def test_a_run_that_drifts_is_held_only_to_what_chance_cannot_explain(run):
    line = "{} escaped, total energy {}\n".format
    today = run(line(3, -1.234567))
    assert not departures(today, today, run(line(4, -1.234567)), sensitive=True)
    assert departures(today, today, run(line(3, -1.334567)), sensitive=True)


def test_any_numbers_among_any_words_are_read_back():
    draw = random.Random(0)
    for _ in range(300):
        values = [draw.choice([1, -1]) * 10 ** draw.uniform(-20, 20) for _ in range(3)]
        form = draw.choice(["{!r}", "{:.17e}", "{:+.17g}", "{:30.17E}"]).format
        gap = draw.choice([" ", ", ", ";", "\t", " µs | ", " info: "])
        [table] = tables_in(gap.join(map(form, values)) + draw.choice(["\n", "\r\n", ""])).values()
        assert table.values.tolist() == [values]


def test_a_column_of_timings_excuses_nothing_else(run):
    table = np.stack([np.arange(40.0), np.linspace(1, 2, 40), np.linspace(0.1, 0.2, 40)], axis=1)
    for saved in (np.array, np.transpose, lambda rows: rows[7]):
        today, varied = run(log=saved(table)), run(log=saved(table * [1, 1 + 1e-8, 1000]))
        assert not departures(today, varied, run(log=saved(table * [1, 1, 0.01])))
        assert departures(today, varied, run(log=saved(table * [1, 1.01, 1])))
    counts = "5\n6\n7\n{}\n".format
    assert departures(run(counts(8)), run(counts(9)), run("50\n60\n70\n8\n"))


def test_a_faster_patch_may_print_its_time_in_another_unit(run):
    assert not departures(run("\0\ntook 2.1 s\n"), run("took 2100.3 s\n"), run("took 310.0 ms\n"))


def test_a_pickle_of_data_is_compared_by_value(run):
    grid = np.arange(6).reshape(2, 3)
    today, sound, wrong = (
        run(out=pickle.dumps({"grid": each, "steps": 5}))
        for each in (grid, np.asfortranarray(grid), grid[::-1])
    )
    assert not departures(today, today, sound)
    assert departures(today, today, wrong)


def test_a_racing_clock_shows_long_durations_and_passes_no_limit():
    clocks = racing(time)
    started = clocks.time()
    clocks.sleep(0.01)
    elapsed = clocks.time() - started
    assert float(f"{elapsed:.0f}") >= 9
    assert elapsed / 60 < 1 and clocks.time() < started + 60
    assert pickle.loads(pickle.dumps(elapsed)) == float(elapsed)


def test_an_executed_notebook_counts_by_its_outputs_and_not_by_its_source_or_size(run):
    def executed(source, *pieces, shown="7"):
        outputs = [{"name": "stdout", "text": [each]} for each in pieces]
        cell = {"source": [source], "outputs": [*outputs, {"data": {"text/plain": [shown]}}]}
        text = json.dumps({"cells": [cell], "nbformat": 4})
        return run("", f"Writing {len(text)} bytes to out/a.ipynb\n", **{"out/a.ipynb": text})

    today = executed("f(1)", "total 12\nWall time: 2 s\n")
    assert departures(today, today, executed("patched(2)", "total 1", "2\nWall time: 9 ms")) == []
    assert departures(today, today, executed("f(1)", "total 13\n"))
    assert departures(today, today, executed("f(1)", "total 12\n", shown="8"))
