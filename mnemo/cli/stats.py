"""Figures about the memory."""

from typing import TYPE_CHECKING

import click

from mnemo.cli.options import Session, json_option, one_of
from mnemo.cli.output import as_plain_data, show, show_facts, show_json
from mnemo.core.retention import SOON_DAYS
from mnemo.core.text import counted, shorten

if TYPE_CHECKING:
    from mnemo.analytics.figures import Figures

_BAR = 16


@click.command()
@click.option(
    "--period",
    type=one_of(["week", "month", "quarter", "year", "all"]),
    default="all",
    help="For growth, activity, learning and the most recalled. All time by default.",
)
@json_option
@click.pass_obj
def stats(session: Session, period: str, as_json: bool) -> None:
    """Count and chart what is stored, how it is used, and what waits for review."""
    store = session.store
    totals, figures, tokens = as_plain_data(store.stats()), store.analytics.figures(period), store.jobs.tokens()
    if as_json:
        used = {job: {"input": given, "output": written} for job, (given, written) in tokens.items()}
        state = {"paused": store.is_paused(), "off": store.why_off(), "tokens": used}
        show_json(totals | state | as_plain_data(figures))
        return
    facts = [(name, f"{number:,}") for name, number in totals.items()]
    facts += [("memory", store.why_off() or "on"), *_facts(figures)]
    facts += [(f"tokens, {job}", f"{given:,} sent, {written:,} received") for job, (given, written) in tokens.items()]
    show_facts(facts)
    show(store.meaning.status().summary)
    if totals["notes"] or totals["messages"]:
        _show_charts(figures)


def _facts(figures: "Figures") -> list[tuple[str, str]]:
    from mnemo.analytics.charts import size

    learning, storage = figures.learning, figures.storage
    return [
        ("period", f"since {figures.since:%Y-%m-%d}" if figures.since else "all time"),
        ("learning", f"{learning.proposed:,} proposed, {learning.accepted:,} accepted, {learning.rejected:,} rejected"),
        ("never recalled", f"{figures.never_recalled:,}"),
        ("expiring soon", f"{figures.expiring_soon:,} within {SOON_DAYS} days"),
        ("characters", f"{storage.note_characters:,} in notes, {storage.message_characters:,} in messages"),
        ("backups", f"{storage.backups:,}, {size(storage.backup_bytes)}"),
    ]


def _show_charts(figures: "Figures") -> None:
    from mnemo.analytics.charts import SHADES, hour_scale, shade
    from mnemo.analytics.figures import WEEKDAYS

    _show_bars("channel", [(each.name, each.notes, each.messages) for each in figures.by_channel])
    _show_bars(
        f"added by {figures.growth[0].unit}", [(each.label, each.notes, each.messages) for each in figures.growth]
    )
    days = figures.heat_map.both
    if most := max(map(max, days)):
        show(f"\nnotes and messages by hour, local time (0 {SHADES} {most:,})\n     {hour_scale(2).rstrip()}")
        for name, hours in zip(WEEKDAYS, days, strict=True):
            show(f"{name}  {''.join(shade(count, most) * 2 for count in hours)}")
    if figures.undated_messages:
        show(f"\n{counted(figures.undated_messages, 'message')} with no time, and so in no step or hour")
    if figures.most_recalled:
        show("\nmost recalled")
    for note in figures.most_recalled:
        show(f"{note.uses:>6,}  note {note.id}: {shorten(note.text, 56)}")


def _show_bars(heading: str, rows: list[tuple[str, int, int]]) -> None:
    from rich.cells import set_cell_size

    from mnemo.analytics.charts import bar

    most_notes, most_messages = max(row[1] for row in rows), max(row[2] for row in rows)
    show(f"\n{heading:<20} {'notes':>8} {'':{_BAR}} {'messages':>10}")
    for name, notes, messages in rows:
        of_notes, of_messages = bar(notes, most_notes, _BAR), bar(messages, most_messages, _BAR).rstrip()
        show(f"{set_cell_size(shorten(name, 20), 20)} {notes:>8,} {of_notes} {messages:>10,} {of_messages}".rstrip())


COMMANDS = [stats]
