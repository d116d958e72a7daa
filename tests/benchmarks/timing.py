"""A clock, a memory gauge and a table."""

import statistics
import time
import tracemalloc


def timed(call, budget=0.5):
    """Return the median seconds of a call, and its result. A quick call is warmed up first."""
    times, started = [], time.perf_counter()
    while not times or time.perf_counter() - started < budget:
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:] or times), result


def peak_bytes(call):
    """The most memory that Python and numpy hold at once during a call, beyond what they had."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def ms(seconds):
    return "–" if seconds is None else figure(1000 * seconds)


def times(ratio):
    return f"{figure(ratio)}×"


def figure(value):
    return f"{value:,.0f}" if value >= 9.95 else f"{value:.1f}" if value >= 0.95 else f"{value:.2f}"


def header(*cells):
    row(*cells)
    print("|" + "---|" * len(cells))


def row(*cells):
    print(
        "| " + " | ".join(f"{c:,}" if isinstance(c, int) else c for c in cells) + " |", flush=True
    )
