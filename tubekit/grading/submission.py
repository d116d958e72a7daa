"""From the cells that a student saved to the cells that are run and marked."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import takewhile

from tubekit.grading.cells import Cell, fingerprint
from tubekit.grading.problem_set import ProblemSet
from tubekit.student import tidy_id

ID_LINE = re.compile(r"""^STUDENT_ID *= *(?:["']([^"'\n]*)["']|(\w+))""", re.MULTILINE)


@dataclass(frozen=True)
class Submission:
    student: str
    cells: list[Cell]  # in the order in which they run
    written: dict[str, list[Cell]]
    version: str  # changes with what the student typed, and with nothing else
    notes: list[str]  # for a person to look at


def prepare(problem_set: ProblemSet, saved: list[Cell]) -> Submission:
    """Keep all that the student wrote, and take the tests and given code from the source."""
    answers = {cell.name: cell for cell in problem_set.cells if cell.is_answer}
    saved = [
        # A slip of the keyboard changes a cell's type.
        replace(cell, is_code=answers[cell.name].is_code, is_answer=True)
        if cell.name in answers
        else cell
        for cell in saved
    ]
    code = "\n".join(cell.source for cell in saved if cell.is_code)
    graded = {cell.name for cell in problem_set.tests + problem_set.written}
    if not graded & {cell.name for cell in saved} and not any(
        f"def {name}(" in code for name in problem_set.functions
    ):
        raise ValueError(f"it is not a copy of {problem_set.title}")

    typed = [quoted or bare for quoted, bare in ID_LINE.findall(code) if quoted or bare]
    return Submission(
        student=tidy_id(typed[-1]) if typed else "",
        cells=_arrange(problem_set, saved),
        written={cell.name: _written_answer(saved, cell.name) for cell in problem_set.written},
        version=fingerprint([(c.source, c.attachments) for c in saved if c.source.strip()]),
        notes=_damage(problem_set, saved, code),
    )


def _arrange(problem_set: ProblemSet, saved: list[Cell]) -> list[Cell]:
    """Order the cells as the student did, but with no test ahead of the answers it needs.

    An edited test or given cell may hold an import or a helper, so it runs as the student's own
    code, worth nothing, just before the original.
    """
    pairs = list(zip(problem_set.cells, problem_set.handed_out, strict=True))
    untouched = {copy.source.strip() for original, copy in pairs if original.is_given}
    placed = [(i + 0.0, c) for i, c in enumerate(saved) if c.source.strip() not in untouched]

    answered = previous = -1  # where the answers so far end, and where the last cell was found
    for original, copy in pairs:
        found = [i for i, cell in enumerate(saved) if cell.name and cell.name == copy.name]
        alike = [i for i, cell in enumerate(saved) if cell.source == copy.source]
        found = found or (alike if len(alike) == 1 else [])
        later = [i for i in found if i > answered]
        if original.is_answer and original.is_code and found:
            answered = max(answered, found[0])
        elif original.name == "setup":
            first_code = next((i for i, cell in enumerate(saved) if cell.is_code), 0)
            placed.append((first_code - 0.75, original))
        elif original.is_given and later:
            theirs = saved[later[0]]
            passed = theirs.ran_cleanly and theirs.source == copy.source
            placed.append((later[0] + 0.5, replace(original, ran_cleanly=passed)))
        elif original.is_given:
            # A test that has lost its place runs last, when every helper is defined.
            position = len(saved) if original.is_test else max(answered, previous)
            placed.append((position + 0.5, original))
        previous = found[0] if found else previous
    return [cell for _, cell in sorted(placed, key=lambda pair: pair[0])]


def _written_answer(saved: list[Cell], name: str) -> list[Cell]:
    """The answer's cell, any copies of it, and the cells that were added straight after."""
    found = []
    for i, cell in enumerate(saved):
        if cell.name == name:
            found += [cell, *takewhile(lambda added: not added.name, saved[i + 1 :])]
    return [cell for cell in found if cell.source.strip()]


def _damage(problem_set: ProblemSet, saved: list[Cell], code: str) -> list[str]:
    count = Counter(cell.name for cell in saved)
    expected = [c for c in problem_set.handed_out if c.name and (c.is_code or c.is_answer)]
    if not any(count[cell.name] for cell in expected):
        return ["the cells have lost their labels: find the written answers in the feedback page"]
    locked = {cell.name: cell.source.split() for cell in expected if not cell.is_answer}
    damage = {
        "deleted cells": [cell.name for cell in expected if count[cell.name] == 0],
        "copied cells": [cell.name for cell in expected if count[cell.name] > 1],
        "edited cells": [
            c.name for c in saved if c.name in locked and c.source.split() != locked[c.name]
        ],
        "defined twice": [name for name in problem_set.functions if code.count(f"def {name}(") > 1],
    }
    return [f"{kind}: {', '.join(names)}" for kind, names in damage.items() if names]
