"""Says which GPU a sweep's job got: ``python -m warp_eval.sweep.which_gpu DEVICE FILE``."""

import json
import sys
from pathlib import Path

from warp_eval.harness.gpu.warp_runtime import describe_warp_device

if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(describe_warp_device(sys.argv[1])), encoding="utf-8")
