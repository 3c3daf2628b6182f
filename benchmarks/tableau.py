"""Time and peak memory of `verifier reduce machine-to-inference` on seeded random machines.

    python benchmarks/tableau.py [--steps 12] [--machines 20]

Each machine has 6 working states, 3 symbols and one to three transitions for each pair, and runs
in a process of its own, start-up included. Needs `os.wait4`, so Linux or macOS.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from verifier.families.turing import random_machine
from verifier.formats.machine_json import machine_to_json

# `ru_maxrss` counts bytes on macOS and kilobytes elsewhere.
UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


def measure(path, steps):
    """The command's result, its wall time in seconds and its peak memory in MB."""
    command = ["reduce", "machine-to-inference", str(path), f"k={steps}", "--json"]
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "verifier", *command], stdout=subprocess.PIPE
    ) as p:
        output = p.stdout.read()
        _, status, usage = os.wait4(p.pid, 0)
    elapsed = time.perf_counter() - started
    if status:
        sys.exit(f"verifier {' '.join(command)} failed: {output.decode()}")
    return json.loads(output), elapsed, usage.ru_maxrss / UNITS_PER_MB


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=12)
    parser.add_argument("--machines", type=int, default=20)
    args = parser.parse_args()
    times, peaks = [], []
    print("seed  seconds    MB  acceptance")
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(args.machines):
            path = Path(folder, f"{seed}.json")
            path.write_text(json.dumps(machine_to_json(random_machine(Random(seed), 6, 3))))
            result, elapsed, peak = measure(path, args.steps)
            print(f"{seed:4}  {elapsed:7.2f}  {peak:4.0f}  {result['target']['probability']}")
            times.append(elapsed)
            peaks.append(peak)
    print(f"most  {max(times):7.2f}  {max(peaks):4.0f}")


if __name__ == "__main__":
    main()
