"""Leaves no trace of deleted rows in the database file. Call these outside a transaction.

SQLite zeroes what it deletes, but two things keep copies: FTS5 only marks words as deleted, and a page can hold stale
copies of rows that were once moved within their table or index.
"""

import re

from mnemo.db.connection import Connection

_SMALL_INDEXES = ("note_words", "proposal_words")
_TABLES = """
    SELECT name FROM main.sqlite_master WHERE type = 'table'
        AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '*_words*' AND name != 'message' AND name NOT GLOB 'message_*'
"""


def scrub_all(sql: Connection) -> None:
    sql.run("DELETE FROM note_count WHERE notes = 0")  # they still name a topic
    for index in (*_SMALL_INDEXES, "message_words"):
        sql.run(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
    sql.run("VACUUM")


def scrub_all_but_messages(sql: Connection) -> None:
    """Messages are most of a large store. Every other table is emptied, which zeroes its pages, and filled again."""
    sql.run("ATTACH '' AS aside")
    sql.run("PRAGMA foreign_keys = 0")
    try:
        with sql.transaction():
            sql.run("DELETE FROM note_count WHERE notes = 0")
            for table in sql.column(_TABLES):
                _refill(sql, table)
            for index in _SMALL_INDEXES:
                sql.run(f"INSERT INTO {index} ({index}) VALUES ('rebuild')")
    finally:
        sql.run("PRAGMA foreign_keys = 1")
        sql.run("DETACH aside")


def _refill(sql: Connection, table: str) -> None:
    """Between tables that have the same indexes and no triggers, SQLite copies rows and index entries in order."""
    query = "SELECT type, name, sql FROM main.sqlite_master WHERE tbl_name = ? AND sql IS NOT NULL ORDER BY rowid"
    parts = sql.rows(query, table)
    for kind, name, definition in parts:
        in_aside = re.sub(r"(?i)\b(TABLE|INDEX)\s+", r"\1 aside.", definition, count=1)
        sql.run(f"DROP TRIGGER main.{name}" if kind == "trigger" else in_aside)
    sql.run(f"INSERT INTO aside.{table} SELECT * FROM main.{table}")
    sql.run(f"DELETE FROM main.{table}")
    sql.run(f"INSERT INTO main.{table} SELECT * FROM aside.{table}")
    sql.run(f"DROP TABLE aside.{table}")
    for kind, _, definition in parts:
        if kind == "trigger":
            sql.run(definition)
