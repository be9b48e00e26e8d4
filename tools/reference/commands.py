"""The commands and their options, from their help texts."""

import inspect
from collections.abc import Iterator
from typing import Any

import typer

from catalog.cli.main import app
from catalog.nodes.kubelet.targets import TARGETS
from tools.reference.markdown import formats, plain, table


def page() -> Iterator[str]:
    commands = typer.main.get_command(app).commands
    yield "# Commands"
    yield "`catalog COMMAND --help` prints the same, and `catalog --version` the version."
    yield table(
        ["Command", "Does"],
        ([f"[`{name}`](#{name})", each.help.partition("\n")[0]] for name, each in commands.items()),
    )
    for name, command in commands.items():
        about, *examples = inspect.cleandoc(command.help).replace("\b\n", "").split("Example: ")
        yield f"## {name}"
        yield plain(about.strip())
        yield "\n".join(["```bash", *map(str.strip, examples), "```"])
        yield table(["Option", "Takes", "Default", "Meaning"], map(_row, command.params))
    yield "## Kubelet configurations"
    yield table(
        ["`--for`", "Writes"],
        ([f"`{name}`", getattr(write, "func", write).__doc__] for name, write in TARGETS.items()),
    )
    yield from formats("commands")


def _row(parameter: Any) -> list[str]:
    if parameter.param_type_name == "argument":
        name = (parameter.metavar or parameter.name.upper()).strip("[]")
        return [f"`{name}`", "", "", plain(parameter.help or "")]
    names = ", ".join(f"`{name}`" for name in (*parameter.opts, *parameter.secondary_opts))
    default = getattr(parameter.default, "value", parameter.default)
    shown = "" if default is None or default is False else "on" if default is True else default
    return [names, _takes(parameter), plain(str(shown)), plain(parameter.help or "")]


def _takes(option: Any) -> str:
    if option.is_flag:
        return ""
    if option.type_descriptor.is_choice:
        return ", ".join(f"`{choice.value}`" for choice in option.type_descriptor.choices)
    kind = "NUMBER" if option.type_descriptor.annotation in (int, float) else "TEXT"
    return f"`{option.metavar or kind}`" + (", repeatable" if option.multiple else "")
