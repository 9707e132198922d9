from argparse import Namespace

from warp_eval.sweep import Sweep


def test_a_resumed_sweep_drops_a_torn_record_and_keeps_the_whole_ones(tmp_path):
    out = tmp_path / "records.jsonl"
    whole = b'{"case": "baseline"}\n{"case": "baseline_cold"}\n'
    out.write_bytes(whole + b'{"case": "wa')
    Sweep(Namespace(out=out, copies=tmp_path, seconds=0, variants=["baseline"]), {}).run({})
    assert out.read_bytes() == whole
