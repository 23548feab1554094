"""The Python end of ../driver.ts: a job a line comes in, and its times and its value go out."""

import json
import sys
import time


def serve(*jobs):
    named = {job.__name__: job for job in jobs}
    for line in sys.stdin:
        name, *given = json.loads(line)
        cpu, wall = time.process_time(), time.perf_counter()
        value = named[name](*given)
        times = {"cpu": 1000 * (time.process_time() - cpu), "wall": 1000 * (time.perf_counter() - wall)}
        print(json.dumps({**times, "value": value}), flush=True)
