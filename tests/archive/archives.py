"""A memory with some of everything, and ways to compare and to alter archives."""

import json
import zipfile

from helpers import import_records, said, sql

from mnemo import MergeRequest, Store

PASSPHRASE = "correct horse battery"
FILES = {
    "SOUL.md": "\ufeff# Soul\r\n\r\nBe kind.\r\n",
    "USER.md": "# User\n\nAna, in Porto.\n",
    "guests/bo.md": "# Bo\n",
    "groups/club.md": "# Club\n",
    "memory/plans/2026.md": "- learn Thai\n",
    "themes/sea.yaml": 'primary: "#00aaff"\n',
    "config.toml": '# mine\ncap = 77\ntheme = "sea"\n',
    "agents/coder/SOUL.md": "# Coder\n",
}


def fill(store):
    home = store.home.path
    store.channels.create("phoenix", keywords="iOS, launch", retention="90d", style="formal")
    store.channels.create("diary", privacy="private")
    store.channels.create("old")
    store.channels.rename("general", "inbox")
    store.channels.rename("work", "job")
    said(store, "I live in Lisbon.", "I prefer tabs to spaces.", "I am allergic to peanuts.", time="2026-01-02T10:00Z")
    accepted, rejected, _ = [each.id for each in store.review.waiting()]
    store.review.accept([accepted])
    store.review.reject([rejected])
    talk = [{"conversation": "trip", "id": f"m{n}", "speaker": "Ana", "text": f"北京 day {n}"} for n in range(4)]
    import_records(store, [*talk, {"conversation": "secret", "text": "not for search"}])
    store.conversations.mark_private("conversation:3")

    store.eraser.erase([store.remember("Erased for good", tier="permanent").id])
    store.remember("The launch is on iOS first", key="launch", pin=True, sources=["message:4", "message:5"])
    store.remember("The launch is on Android first", key="launch")
    store.eraser.erase(["message:5"])
    store.remember("Born in 1990", tier="permanent")
    store.remember("Parked on level 2", tier="ephemeral")
    store.remember("Dear diary", channel="diary")
    store.forget(store.remember("Forget me").id)
    for channel in ("old", "job"):
        store.remember("Said twice", channel=channel)
    store.merge.apply(MergeRequest(["old"], "job", "drop-duplicates"))
    store.recall("launch")
    store.channels.use("phoenix")
    store.pause()
    store.resume()
    store.shared.add("The office closes at six")
    with Store.open(home, agent="coder") as coder:
        coder.remember("Use ruff", tier="permanent")
        import_records(coder, [{"conversation": "fix", "text": "the build is red"}])
    store.agents.set("coder", auto_accept=True, sharing=False)
    sql(home, "UPDATE conversation SET guest = 'bo' WHERE id = 2")
    for name, text in FILES.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(text.encode())


def everything(home):
    """Each carried row, with names in place of the ids of scopes and channels."""
    scopes = {row[0]: row[1:] for row in sql(home, "SELECT id, agent, user FROM scope")}
    channels = dict(sql(home, "SELECT id, name FROM channel"))
    names = {"scope": scopes, "channel": channels, "merged_into": channels, "active_channel": channels}
    tables = "agent scope channel conversation message undistilled note note_source revision proposal proposal_source"
    found = {}
    for table in [*tables.split(), "tombstone", "pause"]:
        columns = [row[1] for row in sql(home, f"PRAGMA table_info({table})")]
        dropped = ["id"] * (table in ("scope", "channel", "note_source", "revision"))
        columns = [each for each in columns if each not in (*dropped, "rules", "rules_stamp", "chain_head")]
        rows = sql(home, f"SELECT {', '.join(columns)} FROM {table}")
        spelt = [{name: names.get(name, {}).get(it, it) for name, it in zip(columns, row, strict=True)} for row in rows]
        found[table] = sorted(spelt, key=repr)
    return found


def unpacked(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def altered(path, members):
    """Each value is a member's new text, or a function of each of its records."""
    contents = unpacked(path)
    for name, change in members.items():
        if callable(change):
            lines = [contents[name]] if name.endswith(".json") else contents[name].splitlines()
            change = "".join(json.dumps(change(json.loads(line))) + "\n" for line in lines)
        contents[name] = change
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in contents.items():
            archive.writestr(name, text)
    return path
