"""Theorem 6: Positive Inference, with the number of variables as parameter, is W[1]-complete."""

from __future__ import annotations

from verifier.claims.claim import Effort, Finding, claim
from verifier.claims.judging import Sweep, judge_sweeps
from verifier.claims.network_cases import judge_on_networks
from verifier.claims.sizes import bounds, on_graphs, up_to
from verifier.reductions.clique_to_inference import clique_to_inference
from verifier.reductions.inference_to_clique import inference_to_clique

SOURCE = "Theorem 6"


def _small_graphs(effort: Effort) -> tuple[list[Sweep], str]:
    labelled, largest, k = effort.pick((4, 5, 4), (5, 7, 4), (6, 8, 4))
    sweeps, graphs = on_graphs(labelled, largest, k=up_to(k))
    return sweeps, f"{graphs}, k <= {k}"


@claim(
    "thm6.hardness",
    SOURCE,
    "G has a k-clique iff Pr(X_C) > 0. The network has k + C(k,2) + 1 variables, with n^2 rows in "
    "the table of each X_i,j and 2^C(k,2) in that of X_C.",
    formulas=(
        r"G \text{ has a } k\text{-clique} \iff \Pr(X_C) > 0",
        r"|V| = k + \binom{k}{2} + 1",
    ),
)
def hardness(effort: Effort) -> Finding:
    stated = clique_to_inference.only("forward", "backward", "parameter", "size", "tables")
    sweeps, graphs = _small_graphs(effort)
    return judge_sweeps([stated], sweeps, effort, f"{graphs}.")


@claim(
    "thm6.count",
    SOURCE,
    "Pr(X_C) = k! (number of k-cliques) / n^k.",
    formulas=(r"\Pr(X_C) = \frac{k! \cdot \#\{k\text{-cliques of } G\}}{n^k}",),
)
def count(effort: Effort) -> Finding:
    sweeps, graphs = _small_graphs(effort)
    n, k = map(up_to, effort.pick((6, 3), (10, 4), (14, 5)))
    scope = f"{graphs}; symbolically, every graph with {bounds(n=n, k=k)}."
    sweeps.append({"n": n, "k": k, "symbolic": True})
    return judge_sweeps([clique_to_inference.only("identity")], sweeps, effort, scope)


@claim(
    "thm6.membership",
    SOURCE,
    "Pr(h, e) > 0 iff the graph of the non-zero table entries that agree with h and e has an "
    "n-clique. Its n-cliques and the worlds of h and e correspond one to one.",
    formulas=(r"\Pr(\mathbf{h}, \mathbf{e}) > 0 \iff G \text{ has an } n\text{-clique}",),
)
def membership(effort: Effort) -> Finding:
    return judge_on_networks(inference_to_clique, effort)
