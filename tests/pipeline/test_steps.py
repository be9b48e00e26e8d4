"""Models run side by side, so each must name all that it needs."""

import threading
import time
from datetime import timedelta

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.common import database, models, steps
from catalog.common.errors import CatalogError
from catalog.pipeline.archive.archive import now
from catalog.pipeline.modeling import inputs
from catalog.pipeline.modeling.night import Night
from catalog.releases import published
from catalog.releases.history import rows as history_rows


@given(st.lists(st.sets(st.integers(0, 11)), max_size=12))
def test_every_step_runs_once_and_after_those_that_it_needs(wishes):
    ended = []

    def step(number):
        def run(_):
            before = set(ended)
            time.sleep(number % 3 / 1000)
            ended.append(number)
            return before

        return run

    earlier = [{other for other in wish if other < number} for number, wish in enumerate(wishes)]
    made = [step(number) for number in range(len(wishes))]
    with database.connect() as connection:
        saw = steps.run(
            connection, {made[n]: [made[e] for e in earlier[n]] for n in range(len(made))}
        )
    assert sorted(ended) == list(range(len(made)))
    assert all(needed <= saw[each] for each, needed in zip(made, earlier, strict=True))


def test_a_failure_stops_the_steps_that_run_and_those_that_wait():
    started, interrupted, later = threading.Event(), threading.Event(), []

    def endless(cursor):
        started.set()
        time.sleep(0.2)  # So that the first interrupt finds no statement.
        try:
            cursor.execute("select max(hash(range)) from range(10_000_000_000)").fetchall()
        except duckdb.InterruptException:
            interrupted.set()

    def broken(cursor):
        started.wait()
        cursor.execute("from nowhere")

    with database.connect() as connection, pytest.raises(duckdb.CatalogException, match="nowhere"):
        steps.run(connection, {endless: [], broken: [], later.append: [broken]})
    assert interrupted.is_set()
    assert later == []


OBJECTS = """
    select table_name, if(table_type = 'VIEW', 'view', 'table') from information_schema.tables
    union
    select function_name || '()', if(function_type = 'macro', 'macro', 'macro table')
    from duckdb_functions() where not internal"""


@pytest.fixture(scope="module")
def built():
    """A database with every model, built on no scrapes, and the names and kinds of its objects."""
    with database.connect() as connection:
        published.load(connection, None, "previous_")
        history_rows.create_view(connection, "previous_rate_history", [])
        given = inputs.load(connection, Night(now(), timedelta(7)), [], None)
        before = set(connection.execute(OBJECTS).fetchall())
        models.run(connection, inputs=given)
        yield connection, set(connection.execute(OBJECTS).fetchall()) - before


@pytest.mark.parametrize("model", models.models(), ids=lambda model: model.path.name)
def test_a_model_needs_nothing_but_what_the_runner_sees_in_it(built, model):
    connection, objects = built
    needed = set(model.uses)
    for earlier in reversed(models.models()):
        if earlier.creates & needed:
            needed |= earlier.creates | earlier.uses
    drops = [f"drop {kind} {name.strip('()')}" for name, kind in objects if name not in needed]
    with connection.cursor() as cursor:  # Closing it rolls back.
        cursor.execute(";".join(["begin", *drops]))
        model(cursor)
    assert model.creates <= {name for name, _ in objects}


@pytest.mark.parametrize(
    ("query", "tables"),
    [
        ("from a, b", {"a", "b"}),
        ("select * from query_table('a') join main.b using (x)", {"a", "b"}),
        ('select (select 1 from "A"), x from b where x in (from c)', {"a", "b", "c"}),
        ("with a as (from a), b as (from a) from b, c", {"a", "c"}),
        ("with a as (from b) from main.a", {"a", "b"}),
        ("with a as (select 1) from some_macro('a', rows := 'b')", {"b"}),
        ("select 'from a', extract(year from b) from c -- join d", {"c"}),
    ],
)
def test_the_runner_sees_every_table_that_a_model_reads(tmp_path, query, tables):
    (tmp_path / "m.sql").write_text(f"create or replace table m as {query}\n;")
    assert {name for name in models.read(tmp_path / "m.sql").uses if "(" not in name} == tables


def test_a_model_that_sqlglot_cannot_parse_must_declare_its_inputs(tmp_path):
    path, sql = tmp_path / "m.sql", "create or replace table m as select (1 +) from a;"
    path.write_text(sql)
    with pytest.raises(CatalogError, match="-- needs:"):
        models.read(path)
    path.write_text(f"-- needs: a, b\n{sql}")
    assert models.read(path).uses >= {"a", "b"}
