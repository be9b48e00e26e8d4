"""What a release's manifest says of the night's troubles."""

from collections.abc import Sequence
from typing import Any

import duckdb

from catalog.common.database import records
from catalog.pipeline.modeling.night import Night
from catalog.pipeline.modeling.units import UnitState

BELIEVED = """
    select
        verdict,
        format(
            '{} in {}: {} ({} in {}), such as {}',
            reason, cloud, explanation, count(*), table_name,
            min(concat_ws(' -> ', concat_ws(' ', key, last_good), coalesce(scraped_value, 'gone')))
        ) as finding
    from all_verdicts
    inner join ref_doubt_reasons using (reason)
    where verdict in ('confirmed', 'accepted')
    group by verdict, cloud, table_name, reason, explanation
    order by all"""


def on_units(states: Sequence[UnitState], night: Night) -> dict[str, Any]:
    failed = [state for state in states if state.error]
    # Where nothing else of a cloud answers, one source's permission or host is not the cause.
    reached = {s.unit.cloud for s in states if s.unit.is_listing and not s.error}
    to_allow = {
        f"{state.unit.cloud}/{state.unit.source}": state.source.allow
        for state in failed
        if not state.has_answered and state.is_optional and state.source.allow
        if state.unit.cloud in reached
    }
    return {
        "incomplete_units": sum(
            state.unit.cloud in night.scraped_clouds
            for state in failed
            if not (state.is_optional or state.is_left_out)
        ),
        "to_allow": to_allow,
    }


def on_doubts(connection: duckdb.DuckDBPyConnection, reason: str) -> dict[str, Any]:
    """`reason` is the user's, for what was accepted."""
    believed = records(connection.execute(BELIEVED))
    ((count,),) = connection.execute("select count(*) from doubts where needs_attention").fetchall()
    return {
        "doubts_needing_attention": count,
        "confirmed": [row["finding"] for row in believed if row["verdict"] == "confirmed"],
        "accepted": [
            {"finding": row["finding"], "reason": reason}
            for row in believed
            if row["verdict"] == "accepted"
        ],
    }
