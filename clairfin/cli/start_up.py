"""Shortens a process that answers one question and ends. Most of its time goes on imports."""

import gc
import sys
import threading
from importlib.util import find_spec, module_from_spec
from typing import Any

# LangGraph needs one small module of each. Their `__init__` loads 280, for the web services' clients.
DEFERRED = ("langsmith.types", "langgraph_sdk")
OBJECTS_IN_A_QUESTION = 1_000_000


def hasten() -> None:
    gc.set_threshold(OBJECTS_IN_A_QUESTION)
    for package in DEFERRED:
        defer(package)


def defer(package: str) -> None:
    """Its modules can be imported at once. Its `__init__` runs when one of its own names is first used."""
    if package in sys.modules or not (spec := find_spec(package)) or not (loader := spec.loader):
        return
    module, guard, waiting = module_from_spec(spec), threading.RLock(), [loader]

    def load(name: str) -> Any:
        with guard:
            while waiting:
                waiting.pop().exec_module(module)
        return object.__getattribute__(module, name)

    vars(module)["__getattr__"] = load
    sys.modules[package] = module
    parent, _, name = package.rpartition(".")
    if parent:
        setattr(sys.modules[parent], name, module)
