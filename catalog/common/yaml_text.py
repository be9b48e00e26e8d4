"""Writes YAML whose strings every parser reads as strings."""

import re

import yaml

# Parsers disagree on what else is text: kubectl's takes y for true, and 08 and 1e3 for numbers.
_WORD = re.compile(r"[A-Za-z/][\w./-]*", re.ASCII)
_KEYWORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}


def is_plain(text: str) -> bool:
    """Whether it needs no quotes."""
    return bool(_WORD.fullmatch(text)) and text.lower() not in _KEYWORDS


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = None if is_plain(data) else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_str)


def to_yaml(*documents: object) -> str:
    return yaml.dump_all(documents, Dumper=_Dumper, sort_keys=False, width=1000)
