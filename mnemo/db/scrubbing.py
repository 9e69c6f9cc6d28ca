"""Leaves no trace of deleted rows in a database file."""

from mnemo.db.connection import Connection


def scrub(sql: Connection) -> None:
    """Call it outside a transaction."""
    sql.run("DELETE FROM note_count WHERE notes = 0")  # they still name a topic
    for index in ("note_words", "message_words", "proposal_words"):
        sql.run(f"INSERT INTO {index} ({index}) VALUES ('optimize')")  # until then, FTS5 only marks words deleted
    sql.run("VACUUM")  # pages can keep stale copies of rows that were moved
