"""Rewrites the outputs that the manual shows, from the sample: python -m tools.doc_outputs

An example is a `python` block, or a `sh` block of `catalog` commands. A block that follows it and
is marked `text output` shows its standard output, and `text output 2 4` only those paragraphs.
In a `console` block, each line after a `$` is an example, shown with its first table if it has any.
tests/test_docs.py runs the examples, and fails where an output is no longer true.
"""

import io
import os
import re
import shlex
import shutil
import tempfile
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from tests.fakes import nights
from tests.support import ROOT, invoke

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*/*.md"))]
LINES = r"(?:(?!```).*\n)*"
EXAMPLE = re.compile(
    rf"^```(?P<language>sh|python)\n(?P<code>{LINES})```\n"
    rf"(?:\n```text output(?P<paragraphs>[ \d]*)\n(?P<output>{LINES})```\n)?",
    re.M,
)
PROMPT = re.compile(r"^\$ (?P<code>.*\n)(?P<output>(?:(?!```).+\n)*)", re.M)


@dataclass(frozen=True)
class Example:
    language: str
    """`sh` or `python`."""
    code: str
    output: str | None
    """What the page shows. None if it shows nothing."""
    paragraphs: tuple[int, ...] | None
    """The paragraphs of the output to show, from 1. Empty for all, and None for the first table."""

    @classmethod
    def of(cls, found: re.Match[str]) -> "Example":
        if found.re is PROMPT:
            program, *arguments = shlex.split(found["code"])
            if program == "python":
                return cls("python", f"{arguments[-1]}\n", found["output"], None)
            return cls("sh", found["code"], found["output"], None)
        paragraphs = tuple(map(int, (found["paragraphs"] or "").split()))
        return cls(found["language"], found["code"], found["output"], paragraphs)

    def run(self, sample_home: Path, folder: Path) -> str:
        """Its standard output. It runs in this process, since a new one takes most of a second."""
        furnish(folder, sample_home)
        printed = io.StringIO()
        settings = patch.dict(os.environ, environment(folder / "home"), clear=True)
        with settings, chdir(folder):
            if self.language == "python":
                with redirect_stdout(printed):
                    exec(self.code, {})
            for arguments in self.commands():
                status, output, messages = invoke(*arguments)
                assert status == 0, f"catalog {shlex.join(arguments)}\n{messages}"
                printed.write(output)
        return printed.getvalue()

    def commands(self) -> list[list[str]]:
        """The arguments of each line of a `sh` block."""
        if self.language != "sh":
            return []
        before, *lines = re.split(r"^catalog ", self.code, flags=re.M)
        assert not before, f"A `sh` block has only `catalog` commands:\n{self.code}"
        return [shlex.split(line) for line in lines]

    def excerpt(self, printed: str) -> str:
        """The part of what was printed that the page should show."""
        paragraphs = re.split(r"\n{2,}", re.sub(r" +\n", "\n", printed).strip("\n"))
        if self.paragraphs is None:
            paragraphs = [each for each in paragraphs if "\n---" in each][:1] or paragraphs
        elif self.paragraphs:
            paragraphs = [paragraphs[number - 1] for number in self.paragraphs]
        return "\n\n".join(paragraphs) + "\n"


def examples(page: Path) -> list[Example]:
    text = page.read_text("utf-8")
    return [Example.of(found) for form in (EXAMPLE, PROMPT) for found in form.finditer(text)]


def furnish(folder: Path, sample_home: Path) -> None:
    """Gives an empty folder its own copies of the home and of examples/."""
    shutil.copytree(sample_home, folder / "home")
    shutil.copytree(ROOT / "examples", folder / "examples")


def environment(home: Path) -> dict[str, str]:
    """This environment without the user's own settings, and with a terminal of a fixed width."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("CATALOG_")}
    return kept | {"CATALOG_HOME": str(home), "COLUMNS": "100"}


def rewrite(page: Path, sample_home: Path) -> None:
    def with_new_output(found: re.Match[str]) -> str:
        example = Example.of(found)
        if example.output is None:
            return found[0]
        with tempfile.TemporaryDirectory() as folder:
            printed = example.run(sample_home, Path(folder))
        before = found.string[found.start() : found.start("output")]
        after = found.string[found.end("output") : found.end()]
        return before + example.excerpt(printed) + after

    text = EXAMPLE.sub(with_new_output, page.read_text("utf-8"))
    page.write_text(PROMPT.sub(with_new_output, text), "utf-8")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        with patch.dict(os.environ, environment(home), clear=True):
            nights.build(sample=True)
        for page in PAGES:
            rewrite(page, home)


if __name__ == "__main__":
    main()
