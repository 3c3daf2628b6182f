"""The sweep of Theorem 6's reduction, against the scripts that a researcher would write for it.

python benchmarks/sweep.py peers    one core, 7 vertices: us, pyAgrum and pgmpy (the `peers` extra)
python benchmarks/sweep.py eight    every class with up to 8 vertices, on one core and on two
python benchmarks/sweep.py nine     the 274,668 classes with 9 vertices, on two cores (needs geng)

All take k = 2, 3, 4 and compare the answers only, which is all that the scripts do.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from itertools import combinations

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import networkx as nx
import numpy as np

from verifier import Network, Variable, families, reduction, sweep
from verifier.problems import Clique, PositiveInference
from verifier.reductions.clique_to_inference import clique_to_inference

KS = (2, 3, 4)


@reduction
def as_a_user_writes_it(x: Clique) -> PositiveInference:
    """The same construction from the public names alone, with no table shared or kept."""
    vertices, binary = list(x.graph), [False, True]
    roots = [Variable(f"X{i}", vertices, table=[f"1/{x.n}"] * x.n) for i in range(x.k)]
    rows = {edge: [0, 1] for edge in x.graph.to_directed(as_view=True).edges}
    pairs = [
        Variable(f"X{i}_{j}", binary, [f"X{i}", f"X{j}"], rows, default=[1, 0])
        for i, j in combinations(range(x.k), 2)
    ]
    all_true = {(True,) * len(pairs): [0, 1]}
    gate = Variable("C", binary, [pair.name for pair in pairs], all_true, default=[1, 0])
    return PositiveInference(Network([*roots, *pairs, gate]), {"C": True})


def gate_column(pairs):
    """Pr(X_C is true) in each row: only the last row has every parent true."""
    column = np.zeros(2 ** len(pairs))
    column[-1] = 1
    return column


def with_pyagrum(graph, k):
    import pyagrum as gum

    n, pairs = len(graph), list(combinations(range(k), 2))
    adjacent, gate = nx.to_numpy_array(graph).ravel(), gate_column(pairs)
    network = gum.BayesNet()
    roots = [network.add(f"X{i}", n) for i in range(k)]
    conjunction = network.add("C", 2)
    for root in roots:
        network.cpt(root).fillWith(1 / n)
    edge_table = np.column_stack([1 - adjacent, adjacent]).ravel().tolist()
    for i, j in pairs:
        edge = network.add(f"X{i}_{j}", 2)
        for tail, head in ((roots[i], edge), (roots[j], edge), (edge, conjunction)):
            network.addArc(tail, head)
        network.cpt(edge).fillWith(edge_table)
    network.cpt(conjunction).fillWith(np.column_stack([1 - gate, gate]).ravel().tolist())
    engine = gum.LazyPropagation(network)
    engine.setNumberOfThreads(1)
    engine.addTarget(conjunction)
    return engine.posterior(conjunction)[1] > 0


def with_pgmpy(graph, k):
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.inference import VariableElimination
    from pgmpy.models import DiscreteBayesianNetwork

    n = len(graph)
    pairs = {f"X{i}_{j}": [f"X{i}", f"X{j}"] for i, j in combinations(range(k), 2)}
    adjacent, gate = nx.to_numpy_array(graph).ravel(), gate_column(pairs)
    arcs = [(end, pair) for pair, ends in pairs.items() for end in ends]
    network = DiscreteBayesianNetwork([*arcs, *((pair, "C") for pair in pairs)])
    network.add_cpds(
        *(TabularCPD(f"X{i}", n, np.full((n, 1), 1 / n)) for i in range(k)),
        *(TabularCPD(p, 2, [1 - adjacent, adjacent], ends, [n, n]) for p, ends in pairs.items()),
        TabularCPD("C", 2, [1 - gate, gate], list(pairs), [2] * len(pairs)),
    )
    return VariableElimination(network).query(["C"], show_progress=False).values[1] > 0


def by_script(has_positive_probability):
    def run(n):
        yes, graphs = 0, list(families.graphs(n).listing("classes").instances())
        for graph in graphs:
            for k in KS:
                has_clique = any(len(clique) >= k for clique in nx.find_cliques(graph))
                if has_clique != has_positive_probability(graph, k):
                    raise SystemExit(f"the script disagrees on {graph.edges} with k = {k}")
                yes += has_clique
        return yes, len(graphs) * len(KS)

    return run


def by_sweep(swept):
    def run(n):
        result = sweep(swept, n=n, k=KS, coverage="classes", answers_only=True, jobs=1)
        if not result:
            raise SystemExit(str(result))
        return result.yes, result.yes + result.no

    return run


def peers(repeats):
    contestants = {
        "verifier": by_sweep(clique_to_inference),
        "verifier, user's code": by_sweep(as_a_user_writes_it),
        "pyAgrum": by_script(with_pyagrum),
        "pgmpy": by_script(with_pgmpy),
    }
    best, counts = {}, set()
    for run in contestants.values():
        run(4)  # imports and caches
    for _ in range(repeats):
        for name, run in contestants.items():
            started = time.process_time()
            yes, instances = run(7)
            each = (time.process_time() - started) / instances
            best[name] = min(each, best.get(name, each))
            counts.add((yes, instances))
    if len(counts) != 1:
        raise SystemExit(f"the counts differ: {counts}")
    print(f"{yes:,} Yes of {instances:,} instances; CPU time, the best of {repeats}")
    for name, each in best.items():
        print(f"{name:<22}{each * 1e3:7.3f} ms an instance {each / best['verifier']:6.1f} x")


def command(sizes, jobs):
    """Run the command; print and give its wall time, with the peak memory of any one process."""
    words = ["sweep", "clique-to-inference", sizes, "k=2..4", "--classes", "--answers-only"]
    words += ["--jobs", str(jobs)]
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "verifier", *words, "--json"], stdout=subprocess.PIPE
    ) as process:
        result = json.load(process.stdout)
        # The kernel keeps the peak, workers included. Polling for it would take time from them.
        usage = os.wait4(process.pid, 0)[2]
    seconds = time.perf_counter() - started
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"verifier {' '.join(words)}")
    print(f"  {result['verdict']}, {result['yes']:,} Yes and {result['no']:,} No")
    cpu = usage.ru_utime + usage.ru_stime
    print(f"  {seconds:.1f} s ({cpu:.1f} s of CPU), at most {peak / 2**20:.0f} MB a process")
    return seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("run", choices=["peers", "eight", "nine"])
    parser.add_argument("--repeats", type=int, default=3, help="of the comparison with the peers")
    args = parser.parse_args()
    if args.run == "peers":
        peers(args.repeats)
    elif args.run == "eight":
        print(f"two cores give {command('n=1..8', 1) / command('n=1..8', 2):.2f} times one")
    else:
        command("n=9", 2)
