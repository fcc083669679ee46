"""The databases' schema, derived from the tables' declarations."""

from snakedoop import sql
from snakedoop.model.tables import Table


def key_of(table: Table, prefix: list[str]) -> list[str]:
    return [*prefix, *table.key] if table.key else []


def _references(table: Table, tables: dict[str, Table]) -> dict[str, Table]:
    return {c.name: tables[c.refers_to] for c in table.columns if c.refers_to in tables}


def create_table(
    table: Table, types: dict[str, str], prefix: list[str], unique: bool, tables: dict[str, Table]
) -> str:
    """Return the CREATE TABLE. Foreign keys are declared but not enforced, so orphans are kept."""
    filled = {c.name for c in table.columns if c.required} | set(table.key if unique else ())
    parts = [f"{sql.name(name)} TEXT NOT NULL" for name in prefix]
    parts += [
        f"{sql.name(n)} {kind}{' NOT NULL' if n in filled else ''}" for n, kind in types.items()
    ]
    parts += [f"PRIMARY KEY ({sql.names(key_of(table, prefix))})"] if unique else []
    parts += [
        f"FOREIGN KEY ({sql.names([*prefix, column])})"
        f" REFERENCES {sql.name(parent.name)} ({sql.names(key_of(parent, prefix))})"
        for column, parent in _references(table, tables).items()
    ]
    return f"CREATE TABLE {sql.name(table.name)} (\n  " + ",\n  ".join(parts) + "\n)"


def create_indexes(
    table: Table, prefix: list[str], unique: bool, tables: dict[str, Table]
) -> list[str]:
    """Index a key that cannot be primary, and each foreign key that does not start the key."""
    indexed = [] if unique or not table.key else [table.key]
    indexed += [(column,) for column in _references(table, tables) if (column,) != table.key[:1]]
    return [
        f"CREATE INDEX {sql.name(f'{table.name} by {columns[0]}')}"
        f" ON {sql.name(table.name)} ({sql.names([*prefix, *columns])})"
        for columns in indexed
    ]
