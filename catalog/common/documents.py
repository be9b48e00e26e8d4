"""A user's file, or standard input, as YAML or JSON documents, within stated limits."""

import json
import re
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import yaml

from catalog.common.errors import InputError
from catalog.common.notes import add_note

MAX_BYTES = 512 * 2**20
MAX_YAML_BYTES = 64 * 2**20  # YAML is read some fifty times more slowly than JSON
MAX_DEPTH = 100
MAX_ALIASED_VALUES = 1_000_000

_JSON_START = re.compile(r'\s*(?://.*\n\s*)?(?:\[\s*)*\{\s*["}/]')
_JSON_GAP = re.compile(r"(?:\s|---)*")
_JSON_KEY_OR_BRACE = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*:)?|[{}]')
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls
_HINTS = {
    "{{": "If this is a template, render it first (helm template).",
    "\t": "YAML is indented with spaces, not tabs.",
    "```": "Remove the Markdown fence.",
    "\N{NO-BREAK SPACE}": "Replace the no-break spaces with plain ones.",
}
_TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep, which is the limit."


@dataclass(frozen=True)
class Document:
    source: str
    line: int
    value: Any

    @property
    def where(self) -> str:
        return f"{self.source}, line {self.line}"


def source_name(path: str | Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def read_documents(path: str | Path) -> list[Document]:
    """The documents of a file, or of standard input for `-`. Empty ones are left out."""
    return parse_documents(read_text(path), source_name(path))


def read_text(path: str | Path) -> str:
    """UTF-8, or the UTF-16 that PowerShell's `>` writes."""
    name = source_name(path)
    too_large = InputError(f"{name} is larger than {MAX_BYTES >> 20} MiB, which is the limit.")
    try:
        if str(path) == "-":
            data = _read_to_limit(sys.stdin.buffer)
        elif Path(path).stat().st_size > MAX_BYTES:
            raise too_large
        else:
            with Path(path).open("rb") as file:
                data = _read_to_limit(file)
        if len(data) > MAX_BYTES:
            raise too_large
        if data.startswith(_WORKBOOK_SIGNATURES):
            raise InputError(
                f"{name} is a workbook or a zip archive. Export the sheet as CSV, or unpack it."
            )
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: not UTF-8 text. Save it as UTF-8.") from None


def _read_to_limit(file: BinaryIO) -> bytearray:
    """Reads in pieces, since `read(n)` reserves n bytes however few there are."""
    data = bytearray()
    while len(data) <= MAX_BYTES and (piece := file.read(2**20)):
        data += piece
    return data


def parse_documents(text: str, source: str, *, as_typed: bool = False) -> list[Document]:
    """A YAML stream, or JSON objects one after another.

    YAML's values are what kubectl makes of them: `010` is 8 and `no` is false. With `as_typed`
    they stay text.
    """
    if _JSON_START.match(text):
        found = _json_documents(text, source)
    else:
        found = _yaml_documents(text, source, _TextLoader if as_typed else _KubectlLoader)
    try:
        return [document for document in found if document.value is not None]
    except RecursionError:
        raise InputError(f"{source}: {_TOO_DEEP}") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{source}, line {error.lineno}: invalid JSON: {error.msg}.") from None
    except yaml.MarkedYAMLError as error:
        raise InputError(_yaml_problem(error, text, source)) from None
    except (yaml.YAMLError, ValueError, LookupError) as error:
        # The last two are how PyYAML refuses a value with a wrong tag, such as `!!int x`.
        raise InputError(f"{source}: not YAML or JSON: {str(error).splitlines()[0]}") from None


def _repeated_key(source: str, line: int, key: str, *, is_top: bool) -> InputError:
    """Only the last value would count, and the entry or document before it would vanish."""
    hint = "a `---` missing between two documents" if is_top else "an entry's `- ` or `{` missing"
    return InputError(f"{source}, line {line}: {key[:60]!r} appears twice. Is {hint}?")


def _json_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) < len(pairs):
        raise KeyError
    return value


def _find_repeated_json_key(text: str, start: int, source: str) -> InputError:
    """Finds the repeated key and its line, which the decoder does not report."""
    opened: list[set[str]] = []
    for token in _JSON_KEY_OR_BRACE.finditer(text, start):
        if token[0] == "{":
            opened.append(set())
        elif token[0] == "}":
            opened.pop()
        elif token[2]:
            if (key := json.loads(token[1])) in opened[-1]:
                break
            opened[-1].add(key)
    return _repeated_key(source, text.count("\n", 0, token.start()) + 1, key, is_top=False)


def _json_documents(text: str, source: str) -> Iterator[Document]:
    decoder, start, end, line = json.JSONDecoder(object_pairs_hook=_json_object), 0, 0, 1
    while (gap := _JSON_GAP.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except KeyError:
            raise _find_repeated_json_key(text, start, source) from None
        level = [value] if type(value) in (dict, list) else []
        for _ in range(MAX_DEPTH):
            if not level:
                break
            level = [
                inner
                for outer in level
                for inner in (outer.values() if type(outer) is dict else outer)
                if type(inner) is dict or type(inner) is list
            ]
        if level:
            raise InputError(f"{source}, line {line}: {_TOO_DEEP}")
        yield Document(source, line, value)


class _KubectlLoader(yaml.CSafeLoader):
    """Dates, times such as 1:30 and a bare `=` stay text, as they do for kubectl."""

    def construct_text(self, node: yaml.ScalarNode) -> str:
        return self.construct_scalar(node)

    def construct_number(self, node: yaml.ScalarNode) -> object:
        if ":" in node.value:
            return node.value
        return yaml.CSafeLoader.yaml_constructors[node.tag](self, node)


class _TextLoader(_KubectlLoader):
    """Every value but null stays text."""


for _loader, _tags, _constructor in (
    (_KubectlLoader, ("timestamp", "value"), _KubectlLoader.construct_text),
    (_KubectlLoader, ("int", "float"), _KubectlLoader.construct_number),
    (_TextLoader, ("int", "float", "bool"), _KubectlLoader.construct_text),
):
    for _tag in _tags:
        _loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _constructor)


def _yaml_documents(text: str, source: str, kind: type[_KubectlLoader]) -> Iterator[Document]:
    if len(text) > MAX_YAML_BYTES:
        raise InputError(
            f"{source} is larger than {MAX_YAML_BYTES >> 20} MiB, which is the limit for YAML. "
            f"JSON (kubectl's -o json) may have {MAX_BYTES >> 20} MiB."
        )
    text = textwrap.dedent(text.replace("\r\n", "\n"))  # An indented `---` separates nothing.
    _check_yaml_limits(text, source)
    loader = kind(text)
    while loader.check_node():
        node: Any = loader.get_node()
        _check_mappings(node, source, reads_octal=kind is _KubectlLoader)
        yield Document(source, node.start_mark.line + 1, loader.construct_document(node))


def _check_yaml_limits(text: str, source: str) -> None:
    """Runs before loading, since the C loader recurses without a limit and aliases multiply."""
    values = aliased = 0
    opened: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    for event in yaml.parse(text, _KubectlLoader):
        problem = None
        if isinstance(event, yaml.ScalarEvent):
            values += 1
            sizes[event.anchor] = 1
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
            values += 1
            sizes[event.anchor] = MAX_ALIASED_VALUES + 1  # An alias inside its anchor never ends.
            if len(opened) > MAX_DEPTH:
                problem = _TOO_DEEP
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = values - before
        elif isinstance(event, yaml.AliasEvent):
            values += sizes.get(event.anchor, 0)
            aliased += sizes.get(event.anchor, 0)
            if aliased > MAX_ALIASED_VALUES:
                problem = f"aliases expand past {MAX_ALIASED_VALUES:,} values, which is the limit."
        if problem and event.start_mark:
            raise InputError(f"{source}, line {event.start_mark.line + 1}: {problem}")


def _check_mappings(root: yaml.Node, source: str, *, reads_octal: bool) -> None:
    """A key may repeat only with the same value, as the labels of many Helm charts do."""
    waiting, seen = [root], set()
    for node in waiting:
        if isinstance(node, yaml.ScalarNode) or node in seen:
            continue
        seen.add(node)
        if isinstance(node, yaml.SequenceNode):
            waiting += node.value
            continue
        values: dict[str, Any] = {}
        for key, value in node.value:
            waiting.append(value)
            if not isinstance(key, yaml.ScalarNode) or key.value == "<<":
                continue
            line = key.start_mark.line + 1
            if values.setdefault(key.value, value.value) != value.value:
                raise _repeated_key(source, line, key.value, is_top=node is root)
            if reads_octal and _is_surprising_octal(key.value, value):
                add_note(
                    f"Warning: {source}, line {line}: a leading 0 makes {value.value} octal, so it "
                    f"counts as {int(value.value, 8)}, as it does for kubectl.",
                    "file",
                )


def _is_surprising_octal(key: str, value: yaml.Node) -> bool:
    """File modes are meant to be octal."""
    return (
        value.tag.endswith(":int")
        and re.fullmatch("0+[1-7][0-7]{1,20}", str(value.value)) is not None
        and not key.lower().endswith("mode")
    )


def _yaml_problem(error: yaml.MarkedYAMLError, text: str, source: str) -> str:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    message = f"{source}, line {line}: invalid YAML: {error.problem}."
    near = "".join(text.split("\n", line)[max(0, line - 2) : line])
    return next((f"{message} {hint}" for sign, hint in _HINTS.items() if sign in near), message)
