"""Lets calls that share arguments declare them once, as the fields of a request."""

import inspect
from collections.abc import Callable
from functools import update_wrapper
from typing import ParamSpec, TypeVar

Keywords = ParamSpec("Keywords")
Asked = TypeVar("Asked")
Answer = TypeVar("Answer")


def takes(
    request: Callable[Keywords, Asked],
) -> Callable[[Callable[[Asked], Answer]], Callable[Keywords, Answer]]:
    """Gives a function of one request that request's fields as its keyword arguments."""

    def decorate(answer: Callable[[Asked], Answer]) -> Callable[Keywords, Answer]:
        def call(*args: Keywords.args, **kwargs: Keywords.kwargs) -> Answer:
            return answer(request(*args, **kwargs))

        returns = inspect.signature(answer).return_annotation
        vars(call)["__signature__"] = inspect.signature(request).replace(return_annotation=returns)
        return update_wrapper(call, answer, ("__module__", "__name__", "__qualname__", "__doc__"))

    return decorate
