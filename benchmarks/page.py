"""The calculator in Chromium: the bytes of a first answer, and the time from a key to a frame.

CATALOG_HOME must name a full-size release, and chromium must be on PATH: python -m benchmarks.page
"""

import gzip
import shutil
import sys
from statistics import median, quantiles
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page

from catalog import web
from catalog.common import locations
from catalog.web.server import Site
from tests.consumers.browser import chromium, visit
from tests.consumers.small_releases import running

KEYSTROKES = {1: 40, 5: 100, 20: 40}
"""By the number of kinds of pod."""
PAUSE_MILLISECONDS = 100
"""Between a frame and the next key, as for a quick typist."""
TARGETS = {5: " (target 100 ms)"}
# A task queued from an animation frame runs once that frame is laid out and painted.
STOPWATCH = """() => {
    window.lap = new Promise((done) => addEventListener("keydown", ({ timeStamp }) =>
        addEventListener("input", () => requestAnimationFrame(() => setTimeout(() => done([
            performance.now() - timeStamp, document.querySelector("#answer").textContent,
        ]))), { once: true }), { once: true }));
}"""


def first_answer(browser: Browser, site: Site, url: str) -> None:
    """Every file that the page asks for with an empty cache, gzipped as a static host would."""
    with browser.new_page() as page:
        paths = []
        page.on("request", lambda request: paths.append(urlsplit(request.url).path[1:]))
        visit(page, url)
    size = sum(len(gzip.compress(site.read(path or web.ENTRY), 6)) for path in paths)
    print(f"First answer: {size / 1000:.0f} KB gzipped in {len(paths)} files (target 500 KB)")


def mix(kinds: int) -> str:
    return "&".join(
        f"pod={100 + 130 * kind}m,{200 + 770 * (kind * 7 % 11)}Mi,{20 + kind * 9 % 50}"
        for kind in range(kinds)
    )


def keystrokes(page: Page, count: int) -> tuple[list[float], list[float]]:
    """The milliseconds of each: on the clock, and of CPU on the page's thread."""
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_so_far() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return 1000 * next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    page.get_by_label("Count").first.press("End")
    on_clock, on_cpu, answer = [], [], ""
    for stroke in range(count):
        page.wait_for_timeout(PAUSE_MILLISECONDS)
        page.evaluate(STOPWATCH)
        cpu_before, answer_before = cpu_so_far(), answer
        page.keyboard.press("Backspace" if stroke % 2 else str(stroke // 2 % 10))
        milliseconds, answer = page.evaluate("window.lap")
        assert "$" in answer and answer != answer_before, "the frame came before the new answer"
        on_clock.append(milliseconds)
        on_cpu.append(cpu_so_far() - cpu_before)
    return on_clock, on_cpu


def spread(milliseconds: list[float]) -> str:
    p95 = quantiles(milliseconds, n=20, method="inclusive")[-1]
    return f"median {median(milliseconds):.0f} ms, p95 {p95:.0f} ms"


def main() -> None:
    program = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    site = Site(locations.releases(), 0)
    with running(site) as url, chromium(program) as browser:
        first_answer(browser, site, url)
        for kinds, count in KEYSTROKES.items():
            with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
                on_clock, on_cpu = keystrokes(visit(page, url, mix(kinds)), count)
                types = page.locator("#tally").inner_text().split()[2]
            print(
                f"Keystroke to frame, kinds of pod: {kinds}, types ranked: {types}. "
                f"{spread(on_clock)}{TARGETS.get(kinds, '')}; CPU {spread(on_cpu)}"
            )


if __name__ == "__main__":
    main()
