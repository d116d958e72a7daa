import nbformat
from bs4 import BeautifulSoup

from tubekit.export import export


def test_links_lead_to_pages_and_the_sources_stay_behind(tmp_path):
    links = {
        "solutions/01.ipynb#Top": "solutions/01.html#top",
        "reference/errata.md": "reference/errata.html",
        "assignments/release/1.ipynb": "assignments/release/1.ipynb",
        "https://example.org/a.ipynb": "https://example.org/a.ipynb",
    }
    text = " ".join(f"[link]({target})" for target in links)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)])
    course, site = tmp_path / "notebooks", tmp_path / "site"
    for name in ("01", "solutions/01", "assignments/release/1", "assignments/source/1"):
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, course / f"{name}.ipynb")
    (course / "reference").mkdir()
    (course / "reference/errata.md").write_text("# Errata")

    export(course, site)

    page = BeautifulSoup((site / "01.html").read_text(encoding="utf-8"), "html.parser")
    assert [a["href"] for a in page.find_all("a", string="link")] == list(links.values())
    assert 'id="errata"' in (site / "reference/errata.html").read_text(encoding="utf-8")
    assert {path.relative_to(site).as_posix() for path in site.rglob("*.*")} == {
        "01.html",
        "solutions/01.html",
        "reference/errata.html",
        "assignments/release/1.ipynb",
    }
