"""The value of `pricing`, in the form that the macro `rates_for` takes."""

import re

from duckdb import DuckDBPyConnection

from catalog.common.errors import InputError
from catalog.nodes.lookup import suggestions

HOURS_A_MONTH = 730
ON_DEMAND, SPOT = "on-demand", "spot"
TERMS = ("1", "3")
PAYMENTS = ("no_upfront", "partial_upfront", "all_upfront")
EXAMPLE = "savings_plan_compute:3:all_upfront"


def checked(connection: DuckDBPyConnection, typed: str) -> str:
    """Normalises the value to `on-demand`, `spot`, `1yr`, `3yr` or PLAN[:YEARS[:PAYMENT]]."""
    plan, *details = (re.sub(r"[\s_-]+", "_", part.strip()) for part in typed.lower().split(":"))
    plan = plan.replace("ondemand", "on_demand")
    if plan in ("on_demand", SPOT) and not details:
        return plan.replace("_", "-")
    if not details and _years(plan) in TERMS:
        return f"{_years(plan)}yr"
    is_commitment = dict(connection.execute("select plan, is_commitment from plans").fetchall())
    if plan not in is_commitment or len(details) > 2:
        hint = "" if plan in is_commitment else suggestions(plan, is_commitment)
        raise InputError(
            f"`pricing=` {typed[:100]!r} is not known.{hint} Give on-demand, spot, 1yr, 3yr, "
            f"or one plan such as {EXAMPLE}. The plans are {', '.join(sorted(is_commitment))}."
        )
    if is_commitment[plan]:
        return _commitment(plan, *details)
    if details:
        raise InputError(f"`pricing={plan}` has no term and no payment option.")
    return plan


def _years(text: str) -> str:
    return re.sub(r"_?(y|yrs?|years?)$", "", text)


def _commitment(plan: str, term: str = "", payment: str = "") -> str:
    if (years := _years(term)) not in TERMS:
        raise InputError(f"`pricing={plan}` needs a term of 1 or 3 years: {plan}:1 or {plan}:3.")
    if payment and payment not in PAYMENTS:
        raise InputError(f"No payment option {payment[:100]!r}. Give {', '.join(PAYMENTS)}.")
    return ":".join(filter(None, [plan, years, payment]))
