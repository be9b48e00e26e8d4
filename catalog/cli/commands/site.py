"""`catalog site`: the calculator and the releases on loopback."""

from contextlib import suppress
from typing import Annotated

import typer

from catalog.cli.render.messages import say_note
from catalog.cli.render.output import ReleaseOption, note
from catalog.common.errors import CatalogError


def site(
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port on 127.0.0.1; 0 takes a free one.")
    ] = 8000,
    release: ReleaseOption = None,
) -> None:
    """Serve the web pages and the releases on this machine.

    Example: catalog site --port 8080
    """
    from catalog.releases.open import open_release
    from catalog.web.server import Site

    opened = open_release(release)
    say_note(opened.note)
    opened.check()
    try:
        server = Site(opened.releases.store, port)
    except OSError as error:
        raise CatalogError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        ) from None
    with server, suppress(KeyboardInterrupt):
        note("The calculator is at the address below. Ctrl-C stops it.")
        print(server.url + (f"#release={opened.version}" if release else ""), flush=True)
        server.serve_forever()
