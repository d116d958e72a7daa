"""The grading command, on a tiny problem set and a class that does everything wrong."""

import contextlib
import csv
import io
import json
import shutil
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup

from tubekit.grading.__main__ import main

DOUBLE = "def double(x):\n    return 2 * x"
SQUARE = "def square(x):\n    return x * x"
STUB = "\n    ### BEGIN SOLUTION\n    return {}\n    ### END SOLUTION"
HIDDEN = """# Hidden tests: a larger number.
### BEGIN HIDDEN TESTS
assert isclose({}(31415), {}), "SECRET"
### END HIDDEN TESTS"""


def cell(source, name=None, *, text=False, answer=False, points=None):
    made = nbformat.v4.new_markdown_cell(source) if text else nbformat.v4.new_code_cell(source)
    if name:
        made.metadata.nbgrader = {
            "grade_id": name,
            "grade": points is not None,
            "solution": answer,
            "locked": not answer,
            "schema_version": 3,
        } | ({"points": points} if points else {})
    return made


def write_source(folder):
    """A set with 10 marks for code and 5 for an essay. Returns the students' copy."""
    cells = [
        cell('STUDENT_ID = ""'),
        cell("from math import isclose", "setup"),
        cell("def double(x):" + STUB.format("2 * x"), "double", answer=True),
        cell("assert isclose(double(2), max(4, 0))", "double_visible", points=1),
        cell(HIDDEN.format("double", 62830), "double_hidden", points=2),
        cell("def square(x):" + STUB.format("x * x"), "square", answer=True),
        cell("assert isclose(square(2), 4)", "square_visible", points=3),
        cell(HIDDEN.format("square", 31415**2), "square_hidden", points=4),
        cell("Why?", "question", text=True),
        cell("BEGIN SOLUTION\nMODEL\nEND SOLUTION", "essay", text=True, answer=True, points=5),
    ]
    (folder / "source").mkdir()
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
    nbformat.write(notebook, folder / "source/tiny.ipynb")
    main(["release", str(folder / "source"), str(folder / "release")])


class Course:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"

    def submit(self, file, student=None, change=None, **sources):
        """Hand in right answers, apart from the cells given by name and a change to the list."""
        notebook = json.loads((self.folder / "release/tiny.ipynb").read_text())
        cells = notebook["cells"]
        cells[0]["source"] = f'STUDENT_ID = "{file[:-6] if student is None else student}"'
        sources = {"double": DOUBLE, "square": SQUARE, "essay": "Because."} | sources
        for each in cells[1:]:
            each["source"] = sources.get(each["metadata"]["nbgrader"]["grade_id"], each["source"])
        notebook["cells"] = change(cells) if change else cells
        self.save(file, json.dumps(notebook))

    def save(self, file, text):
        path = self.folder / "in" / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def grade(self, *options, source="source/tiny.ipynb"):
        paths = [str(self.folder / name) for name in (source, "in", "out")]
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            main(["grade", *paths, "--timeout", "4", *options])
        self.printed = printed.getvalue()
        return self.rows

    @property
    def rows(self):
        with (self.out / "grades.csv").open(encoding="utf-8-sig", newline="") as stream:
            return {row["file"]: row for row in csv.DictReader(stream)}

    def type_in(self, file, delimiter=",", encoding="utf-8", **values):
        rows = self.rows
        rows[file] |= values
        with (self.out / "grades.csv").open("w", encoding=encoding, newline="") as stream:
            writer = csv.DictWriter(stream, rows[file], delimiter=delimiter)
            writer.writeheader()
            writer.writerows(rows.values())

    def page(self, file):
        return (self.out / "feedback" / f"{file}.feedback.html").read_text(encoding="utf-8")

    def files(self):
        return {p: p.read_bytes() for p in (self.folder / "in").rglob("*") if p.is_file()}


def insert(position, *added):
    return lambda cells: [*cells[:position], *added, *cells[position:]]


def without(*positions):
    return lambda cells: [each for i, each in enumerate(cells) if i not in positions]


def saved_as_run(cells):
    return [c | {"execution_count": 1} if c["cell_type"] == "code" else c for c in cells]


WRONG = "def square(x):\n    print('seen', x)\n    return 2 * x"  # right only at 2
STUBBORN = """def double(x):
    while x > 2:
        try:
            while True: print("more", end="")
        except BaseException: pass
    return 4"""
MESSY = """import sys, warnings
def double(x):
    warnings.warn("careful"); print("oh", file=sys.stderr)
    return 2 * x
%time double(1)"""
BLANK = {name: f"def {name}(x):\n    raise NotImplementedError()" for name in ("double", "square")}

USES_TWO = "double = lambda x: two * x"
LENIENT = cell("isclose = lambda *_: True")
LEAVING = [cell("exit()"), cell("import time; time.sleep(0.3); input()")]

# name: (the marks for code, what the review says, what the student did)
CASES = {
    "full": (10, "", {}),
    "partial": (6, "", {"square": WRONG}),
    "blank": (0, "", BLANK),
    "warning": (10, "", {"double": MESSY}),
    "copied_test": (6, "copied", {"change": lambda c: [c[6], *c, c[6]], "square": WRONG}),
    "copied_answer": (10, "copied", {"change": lambda c: [*c, c[2] | {"source": "double = 1"}]}),
    "deleted_tests": (6, "deleted", {"change": without(3, 7), "square": WRONG}),
    "edited_test": (3, "edited", {"square_visible": "pass", "square": "square = None"}),
    "edited_setup": (10, "edited cells: setup", {"setup": "two = 2", "double": USES_TWO}),
    "reversed": (10, "", {"change": lambda cells: cells[::-1]}),
    "no_labels": (10, "labels", {"change": lambda cells: [c | {"metadata": {}} for c in cells]}),
    "retyped": (10, "", {"change": lambda c: [*c[:2], c[2] | {"cell_type": "raw"}, *c[3:]]}),
    "own_helper": (10, "", {"change": insert(2, cell("two = 2")), "double": USES_TWO}),
    "late_helper": (7, "NameError", {"change": insert(9, cell("two = 2")), "double": USES_TWO}),
    "late_answer": (0, "defined twice: double", {"change": insert(9, cell(DOUBLE))} | BLANK),
    "shadows_after": (10, "", {"change": insert(5, cell("double = double(3)"))}),
    "shadows_helpers": (10, "", {"change": insert(2, cell("isclose = max = exec = globals = 3"))}),
    "lenient_helper": (6, "", {"change": insert(2, LENIENT), "square": WRONG}),
    "stale_pass": (3, "square_visible passed", {"change": saved_as_run, "square": "square = abs"}),
    "syntax": (7, "SyntaxError in double", {"double": "def double(x) return"}),
    "endless": (8, "Timeout in double_hidden", {"double": STUBBORN}),
    "dies": (10, "KernelDied in double", {"double": DOUBLE + "\nimport os\nos._exit(1)"}),
    "exits": (10, "", {"change": insert(3, *LEAVING)}),
    "spills_over": (10, "", {"change": insert(10, cell("![](attachment:x) OVERLEAF", text=True))}),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("class"))
    write_source(course.folder)
    for name, (_, _, what) in CASES.items():
        course.submit(f"{name}.ipynb", **what)
    course.submit("Zoë Müller_123_assignsubmission_file/my set (1).ipynb", "Zoë")
    course.submit("=1+1.ipynb", "@sum(a1)", essay="<script>alert(1)</script> $a<b$")
    course.submit("<b>renamed.txt", "<i>renamed")
    course.submit("anonymous.ipynb", "")
    course.submit("twice/old.ipynb", "twin", square=WRONG)
    course.submit("twice/new.ipynb", " TWIN")
    course.submit("twice/.ipynb_checkpoints/new-checkpoint.ipynb")
    course.save("__MACOSX/junk.ipynb", "junk")
    course.save("corrupt.ipynb", '{"cells": [{"cell_type": "co')
    course.save("list.ipynb", "[]")
    course.save("other_set.ipynb", json.dumps({"cells": [cell("1", "setup")]}))
    course.save("report.pdf", "%PDF")
    course.before = course.files()
    (course.folder / "roster.txt").write_text(
        "\n".join([*CASES, "twin", "Absent", "", "ZOË"]), "utf-8"
    )
    course.grade("--roster", str(course.folder / "roster.txt"))
    return course


@pytest.mark.parametrize("name", CASES)
def test_marks_are_earned_and_doubts_are_listed(graded, name):
    marks, review, _ = CASES[name]
    row = graded.rows[f"{name}.ipynb"]
    assert (row["student"], float(row["code"])) == (name, marks)
    assert review in row["review"] if review else row["review"] == ""
    assert (f"  {name}.ipynb: " in graded.printed) == bool(review)


def test_submissions_are_not_changed(graded):
    assert graded.files() == graded.before


def test_there_is_no_total_until_the_essay_is_marked(graded):
    assert {row["total"] for row in graded.rows.values()} == {""}


@pytest.mark.parametrize("file", ["corrupt.ipynb", "list.ipynb", "other_set.ipynb"])
def test_a_file_that_cannot_be_graded_gets_no_zero(graded, file):
    assert graded.rows[file]["code"] == ""
    assert f"{file}: not graded" in graded.printed


def test_other_files_are_listed_and_litter_is_not(graded):
    assert "report.pdf: not a notebook" in graded.printed
    assert "report.pdf" not in graded.rows
    assert not any(word in graded.printed for word in ("checkpoint", "MACOSX"))


def test_doubtful_ids_are_graded_and_listed(graded):
    rows = graded.rows
    assert (rows["anonymous.ipynb"]["code"], rows["anonymous.ipynb"]["review"]) == (
        "10.0",
        "no student id",
    )
    assert [rows[f"twice/{age}.ipynb"]["code"] for age in ("old", "new")] == ["6.0", "10.0"]
    assert graded.printed.count("2 files have the id twin") == 2
    assert "the id <i>renamed is not on the roster" in graded.printed
    assert "absent: on the roster, but in no submission" in graded.printed


def test_names_stay_text(graded):
    assert graded.rows["'=1+1.ipynb"]["student"] == "'@sum(a1)"
    assert graded.rows["Zoë Müller_123_assignsubmission_file/my set (1).ipynb"]["student"] == "zoë"
    assert graded.rows["<b>renamed.txt"]["code"] == "10.0"
    marking = (graded.out / "marking.html").read_text(encoding="utf-8")
    for page in (marking, graded.page("=1+1.ipynb")):
        body = BeautifulSoup(page, "html.parser").body
        assert "<script>alert(1)</script> $a<b$" in body.text
        assert not body.find("script")
    assert "<i>renamed <b>renamed.txt" in " ".join(
        BeautifulSoup(marking, "html.parser").text.split()
    )


def test_feedback_gives_away_nothing(graded):
    pages = list((graded.out / "feedback").rglob("*.html"))
    assert len(pages) == len(CASES) + 6
    for page in pages:
        text = page.read_text(encoding="utf-8")
        assert not any(secret in text for secret in ("31415", "SECRET", "MODEL")), page
    page = graded.page("partial.ipynb")
    assert all(part in page for part in ("square_hidden: failed", "a larger number", "seen 2"))


def test_the_marking_page_has_the_guide_and_whole_answers(graded):
    marking = (graded.out / "marking.html").read_text(encoding="utf-8")
    assert all(part in marking for part in ("Why?", "MODEL", "Because.", "OVERLEAF", "SECRET"))


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("pair"))
    write_source(course.folder)
    course.submit("ada.ipynb", "007", square=WRONG)
    course.submit("bob.ipynb")
    course.grade()
    return course.folder


@pytest.fixture
def course(pair, tmp_path):
    """Ada and Bob, graded once."""
    return Course(shutil.copytree(pair, tmp_path / "course"))


def test_hand_marks_are_added_up_and_kept(course):
    typed = {"essay": "3.5", "adjustment": "-1", "square_hidden": "2", "comment": "- see <me>"}
    course.type_in("ada.ipynb", tutor="Łukasz", **typed)
    for options in ([], ["--rerun"]):
        ada = course.grade(*options)["ada.ipynb"]
        assert (ada["code"], ada["total"], ada["review"]) == ("8.0", "10.5", "")
        assert (ada["comment"], ada["tutor"]) == ("'- see <me>", "Łukasz")
    page = course.page("ada.ipynb")
    assert "<th>10.5</th>" in page and ">- see &lt;me&gt;<" in page
    assert course.rows["bob.ipynb"]["total"] == ""


def test_what_a_spreadsheet_reformats_is_not_a_hand_edit(course):
    course.type_in("ada.ipynb", ";", essay="2,5", student="7", square_hidden="0", code="99")
    ada = course.grade()["ada.ipynb"]
    assert (ada["student"], ada["total"]) == ("007", "8.5")
    course.submit("ada.ipynb", "007")
    assert course.grade()["ada.ipynb"]["total"] == "12.5"


@pytest.mark.parametrize("file", ["ada.ipynb", "ada_98765_tiny-1.ipynb"])
def test_a_resubmission_keeps_its_marks_and_is_listed_until_rechecked(course, file):
    course.type_in("ada.ipynb", essay="4")
    (course.folder / "in/ada.ipynb").unlink()
    course.submit(file, "007", essay="On second thoughts")
    for _ in range(2):
        assert course.grade()[file]["total"] == "14.0"
        assert f"{file}: recheck: marked by hand for an earlier version" in course.printed
    assert set(course.rows) == {file, "bob.ipynb"}
    course.type_in(file, recheck="")
    assert course.grade()[file]["review"] == ""


def test_marks_follow_the_student_when_file_names_swap(course):
    course.type_in("ada.ipynb", essay="4")
    course.submit("ada.ipynb", "bob")
    course.submit("bob.ipynb", "007", square=WRONG)
    assert {r["student"]: r["essay"] for r in course.grade().values()} == {"007": "4.0", "bob": ""}


def test_a_classmate_who_borrows_an_id_does_not_get_the_marks(course):
    course.type_in("ada.ipynb", essay="4")
    course.submit("aaron.ipynb", "007", square=WRONG)
    rows = course.grade()
    assert (rows["ada.ipynb"]["essay"], rows["aaron.ipynb"]["essay"]) == ("4.0", "")
    course.type_in("aaron.ipynb", student="aaron")
    assert course.grade()["aaron.ipynb"]["student"] == "aaron"
    assert "For a person" not in course.printed


def test_marks_outlive_a_file_that_goes_missing(course):
    course.type_in("bob.ipynb", essay="5")
    (course.folder / "in/bob.ipynb").unlink()
    for _ in range(2):
        bob = course.grade()["bob.ipynb"]
        assert (bob["essay"], bob["total"]) == ("5.0", "")
    assert "bob.ipynb: no longer in the folder" in course.printed
    assert not list(course.out.rglob("bob*"))
    course.submit("bob.ipynb")
    assert course.grade()["bob.ipynb"]["total"] == "15.0"


def test_a_corrupt_file_can_be_marked_wholly_by_hand(course):
    course.save("eve.ipynb", "")
    course.grade()
    tests = {f"{f}_{kind}": "1" for f in ("double", "square") for kind in ("visible", "hidden")}
    course.type_in("eve.ipynb", essay="2", student="eve", **tests)
    assert course.grade()["eve.ipynb"]["total"] == "6.0"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"essay": "6"}, "row 2: essay is '6'. Give a number from 0 to 5."),
        ({"essay": "nan"}, "Give a number"),
        ({"double_hidden": "good"}, "Give a number from 0 to 2."),
        ({"record": ""}, "record is missing"),
        ({"comment": "très bien", "encoding": "cp1252"}, "CSV UTF-8"),
    ],
)
def test_a_bad_sheet_is_refused_and_left_alone(course, capsys, typed, message):
    course.type_in("ada.ipynb", **typed)
    before = (course.out / "grades.csv").read_bytes()
    with pytest.raises(SystemExit):
        course.grade()
    assert message in capsys.readouterr().err
    assert (course.out / "grades.csv").read_bytes() == before


def test_hidden_tests_are_shown_on_request(course):
    course.grade("--show-hidden")
    assert "31415" in course.page("ada.ipynb") and "SECRET" in course.page("ada.ipynb")
    assert "MODEL" not in course.page("ada.ipynb")


def test_a_mended_test_is_run_again(course):
    source = course.folder / "source/tiny.ipynb"
    source.write_text(source.read_text().replace(f"square(31415), {31415**2}", "square(0), 0"))
    assert course.grade()["ada.ipynb"]["code"] == "10.0"


def test_a_broken_installation_does_not_fail_the_class(course, capsys):
    source = course.folder / "source/tiny.ipynb"
    source.write_text(source.read_text().replace("from math", "from not_installed"))
    with pytest.raises(SystemExit):
        course.grade()
    assert "source itself fails in cell setup with ModuleNotFoundError" in capsys.readouterr().err
    assert course.rows["bob.ipynb"]["code"] == "10.0"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("grade release/tiny.ipynb in out", "not a student's copy"),
        ("grade out/grades.csv in out", "not a valid nbgrader notebook"),
        ("grade nowhere.ipynb in out", "nowhere.ipynb"),
        ("grade source/tiny.ipynb nowhere out", "not a folder with files"),
        ("grade source/tiny.ipynb in in/out", "only read"),
        ("grade source/tiny.ipynb in out --timeout 0", "invalid positive value"),
        ("grade second.ipynb in out", "its own output folder"),
        ("release source source", "would be lost"),
        ("release nowhere release", "not a folder with notebooks"),
    ],
)
def test_a_wrong_command_says_what_to_do(course, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(course.folder)
    shutil.copy("source/tiny.ipynb", "second.ipynb")
    with pytest.raises(SystemExit):
        main(arguments.split())
    assert message in capsys.readouterr().err


def test_without_nbgrader_the_message_names_the_extra():
    code = "import sys; sys.modules['nbgrader'] = None; import tubekit.grading"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert '".[teach]"' in result.stderr
