"""Undirected graphs given by their edges: DIMACS, PACE and plain edge lists."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from verifier.formats.graph6 import graph_on
from verifier.formats.text import counted, quoted, whole_number
from verifier.model.errors import InputError
from verifier.model.rational import is_number

if TYPE_CHECKING:
    import networkx as nx

MAX_VERTICES = 1_000_000

_UNDIRECTED = ("edge", "edges", "col", "clq", "tw")
# Three rows of three would pass for weighted edges. Larger matrices fail on their first line.
_ADJACENCY_MATRIX = re.compile(r"\s*+(?:[01][ \t]++[01][ \t]++[01](?:\s++|\Z)){3}")
_COLUMN_TITLES = {("source", "target"), ("from", "to"), ("src", "dst"), ("node1", "node2")}


def dimacs_lines(text: str) -> Iterator[tuple[int, list[str]]]:
    """The number and the words of each line that is neither blank nor a comment."""
    for number, line in enumerate(text.split("\n"), 1):
        words = line.partition("#")[0].split()
        if words and words[0][0] not in "cC":
            yield number, words


def read_dimacs_graph(text: str) -> tuple[nx.Graph[int], list[str]]:
    """`p edge n m` with `e u v` lines, or PACE's `p tw n m` with `u v`. Vertex 1 becomes 0."""
    header: tuple[int, int] | None = None
    edges: list[tuple[int, int]] = []
    weighted = solved = False
    for number, words in dimacs_lines(text):
        try:
            kind = words[0].lower()
            if kind.startswith("%"):
                continue
            if header is None:
                header = _header(words)
            elif kind == "s":
                solved = True
            elif kind == "n" and len(words) == 3:
                weighted = True
            elif kind == "e" and len(words) == 4 and is_number(words[3]):
                weighted = True
                edges.append(_edge(words[1:3], header[0]))
            else:
                edges.append(_edge(words[1:] if kind == "e" else words, header[0]))
        except InputError as error:
            raise error.at(line=number) from None
    if header is None:
        raise InputError("the file has no header `p edge VERTICES EDGES`")
    graph, notes = _simple_graph(header[0], edges, weighted)
    if solved:
        notes.append("ignored the `s` line, which states a solution")
    if header[1] not in (len(edges), graph.number_of_edges(), 2 * graph.number_of_edges()):
        notes.append(f"the header says {counted(header[1], 'edge')}, and {len(edges):,} are listed")
    return graph, notes


def _header(words: Sequence[str]) -> tuple[int, int]:
    if len(words) != 4 or words[0].lower() != "p" or words[1].lower() not in _UNDIRECTED:
        found = quoted(" ".join(words))
        raise InputError(f"expected the header `p edge VERTICES EDGES`, found {found}")
    vertices = whole_number(words[2], "the number of vertices", limit=MAX_VERTICES)
    return vertices, whole_number(words[3], "the number of edges")


def _edge(words: Sequence[str], n: int) -> tuple[int, int]:
    if len(words) != 2:
        raise InputError(f"expected the two ends of an edge, found {quoted(' '.join(words))}")
    u, v = whole_number(words[0], "a vertex"), whole_number(words[1], "a vertex")
    if not (1 <= u <= n and 1 <= v <= n):
        raise InputError(f"the edge {u} {v} leaves the vertices 1 to {n} of the header")
    return u - 1, v - 1


def read_edge_list(text: str) -> tuple[nx.Graph[int], list[str]]:
    """Two names on a line make an edge, and one alone a vertex. Vertices are numbered from 0."""
    if _ADJACENCY_MATRIX.fullmatch(text.replace(",", " ")):
        raise InputError("this may be an adjacency matrix; list one edge on each line instead")
    rows: list[list[str]] = []
    weighted = False
    for number, line in enumerate(text.split("\n"), 1):
        words = _fields(re.split("[#%]", line, maxsplit=1)[0])
        if not words or (not rows and tuple(map(str.lower, words[:2])) in _COLUMN_TITLES):
            continue
        if len(words) > 2 and words[2] != "{}":  # networkx ends each line with the edge's data
            if not (words[2].startswith("{") or (len(words) == 3 and is_number(words[2]))):
                found = quoted(line.strip())
                raise InputError(f"expected the two ends of an edge, found {found}", line=number)
            weighted = True
        rows.append(words[:2])
    names = list(dict.fromkeys(name for row in rows for name in row))
    if not names:
        raise InputError("the file lists no vertex")
    if len(names) > MAX_VERTICES:
        raise InputError(f"the graph is past the limit of {MAX_VERTICES:,} vertices")
    numeric = [name for name in names if name.isascii() and name.isdigit()]
    if len(numeric) == len(names):
        names.sort(key=lambda name: (len(name), name))
    elif numeric and set(names) - set(numeric) == set(rows[0]) and _only_in_first(rows):
        found = quoted(" ".join(rows[0]))
        raise InputError(f"{found} may be a title or an edge; put # before a title")
    index = {name: position for position, name in enumerate(names)}
    edges = [(index[row[0]], index[row[1]]) for row in rows if len(row) == 2]
    graph, notes = _simple_graph(len(names), edges, weighted)
    if any(name != str(position) for name, position in index.items()):
        shown = ", ".join(names[:5]) + (", ..." if len(names) > 5 else "")
        notes.append(f"the vertices {shown} are numbered from 0 in that order")
    return graph, notes


def _fields(line: str) -> list[str]:
    """Names may be quoted, and separated by white space, commas or semicolons."""
    return [name.strip('"') for name in re.findall(r'"[^"]*"|[^\s,;]+', line)]


def _only_in_first(rows: Sequence[Sequence[str]]) -> bool:
    return set(rows[0]).isdisjoint(name for row in rows[1:] for name in row)


def _simple_graph(
    n: int, edges: Sequence[tuple[int, int]], weighted: bool
) -> tuple[nx.Graph[int], list[str]]:
    proper = [(u, v) for u, v in edges if u != v]
    graph = graph_on(n, proper)
    notes = ["ignored the weights"] if weighted else []
    if loops := len(edges) - len(proper):
        notes.append(f"dropped {counted(loops, 'loop')}")
    if repeats := len(proper) - graph.number_of_edges():
        notes.append(f"merged {counted(repeats, 'repeated edge')}")
    return graph, notes
