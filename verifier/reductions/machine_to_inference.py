"""Theorem 10: from Short Turing Machine Majority Acceptance to n-Bayesian Inference."""

from __future__ import annotations

from dataclasses import replace

from verifier.problems.inference import Inference
from verifier.problems.machine_acceptance import STMMA
from verifier.reductions.tableau import printed_wiring, tableau
from verifier.sweeping.reduction import reduction


@reduction(
    name="machine-to-inference",
    identity=lambda x, y: (y.value(), x.value()),
    parameter=lambda k: 2 * k * (k + 1),
    ensures={"in-degree at most 3": lambda x, y: max(map(len, y.network.parent_indices)) <= 3},
)
def machine_to_inference(x: STMMA) -> Inference:
    """Theorem 10: in the tableau of k cells and k steps, Pr(D_k) is the acceptance probability.

    The head reads only the first k cells in k steps, and accepts where it last read.
    """
    return Inference(tableau(x.machine, x.word, x.k, x.k), {f"D_{x.k}": True}, x.threshold)


def _as_printed(x: STMMA) -> Inference:
    network = tableau(x.machine, x.word, x.k, x.k, printed_wiring)
    return Inference(network, {f"D_{x.k}": True}, x.threshold)


# With the misprinted index. It is here to be refuted.
machine_to_inference_as_printed = replace(
    machine_to_inference, function=_as_printed, name="machine-to-inference as printed"
)
