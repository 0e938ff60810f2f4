import subprocess
import sys
from pathlib import Path

from tools.benchmarks.timing import seconds


def command_line():
    command = [Path(sys.executable).with_name("pbem"), "--help"]
    yield "pbem --help", seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL), 11), "s", 0.3


BENCHMARKS = [command_line]
