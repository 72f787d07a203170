#!/usr/bin/env python3
"""Measure start-up time and memory: the engine's, and the match runner's. Linux only.

Usage: footprint.py ENGINE
"""

import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

from speed import POSITIONS, Engine


def mebibytes(pid: int, field: str) -> float:
    found = re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0.0


def start_up(path: str) -> float:
    started = time.monotonic()
    engine = Engine(path)
    elapsed = time.monotonic() - started
    engine.close()
    return elapsed


def search_memory(path: str) -> None:
    engine = Engine(path)
    engine.ask(f"position fen {POSITIONS[1]}", "go infinite", until="info")
    readings = []
    for seconds in (2, 8, 20):
        time.sleep(seconds)
        readings.append(f"{mebibytes(engine.process.pid, 'VmRSS'):.1f}")
    engine.close()
    print(f"resident after 2, 10 and 30 s of search with Hash 16: {', '.join(readings)} MiB")


def run_match(path: str, *arguments: str) -> tuple[float, float]:
    """Return the runner's peak memory in MiB, and its share of the match's CPU time."""
    command = [path, "match", "--engine", "--engine", "--concurrency", "2", *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as runner:
        peak = 0.0
        # Waiting without reaping leaves the finished process's times readable.
        while not os.waitid(os.P_PID, runner.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            peak = max(peak, mebibytes(runner.pid, "VmHWM"))
            time.sleep(0.05)
        fields = Path(f"/proc/{runner.pid}/stat").read_text().rpartition(")")[2].split()
    ticks = [int(field) for field in fields[11:15]]
    return peak, sum(ticks[:2]) / sum(ticks)


def main() -> None:
    path = sys.argv[1]
    median = statistics.median(start_up(path) for _ in range(21))
    print(f"from launch to readyok, median of 21: {1000 * median:.0f} ms")
    search_memory(path)
    for games in ("200", "2000"):
        peak, _ = run_match(path, "--nodes", "100", "--games", games)
        print(f"runner's peak memory over {games} games: {peak:.1f} MiB")
    _, share = run_match(path, "--tc", "1+0.01", "--games", "12")
    print(f"runner's share of the CPU time at 1+0.01: {share:.1%}")


if __name__ == "__main__":
    main()
