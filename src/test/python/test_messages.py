"""The typed messages, the records of whole runs, and the threshold that the engine shares."""

import csv
import json

import pytest

import measure
from harness.children import SCRIPTS
from warp_eval import messages
from warp_eval.operations import records

SCHEMAS = sorted((SCRIPTS.parent / "schemas/operations").glob("*.schema.json"))
RATIOS = SCRIPTS.parent / "src/test/resources/warpeval/ratios-at-the-threshold.csv"
GPU = {"alias": "cuda:0", "architecture": "sm_90", "name": "a card"}
IDLE = {"other_tenants": 0, "utilization_percent": 0}


@pytest.mark.parametrize("file", SCHEMAS, ids=lambda file: file.name)
def test_each_message_has_the_fields_of_its_schema(file):
    name = file.name.partition(".")[0].title().replace("-", "")
    fields = json.loads(file.read_bytes()).get("properties", {})
    assert getattr(messages, name).__annotations__.keys() == fields.keys() - {"operation"}


@pytest.mark.parametrize("row", [*csv.DictReader(RATIOS.read_text().splitlines())], ids=str)
def test_the_harness_draws_the_line_where_the_engine_does(row):
    verdict = measure.comparison(float(row["baseline"]), float(row["other"]))["comparison"]
    assert (verdict == "directional difference") == (row["differs"] == "true")


def run(unawaited=0, devices=("cuda:0",), contention=None, process_bytes=5):
    process = {"launches": 2, "unawaited": unawaited, "devices": devices, "cores": 4}
    device = {"alias": "cuda:0", "process_bytes": process_bytes, "allocator_bytes": 3}
    device |= {"allocator": "warp", "unavailable": "no NVML", "contention": contention}
    return {"processes": [process], "device": device}


def record_of(folder, *runs, role="warp"):
    for number, each in enumerate(runs):
        (folder / str(number)).write_text(json.dumps(each))
    subject = {"case": "a", "samples_s": [1, 9, 2], "peak_bytes": 2**21, "env": {"cores": 1}}
    subject |= {"role": role, "gpu": GPU, "phases_s": {"in_seam": [1, 3]}, "details": {"x": 1}}
    subject["runs"] = [str(folder / str(number)) for number in range(len(runs) + 1)]
    return records.answer({"subjects": [subject]})["records"][0]


def test_a_record_has_the_median_of_its_runs_and_the_highest_peak(tmp_path):
    record = record_of(tmp_path, run(), run(process_bytes=7))
    assert (record["timing"]["seconds"], record["timing"]["phases_s"]) == (2, {"in_seam": 2})
    assert (record["device"]["process_bytes"], record["device"]["unavailable"]) == (7, None)
    assert (record["host"]["peak_mb"], record["env"]["cores"], record["x"]) == (2, 4, 1)
    assert (record["timing"]["launches"], record["timing"]["warp_device"]) == (4, GPU)
    assert record["timing"]["statistic"] == "synchronized_wall_clock"


def test_one_run_that_did_not_wait_or_left_the_gpu_speaks_for_all(tmp_path):
    assert record_of(tmp_path, run(), run(unawaited=1))["timing"]["statistic"] == "wall_clock"
    assert "warp_device" not in record_of(tmp_path, run(), run(devices=["cpu"]))["timing"]


def test_a_tenant_that_came_during_one_of_several_runs_is_in_their_record(tmp_path):
    quiet = {"before": IDLE, "after": IDLE}
    visited = {**quiet, "during": {"other_tenants": 1}}
    record = record_of(tmp_path, run(contention=quiet), run(contention=visited), role="part")
    assert record["contention"]["during"] == {"other_tenants": 1, "utilization_percent": None}
    assert record["contention"]["before"] == IDLE
    assert "device" not in record
