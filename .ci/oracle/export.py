"""Runs an Oracle query over stand-in dictionary views, and prints its result as CSV.

This is not Oracle. sqlglot translates the query for DuckDB, and views.sql holds what Oracle's
documentation says that the views would. The query comes on standard input, and each argument is a
statement that changes the views first.
"""

import csv
import sys
from pathlib import Path

import duckdb
import sqlglot
from sqlglot import exp


def with_oracle_nulls(node: exp.Expr) -> exp.Expr:
    """Oracle's || takes NULL for an empty string, as DuckDB's concat does."""
    if not isinstance(node, exp.DPipe):
        return node
    sides = [side.transform(with_oracle_nulls) for side in (node.left, node.right)]
    return exp.Anonymous(this="concat", expressions=sides)


def with_text_casts(node: exp.Expr) -> exp.Expr:
    """DuckDB has no TO_CHAR."""
    return exp.cast(node.this, "text") if isinstance(node, exp.ToChar) else node


def main() -> None:
    query = sqlglot.parse_one(sys.stdin.read(), read="oracle")
    query = query.transform(with_oracle_nulls).transform(with_text_casts)
    database = duckdb.connect()
    for statements in [Path(__file__).with_name("views.sql").read_text(), *sys.argv[1:]]:
        database.execute(statements)
    result = database.execute(query.sql("duckdb", comments=False))
    output = csv.writer(sys.stdout, quoting=csv.QUOTE_NONNUMERIC)
    output.writerow(column[0].upper() for column in result.description)
    output.writerows(result.fetchall())


if __name__ == "__main__":
    main()
