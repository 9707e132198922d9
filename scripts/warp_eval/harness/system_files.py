"""Reading the kernel's small files, which another system may not have."""


def read_start(path: str) -> str:
    """Empty if it cannot be read."""
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read(4096)
    except OSError:
        return ""
