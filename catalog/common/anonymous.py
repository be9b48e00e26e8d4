"""HTTP requests that carry no credential, and so must say who sends them."""

from importlib.metadata import version

import requests

USER_AGENT = f"instance-catalog/{version('instance-catalog')}"


def session() -> requests.Session:
    named = requests.Session()
    named.headers["User-Agent"] = USER_AGENT
    return named


def get(url: str, timeout: float, stream: bool = False) -> requests.Response:
    return requests.get(url, headers={"User-Agent": USER_AGENT}, timeout=timeout, stream=stream)
