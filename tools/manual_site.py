"""MkDocs' hooks, which make a site of pages that are written to be read in the repository too.

A manual that is built into a folder of an exported site gets a link from that site's pages.
"""

import re
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).parent.parent
TOP_PAGES = {
    "README.md": "index.md",
    **{name: name for name in ("CONTRIBUTING.md", "CHANGELOG.md", "CREDITS.md")},
}
LAST_VIEW = re.compile(r'(<a href="catalogue\.html" data-view[^\n]*\n)(?= *</nav>)')


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for name, place in TOP_PAGES.items():
        text = (ROOT / name).read_text("utf-8").replace("](docs/", "](")
        files.append(File.generated(config, place, content=text))
    return files


def on_page_markdown(markdown: str, **_: Any) -> str:
    markdown = re.sub(r"^```text output.*", "```text", markdown, flags=re.M)
    return markdown.replace("](../../", "](../")


def on_post_build(config: MkDocsConfig) -> None:
    manual = Path(config.site_dir)
    if not (manual.parent / "v1" / "latest.json").exists():
        return
    link = f'      <a href="{manual.name}/index.html">Manual</a>\n'
    for page in manual.parent.glob("*.html"):
        page.write_text(
            LAST_VIEW.sub(lambda last: last[0] + link, page.read_text("utf-8")), "utf-8"
        )
