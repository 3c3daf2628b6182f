"""Which code a piece of work depends on: this package, and the user's own files."""

from __future__ import annotations

import ast
import hashlib
import inspect
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cache, partial
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

_PACKAGE = Path(__file__).resolve().parent.parent
_LIBRARIES = [Path(sysconfig.get_path(kind)).resolve() for kind in ("stdlib", "purelib", "platlib")]


@cache
def package_digest() -> str:
    return files_digest(sorted(_PACKAGE.rglob("*.py")))


def files_digest(paths: Iterable[Path]) -> str:
    digests = (hashlib.sha256(path.read_bytes()).digest() for path in paths)
    return hashlib.sha256(b"".join(digests)).hexdigest()


def source_file(definition: object) -> Path | None:
    """Where a function, class or module is written; None if that is no file."""
    try:
        path = Path(inspect.getfile(definition))  # type: ignore[arg-type]
    except (TypeError, OSError):
        return None
    return path.resolve() if path.is_file() else None


def is_users(path: Path) -> bool:
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return not installed and not any(map(path.is_relative_to, (_PACKAGE, *_LIBRARIES)))


def user_files(definitions: Iterable[object]) -> list[Path]:
    """The user's files that define these, and the user's files that those import, in turn."""
    found = dict.fromkeys(p for p in map(source_file, definitions) if p and is_users(p))
    pending = list(found)
    for path in pending:
        for imported in _imported_files(path):
            if imported not in found and is_users(imported):
                found[imported] = None
                pending.append(imported)
    return pending


def _imported_files(path: Path) -> Iterator[Path]:
    """From the text, so that an import inside a function counts before it has run."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        folders = [path.parent, *map(Path, sys.path)]
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names]
            folders = list(path.parents[node.level - 1 : node.level]) if node.level else folders
        else:
            continue
        for folder in folders:
            for name in names:
                yield from _files_of(folder, name.split("."))


def _files_of(folder: Path, parts: list[str]) -> Iterator[Path]:
    for length in range(1, len(parts) + 1):
        stem = folder.joinpath(*parts[:length])
        candidates = (stem.with_name(f"{stem.name}.py"), stem / "__init__.py")
        yield from (path.resolve() for path in candidates if path.is_file())


def constants_digest(definitions: Iterable[object]) -> str:
    """Of the numbers and texts that the user's functions read from outside themselves.

    One file can define many reductions, through a closure or a constant from the environment.
    """
    constants = []
    pending = list(definitions)
    seen: dict[int, object] = {}
    while pending:
        value = pending.pop()
        if isinstance(value, Number | str | bytes | range | Enum | None):
            constants.append(hex(value) if isinstance(value, int) else repr(value))
        elif id(value) not in seen:
            seen[id(value)] = value
            pending += _reads(value)
    return hashlib.sha256(repr(constants).encode()).hexdigest()


def _reads(value: Any) -> list[object]:
    """Lists, sets and dictionaries are left out, as they may be caches that fill during a run."""
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, partial):
        return [value.func, value.args, *value.keywords.items()]
    if isinstance(value, MethodType | classmethod | staticmethod):
        return [value.__func__]
    if not (path := source_file(value)) or not is_users(path):
        return []
    if isinstance(value, type):
        return [own for name, own in vars(value).items() if not name.startswith("__")]
    if not isinstance(value, FunctionType):
        return []
    named = [value.__globals__.get(name) for name in _names_in(value.__code__)]
    enclosed = inspect.getclosurevars(value).nonlocals.values()
    return [*named, *enclosed, value.__defaults__, *(value.__kwdefaults__ or {}).values()]


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def user_modules() -> list[ModuleType]:
    """The loaded modules that another machine cannot be expected to have."""
    loaded = [(name, m) for name, m in list(sys.modules.items()) if isinstance(m, ModuleType)]
    files = (
        (m, vars(m).get("__file__", "")) for name, m in loaded if vars(m).get("__name__") == name
    )
    return [m for m, file in files if str(file).endswith(".py") and is_users(Path(file).resolve())]
