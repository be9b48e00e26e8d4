"""Lets commands that share options declare them once."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command an option for each field of its first parameter, a dataclass.

    An option of the command's own takes the place of a shared one of its name, and a
    required one comes first.
    """
    first, *own = inspect.signature(command).parameters.values()
    shared = dict(inspect.signature(first.annotation).parameters)
    for parameter in own:
        shared.pop(parameter.name, None)

    @wraps(command)
    def run(**values: Any) -> None:
        command(first.annotation(**{name: values.pop(name) for name in shared}), **values)

    every = sorted((*shared.values(), *own), key=lambda each: each.default is not each.empty)
    parameters = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in every]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    run.__dict__["__signature__"] = inspect.Signature(parameters)
    return run
