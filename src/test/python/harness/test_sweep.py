import json
from argparse import Namespace

import pytest

from warp_eval.sweep.schedule import Sweep

from .children import run_python

NUMBA_DRIVER = """
import measure, numba
from warp_eval.sweep import schedule

@numba.njit(cache=True)
def double(x):
    return 2 * x

if case := measure.isolated_case():
    if case.startswith("numba"):
        double(1)
    measure.emit(None, {"case": case, "loaded": bool(double.stats.cache_hits)})
else:
    double(1)
    schedule.Sweep(schedule.parse_options(None), {}).run({})
"""


def test_a_resumed_sweep_drops_a_torn_record_and_keeps_the_whole_ones(tmp_path):
    out = tmp_path / "records.jsonl"
    whole = b'{"case": "baseline"}\n{"case": "baseline_cold"}\n'
    out.write_bytes(whole + b'{"case": "wa')
    options = Namespace(
        out=out, copies=tmp_path, seconds=0, check_a_size=False, routes=["baseline"]
    )
    Sweep(options, {}).run({})
    assert out.read_bytes() == whole


@pytest.mark.heavy
def test_another_compiler_starts_cold_as_warp_does_and_then_gets_a_cached_case(tmp_path):
    driver, out = tmp_path / "driver.py", tmp_path / "records.jsonl"
    driver.write_text(NUMBA_DRIVER)
    folders = ["--captures", tmp_path, "--copies", tmp_path, "--out", out]
    run_python(driver, *folders, "baseline", "numba")
    records = map(json.loads, out.read_text().splitlines())
    assert {record["case"]: record["loaded"] for record in records} == {
        "baseline": False,
        "baseline_cold": False,
        "numba": True,
        "numba_cold": False,
        "numba_cached": True,
    }
