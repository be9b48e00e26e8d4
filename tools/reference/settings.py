"""The environment variables, from the class Settings."""

from collections.abc import Iterator

from catalog.common.settings import Settings
from tools.reference.markdown import attributes, formats, reference_rows, table


def page() -> Iterator[str]:
    yield "# Settings"
    yield "All are environment variables, and none is required."
    yield from formats("settings")
    yield "## Scraping"
    yield (
        "An endpoint must be https, or http on loopback, where calls have no limit unless you set "
        "one. Raise a rate only where the provider has raised your quota."
    )
    meanings = attributes(Settings)
    yield table(
        ["Variable", "Default", "Meaning"],
        (
            [
                f"`{field.validation_alias or f'CATALOG_{name.upper()}'}`",
                "" if field.default is None else f"`{str(field.default).lower()}`",
                meanings[name][1],
            ]
            for name, field in Settings.model_fields.items()
        ),
    )
    yield "## Sources"
    yield "From `sql/reference/sources.csv`. `catalog status` and `--accept` use these names."
    yield table(["Source", "Supplies", "Fetched"], map(_source, reference_rows("sources")))
    yield "## Limits of doubts"
    yield "From `sql/reference/doubt_limits.csv`. Edit that file to change one."
    yield table(
        ["Limit", "Value", "Meaning", "Real values"],
        (
            [f"`{row['name']}`", row["value"], row["meaning"], row["real_values"]]
            for row in reference_rows("doubt_limits")
        ),
    )


def _source(row: dict[str, str]) -> list[str]:
    when = "Either way"
    if row["needs_credentials"] == "true":
        when = "With an account"
    elif row["is_public_only"] == "true":
        when = "Without an account"
    return [f"`{row['cloud']}/{row['source']}`", row["feeds"].replace(" ", ", "), when]
