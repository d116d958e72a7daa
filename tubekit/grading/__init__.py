"""Release and grade the problem sets: ``python -m tubekit.grading --help``.

The sets are nbgrader notebooks. nbgrader strips the solutions and runs the cells; one CSV file
stands in for its database. A submission passes through `submission` (read it, and put the tests
back), `execution` (run it), `sheet` (merge it with the marks given by hand) and `pages`, as
`batch` directs.
"""

from importlib.util import find_spec

if find_spec("nbgrader") is None:
    raise ModuleNotFoundError(
        'Grading needs the teach extra. In the course\'s folder, run: pip install ".[teach]"'
    )
