"""One way to drive Chromium and Firefox, with a real pointer and real keys."""

import time

PATIENCE_SECONDS = 60
WHOLE = """return !document.querySelector("main").hidden
    && !!document.querySelector('[aria-busy="false"]')
    && !document.querySelector('[aria-busy="true"]')"""


class Chromium:
    """A Playwright page, with the methods of `firefox.Firefox`."""

    def __init__(self, page):
        self._page = page

    def visit(self, url):
        self._page.goto(url)

    def run(self, body, *arguments):
        return self._page.evaluate(f"all => (function () {{ {body} }})(...all)", list(arguments))

    def click_at(self, x, y, times):
        self._page.mouse.click(x, y, click_count=times)

    def keys(self, text):
        self._page.keyboard.type(text)

    def back(self):
        self._page.go_back(wait_until="commit")

    def resize(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})


class Walker:
    """A visitor to one site."""

    def __init__(self, browser, url):
        self.browser, self.url, self.run = browser, url, browser.run

    def until(self, body, *arguments):
        """A script fails while the next page loads."""
        deadline, outcome = time.monotonic() + PATIENCE_SECONDS, None
        while time.monotonic() < deadline:
            try:
                if outcome := self.run(body, *arguments):
                    return outcome
            except Exception as error:
                outcome = error
            time.sleep(0.05)
        raise AssertionError(f"Never true: {body} {arguments}: {outcome}")

    def whole(self):
        self.until(WHOLE)

    def start(self, link, width=1440, height=800):
        """As in a new tab."""
        self.browser.visit(f"{self.url}/calculator/icon.svg")
        self.run("sessionStorage.clear()")
        self.browser.resize(width, height)
        self.browser.visit(f"{self.url}/{link}")
        self.whole()

    def moving(self, act):
        """Does what leads to another link, and waits for its view."""
        before = self.run("return location.href")
        act()
        self.until("return location.href !== arguments[0]", before)
        self.whole()

    def follow(self, selector):
        self.moving(lambda: self.click(selector))

    def back(self):
        self.moving(self.browser.back)

    def of_all(self, selector, expression):
        """The expression's value for each matching element, which it calls `each`."""
        found = "[...document.querySelectorAll(arguments[0])]"
        return self.run(f"return {found}.map((each) => {expression})", selector)

    def texts(self, selector):
        return self.of_all(selector, "each.textContent")

    def text(self, selector):
        return self.texts(selector)[0]

    def box(self, selector):
        return self.of_all(selector, "each.getBoundingClientRect().toJSON()")[0]

    def reach(self, selector):
        """Scrolls to it, unless it is in sight and under nothing."""
        self.run(
            """const element = document.querySelector(arguments[0]);
            const { x, y, width, height } = element.getClientRects()[0];
            if (!element.contains(document.elementFromPoint(x + width / 2, y + height / 2))) {
                element.scrollIntoView({ block: "center" });
            }""",
            selector,
        )

    def click(self, selector, times=1):
        self.reach(selector)
        box = self.of_all(selector, "each.getClientRects()[0]?.toJSON()")[0]
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.browser.click_at(round(x), round(y), times)

    def focus(self, selector):
        self.run(
            "const it = document.querySelector(arguments[0]); it.focus(); it.select?.()", selector
        )

    def type(self, selector, text):
        self.focus(selector)
        self.browser.keys(text)

    def press(self, selector):
        self.type(selector, "\n")

    def select(self, selector, value):
        self.run(
            """const select = document.querySelector(arguments[0]);
            select.value = arguments[1];
            for (const kind of ["input", "change"]) {
                select.dispatchEvent(new Event(kind, { bubbles: true }));
            }""",
            selector,
            value,
        )
        self.whole()

    def value(self, selector):
        return self.of_all(selector, "each.value")[0]

    def has_focus(self, selector):
        return self.run("return document.activeElement.matches(arguments[0])", selector)
