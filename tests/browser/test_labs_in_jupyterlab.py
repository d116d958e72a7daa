"""A reader's first minutes, in a real JupyterLab: run a chapter, drag, slide and type."""

import os
import shutil
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tubekit import labs

from . import jupyterlab

CHAPTER = Path(__file__).parents[2] / "notebooks" / "00_start_here.ipynb"
STILL = ".jp-OutputArea-child:has(+ * .tubekit-still) img"

SLOW_LAB = """
import time
from tubekit.labs.canvas import Lab

lab, drawings = Lab("A slow lab"), []
(ax,) = lab.axes
ax.set(xlim=(0, 1), ylim=(0, 1))
points = lab.points(ax, [0.2, 0.8], [0.5, 0.5], fewest=1)
lab.button("Fail", lambda: 1 / 0)

def draw():
    drawings.append(time.sleep(0.3))
    for batch in range(1, 6):
        ax.plot(points.x, points.y, "o")
        state = f"<b>{len(points.x)} points</b>, y {points.y[0]:.1f}"
        yield f"{state}, batch {batch}, drawing {len(drawings)}"

lab.start(draw)
"""

expect.set_options(timeout=jupyterlab.PATIENCE * 1000)


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    """Gives a function that opens a notebook, and returns the page."""
    if not jupyterlab.find_chromium():
        reason = "there is no Chromium on PATH"
        (pytest.fail if os.environ.get("TUBEKIT_REQUIRE_BROWSER") else pytest.skip)(reason)
    folder = tmp_path_factory.mktemp("course")
    for name in ("chapter.ipynb", "reopened.ipynb"):
        shutil.copy(CHAPTER, folder / name)
    cells = [nbformat.v4.new_code_cell(SLOW_LAB)]
    metadata = nbformat.read(CHAPTER, 4).metadata
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), folder / "slow.ipynb")
    with jupyterlab.serve(folder) as address, jupyterlab.chromium_page() as page:
        yield lambda name: jupyterlab.open_notebook(page, address(name)) or page


def run_all(page):
    """Run the notebook, and return its lab's picture and readout."""
    jupyterlab.command(page, "notebook:run-all-cells")
    picture = page.locator(".tubekit-picture")
    expect(picture).to_be_visible()
    picture.evaluate("picture => picture.scrollIntoView({block: 'center'})")
    return picture, page.locator(".tubekit-readout")


def pixel(picture, place):
    picture.hover()  # which waits for the page to stop scrolling
    box = picture.bounding_box()
    return box["x"] + place[0] * box["width"], box["y"] + (1 - place[1]) * box["height"]


def drag(page, start, end, steps):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=steps)
    page.mouse.up()


def test_a_chapter_runs_and_its_lab_answers_mouse_and_keyboard(visit, use):
    page = visit("chapter.ipynb")
    still = page.locator(STILL)
    expect(still).to_be_visible()
    picture, readout = run_all(page)
    expect(still).to_be_hidden()
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)

    # The same lab, here in the test, says where the points are and what should be read.
    twin = use(labs.first_tube())
    expect(readout).to_have_text(twin.readout)
    richest = max(range(235), key=lambda index: twin.handles[index][0])
    start, before = pixel(picture, twin.handles[richest]), picture.screenshot()
    drag(page, start, (start[0], picture.bounding_box()["y"] + 2), steps=10)
    first = twin.readout
    assert twin.send("move", index=richest, place=(twin.handles[richest][0], 1)) != first
    expect(readout).to_have_text(twin.readout)
    assert picture.screenshot() != before

    for _ in range(12):
        page.keyboard.press("Shift+ArrowDown")
    expect(readout).to_have_text(first)

    slider = page.locator(".tubekit-lab .noUi-handle").bounding_box()
    middle = slider["x"] + slider["width"] / 2, slider["y"] + slider["height"] / 2
    page.get_by_role("button", name="Reset").click()
    drag(page, middle, (middle[0] - 300, middle[1]), steps=10)
    twin.click("Reset")
    expect(readout).to_have_text(twin.set("coverage", 0.5))
    expect(picture).to_have_attribute("alt", f"{twin.lab.title}. {twin.readout}")
    expect(page.locator(".tubekit-error")).to_be_hidden()


def test_a_slow_lab_skips_stale_moves_fills_in_and_shows_errors(visit):
    page = visit("slow.ipynb")
    picture, readout = run_all(page)
    expect(readout).to_have_text("<b>2 points</b>, y 0.5, batch 5, drawing 1")

    picture.click()
    page.keyboard.press("Space")
    for _ in range(120):
        page.keyboard.press("ArrowUp")
    expect(readout).to_contain_text("y 1.0, batch 5")
    assert int(readout.inner_text().split()[-1]) < 60

    picture.dblclick()
    expect(readout).to_contain_text("3 points")
    page.keyboard.press("Delete")
    expect(readout).to_contain_text("2 points")

    page.get_by_role("button", name="Fail").click()
    expect(page.locator(".tubekit-error")).to_have_text("ZeroDivisionError: division by zero")


def test_a_notebook_saved_and_opened_without_its_kernel_shows_the_still(visit):
    page = visit("reopened.ipynb")
    run_all(page)
    jupyterlab.command(page, "docmanager:save")
    page.evaluate("window.jupyterapp.serviceManager.sessions.shutdownAll()")
    page = visit("reopened.ipynb")
    expect(page.get_by_text("This is a still picture")).to_be_visible()
    expect(page.locator(STILL)).to_be_visible()
    expect(page.locator(".tubekit-lab")).to_have_count(0)
    complaint = page.get_by_text("model not found")
    expect(complaint).to_be_attached()
    expect(complaint).to_be_hidden()
