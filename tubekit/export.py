"""The course as web pages: ``python -m tubekit.export notebooks site``."""

import argparse
import re
import shutil
from pathlib import Path

import nbformat
from nbconvert import HTMLExporter

# Students download the problem sets, so links to those stay as they are.
LINK = re.compile(r'(<a href="(?![^"]*(?::|assignments/))[^"#]*)\.(?:ipynb|md)(?=["#])')
# Jupyter keeps the capitals in a heading's anchor, and links written for GitHub do not.
ANCHOR = re.compile(r'(<h\d id="|href="[^":#]*#)([^"]*)')


def export(course: Path, site: Path) -> None:
    """Write a page for each chapter, solution and manual page, from the outputs as saved."""
    exporter = HTMLExporter()  # type: ignore[no-untyped-call]
    # The problem sets' sources hold the answers, so the folders are named one by one.
    for folder in (".", "solutions", "reference", "assignments/release"):
        for path in sorted((course / folder).glob("[!.]*.*")):
            target = site / folder / path.name
            target.parent.mkdir(parents=True, exist_ok=True)
            if folder == "assignments/release" or path.suffix not in (".ipynb", ".md"):
                shutil.copy(path, target)
                continue
            text = path.read_text(encoding="utf-8")
            if path.suffix == ".md":
                notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)])  # type: ignore[no-untyped-call]
            else:
                notebook = nbformat.reads(text, as_version=4)  # type: ignore[no-untyped-call]
            page, _ = exporter.from_notebook_node(notebook, {"metadata": {"name": path.stem}})
            page = ANCHOR.sub(lambda found: found[1] + found[2].lower(), LINK.sub(r"\1.html", page))
            target.with_suffix(".html").write_text(page, encoding="utf-8")
            print(target.with_suffix(".html"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m tubekit.export", description="Export to HTML.")
    parser.add_argument("course", type=Path, help="the notebooks folder")
    parser.add_argument("site", type=Path, help="the folder for the pages")
    options = parser.parse_args()
    if not any(options.course.glob("*.ipynb")):
        parser.error(f"{options.course} is not a folder with notebooks in it")
    export(options.course, options.site)
