import time
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from helpers import import_records, run, run_json, said, sql, texts

from mnemo import Store
from mnemo.analytics import charts
from mnemo.analytics.figures import ChannelFigures, Learning
from mnemo.core.errors import MnemoError


def at(store, *times, kind="message"):
    talk = {"conversation": "c"} if kind == "message" else {}
    import_records(store, [talk | {"text": f"{kind} {each}", "time": str(each)} for each in times])


def cells(grid):
    return {(day, hour): count for day, hours in enumerate(grid) for hour, count in enumerate(hours) if count}


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set")
@pytest.mark.parametrize("zone", ["EST5EDT,M3.2.0,M11.1.0", "NPT-5:45", "LHST-10:30LHDT-11,M10.1.0,M4.1.0"])
def test_hours_and_days_are_local_across_clock_changes(store, days_pass, monkeypatch, zone):
    monkeypatch.setenv("TZ", zone)
    time.tzset()
    changes = ["2025-10-04T13:00Z", "2025-11-02T04:00Z", "2026-03-08T05:00Z", "2026-04-04T13:00Z", "2026-04-30T12:00Z"]
    times = [datetime.fromisoformat(each) + timedelta(minutes=23 * step) for each in changes for step in range(70)]
    times.append(datetime(1971, 7, 20, 20, 17, tzinfo=UTC))
    at(store, *times)
    at(store, *times[::7], kind="note")
    local = [each.astimezone() for each in times]

    figures = store.analytics.figures()
    assert cells(figures.heat_map.messages) == Counter((each.weekday(), each.hour) for each in local)
    assert cells(figures.heat_map.notes) == Counter((each.weekday(), each.hour) for each in local[::7])
    for (day, hour), count in cells(figures.heat_map.notes).items():
        assert len(store.analytics.notes_at(day, hour)) == count
    assert (figures.growth[-1].total_messages, figures.undated_messages) == (len(times), 0)
    for step in store.analytics.figures("month").growth:
        assert step.messages == sum(each.date() == step.start.date() for each in local)
        assert step.notes == len(store.analytics.notes_in(step))


def test_the_period_narrows_what_changes_over_time(store, days_pass):
    at(store, "2026-05-08T09:00Z", "2026-05-01T23:59Z", "2026-03-01T09:00Z", "2025-06-01T00:00Z", "2020-01-01T09:00Z")
    import_records(store, [{"conversation": "undated", "text": "hello"}])
    periods = [store.analytics.figures(period) for period in ("week", "Month", "quarter", "year", "all")]
    assert [sum(cells(each.heat_map.both).values()) for each in periods] == [1, 2, 3, 4, 5]
    assert [sum(step.messages for step in each.growth) for each in periods] == [1, 2, 3, 4, 5]
    assert [each.growth[0].label for each in periods] == [
        "2026-05-02",
        "2026-04-09",
        "2026-02-09",
        "2025-06",
        "2020 Q1",
    ]
    assert {(each.growth[-1].total_messages, each.undated_messages) for each in periods} == {(5, 1)}
    with pytest.raises(MnemoError, match="period must be one of"):
        store.analytics.figures("decade")


def test_counts_follow_forget_undo_and_erase(store, home):
    def counted():
        last = store.analytics.figures().growth[-1]
        assert last.total_notes == len(store.list())
        return last.total_notes, last.total_messages

    at(store, "2026-01-01T10:00Z", "2026-01-01T10:01Z")
    note = store.remember("Deploy on Fridays")
    assert counted() == (1, 2)
    store.forget(note.id)
    assert counted() == (0, 2)
    store.undo()
    store.eraser.erase(["message:1"])
    assert counted() == (1, 1)
    store.eraser.erase([note.id, "message:2"])
    assert counted() == (0, 0) and sql(home, "SELECT * FROM activity") == []


def test_learning_recall_and_expiry(store, days_pass):
    said(store, "I live in Lisbon.", "I prefer tabs to spaces.", "I am allergic to peanuts.", channel="work")
    accepted, rejected, _ = store.review.ids()
    made = store.review.accept([accepted]).notes
    store.review.reject([rejected])
    store.channels.create("diary", privacy="private")
    store.remember("Deploy on Fridays", key="deploy", channel="work")
    store.remember("Dear diary", key="diary", channel="diary")
    parked = store.remember("Parked on level 2", tier="ephemeral", channel="work")
    for key in ("deploy", "deploy", "diary"):
        store.recall(key=key, include_private=True)

    figures = store.analytics.figures("week")
    assert figures.learning == Learning(3, 1, 1) and store.analytics.accepted("week") == list(made)
    assert [(each.text, each.uses) for each in figures.most_recalled] == [("Deploy on Fridays", 2), ("[private]", 1)]
    assert (figures.never_recalled, store.analytics.never_recalled()) == (2, [*made, parked.id])
    assert (figures.expiring_soon, store.notes.expiring()) == (1, [parked.id])
    assert figures.by_channel[0] == ChannelFigures("work", store.channels.get("work").notes, 1, 3)
    assert figures.storage.note_characters == len("".join(texts(store.list())))
    days_pass(8)
    later = store.analytics.figures("week")
    assert (later.learning.proposed, later.most_recalled) == (0, [])


@pytest.mark.parametrize("whose", [{"user": "bo"}, {"agent": "coder"}])
def test_no_one_elses_rows_count(store, home, days_pass, whose):
    before = store.analytics.figures()
    with Store.open(home, **whose) as other:
        said(other, "I live in Lisbon.", time="2026-05-01T10:00Z")
        other.remember("Deploy on Fridays", key="deploy", tier="ephemeral")
        other.recall(key="deploy")
    store.shared.add("The office closes at six")
    after = store.analytics.figures()
    assert [name for name in after.__slots__ if getattr(after, name) != getattr(before, name)] in ([], ["storage"])
    assert after.storage.note_characters == after.storage.message_characters == 0


def test_small_values_can_be_seen():
    assert [charts.bar(value, 1000, 2) for value in (0, 1, 750, 1000)] == ["  ", "▏ ", "█▌", "██"]
    assert charts.columns([0, 1, 750, 1000], 2) == ["  ▄█", " ▁██"]
    assert [charts.shade(value, 1000) for value in (0, 1, 1000)] == ["·", "░", "█"]
    assert [charts.size(each) for each in (0, 999_600, 25e9)] == ["0 bytes", "1.0 MB", "25.0 GB"]


def test_the_command(store, home):
    at(store, "2026-05-08T09:00Z")
    store.pause()
    sql(home, "INSERT INTO job (scope, name, input_tokens, output_tokens) VALUES (1, 'distill', 1200, 34)")
    stats = run_json("stats", "--period", "week")
    assert (stats["messages"], stats["waiting"], stats["paused"], len(stats["growth"])) == (1, 0, True, 7)
    assert stats["tokens"] == {"distill": {"input": 1200, "output": 34}}
    shown = run("stats").stdout
    assert "1,200 sent" in shown and "paused" in shown and f"Fri  {'··' * 9}██··" in shown
