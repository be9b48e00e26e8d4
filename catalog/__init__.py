"""What each cloud instance type really gives Kubernetes pods, and what it costs.

    import catalog

    catalog.show("m5.large").allocatable_memory_kib

A function takes its command's options as keywords, and its result has the keys of the command's
JSON as attributes. Nothing is printed: a result has `notes`, and a failure raises `CatalogError`.
The names in `__all__` are the whole interface. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from catalog.common.errors import CatalogError, InputError
from catalog.common.notes import Note

if TYPE_CHECKING:
    from catalog.api.alternatives import Alternative, Alternatives, alternatives
    from catalog.api.connect import connect
    from catalog.api.fit import fit
    from catalog.api.plan import plan
    from catalog.api.results import Results
    from catalog.api.show import Node, show
    from catalog.api.verify import VerifiedNode, verify

__all__ = [
    "Alternative",
    "Alternatives",
    "CatalogError",
    "InputError",
    "Node",
    "Note",
    "Results",
    "VerifiedNode",
    "alternatives",
    "connect",
    "fit",
    "plan",
    "show",
    "verify",
]

# Each module of catalog.api is imported when one of its names is first used.
_MODULES = {
    "alternatives": ("alternatives", "Alternative", "Alternatives"),
    "connect": ("connect",),
    "fit": ("fit",),
    "plan": ("plan",),
    "results": ("Results",),
    "show": ("show", "Node"),
    "verify": ("verify", "VerifiedNode"),
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"catalog.api.{module}"), name)
    raise AttributeError(f"module 'catalog' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
