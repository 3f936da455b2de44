"""Nested dataclasses as JSON and plain arrays, so that nothing stored can run code."""

from dataclasses import fields, is_dataclass
from importlib import import_module
from typing import Any

import numpy as np

_PACKAGE = "segdash.cluster."


def pack(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    """The JSON outline of a value. Its arrays are added to `arrays`."""
    if isinstance(value, np.ndarray):
        name = f"a{len(arrays)}"
        arrays[name] = value
        return {"array": name}
    if is_dataclass(value):
        kind = f"{type(value).__module__.removeprefix(_PACKAGE)}:{type(value).__name__}"
        stored = {field.name: getattr(value, field.name) for field in fields(value) if field.init}
        return {"class": kind, **pack(stored, arrays)}
    if isinstance(value, dict):
        return {"fields": {key: pack(item, arrays) for key, item in value.items()}}
    if isinstance(value, tuple | list):
        return [pack(item, arrays) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def unpack(outline: Any, arrays: Any) -> Any:
    if isinstance(outline, list):
        return tuple(unpack(item, arrays) for item in outline)
    if not isinstance(outline, dict):
        return outline
    if "array" in outline:
        return arrays[outline["array"]]
    stored = {key: unpack(item, arrays) for key, item in outline["fields"].items()}
    return _cluster_dataclass(outline["class"])(**stored) if "class" in outline else stored


def _cluster_dataclass(kind: str) -> type:
    """Only the dataclasses of the clustering package can be named by a file."""
    module, name = kind.split(":")
    found = getattr(import_module(_PACKAGE + module), name)
    if not (isinstance(found, type) and is_dataclass(found) and found.__module__.startswith(_PACKAGE)):
        raise ValueError(f"{kind} is not part of a solution")
    return found
