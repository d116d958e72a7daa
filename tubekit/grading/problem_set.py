"""A problem set's source, and the students' copy that follows from it."""

import ast
import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbgrader import preprocessors, utils

from tubekit.grading.cells import Cell, statements

# The steps of `nbgrader generate_assignment` that need no database.
RELEASE_STEPS = (
    preprocessors.CheckCellMetadata,
    preprocessors.LockCells,
    preprocessors.ClearSolutions,
    preprocessors.ClearOutput,
    preprocessors.ClearHiddenTests,
    preprocessors.ClearMarkScheme,
    preprocessors.ComputeChecksums,
)


@dataclass(frozen=True)
class ProblemSet:
    """The cells of a source, and the same cells as the students get them."""

    title: str
    cells: list[Cell]
    handed_out: list[Cell]

    @property
    def tests(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.is_test]

    @property
    def written(self) -> list[Cell]:
        """The answers that a person marks."""
        return [cell for cell in self.cells if cell.points is not None and not cell.is_test]

    @property
    def setup(self) -> str:
        """The code of the cell named setup: all that a test can use, besides the answers."""
        return "".join(cell.source for cell in self.cells if cell.name == "setup")

    @property
    def functions(self) -> list[str]:
        """The names of the functions that students are asked for."""
        answers = [cell for cell in self.cells if cell.is_answer and cell.is_code]
        found = [node for cell in answers for node in statements(cell.source)]
        return [node.name for node in found if isinstance(node, ast.FunctionDef)]


def load(path: Path) -> ProblemSet:
    source, released = _source_and_copy(path)
    problem_set = ProblemSet(path.stem, _cells(source), _cells(released))
    if not any("BEGIN SOLUTION" in cell.source for cell in problem_set.cells):
        raise ValueError(f"{path} holds no solutions. Give the set's source, not a student's copy.")
    return problem_set


def release(sources: Path, out: Path) -> None:
    """Write a copy of each source without its solutions, hidden tests and marking guide."""
    paths = sorted(sources.glob("*.ipynb"))
    if not paths:
        raise ValueError(f"{sources} is not a folder with notebooks in it.")
    copies = {out / path.name: _source_and_copy(path)[1] for path in paths}
    for target in copies:
        if target.exists() and b"BEGIN SOLUTION" in target.read_bytes():
            raise ValueError(f"{target} is a source, and would be lost. Release to another folder.")
    out.mkdir(parents=True, exist_ok=True)
    for target, notebook in copies.items():
        nbformat.write(notebook, target)  # type: ignore[no-untyped-call]
        print(target)


def _source_and_copy(path: Path) -> tuple[Any, Any]:
    text = path.read_bytes()
    try:
        source = nbformat.reads(text.decode(), as_version=4)  # type: ignore[no-untyped-call]
        released = copy.deepcopy(source)
        for step in RELEASE_STEPS:
            released, _ = step().preprocess(released, {})
    except Exception as error:  # nbformat and nbgrader raise many kinds
        raise ValueError(f"{path} is not a valid nbgrader notebook: {error}") from error
    return source, released


def _cells(notebook: Any) -> list[Cell]:
    return [
        Cell(
            source=cell.source,
            is_code=cell.cell_type == "code",
            name=cell.metadata.get("nbgrader", {}).get("grade_id", ""),
            is_answer=utils.is_solution(cell),
            points=cell.metadata.nbgrader.points
            if utils.is_grade(cell) or utils.is_task(cell)
            else None,
        )
        for cell in notebook.cells
    ]
