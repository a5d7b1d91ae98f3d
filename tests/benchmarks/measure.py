"""Timing, and tables in Markdown."""

import gc
import math
import time
import tracemalloc


def seconds(call, budget=2.0):
    """The best wall time of as many calls as fit in `budget`: at least two, unless one is long."""
    best, spent, calls = math.inf, 0, 0
    gc.collect()
    while calls < 200 and spent < (budget if calls > 1 else 3 * budget):
        start = time.perf_counter()
        result = call()  # freed outside the timing
        taken = time.perf_counter() - start
        del result
        best, spent, calls = min(best, taken), spent + taken, calls + 1
    return best


def peak_bytes(call):
    """The most memory that a call held, and how much of that is its result."""
    tracemalloc.start()
    result = call()
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return peak, kept


def duration(taken):
    if taken is None:
        return "absent"
    unit, scale = ("s", 1) if taken >= 1 else ("ms", 1e3) if taken >= 1e-3 else ("µs", 1e6)
    return f"{float(f'{taken * scale:.3g}'):g} {unit}"


def ratio(theirs, ours, target=None):
    """The peer's time over ours, in bold where it misses the target."""
    if theirs is None:
        return "absent"
    text = f"{theirs / ours:.1f}"
    return f"**{text}**" if target and theirs / ours < target else text


def table(title, *heads):
    print(f"\n### {title}\n")
    line(*heads)
    line("---", *["---:"] * (len(heads) - 1))


def line(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
