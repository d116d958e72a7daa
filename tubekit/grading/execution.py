"""Run a submission, so that a cell which hangs or kills the kernel spoils no other."""

import ast
import logging
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypedDict

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import from_dict
from nbgrader.preprocessors import Execute

from tubekit.grading.cells import Cell, statements
from tubekit.grading.problem_set import ProblemSet

MOST_CHARACTERS = 5000
MOST_PICTURES = 10
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",  # several kernels share the cores
    "PIP_NO_INDEX": "1",  # a leftover `%pip install` must not change the grader's packages
}
# What the kernel's machinery would log about a student's cell is in the Outcome already.
QUIET = logging.Logger(__name__, level=logging.CRITICAL)


class Outcome(TypedDict):
    """What one cell did. `error` is the name of the exception, and is empty on success."""

    error: str
    message: str
    text: str
    pictures: list[str]


def run(problem_set: ProblemSet, cells: list[Cell], timeout: int) -> list[Outcome]:
    """Return one outcome for each cell."""
    code = [_isolated(problem_set, c) if c.is_test else c.source * c.is_code for c in cells]
    outcomes: dict[int, Outcome] = {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        while len(outcomes) < len(cells):
            with _kernel(folder, timeout) as execute:
                for i, cell in enumerate(cells):
                    # After a restart, earlier cells run again for what they define.
                    if cell.is_test and i in outcomes:
                        continue
                    try:
                        outcomes.setdefault(i, execute(code[i]))
                    except (CellTimeoutError, DeadKernelError) as error:
                        stopped = _stopped(error, timeout)
                        code[i] = "" if i in outcomes else _definitions(code[i])
                        outcomes[i] = stopped
                        break
    return [outcomes[i] for i in range(len(cells))]


def _isolated(problem_set: ProblemSet, test: Cell) -> str:
    """Wrap a test so that it sees a fresh set-up and the answers, and no other student's name.

    Then a student's ``np = 3``, ``max = 7`` or ``def assert_allclose`` cannot sway it.
    """
    borrow = f"globals().update((k, v) for k, v in _theirs.items() if k in {problem_set.functions})"
    code = "\n".join([problem_set.setup, borrow, test.source])
    return f"__import__('builtins').exec({code!r}, {{'_theirs': __import__('__main__').__dict__}})"


def _definitions(code: str) -> str:
    return "\n".join(ast.unparse(s) for s in statements(code) if isinstance(s, DEFINITIONS))


def _stopped(error: Exception, timeout: int) -> Outcome:
    if isinstance(error, DeadKernelError):
        return Outcome(error="KernelDied", message="the kernel died", text="", pictures=[])
    return Outcome(error="Timeout", message=f"stopped after {timeout} s", text="", pictures=[])


@contextmanager
def _kernel(folder: str, timeout: int) -> Iterator[Callable[[str], Outcome]]:
    # With no folders to search, "python3" is this Python, whatever kernels are installed.
    specs = KernelSpecManager(kernel_dirs=[])
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs, log=QUIET)
    # An interrupt can be caught or ignored, so a cell that overruns loses its kernel instead.
    client = Execute(timeout=timeout, interrupt_on_timeout=False, shutdown_kernel="immediate")
    client.km, client.log = manager, QUIET
    client.reset_execution_trackers()

    def execute(code: str) -> Outcome:
        cell = from_dict({"cell_type": "code", "source": code, "metadata": {}, "outputs": []})  # type: ignore[no-untyped-call]
        client.nb = from_dict({"cells": [cell]})  # type: ignore[no-untyped-call]
        # Without a history, a later cell cannot print the hidden tests.
        client.execute_cell(cell, 0, store_history=False)
        return _outcome(cell.outputs)

    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with client.setup_kernel(cwd=folder, env=os.environ | ENVIRONMENT, cleanup_kc=True, **silent):
        # exit() would end the kernel a moment later, in some innocent cell.
        execute("get_ipython().ask_exit = lambda: None")
        yield execute


def _outcome(outputs: list[Any]) -> Outcome:
    """Only an exception is a failure: a warning is just text."""
    outcome = Outcome(error="", message="", text="", pictures=[])
    for output in outputs:
        data = output.get("data", {})
        if output.output_type == "error":
            outcome["error"], outcome["message"] = output.ename, output.evalue[:MOST_CHARACTERS]
        elif "image/png" in data:
            outcome["pictures"] = [*outcome["pictures"], data["image/png"]][:MOST_PICTURES]
        elif len(outcome["text"]) <= MOST_CHARACTERS:
            outcome["text"] += output.get("text") or data.get("text/plain", "") + "\n"
    if len(outcome["text"]) > MOST_CHARACTERS:
        outcome["text"] = outcome["text"][:MOST_CHARACTERS] + "\n[cut short]"
    return outcome
