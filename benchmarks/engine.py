"""The engine against itself: all marginals beside one query, time for space, and growth.

    python benchmarks/engine.py DATA [marginals] [memory] [growth]

DATA holds NAME.bif.gz and leaves.json, whose queries observe every leaf.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from verifier import Network, Variable, explain, load, marginals, probability
from verifier.cli.outcome import columns
from verifier.inference import weight


def seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def first_queries(data):
    queries = json.loads((data / "leaves.json").read_text())
    return {query["network"]: query for query in reversed(queries)}


def all_marginals(data):
    """With every leaf observed, all the variables are in play for both."""
    yield "network", "Pr(e), ms", "all marginals, ms", "ratio", "MPE, ms"
    for name, query in sorted(first_queries(data).items()):
        # A network each, so that neither finds the other's work remembered.
        one, every, best = (
            seconds(function, load(data / f"{name}.bif.gz"), query["given"])
            for function in (weight, marginals, explain)
        )
        yield (
            name,
            f"{one * 1e3:.0f}",
            f"{every * 1e3:.0f}",
            f"{every / one:.1f}",
            f"{best * 1e3:.0f}",
        )


def memory(data):
    yield "network", "--memory", "slices", "seconds", "peak MB of the process"
    for name, budgets in (("barley", "4G 200M 20M 5M 1M"), ("link", "4G 200M 20M")):
        query = first_queries(data)[name]
        with tempfile.NamedTemporaryFile("w", suffix=".json") as evidence:
            json.dump(query["given"], evidence)
            evidence.flush()
            words = [data / f"{name}.bif.gz", "--evidence", evidence.name, "--jobs", "1", "--json"]
            words += [f"--query={variable}={state}" for variable, state in query["query"].items()]
            for budget in budgets.split():
                plan, _, _ = infer(*words, "--memory", budget, "--plan")
                answer, elapsed, peak = infer(*words, "--memory", budget)
                if answer["probability"] != query["probability"]:
                    raise SystemExit(f"wrong answer on {name} within {budget}")
                yield name, budget, plan["plan"]["slices"], elapsed, int(peak) // 1024


def infer(*words):
    command = ["/usr/bin/time", "-f", "%e %M", sys.executable, "-m", "verifier", "infer", *words]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return json.loads(done.stdout), *done.stderr.split()[-2:]


def hidden_chain(n):
    rows = [["0.9", "0.1"], ["0.3", "0.7"]]
    hidden = [Variable(f"h{i}", ["a", "b"], [f"h{i - 1}"], rows) for i in range(1, n)]
    seen = [Variable(f"o{i}", ["a", "b"], [f"h{i}"], rows) for i in range(n)]
    network = Network([Variable("h0", ["a", "b"], table=rows[1]), *hidden, *seen])
    return network, {"h0": "a"}, {f"o{i}": "ab"[i % 3 == 0] for i in range(n)}


def observed_chain(n):
    network, query, _ = hidden_chain(n)
    return network, query, {f"h{i}": "ab"[i % 3 == 0] for i in range(1, n)}


def naive_bayes(n):
    rows = [["0.9", "0.1"], ["0.3", "0.7"]]
    children = [Variable(f"o{i}", ["a", "b"], ["class"], rows) for i in range(n)]
    network = Network([Variable("class", ["a", "b"], table=rows[1]), *children])
    return network, {"class": "a"}, {f"o{i}": "ab"[i % 3 == 0] for i in range(n)}


def many_states(n):
    wide = Variable("wide", range(n), table=[f"1/{n}"] * n)
    rows = [[f"1/{i + 2}", f"{i + 1}/{i + 2}"] for i in range(n)]
    return Network([wide, Variable("sign", ["a", "b"], ["wide"], rows)]), {"wide": 0}, {"sign": "a"}


def growth(_):
    yield "network", "size", "build, s", "probability, s", "marginals, s", "MPE, s"
    for build, size in (
        (observed_chain, 10**4),
        (hidden_chain, 10**3),
        (naive_bayes, 10**4),
        (many_states, 5000),
    ):
        for n in (size // 10, size, size * 10):
            start = time.process_time()
            network, query, given = build(n)
            times = [time.process_time() - start, seconds(probability, network, query, given)]
            if n <= size:
                times += [seconds(marginals, network, given), seconds(explain, network, given)]
            yield build.__name__, f"{n:,}", *[*(f"{t:.2f}" for t in times), "", ""][:4]


if __name__ == "__main__":
    tables = {"marginals": all_marginals, "memory": memory, "growth": growth}
    for choice in sys.argv[2:] or tables:
        print(*columns(tables[choice](Path(sys.argv[1]))), "", sep="\n", flush=True)
