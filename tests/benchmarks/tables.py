"""Read a 50 MB CSV file, beside pandas: python -m tests.benchmarks.tables"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.benchmarks.timing import missed, ms, report

# Linux only. Each reader gets a process of its own, so that the peak of memory is its own.
MEASURE = """
import sys, time, pandas, mlviz.tables.files  # loading is not reading
from {} import {} as read
start = time.process_time()
read(sys.argv[1])
print(time.process_time() - start, open('/proc/self/status').read().split('VmHWM:')[1].split()[0])
"""


def cost(module, function, file):
    """CPU seconds, and peak MB."""
    command = [sys.executable, "-c", MEASURE.format(module, function), file]
    seconds, kilobytes = map(float, subprocess.check_output(command).split())
    return seconds, kilobytes * 1024 / 1e6


def tables():
    rng = np.random.default_rng(0)
    with TemporaryDirectory() as folder:
        rows = [
            ",".join(f"{value:.4f}" for value in x) + f",kind {i % 3}\n"
            for i, x in enumerate(rng.normal(size=(10_000, 10)))
        ]
        file = Path(folder) / "large.csv"
        file.write_text(",".join([*"abcdefghij", "kind\n"]) + "".join(rows) * 61)
        readers = [("mlviz", "read_table"), ("pandas", "read_csv")]
        ours, pandas = np.median([[cost(*r, file) for r in readers] for _ in range(3)], axis=0)
    report(
        "50 MB CSV: CPU time over pandas'", ours[0] / pandas[0], ms(ours[0], pandas[0]), at_most=5
    )
    report("50 MB CSV: peak MB", ours[1], f"pandas {pandas[1]:.0f}", at_most=500)


if __name__ == "__main__":
    tables()
    sys.exit(f"Missed: {missed}" if missed else 0)
