"""What a reader waits for: the import, and Run All in each chapter."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from .timing import figure, header, ms, row

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
CLOCK = "import time; start = time.perf_counter(); import {}; print(time.perf_counter() - start)"
# Unlike getrusage, Linux's own figure does not inherit the peak of the process that started it.
PEAK = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def import_time():
    seconds = {"tubekit": [], "scipy.optimize": []}
    for module in list(seconds) * 11:
        seconds[module].append(
            float(subprocess.check_output([sys.executable, "-c", CLOCK.format(module)]))
        )
    header(*(f"`import {module}`, ms" for module in seconds))
    row(*(ms(statistics.median(runs)) for runs in seconds.values()))


def chapters():
    header("chapter", "Run All with the kernel's start, s", "kernel's peak, MB")
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        notebook = nbformat.read(path, 4)
        notebook.cells.append(nbformat.v4.new_code_cell(PEAK if sys.platform == "linux" else ""))
        start = time.perf_counter()
        client = NotebookClient(notebook, resources={"metadata": {"path": NOTEBOOKS}})
        client.execute(stderr=subprocess.DEVNULL)
        seconds, outputs = time.perf_counter() - start, notebook.cells[-1].outputs
        row(path.stem, figure(seconds), figure(int(outputs[0].text) / 1000) if outputs else "–")
