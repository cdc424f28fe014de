"""What one lesson costs a server: its kernel's peak memory, and its running time."""

import nbformat
from nbclient import NotebookClient

from tests.benchmarks.timing import report, seconds
from tests.refresh import LESSONS

# Linux only. getrusage would count the memory of the process that started the kernel.
PEAK_KB = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def memory():
    for lesson in LESSONS:
        notebook = nbformat.read(lesson, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(PEAK_KB))
        time = seconds(NotebookClient(notebook, timeout=120).execute)
        megabytes = int(notebook.cells[-1].outputs[0].text) * 1024 / 1e6
        report(f"Lesson {lesson.name[:2]}: peak MB", megabytes, f"{time:.0f} s", at_most=400)
