"""The calculator and the catalogue's views: static files that stand beside `v1/`."""

from contextlib import suppress
from pathlib import Path

from catalog.common.storage import Store

STATIC = Path(__file__).parent / "static"
ENTRY = "index.html"


def files() -> dict[str, Path]:
    """By published name. The pages come last, so that they never name a file not yet there."""
    found = {
        path.relative_to(STATIC).as_posix(): path
        for path in sorted(STATIC.rglob("*"))
        if path.is_file()
    }
    return dict(
        sorted(found.items(), key=lambda item: (item[0].endswith(".html"), item[0] == ENTRY))
    )


def install(store: Store) -> None:
    """Write the files that are missing or differ."""
    for name, path in files().items():
        data = path.read_bytes()
        with suppress(FileNotFoundError):
            if store.read(name) == data:
                continue
        store.write(name, data)
