"""Decides how a run reads each cloud: with an account, from public sources, or not at all."""

import logging
from dataclasses import replace

from catalog.common.errors import CatalogError
from catalog.common.storage import in_parallel
from catalog.pipeline.archive.archive import Archive
from catalog.pipeline.archive.selection import has_used_account
from catalog.pipeline.request import RunRequest
from catalog.pipeline.sources.errors import NoCredentialsError
from catalog.pipeline.sources.session import Session

log = logging.getLogger(__name__)


def settle(request: RunRequest, session: Session, archive: Archive) -> RunRequest:
    """Signs in, and returns the request as it can be carried out.

    A cloud turns to public sources only if nobody meant to use an account for it. Otherwise its
    units are attempted and fail, so that a sign-in that has broken does not go unnoticed.
    """
    failures = _sign_in(request, session)
    absent = {cloud for cloud, failure in failures.items() if failure.are_absent}
    expected = {cloud for cloud in absent if has_used_account(archive, cloud)}
    expected |= {source.cloud for source in request.sources() if source.option} & absent
    public = request.public_clouds | (absent - expected)
    request = replace(request, public_clouds=public)
    readable = [cloud for cloud in request.clouds if request.listing(cloud)]

    if unasked := [cloud for cloud in readable if cloud in public and cloud in failures]:
        log.info(
            f"{', '.join(unasked)}: no credentials found, so public sources are used. "
            "They give prices and shapes, but no zones."
        )
    for cloud in request.clouds:
        remedy = failures[cloud].remedy if cloud in failures else "sign in and leave out `public=`"
        if cloud not in readable:
            log.info(f"{cloud}: not scraped, as it has no public source. To add it, {remedy}.")
        elif cloud in failures and cloud not in public:
            log.warning(f"{cloud}: no credentials: {remedy}.")
    if all(cloud in failures and cloud not in absent for cloud in readable):
        raise CatalogError(
            "Nothing can be scraped without credentials. `catalog run --public` reads AWS, GCP "
            "and Azure without any."
        )
    return replace(request, clouds=readable)


def _sign_in(request: RunRequest, session: Session) -> dict[str, NoCredentialsError]:
    """Returns the failures. Each cloud's search for credentials can take seconds."""

    def attempt(cloud: str) -> NoCredentialsError | None:
        try:
            session.account(cloud)
        except NoCredentialsError as failure:
            return failure
        return None

    clouds = sorted({source.cloud for source in request.sources() if source.needs_credentials})
    outcomes = zip(clouds, in_parallel(attempt, clouds), strict=True)
    return {cloud: failure for cloud, failure in outcomes if failure}
