"""A student's own random numbers, for the problem sets."""

import hashlib
import unicodedata

import numpy as np


def tidy_id(student_id: object) -> str:
    """Return the one spelling of an id: lower case, with no space round it.

    Examples
    --------
    >>> tidy_id(" S1234567 ")
    's1234567'
    """
    return unicodedata.normalize("NFC", str(student_id)).strip().lower()


def student_rng(student_id: str | int, problem_set: int) -> np.random.Generator:
    """Return a generator whose numbers follow from a student's id.

    Parameters
    ----------
    student_id : str or int
        Case, and space round it, do not matter. An empty id works too, and prints a reminder.
    problem_set : int
        The set's number, so that each set has its own data.

    Examples
    --------
    >>> student_rng("S1234567", 1).random() == student_rng("s1234567", 1).random()
    True
    """
    name = tidy_id(student_id)
    if not name:
        print("STUDENT_ID is empty, so these are not your data. Fill it in and run again.")
    # Python's own hash() changes from one run to the next.
    seed = int.from_bytes(hashlib.sha256(name.encode()).digest())
    return np.random.default_rng([problem_set, seed])
