import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def driver_folder(tmp_path_factory):
    """Holds a small C library in libcuda's place."""
    if not shutil.which("cc"):
        pytest.skip("no C compiler")
    folder = tmp_path_factory.mktemp("driver")
    source = Path(__file__).with_name("fake_libcuda.c")
    build = ["cc", "-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", "-o", folder / "libcuda.so.1"]
    subprocess.run([*build, source], check=True)
    return str(folder)
