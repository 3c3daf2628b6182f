"""Inference beside pgmpy (floats and exact) and pyAgrum, on one core. Every answer is checked.

    python benchmarks/inference.py DATA [--sets light leaves] [--networks alarm ...] [--seed 1]

DATA holds NAME.bif.gz, and light.json and leaves.json with queries and their exact answers. Each
tool gets a new process for each network. It loads the file, answers a first query, and then answers
the stored queries and fresh seeded ones, each once. Ratios are the peer's time over ours.
"""

import argparse
import gzip
import json
import multiprocessing
import os
import resource
import tempfile
import time
from importlib import import_module
from pathlib import Path
from random import Random
from statistics import geometric_mean

import inference_tools

import verifier
from verifier.cli.outcome import columns
from verifier.model.rational import rational

TOOLS = list(inference_tools.IMPORTS)
PEER_MEMORY = 8 * 2**30


def fresh_query(network, rng, leaves):
    """Evidence from a sampled world, so that it is possible: every leaf, or up to 20 variables."""
    world = {}
    for index in network.order:
        variable = network.variables[index]
        row = network.row(variable.name, [world[parent] for parent in variable.parents])
        (world[variable.name],) = rng.choices(list(row), list(row.values()))
    inner = {parent for variable in network for parent in variable.parents}
    observed = [name for name in network.names if name not in inner]
    if not leaves:
        observed = rng.sample(network.names, min(20, len(network) // 4))
    asked = rng.choice([name for name in network.names if name not in observed])
    return {"query": {asked: world[asked]}, "given": {name: world[name] for name in observed}}


def serve(tool, path, queries, pipe):
    resource.setrlimit(resource.RLIMIT_AS, (PEER_MEMORY, PEER_MEMORY))
    for module in inference_tools.IMPORTS[tool]:
        import_module(module)

    def timed(function, *arguments):
        start = time.process_time()
        result = function(*arguments)
        return time.process_time() - start, result

    def send(seconds, value):
        peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024
        pipe.send((seconds, value, peak))

    try:
        seconds, answer = timed(getattr(inference_tools, tool), path)
        send(seconds, None)
        for query in queries:
            send(*timed(answer, query["query"], query["given"]))
    except Exception as error:
        pipe.send(type(error).__name__)


def measure(tool, path, queries, limit):
    """(seconds, answer, peak MB) for the load and each query, and what stopped it if anything."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=serve, args=(tool, path, queries, sender))
    process.start()
    sender.close()
    results, failure = [], None
    while len(results) <= len(queries) and not failure:
        try:
            message = receiver.recv() if receiver.poll(limit if results else 600) else "timeout"
        except EOFError:
            message = "died"
        if isinstance(message, str):
            failure = message
        else:
            results.append(message)
    process.kill()
    process.join()
    return results, failure


def check(tool, results, exact, name):
    for (_, got, _), expected in zip(results[1:], exact, strict=False):
        if tool in ("ours", "pgmpy_mpq"):
            if rational(got) != expected:
                raise SystemExit(f"{tool} differs from the exact answer on {name}")
        elif not abs(got - float(expected)) <= 1e-4:
            print(f"{tool} on {name}: {got} instead of {float(expected)}")


def compare(name, stored, leaves, args, folder):
    path = Path(folder, f"{name}.bif")
    path.write_bytes(gzip.decompress((args.data / f"{name}.bif.gz").read_bytes()))
    network, rng = verifier.load(path), Random(f"{name} {args.seed}")
    fresh = [fresh_query(network, rng, leaves) for _ in range(args.fresh)]
    queries = [fresh_query(network, rng, leaves=False), *stored, *fresh]
    runs = {tool: measure(tool, path, queries, args.limit) for tool in TOOLS}
    if runs["ours"][1]:
        raise SystemExit(f"no answer on {name}: {runs['ours'][1]}")
    exact = [value for _, value, _ in runs["ours"][0][1:]]
    exact[1 : 1 + len(stored)] = [rational(query["probability"]) for query in stored]
    for tool, (results, _) in runs.items():
        check(tool, results, exact, name)
    return runs


def mean_seconds(run, part, limit):
    """The mean over some queries. A peer that was stopped is credited with its time limit."""
    results, failure = run
    seconds = [result[0] for result in results[part]]
    if failure == "timeout" and len(results) < part.stop:
        seconds.append(limit)
    elif failure and len(results) < part.stop:
        return None
    return sum(seconds) / len(seconds)


def report(title, measured, parts, limit):
    rows = [["network", "ours, ms", "pgmpy mpq", "pgmpy float", "pyAgrum"]]
    ratios = {tool: [] for tool in TOOLS[1:]}
    for name, runs in measured.items():
        own = mean_seconds(runs["ours"], parts[name], limit)
        rows.append([name, f"{own * 1000:.2f}"])
        for tool, found in ratios.items():
            results, failure = runs[tool]
            seconds = mean_seconds(runs[tool], parts[name], limit)
            if seconds is not None:
                found.append(seconds / own)
            stopped = "> " if failure and len(results) < parts[name].stop else ""
            rows[-1].append(failure if seconds is None else f"{stopped}{found[-1]:.1f}")
    rows.append(["geometric mean", "", *(f"{geometric_mean(r):.1f}" for r in ratios.values() if r)])
    print("", title, *columns((row + [""] * 5)[:5] for row in rows), sep="\n", flush=True)


def report_resources(title, measured):
    rows = [["network", "load: ours, ms", "pyAgrum, ms", *(f"MB: {tool}" for tool in TOOLS)]]
    for name, runs in measured.items():
        loads = [f"{r[0][0] * 1000:.0f}" if (r := runs[t][0]) else "-" for t in ("ours", "pyagrum")]
        peaks = [failure or results[-1][2] for results, failure in runs.values()]
        rows.append([name, *loads, *peaks])
    print("", title, *columns(rows), sep="\n", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=["light", "leaves"])
    parser.add_argument("--networks", nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--fresh", type=int, default=3, help="fresh queries a network")
    parser.add_argument("--limit", type=float, default=30, help="seconds a query")
    args = parser.parse_args()
    os.environ["PYTHONWARNINGS"] = "ignore"
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for query_set in args.sets:
        stored = {}
        for query in json.loads((args.data / f"{query_set}.json").read_text()):
            if not args.networks or query["network"] in args.networks:
                stored.setdefault(query["network"], []).append(query)
        with tempfile.TemporaryDirectory() as folder:
            measured = {
                name: compare(name, queries, query_set == "leaves", args, folder)
                for name, queries in stored.items()
            }
        ends = {name: 2 + len(queries) for name, queries in stored.items()}
        sections = {
            "the first query after loading": dict.fromkeys(ends, slice(1, 2)),
            "stored queries": {name: slice(2, end) for name, end in ends.items()},
            "fresh queries": {name: slice(end, end + args.fresh) for name, end in ends.items()},
        }
        for title, parts in sections.items():
            report(f"{query_set}: {title}", measured, parts, args.limit)
        report_resources(f"{query_set}: loading and peak memory", measured)


if __name__ == "__main__":
    main()
