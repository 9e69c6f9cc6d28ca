import asyncio
import signal
import subprocess
import sys

import pytest
from canned import HANG_UP, holdings, page, params, rows
from driving import NARROW, using
from helpers import run, run_json


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_notes_on_the_command_line(store, server):
    address = run_json("algorand", "init")["address"]
    store.channels.create("diary", privacy="private")
    note = store.remember("Oolong is the office tea", key="drink", channel="diary")
    for flags, said in [([], "never be erased"), (["--yes"], "--include-private")]:
        refused = run("algorand", "publish", note.id, *flags)
        assert (refused.returncode, refused.stderr.count("\n"), said in refused.stderr) == (1, 1, True)
    assert not any(server.requests.values())

    server.lists_asset_after_submit(7, "mem:drink")
    done = run("algorand", "publish", note.id, "--yes", "--include-private")
    assert (done.stdout, "diary, is private" in done.stderr) == (f"Published note {note.id} as asset 7\n", True)
    assert server.sent[0].sender == address
    assert run("algorand", "list").stdout.split("\t")[:4] == [str(note.id), "drink", "published", "7"]
    run_json("algorand", "destroy", note.id, "--yes")
    assert [each["state"] for each in run_json("show", note.id)["onchain"]] == ["destroyed"]


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_listening_outlasts_a_failing_node(store, onchain, server, alice):
    server.configure(store, poll_seconds=0.01)
    card, psk = onchain.identity(), "ab" * 32
    run_json("algorand", "contacts", "add", "alice", alice.identity.address, "--psk", stdin=f"{psk}\r\n")
    alice.contacts.add("owner", card.address, card.public_key, psk)
    alice.send("owner", "two\nlines \x1b[2J")
    server.says(params=[params(), HANG_UP, HANG_UP, params()], search=[page(), page(rows(server.sent))])
    command = [sys.executable, "-m", "mnemo", "listen"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as listener:
        try:
            line = listener.stdout.readline()
        finally:
            listener.send_signal(signal.SIGINT)
        assert listener.stderr.read().count("still trying") == 1
    assert (line, listener.returncode) == ("2026-05-08 12:00 alice: two lines \ufffd[2J\n", 0)


def test_without_the_extra_a_published_note_is_still_shown(store, onchain):
    note = store.remember("The app comes first", key="decision-1", tier="permanent")
    sent = onchain.publish(onchain.plan(note.id))
    without = "import sys; sys.modules['algosdk'] = None; from mnemo.cli import main; sys.argv[1:] = {}; main()"
    assert sent.transaction in python(without.format(["show", str(note.id)])).stdout
    refused = python(without.format(["algorand", "identity"]))
    assert (refused.returncode, refused.stderr.count("\n"), "pip install" in refused.stderr) == (1, 1, True)


def test_the_rest_of_mnemo_loads_none_of_it():
    loaded = python(
        "import sys, mnemo.store, mnemo.cli.algorand, mnemo.tui.app, mnemo.tui.dialogs.onchain; print(*sys.modules)"
    ).stdout.split()
    assert "mnemo.store" in loaded
    assert not {"algosdk", "mnemo.algorand", "mnemo.onchain"} & set(loaded)


def test_the_dialog_publishes_only_after_its_warning(store, server):
    store.remember("Oolong [/tea] is the office tea")

    async def use():
        async with using(store, NARROW) as person:
            await person.press("a")
            await person.press("down", "enter")  # makes an identity
            assert "[/tea]" in person.screen and "not published" in person.screen
            await person.press("down", "enter")
            await person.type("drink\n")
            assert "never be erased" in person.screen and "Cancel" in person.row
            await person.press("enter")
            assert not any(server.requests.values())

            server.says(account=holdings(amount=0))
            for seen in ("ALGO short", "Published note 1 as asset 7"):
                await person.press("a")
                await person.press("down", "enter", "down", "enter")
                await person.sees(seen)
                if not server.posts:
                    server.lists_asset_after_submit(7, "mem:drink")
            await person.press("a")
            await person.press("down", "down", "enter", "down", "enter")
            await person.sees("Destroyed asset 7")

    asyncio.run(use())
    assert len(server.posts) == 2


def test_the_dialog_lists_contacts_and_rebuilds(store, onchain, own, server, alice):
    store.forget(store.remember("So that the list is empty, and the app has no welcome").id)
    onchain.add_contact("[bold]alice", alice.identity.address)
    own.publish("decision-1", "The app comes first", permanent=True)
    server.lists(rows(server.sent))

    async def use():
        async with using(store) as person:
            await person.press("a")
            await person.press("down", "down", "enter")
            assert "[bold]alice" in person.screen and alice.identity.address in person.screen
            await person.press("escape")
            await person.press("a")
            await person.press("down", "enter")
            await person.sees("The app comes first")
            await person.press("u")

    asyncio.run(use())
    assert store.list() == []
