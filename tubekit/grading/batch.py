"""Grade a folder of submissions."""

import json
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from threading import get_ident

from tqdm import tqdm

from tubekit.grading import pages, sheet
from tubekit.grading.cells import Cell, fingerprint, read_cells
from tubekit.grading.execution import Outcome, run
from tubekit.grading.problem_set import ProblemSet, load
from tubekit.grading.submission import Submission, prepare
from tubekit.student import tidy_id

# These may come from the grader's machine, or from cells run out of order, and not from the maths.
DOUBTFUL = ("NameError", "ImportError", "ModuleNotFoundError", "FileNotFoundError", "MemoryError")
STOPPED = ("Timeout", "KernelDied")


@dataclass
class Graded:
    row: sheet.Row
    submission: Submission | None = None  # None if the file could not be graded
    outcomes: list[Outcome] = field(default_factory=list)


def grade(
    source: Path,
    submissions: Path,
    out: Path,
    *,
    roster: Path | None,
    timeout: int,
    jobs: int,
    rerun: bool,
    show_hidden: bool,
) -> None:
    """Write grades.csv, marking.html and the feedback pages, and list what needs a person."""
    problem_set = load(source)
    paths = _files(submissions)
    if out.resolve().is_relative_to(submissions.resolve()):
        raise ValueError(f"{out} is inside {submissions}, which is only read. Put it beside it.")
    enrolled = None
    if roster:
        enrolled = {tidy_id(line) for line in roster.read_text("utf-8-sig").splitlines()} - {""}
    sheet.read(out / "grades.csv", problem_set)  # refuse a mistyped mark before the long wait
    (out / "runs").mkdir(parents=True, exist_ok=True)

    def outcomes_of(cells: list[Cell]) -> list[Outcome]:
        code = [(cell.source, cell.is_code, cell.is_test) for cell in cells]
        key = fingerprint(code, problem_set.cells, timeout, version("tubekit-course"))
        kept = out / "runs" / f"{key}.json"
        if kept.exists() and not rerun:
            return list(json.loads(kept.read_bytes()))
        outcomes = run(problem_set, cells, timeout)
        # Two students can hand in the same code, and neither may read half a file.
        draft = kept.with_suffix(f".{get_ident()}")
        draft.write_text(json.dumps(outcomes))
        draft.replace(kept)
        return outcomes

    def grade_file(path: Path) -> Graded:
        # A name from a zip file need not be valid UTF-8.
        name = os.fsencode(path.relative_to(submissions).as_posix())
        row = sheet.Row(name.decode(errors="backslashreplace"))
        try:
            submission = prepare(problem_set, read_cells(path))
            row.version, row.automatic["student"] = submission.version, submission.student
            return _score(row, submission, outcomes_of(submission.cells))
        except Exception as error:  # one file must not stop the batch
            row.notes.append(f"not graded: {error}")
            return Graded(row)
        finally:
            progress.update()

    _check_source(problem_set, outcomes_of(problem_set.cells))
    progress = tqdm(desc="Grading", total=len(paths), unit="file")
    with progress, ThreadPoolExecutor(jobs) as pool:
        everything = list(pool.map(grade_file, paths))

    # A damaged notebook keeps a row, to be marked by hand. A PDF or a zip file is only listed.
    graded = [g for g in everything if g.row.version or g.row.file.lower().endswith(".ipynb")]
    strays = [g for g in everything if g not in graded]
    rows = [result.row for result in graded]
    # Read again, for marks that were saved while the notebooks ran.
    gone = sheet.carry_over(sheet.read(out / "grades.csv", problem_set), rows)
    for row in gone:
        row.notes.append("no longer in the folder, but its hand marks are kept in the last rows")
    _check_ids(rows, enrolled)
    sheet.write(out / "grades.csv", problem_set, rows, gone)

    review = [f"{row.file}: {row.review}" for row in rows + gone if row.review]
    review += [f"{stray.row.file}: not a notebook, so not graded" for stray in strays]
    absent = (enrolled or set()) - {tidy_id(row["student"]) for row in rows}
    review += [f"{student}: on the roster, but in no submission" for student in sorted(absent)]
    runs = [(g.row, g.submission, g.outcomes) for g in graded if g.submission]
    pages.write(out, problem_set, runs, review, show_hidden)

    waiting = sum(row.total(problem_set) is None for row in rows)
    print(f"Graded {len(runs)} of {len(rows)} notebooks into {out / 'grades.csv'}.")
    if waiting:
        print(f"{waiting} still need marks by hand: read {out / 'marking.html'}.")
    if review:
        print("For a person to look at:", *review, sep="\n  ")


def _files(folder: Path) -> list[Path]:
    def is_litter(path: Path) -> bool:
        return any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)

    paths = sorted(path for path in folder.rglob("*") if path.is_file() and not is_litter(path))
    if not paths:
        raise ValueError(f"{folder} is not a folder with files in it. Unzip the submissions there.")
    return paths


def _check_source(problem_set: ProblemSet, outcomes: list[Outcome]) -> None:
    """If the model answers fail here, so would the whole class."""
    for cell, outcome in zip(problem_set.cells, outcomes, strict=True):
        if outcome["error"]:
            raise ValueError(
                f"The source itself fails in cell {cell.name} with {outcome['error']}: "
                f"{outcome['message'].strip()}\nNothing was graded. Mend the source or the "
                "installation, or raise --timeout, and add --rerun."
            )


def _score(row: sheet.Row, submission: Submission, outcomes: list[Outcome]) -> Graded:
    row.notes += submission.notes
    for cell, outcome in zip(submission.cells, outcomes, strict=True):
        error = outcome["error"]
        if cell.is_test:
            row.automatic[cell.name] = f"{0 if error else cell.points:g}"
        if error in STOPPED or (cell.is_test and error in DOUBTFUL) or (error and cell.is_answer):
            row.notes.append(f"{error} in {cell.name or 'an added cell'}")
        elif error and cell.is_test and cell.ran_cleanly and not cell.is_hidden:
            row.notes.append(f"{cell.name} passed when the student saved it, but fails now")
    return Graded(row, submission, outcomes)


def _check_ids(rows: list[sheet.Row], enrolled: set[str] | None) -> None:
    ids = [tidy_id(row["student"]) for row in rows]
    count = Counter(ids)
    for row, student in zip(rows, ids, strict=True):
        if not student:
            row.notes.append("no student id")
        elif count[student] > 1:
            row.notes.append(f"{count[student]} files have the id {student}")
        elif enrolled is not None and student not in enrolled:
            row.notes.append(f"the id {student} is not on the roster")
