"""The acceptance probability of a Turing machine, from the distribution of its configurations."""

from collections import defaultdict
from fractions import Fraction
from typing import Any

from .guards import MAX_STEPS, Fact, same, shown, spend
from .reading import below, fields, look_up, rational, sized, typed


def acceptance(run: Any) -> Fraction:
    """A step is uniform over the transitions listed. Having none, or leaving the tape, rejects."""
    machine, word, steps, cells = fields(run, "machine input steps cells")
    *names, transitions = fields(machine, "start accept blank transitions")
    start, accept, blank, *tape = (typed(name, str) for name in [*names, *typed(word, list)])
    choices = defaultdict(list)
    for transition in typed(transitions, list):
        state, read, target, written, move = (typed(name, str) for name in sized(transition, 5))
        choices[state, read].append((target, written, look_up(move, {"L": -1, "S": 0, "R": 1})))
    length = MAX_STEPS if cells is None else below(typed(cells, int) - 1, MAX_STEPS) + 1
    accepted = Fraction(start == accept)
    running = {} if accepted else {(start, 0, (*tape, blank)): Fraction(1)}
    for done in range(below(steps, MAX_STEPS)):
        following: dict[tuple[str, int, tuple[str, ...]], Fraction] = defaultdict(Fraction)
        for (state, head, content), chance in running.items():
            options = choices[state, content[head]]
            spend(len(options) * (50 + len(content) + done))
            for target, written, shift in options:
                after = (*content[:head], written, *(content[head + 1 :] or [blank]))
                if target == accept:
                    accepted += chance / len(options)
                elif 0 <= head + shift < length:
                    following[target, head + shift, after] += chance / len(options)
        if not (running := following):
            break
    return accepted


def check_machine(data: Any) -> Fact:
    run, claim = fields(data, "run claim")
    found = acceptance(run)
    same("acceptance probability", found, rational(*fields(claim, "acceptance")))
    bounds = f"{run['steps']} steps and {run['cells'] or 'any number of'} cells"
    text = f"The machine accepts {run['input']} within {bounds} with probability {shown(found)}"
    return Fact(text, ("that the machine is any particular file (see --against)",))
