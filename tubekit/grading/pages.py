"""A feedback page for each student, and one marking page for the lecturer."""

import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from nbconvert import HTMLExporter
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from tubekit.grading.cells import Cell
from tubekit.grading.execution import Outcome
from tubekit.grading.problem_set import ProblemSet
from tubekit.grading.sheet import Row
from tubekit.grading.submission import Submission

MARKERS = re.compile(r"^.*(BEGIN|END) (SOLUTION|HIDDEN TESTS).*$", re.MULTILINE)


def write(
    out: Path,
    problem_set: ProblemSet,
    runs: list[tuple[Row, Submission, list[Outcome]]],
    review: list[str],
    show_hidden: bool,
) -> None:
    templates = Environment(
        loader=PackageLoader("tubekit.grading"), autoescape=True, undefined=StrictUndefined
    )
    templates.filters |= {"markdown": _markdown, "plain": strip_ansi, "unmarked": _unmarked}
    templates.globals |= {
        "problem_set": problem_set,
        "handed_out": {cell.name: cell for cell in problem_set.handed_out},
        "mathjax": HTMLExporter.mathjax_url.default_value,
        "zip": zip,
    }

    def save(path: Path, template: str, **values: object) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        page = templates.get_template(template).render(values)
        path.write_text(page, encoding="utf-8", errors="replace")

    # The page of a file that was withdrawn must not go back to the student with old marks.
    for stale in (out / "feedback").rglob("*.feedback.html"):
        stale.unlink()
    for row, submission, outcomes in runs:
        values = {"row": row, "cells": submission.cells, "outcomes": outcomes}
        path = out / "feedback" / f"{row.file}.feedback.html"
        save(path, "feedback.html", show_hidden=show_hidden, **values)
    save(out / "marking.html", "marking.html", runs=runs, review=review)


def _unmarked(source: str) -> str:
    return MARKERS.sub("", source).strip()


def _markdown(cell: Cell) -> Markup:
    """Render a text cell with its maths and pasted pictures. HTML in it is shown as typed."""
    renderer = IPythonRenderer(
        escape=True,
        allow_harmful_protocols=False,
        exclude_anchor_links=True,
        attachments=cell.attachments,
    )
    try:
        return Markup(MarkdownWithMath(renderer).render(_unmarked(cell.source)))
    except Exception:  # such as a picture that was never attached
        return Markup("<pre>{}</pre>").format(cell.source)
