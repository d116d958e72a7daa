"""grades.csv, which the command and the lecturer both write.

Each row's `record` holds what the command last put in that row. Whatever differs from it was
typed by hand, and is kept.
"""

import csv
import io
import json
import math
import re
from dataclasses import dataclass, field
from pathlib import Path

from tubekit.grading.problem_set import ProblemSet

COMPUTED = ("file", "total", "code", "review", "record")
# A resubmission may have a new file name, or a corrected id. The surest match comes first.
MATCHES = ("file version", "file student", "student version", "student", "version", "file")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# Spreadsheets drop a number's leading zeros, and save a long one as 1.23457E+11.
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+")


@dataclass
class Row:
    file: str
    version: str = ""
    automatic: dict[str, str] = field(default_factory=dict)  # the student's id and test marks
    by_hand: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def __getitem__(self, column: str) -> str:
        return self.by_hand.get(column, self.automatic.get(column, ""))

    def mark(self, column: str) -> float | None:
        return _number(self[column])

    def sum(self, columns: list[str]) -> float | None:
        """The sum of some marks, or None while one is missing."""
        marks = [mark for column in columns if (mark := self.mark(column)) is not None]
        return round(sum(marks), 6) if len(marks) == len(columns) else None

    def total(self, problem_set: ProblemSet) -> float | None:
        columns = [cell.name for cell in problem_set.tests + problem_set.written]
        return self.sum(columns + ["adjustment"] * bool(self["adjustment"]))

    @property
    def review(self) -> str:
        recheck = [f"recheck: {self['recheck']}"] if self["recheck"] else []
        return "; ".join(self.notes + recheck)


def read(path: Path, problem_set: ProblemSet) -> list[Row]:
    """Return the rows that hold something typed by hand."""
    if not path.exists():
        return []
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f'{path} is not UTF-8. Save it again as "CSV UTF-8".') from None
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    lines = csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter, restval="")
    rows = []
    for number, line in enumerate(lines, start=2):
        if not any(line.values()):
            continue
        try:
            rows.append(_read_row(line, problem_set))
        except ValueError as error:
            raise ValueError(f"{path}, row {number}: {error} Nothing was changed.") from None
    return [row for row in rows if row.by_hand]


def _read_row(line: dict[str, str], problem_set: ProblemSet) -> Row:
    if None in line:
        raise ValueError("it has more cells than the header. Put quotes round a text with commas.")
    try:
        title, file, version, automatic = json.loads(line["record"])
    except (KeyError, TypeError, ValueError):
        raise ValueError(
            "its record is missing or damaged. Restore that cell, or move the row to another file."
        ) from None
    if title != problem_set.title:
        raise ValueError(f"it holds marks for {title}. Give each set its own output folder.")

    row = Row(file, version, automatic)
    for column, cell in line.items():
        value, before = _unguard(cell).strip(), automatic.get(column, "")
        same_number = _number(value) is not None and _number(value) == _number(before)
        reformatted = same_number or (before and ROUNDED.fullmatch(value))
        if value and value != before and not reformatted and column not in COMPUTED:
            row.by_hand[column] = value

    points = {cell.name: cell.points or 0 for cell in problem_set.tests + problem_set.written}
    limits = {name: (0.0, most) for name, most in points.items()}
    limits["adjustment"] = (-sum(points.values()), sum(points.values()))
    for column, (least, most) in limits.items():
        mark = row.mark(column)
        if column in row.by_hand and (mark is None or not least <= mark <= most):
            raise ValueError(
                f"{column} is {row[column]!r}. Give a number from {least:g} to {most:g}."
            )
    return row


def carry_over(earlier: list[Row], rows: list[Row]) -> list[Row]:
    """Give each row the hand marks of its earlier self, and return those that found no row."""
    left = list(earlier)
    for keys in MATCHES:
        for row in rows:
            matches = [old for old in left if all(_same(key, old, row) for key in keys.split())]
            if row.by_hand or not matches:
                continue
            old = matches[0]
            left.remove(old)
            row.by_hand = dict(old.by_hand)
            if old.version != row.version:
                row.by_hand["recheck"] = f"marked by hand for an earlier version ({old.file})"
            elif old.file != row.file:
                row.by_hand["recheck"] = f"marked by hand under another name ({old.file})"
    return left


def _same(key: str, old: Row, new: Row) -> bool:
    if key == "student":  # as the student typed it, or as the lecturer corrected it
        return new[key] != "" and new[key] in (old[key], old.automatic.get(key))
    before, now = (old.file, new.file) if key == "file" else (old.version, new.version)
    return now != "" and now == before


def write(path: Path, problem_set: ProblemSet, rows: list[Row], gone: list[Row]) -> None:
    """Write the sheet. Rows that are `gone` keep their hand marks, but get no total."""
    tests = [cell.name for cell in problem_set.tests]
    written = [cell.name for cell in problem_set.written]
    numeric = ["total", "code", *written, "adjustment"]
    columns = ["student", "file", *numeric, "comment", "recheck", "review", *tests]
    added = [column for row in rows + gone for column in row.by_hand]
    columns = [*dict.fromkeys(columns + added), "record"]

    # The old sheet is replaced only once the new one is whole.
    draft = path.with_suffix(".tmp")
    # The byte-order mark tells Excel that accents are in UTF-8.
    with draft.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.DictWriter(stream, columns, quoting=csv.QUOTE_NONNUMERIC)
        writer.writeheader()
        for row in rows + gone:
            texts = {column: row[column] for column in columns}
            texts |= {"file": row.file, "review": row.review}
            texts["record"] = json.dumps([problem_set.title, row.file, row.version, row.automatic])
            numbers = {column: row.mark(column) for column in numeric + tests}
            if row not in gone:
                numbers |= {"total": row.total(problem_set), "code": row.sum(tests)}
            writer.writerow({column: _guard(text) for column, text in texts.items()} | numbers)
    draft.replace(path)


def _guard(text: str) -> str:
    """Stop a spreadsheet from running a name such as =1+1."""
    return "'" + text if text.startswith(FORMULA_STARTS) else text


def _unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULA_STARTS) else text


def _number(text: str) -> float | None:
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
