"""Commands on the review queue."""

from collections.abc import Sequence
from functools import partial

import click

from mnemo.cli.options import Session, channel_option, json_option
from mnemo.cli.output import say, show, show_facts, show_json, show_result, show_table
from mnemo.cli.records import show_dialogue
from mnemo.core.refs import Id

ids_argument = click.argument("ids", nargs=-1, metavar="ID...")
all_option = click.option("--all", "everything", is_flag=True, help="Every waiting proposal.")


@click.group()
def review() -> None:
    """Decide on what was distilled, flagged or suggested."""


@review.command("list")
@json_option
@click.pass_obj
def list_proposals(session: Session, as_json: bool) -> None:
    """List the waiting proposals, the most valuable first."""
    proposals = session.store.review.waiting()
    if as_json:
        show_json(proposals)
        return
    rows = [
        (each.id, each.kind, each.text, each.reason or each.topic, " ".join(each.sources[-3:])) for each in proposals
    ]
    empty = "Nothing is waiting. `mnemo import` and then `mnemo distill` fill the queue."
    show_table(["id", "kind", "proposal", "about", "sources"], rows, empty)
    if held := session.store.review.count_held():
        say(f"{held:,} weaker ones are held back; `mnemo review more` adds them.")


@review.command("show")
@click.argument("proposal_id", metavar="ID")
@json_option
@click.pass_obj
def show_proposal(session: Session, proposal_id: str, as_json: bool) -> None:
    """Show a proposal with its dialogue and the nearest note."""
    detail = session.store.review.detail(proposal_id)
    if as_json:
        show_json(detail)
        return
    facts = [("proposal", detail.proposal.text), ("goes to", detail.channel)]
    facts += [("because", f"it {detail.proposal.reason}")] if detail.proposal.reason else []
    if note := detail.nearest:
        facts.append(
            ("replaces" if note.id == detail.proposal.replaces else "nearest", f"{note.text} (note {note.id})")
        )
    show_facts(facts)
    show(f"\n{detail.diff}" if detail.diff else "")
    show_dialogue(detail.dialogue)


@review.command()
@ids_argument
@all_option
@click.option("--text", help="Save it in these words instead.")
@channel_option("Save it here instead.")
@json_option
@click.pass_obj
def accept(
    session: Session, ids: tuple[str, ...], everything: bool, text: str | None, channel: str | None, as_json: bool
) -> None:
    """Do what proposals say. --all leaves flagged text and suggestions to share, which each need a look."""
    chosen, queue = _chosen(session, ids, everything), session.store.review
    accept = queue.accept_all if everything else partial(queue.accept, chosen)
    show_result(accept(text=text, channel=channel), as_json)
    if everything and queue.count():
        say(f"{queue.count():,} more must be accepted by id.")


@review.command()
@ids_argument
@all_option
@json_option
@click.pass_obj
def reject(session: Session, ids: tuple[str, ...], everything: bool, as_json: bool) -> None:
    """Reject proposals, so that they are never made again."""
    show_result(session.store.review.reject(_chosen(session, ids, everything)), as_json)


@review.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@json_option
@click.pass_obj
def skip(session: Session, ids: tuple[str, ...], as_json: bool) -> None:
    """Send proposals to the back of the queue."""
    show_result(session.store.review.skip(ids), as_json)


@review.command()
@json_option
@click.pass_obj
def more(session: Session, as_json: bool) -> None:
    """Add the best 100 of the proposals that the queue had no room for."""
    show_result(session.store.review.more(), as_json)


def _chosen(session: Session, ids: Sequence[str], everything: bool) -> Sequence[Id]:
    if bool(ids) == everything:
        raise click.UsageError("give either IDs or --all")
    return ids or session.store.review.ids()


COMMANDS = [review]
