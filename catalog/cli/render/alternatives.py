"""What `catalog alternatives` prints."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields

from catalog.api.alternatives import Alternative, Alternatives, Total
from catalog.cli.render.messages import say_notes
from catalog.cli.render.output import Format, print_rows, printable, wrapped
from catalog.cli.render.text_table import TextRow, figure, money, percent, text_table
from catalog.common.wording import counted, dollars

MOST_SHOWN = 15
TITLES = {
    "type": "another type",
    "architecture": "another architecture",
    "region": "another region",
    "cloud": "another cloud",
    "1yr": "commit for 1 year",
    "3yr": "commit for 3 years",
}


def render(found: Alternatives, form: Format) -> None:
    say_notes(found.notes)
    if form is Format.json:
        print("[" + ",\n ".join(map(json.dumps, found.to_records())) + "]")
    elif form is Format.csv:
        columns = [each.name for each in fields(Alternative)]
        print_rows(columns, ([*record.values()] for record in found.to_records()), form)
    else:
        report = _of_fleet(found) if len(found.today) > 1 else _of_one(found)
        print(printable("\n".join(report)))


def _of_one(found: Alternatives) -> Iterator[str]:
    (today,) = found.today
    if today.reason:
        yield wrapped(f"{_machines(today, today.count)} has no price. {today.reason}")
        return
    yield f"{_machines(today, today.count)}: {dollars(found.usd_per_month)} a month on demand.\n"
    yield text_table(
        [
            {
                "change": TITLES[row.change],
                "to": _target(row) if row.to_cloud else "nothing cheaper is listed",
                "$ a\nmonth": money(row.to_usd_per_month),
                **_saving(row.saving_usd_per_month, row.usd_per_month),
                "notes": _remarks(row),
            }
            for row in found
        ]
    )
    yield "\nAn alternative has at least the same memory, CPU work, local disk and accelerators."


def _of_fleet(found: Alternatives) -> Iterator[str]:
    unpriced = [row for row in found.today if row.reason]
    machines, left_out = (sum(row.count for row in rows) for rows in (found.today, unpriced))
    priced = f" {machines - left_out:,} have a price, and" if unpriced else " They"
    yield (
        f"The fleet has {counted(machines, 'machine')}.{priced} cost "
        f"{dollars(found.usd_per_month)} a month on demand.\n"
    )
    yield text_table([_total_row(total, found.usd_per_month) for total in found.totals])
    yield "Each change starts from today's fleet, so the savings cannot be added up."
    yield from _largest_savings(found)
    if unpriced:
        yield f"\nWithout a price: {counted(left_out, 'machine')}"
        counts = Counter[tuple[str, str | None]]()
        for row in unpriced:
            counts[_machines(row, 1), row.reason] += row.count
        for (machine, reason), count in counts.most_common(MOST_SHOWN):
            yield wrapped(f"{count:,} × {machine}: {reason}")
        if len(counts) > MOST_SHOWN:
            yield f"and {len(counts) - MOST_SHOWN:,} more kinds"
    yield "\n--format csv lists every machine and change."


def _total_row(total: Total, today: float) -> TextRow:
    return {
        "change": TITLES[total.change],
        "machines": figure(total.machines),
        **_saving(total.saving_usd_per_month, today),
        "of which rests on an\ninferred CPU score": money(total.inferred_usd_per_month or None),
    }


def _largest_savings(found: Alternatives) -> Iterator[str]:
    """Rows that differ only in their names are shown as one."""
    alike: dict[str, dict[object, list[Alternative]]] = defaultdict(lambda: defaultdict(list))
    for row in found:
        if row.saving_usd_per_month:
            alike[row.change][row.instance_type, row.region, row.os].append(row)
    for change in filter(alike.__contains__, TITLES):
        groups = sorted(alike[change].values(), key=lambda rows: -_saved(rows))
        cut = f": the largest {MOST_SHOWN} of {len(groups):,}" if len(groups) > MOST_SHOWN else ""
        yield f"\n{TITLES[change].capitalize()}{cut}"
        yield text_table([_group_row(rows) for rows in groups[:MOST_SHOWN]])


def _group_row(rows: Sequence[Alternative]) -> TextRow:
    return {
        "from": _machines(rows[0], sum(row.count for row in rows)),
        "to": _target(rows[0]),
        **_saving(_saved(rows), sum(row.usd_per_month or 0 for row in rows)),
        "notes": _remarks(rows[0]),
    }


def _saved(rows: Sequence[Alternative]) -> float:
    return sum(row.saving_usd_per_month or 0 for row in rows)


def _saving(usd: float | None, today: float | None) -> TextRow:
    share = usd / today if usd is not None and today else None
    return {"saves, $\na month": money(usd), "saves": percent(share)}


def _machines(row: Alternative, count: int) -> str:
    times = f"{count:,} × " if count != 1 else ""
    place = f" in {row.region[:40]}" if row.region else ""
    system = f" with {row.os[:40]}" if row.os != "linux" else ""
    return f"{times}{(row.instance_type or '(no type)')[:60]}{place}{system}"


def _target(row: Alternative) -> str | None:
    return {
        "region": row.to_region,
        "cloud": f"{row.to_cloud} {row.to_instance_type} in {row.to_region}",
        "1yr": row.to_pricing_plan,
        "3yr": row.to_pricing_plan,
    }.get(row.change, row.to_instance_type)


def _remarks(row: Alternative) -> str:
    age = row.price_age_days is not None and f"price {row.price_age_days:.0f} days old"
    lost = "less the sustained-use discount" if row.lost_discount_usd_per_month else None
    inferred = row.is_score_inferred and "inferred score"
    return "; ".join(each for each in (inferred, lost, age) if each)
