"""`verifier width` on public networks and graphs, and on the network of Theorem 12.

Each time is that of the whole command, start-up and reading included. The exit is 1 if a t(G) that
should be exact is not, or differs from the known one, or if bounds exclude a published treewidth.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from verifier import save
from verifier.problems import ChainedClique
from verifier.reductions.chained_clique_to_inference import chained_clique_to_inference

THEOREM_12 = "theorem12-k3-r5"
KNOWN_T = {"asia": 3, "child": 3, "insurance": 8, "alarm": 5, "mildew": 5, "water": 10, "barley": 8}
KNOWN_T[THEOREM_12] = 7
EXACT = [*KNOWN_T, "hepar2", "hailfinder"]
LARGER = ["win95pts", "pathfinder", "diabetes", "munin1", "andes", "pigs", "link", "munin"]
PUBLISHED_TREEWIDTH = {"ex070": 8, "ex145": 12, "ex065": 25}
WIDTHS = ("separation", "pathwidth", "treewidth")


def locate(name, data, scratch):
    if name == THEOREM_12:
        x = ChainedClique.random(Random(0), k=3, r=5, m=2)
        save(chained_clique_to_inference(x).network, scratch / "theorem12.json")
        return scratch / "theorem12.json"
    if name in PUBLISHED_TREEWIDTH:
        return data / "public" / "pace" / f"{name}.gr"
    return data / "networks" / f"{name}.bif.gz"


def as_expected(name, bounds):
    if name in PUBLISHED_TREEWIDTH:
        return (
            bounds["treewidth"]["lower"]
            <= PUBLISHED_TREEWIDTH[name]
            <= bounds["treewidth"]["upper"]
        )
    t = bounds["separation"]
    return name not in EXACT or t["lower"] == t["upper"] == KNOWN_T.get(name, t["upper"])


def cell(width):
    return " to ".join(map(str, sorted({width["lower"], width["upper"]}))) if width else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with networks/ and public/pace/")
    parser.add_argument("names", nargs="*", default=[*EXACT, *LARGER, *PUBLISHED_TREEWIDTH])
    parser.add_argument("--timeout", default="5")
    args = parser.parse_args()
    print("| Input | t(G) | Pathwidth | Treewidth | Seconds |\n| --- | --- | --- | --- | --- |")
    unexpected = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.names:
            path = locate(name, args.data, Path(scratch))
            command = [sys.executable, "-m", "verifier", "width", path, "--timeout", args.timeout]
            start = time.perf_counter()
            output = subprocess.run([*command, "--json"], capture_output=True, check=True).stdout
            seconds, bounds = time.perf_counter() - start, json.loads(output)
            cells = " | ".join(cell(bounds.get(width)) for width in WIDTHS)
            print(f"| {name} | {cells} | {seconds:.2f} |", flush=True)
            if not as_expected(name, bounds):
                unexpected.append(name)
    sys.exit(f"not as expected: {', '.join(unexpected)}" if unexpected else 0)


if __name__ == "__main__":
    main()
