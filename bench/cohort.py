"""What a task costs beyond its own work, and how soon an interrupt arrives."""

import os
import signal
import threading
import time

import numpy as np
import topotip
from distributed import Client, LocalCluster
from measure import check, gaussian, ring, timed


def interruption_delay(frames: list[np.ndarray]) -> float:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    start = time.perf_counter()
    threading.Timer(1.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        topotip.run(frames, progress=False)
    except KeyboardInterrupt:
        return time.perf_counter() - start - 1.5
    raise AssertionError("the run ended first")


def run() -> None:
    for name, frames in (
        ("large frames", [ring(10_000)] * 2),
        ("many frames", [gaussian(700, 6)] * 200),
    ):
        delay = interruption_delay(frames)
        check(f"KeyboardInterrupt, {name}: {delay:.2f} s", delay < 1)
    tiny = [[ring(5, seed=frame) for frame in range(6)]] * 200
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        topotip.run_many(tiny[:2], executor=client, progress=False)
        seconds, _ = timed(lambda: topotip.run_many(tiny, executor=client, progress=False))
        idle, _ = timed(lambda: client.gather(client.map(abs, range(200), pure=False)))
    print(f"an empty subject on Dask: {5 * seconds:.1f} ms; an empty task {5 * idle:.1f} ms")
