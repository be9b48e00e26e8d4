"""What a release's database holds beside its rows: macros, views and comments."""

from duckdb import DuckDBPyConnection

from catalog.common.database import literal
from catalog.common.marts import marts
from catalog.common.models import models


def add_macros_and_views(connection: DuckDBPyConnection) -> None:
    views = {mart.name for mart in marts().values() if mart.view}
    for model in models():
        if model.path.parent.name == "macros" or model.creates & views:
            model(connection)


def add_comments(connection: DuckDBPyConnection) -> None:
    listed = "select view_name from duckdb_views() where database_name = current_database()"
    views = {name for (name,) in connection.execute(listed).fetchall()}
    comments = []
    for mart in marts().values():
        kind = "view" if mart.name in views else "table"
        comments.append(f"comment on {kind} {mart.name} is {literal(mart.summary)}")
        comments += [
            f'comment on column {mart.name}."{name}" is {literal(column.description)}'
            for name, column in mart.columns.items()
        ]
    connection.execute(";".join(["begin", *comments, "commit"]))
