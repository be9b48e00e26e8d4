"""Writes Terraform's language as `terraform fmt` would."""

import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple


class Expression(NamedTuple):
    """Written without the quotes that a `str` would get."""

    text: str


class Block:
    def __init__(self, header: str, *blocks: "Block | None", **attributes: object) -> None:
        """Blocks and attributes that are None or empty are left out."""
        self.header = header
        self.blocks = [block for block in blocks if block]
        self.attributes = {k: v for k, v in attributes.items() if v not in (None, [], {})}

    def lines(self) -> Iterator[str]:
        width = max(map(len, self.attributes), default=0)
        yield f"{self.header} {{"
        yield from (f"  {name:<{width}} = {_value(v)}" for name, v in self.attributes.items())
        for block in self.blocks:
            yield ""
            yield from (f"  {line}".rstrip() for line in block.lines())
        yield "}"

    def __str__(self) -> str:
        return "\n".join(self.lines())


def _value(value: object) -> str:
    if isinstance(value, Expression):
        return value.text
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{_value(k)} = {_value(v)}' for k, v in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return json.dumps(value).replace("${", "$${").replace("%{", "%%{")
