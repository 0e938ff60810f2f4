import time
from statistics import median


def seconds(work, times):
    def once():
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return median(once() for _ in range(times))
