"""The manual's reference, made from the code: python -m tools.reference"""

from pathlib import Path

from tools.reference import commands, inputs, library, profiles, queries, releases, schema, settings
from tools.reference.markdown import ROOT, formats

FOLDER = ROOT / "docs" / "reference"
NOTICE = "<!-- Written by `make docs`. Edit what tools/reference reads, not this file. -->"


def pages() -> dict[Path, str]:
    blocks = {
        "commands": commands.page(),
        "inputs": inputs.page(),
        "library": library.page(),
        "pages": ["# Links and marks of the web pages", *formats("pages")],
        "profiles": profiles.page(),
        "queries": queries.page(),
        "releases": releases.page(),
        "schema": schema.page(),
        "settings": settings.page(),
    }
    return {
        FOLDER / f"{name}.md": "\n\n".join([*filter(None, page), NOTICE]) + "\n"
        for name, page in blocks.items()
    }
