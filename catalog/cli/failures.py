"""Explains two failures that any command can meet: too little memory, and a damaged database."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from catalog.common.errors import CatalogError
from catalog.releases import unchecked

OUT_OF_MEMORY = "Out of memory. Free some, or raise the limit of the container or of `ulimit -v`."
# Python and the system's loader report these with no class or code of their own.
_NO_ROOM = ("can't start new thread", "failed to map segment", "Cannot allocate memory")


@contextmanager
def explained() -> Iterator[None]:
    """Also checks an error's causes, since a command may have blamed the user's query."""
    with unchecked.recorded() as checks:
        try:
            yield
        except Exception as error:
            causes = list(_causes(error))
            if shortage := next(filter(_is_out_of_memory, causes), None):
                # DuckDB's first line says whether a limit of its own was reached.
                detail = str(shortage).splitlines()[:1] if _is_duckdb(shortage, "Error") else []
                raise CatalogError(" DuckDB: ".join([OUT_OF_MEMORY, *detail])) from None
            if any(map(_may_be_damage, causes)):
                for check in checks:
                    check()
            raise


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__context__


def _is_duckdb(error: BaseException, name: str) -> bool:
    """Does not import DuckDB, as there may be no memory left for that."""
    return isinstance(error, getattr(sys.modules.get("duckdb"), name, ()))


def _is_out_of_memory(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno == errno.ENOMEM
    if isinstance(error, RuntimeError | ImportError):
        return any(words in str(error) for words in _NO_ROOM)
    return isinstance(error, MemoryError) or _is_duckdb(error, "OutOfMemoryException")


def _may_be_damage(error: BaseException) -> bool:
    """A wrong name or a syntax error is never damage, so the database is not hashed for it."""
    return _is_duckdb(error, "Error") and not _is_duckdb(error, "ProgrammingError")
