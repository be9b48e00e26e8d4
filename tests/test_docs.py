"""The manual: its examples print what it shows, its reference is current, its site builds."""

import re
import shutil

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config

from catalog import web
from tests.support import ROOT, invoke
from tools import reference
from tools.doc_outputs import PAGES, examples

WRITTEN = [page for page in PAGES[1:] if page.parent != reference.FOLDER]
# A plan takes seconds, so those whose output is not shown are left to the slow tests.
EXAMPLES = [
    pytest.param(
        example,
        id=f"{page.name}-{number}",
        marks=pytest.mark.slow if "catalog plan" in example.code and not example.output else (),
    )
    for page in PAGES
    for number, example in enumerate(examples(page))
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_examples_run_as_written(example, sample_home, tmp_path):
    printed = example.run(sample_home, tmp_path)
    assert printed
    if example.output is not None:
        assert example.excerpt(printed) == example.output, "Run make docs"


def test_every_output_follows_its_example():
    for page in PAGES:
        shown = [example for example in examples(page) if example.output is not None]
        assert len(re.findall(r"^```text output|^\$ ", page.read_text(), re.M)) == len(shown), page


def test_the_readme_gives_its_four_answers_on_one_screen():
    screen = "\n".join(PAGES[0].read_text().splitlines()[:45])
    answers = re.search(r"^```console\n(.*?)^```", screen, re.M | re.S)[1]
    asked = re.findall(r"^\$ (?:catalog )?(\w+)", answers, re.M)
    assert asked == ["plan", "alternatives", "python", "sql"]


def test_the_shown_files_are_the_examples():
    guide = (ROOT / "docs/guides/check-nodes.md").read_text()
    for name in "machines.csv", "profiles.yaml":
        assert (ROOT / "examples" / name).read_text() in guide


def test_the_manual_can_be_read_in_an_hour():
    assert len(WRITTEN) <= 14
    assert sum(len(page.read_text().split()) for page in WRITTEN) <= 18_000


def test_the_site_has_no_broken_link_and_joins_the_calculators(tmp_path, caplog):
    (tmp_path / "v1").mkdir()
    (tmp_path / "v1/latest.json").touch()
    views = [name for name in web.files() if name.endswith(".html")]
    for name in views:
        assert "manual/" not in web.files()[name].read_text()
        shutil.copy(web.files()[name], tmp_path)

    build(load_config(str(ROOT / "mkdocs.yml"), site_dir=str(tmp_path / "manual")))

    assert [record.getMessage() for record in caplog.records if record.levelname != "INFO"] == []
    assert len(views) == 3
    for name in views:
        assert (tmp_path / name).read_text().count('<a href="manual/index.html">') == 1
    assert "stranded" in (tmp_path / "manual/search/search_index.json").read_text()
    pages = "".join(page.read_text() for page in (tmp_path / "manual").rglob("*.html"))
    assert re.findall(r'<(?:script|link|img)[^>]*(?:src|href)="(?:https?:)?//.*', pages) == []
    assert "```" not in pages


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def exists(target, anchor):
    return target.exists() and (not anchor or anchor in anchors(target))


def test_pages_that_the_code_names_exist():
    folders = ["catalog", "flows", "sql", "tools", "benchmarks", ".github"]
    kinds = {".py", ".sql", ".yml", ".js", ".html"}
    files = [f for folder in folders for f in (ROOT / folder).rglob("*") if f.suffix in kinds]
    named = {
        link
        for file in files
        for link in re.findall(r"(?<![\w/])(docs/[\w/-]+\.md)#?([\w-]*)", file.read_text())
    }
    assert named
    assert [(path, anchor) for path, anchor in named if not exists(ROOT / path, anchor)] == []


def test_the_readme_links_every_page():
    readme = PAGES[0].read_text()
    assert [page for page in PAGES[1:] if str(page.relative_to(ROOT)) not in readme] == []


def test_every_commands_help_has_an_example():
    commands = re.findall(r"^  ([a-z-]+)  ", invoke("--help")[1].partition("Commands:")[2], re.M)
    assert len(commands) >= 14
    assert "...\n" not in invoke("--help")[1].partition("Commands:")[2]  # No summary is cut short.
    assert [name for name in commands if "Example" not in invoke(name, "--help")[1]] == []
