"""Networks from the objects of pgmpy and pyAgrum. Neither library is imported here."""

from __future__ import annotations

from typing import Any

from verifier.formats.axes import last_axis_fastest
from verifier.formats.builder import not_discrete
from verifier.model.errors import InputError
from verifier.model.network import Network
from verifier.model.variable import Variable


def from_pgmpy(model: Any) -> Network:
    """The network of a pgmpy `DiscreteBayesianNetwork`, its floats read by `Variable.from_floats`.

    Nodes are named by their text, and states keep their values.
    """
    if not hasattr(model, "cpds"):
        raise InputError(f"expected a Bayesian network of pgmpy, found {type(model).__name__}")
    tables = {cpd.variable: cpd for cpd in model.cpds}
    for node in model.nodes():
        if node not in tables:
            raise InputError(f"{str(node)!r} has no table")
        if not hasattr(tables[node], "get_values"):
            raise not_discrete(str(node), type(tables[node]).__name__)
        if set(tables[node].variables[1:]) != set(model.predecessors(node)):
            raise InputError(f"the table of {str(node)!r} is not over its parents in the graph")
    return Network(_from_cpd(tables[node], tables) for node in model.nodes())


def _from_cpd(cpd: Any, tables: dict[Any, Any]) -> Variable:
    child, *parents = cpd.variables
    for parent in parents:
        if list(cpd.state_names[parent]) != list(tables[parent].state_names[parent]):
            raise InputError(
                f"the tables of {child!r} and {parent!r} differ on {parent!r}'s states"
            )
    return _variable(
        str(child), cpd.state_names[child], list(map(str, parents)), cpd.get_values().T
    )


def from_pyagrum(model: Any) -> Network:
    """The network of a pyAgrum `BayesNet`, its floats read by `Variable.from_floats`."""
    if not hasattr(model, "cpt") or hasattr(model, "isUtilityNode"):
        raise InputError(f"expected a BayesNet of pyAgrum, found {type(model).__name__}")
    variables = []
    for node in sorted(model.nodes()):
        variable, tensor = model.variable(node), model.cpt(node)
        # A tensor names the child first, and its array has the axes in the opposite order.
        rows = tensor.toarray().reshape(-1, variable.domainSize())
        parents = list(tensor.names[1:])
        listed = last_axis_fastest(list(rows), [model.variable(p).domainSize() for p in parents])
        variables.append(_variable(variable.name(), variable.labels(), parents, listed))
    return Network(variables)


def _variable(name: str, states: Any, parents: list[str], rows: Any) -> Variable:
    return Variable.from_floats(name, states, parents, rows if parents else rows[0])
