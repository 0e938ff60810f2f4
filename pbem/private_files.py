"""Writes a file that holds a secret."""

import os
from pathlib import Path


def write_private(path: Path, text: str) -> None:
    """Only its owner can read it, and a crash leaves the old file or the new one."""
    partial = path.with_name(f"{path.name}.partial")
    partial.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(os.open(partial, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600), "w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)
