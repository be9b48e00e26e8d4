"""Failures that reach the user as one message and an exit status."""

from catalog.common.notes import Note, first_parameter


class CatalogError(Exception):
    """The call could not do its job. Nothing was published or changed."""

    exit_status = 1
    code = "failed"
    """The kind of failure, for programs, such as `invalid_input` or `no_release`."""
    notes: tuple[Note, ...] = ()
    """What had been noted when the call failed, such as which release it read."""

    def __init__(self, message: str = "", *, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code or self.code

    @property
    def parameter(self) -> str | None:
        """The keyword argument at fault: the first that the message names."""
        return first_parameter(str(self))


class InputError(CatalogError):
    """Wrong usage, or a file or value that cannot be used."""

    exit_status = 2
    code = "invalid_input"


class Blocked(CatalogError):
    """The data is unfit to publish. Building again from the same archive would not help."""

    code = "blocked"
