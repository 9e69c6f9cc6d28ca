"""Small ways to fill a store and look at it."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count

from transcripts import write_jsonl

_numbers = count()


def import_records(store, records, **options):
    file = write_jsonl(store.home.path.parent / f"import-{next(_numbers)}.jsonl", records)
    return store.import_files(file, **options)


def said(store, *texts, conversation=None, time=None, **options):
    """Imports the user's messages as one conversation, and distils them."""
    name = conversation or f"talk-{next(_numbers)}"
    import_records(store, [{"conversation": name, "text": text, "time": time} for text in texts], **options)
    store.distill()


def texts(items):
    return [item.text for item in items]


def files_holding(home, text):
    return [
        path.name for path in home.rglob("*") if path.is_file() and text.lower().encode() in path.read_bytes().lower()
    ]


def sql(home, query):
    with closing(sqlite3.connect(home / "mnemo.db", isolation_level=None)) as connection:
        return connection.execute(query).fetchall()


def run(*arguments, stdin="", env=None, **options):
    """Runs the command line in a process of its own."""
    command = [sys.executable, "-m", "mnemo", *map(str, arguments)]
    environment = {**os.environ, **(env or {})}
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", env=environment, **options)


def run_json(*arguments, **options):
    result = run(*arguments, "--json", **options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)
