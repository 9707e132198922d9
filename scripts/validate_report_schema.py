#!/usr/bin/env python3
"""Check a report directory with `warp-eval validate`. Exits 0 if it is valid, else 1."""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", metavar="DIR", type=Path, help="the report directory")
    directory: Path = parser.parse_args().directory
    beside = str(Path(__file__).resolve().parent)
    launcher = shutil.which("warp-eval", path=beside) or shutil.which("warp-eval")
    if launcher is None:
        print(
            f"warp-eval is neither in {beside} nor on PATH. Install it, or add it to PATH.",
            file=sys.stderr,
        )
        return 1
    done = subprocess.run([launcher, "validate", str(directory.absolute())], check=False)
    return 0 if done.returncode == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
