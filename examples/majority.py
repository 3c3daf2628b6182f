"""Voting over independent runs of an algorithm that is right with probability p.

    verifier accept procedure examples/majority.py:majority runs=3,5,7 \\
        --prove "acceptance > p" --where "1/2 < p < 1"
"""


def majority(chance, p, runs):
    def vote(chance, right):
        return right + chance.flip(p)

    return 2 * chance.repeat(runs, vote, 0) > runs
