"""Commands on SOUL.md, the profiles and the other memory files."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from mnemo.cli.options import TAKES_ANY_TEXT, Session, json_option
from mnemo.cli.output import as_plain_data, read_stdin, say, show, show_json, show_result, show_table
from mnemo.core import phrases
from mnemo.core.errors import MnemoError, NotFoundError
from mnemo.core.model import Outcome
from mnemo.documents.page import gist

if TYPE_CHECKING:
    from mnemo.documents.profile import Row
    from mnemo.memory.document_places import Document


@click.group()
def soul() -> None:
    """The agent's persona and traits, in SOUL.md."""


@soul.command("show")
@json_option
@click.pass_obj
def show_soul(session: Session, as_json: bool) -> None:
    """Show the persona and the traits."""
    found = session.store.documents.soul()
    if as_json:
        show_json({"persona": found.persona, "traits": _traits(session)})
    elif parts := list(filter(None, [gist(found.persona), "\n".join(f"- {trait.text}" for trait in found.traits)])):
        show("\n\n".join(parts))
    else:
        say("SOUL.md is empty. `mnemo files edit SOUL.md` opens it.")


@soul.group()
def traits() -> None:
    """The dated log of traits."""


@traits.command("list")
@json_option
@click.pass_obj
def list_traits(session: Session, as_json: bool) -> None:
    """List the traits with their keys."""
    found = _traits(session)
    if as_json:
        show_json(found)
        return
    rows = [(each["key"], each["trait"], each["date"], "protected" * each["protected"]) for each in found]
    show_table(["key", "trait", "date", ""], rows, "There are no traits. `mnemo soul traits add TEXT` adds one.")


@traits.command("add", context_settings=TAKES_ANY_TEXT)
@click.argument("text")
@json_option
@click.pass_obj
def add_trait(session: Session, text: str, as_json: bool) -> None:
    """Add a trait under today's date."""
    outcome = session.store.documents.add_trait(text)
    _show_trait_change(session, outcome, as_json, added=session.store.documents.spell_trait(text))


@traits.command("edit", context_settings=TAKES_ANY_TEXT)
@click.argument("key")
@click.argument("text")
@json_option
@click.pass_obj
def edit_trait(session: Session, key: str, text: str, as_json: bool) -> None:
    """Reword a trait. It keeps its date, and gets a new key."""
    _show_trait_change(session, session.store.documents.edit_trait(key, text), as_json, edited=key)


@traits.command("remove")
@click.argument("key")
@json_option
@click.pass_obj
def remove_trait(session: Session, key: str, as_json: bool) -> None:
    """Remove the trait with a key from `list`."""
    _show_trait_change(session, session.store.documents.remove_trait(key), as_json, removed=key)


def whose_options(command: Callable[..., None]) -> Callable[..., None]:
    guest = click.option("--guest", metavar="NAME", help="This guest's profile instead of yours.")
    group = click.option("--group", metavar="NAME", help="This group's profile instead of yours.")
    return guest(group(command))


@click.group()
def profile() -> None:
    """What agents know of you, in USER.md, and of guests and groups."""


@profile.command("show")
@whose_options
@json_option
@click.pass_obj
def show_profile(session: Session, /, as_json: bool, **whose: str | None) -> None:
    """Show each section's rows, and any other text."""
    found = session.store.documents.profile(_profile(session, **whose))
    if as_json:
        show_json({section.name: [_cells(row) for row in section.rows] for section in found.sections})
        return
    filled = [section for section in found.sections if section.rows]
    for section in filled:
        show(f"{section.name}:")
        rows = [
            [row.index, *row.values.values(), row.since and phrases.local_time(row.since), _state(row)]
            for row in section.rows
        ]
        show_table(["#", *section.columns, "Since", ""], rows, "")
        show("")
    if prose := gist(found.prose):
        show(prose)
    elif not filled:
        say("The profile is empty. `mnemo profile set SECTION KEY VALUE` adds a row.")


@profile.command("set", context_settings=TAKES_ANY_TEXT)
@click.argument("section")
@click.argument("key")
@click.argument("value")
@click.option("--column", metavar="NAME", help="Where the value goes; the section's last column by default.")
@whose_options
@json_option
@click.pass_obj
def set_row(
    session: Session, /, section: str, key: str, value: str, column: str | None, as_json: bool, **whose: str | None
) -> None:
    """Add a row, or change the one with this key."""
    show_result(session.store.documents.set_row(section, key, value, _profile(session, **whose), column), as_json)


@profile.command("remove")
@click.argument("section")
@click.argument("keys", nargs=-1, metavar="KEY...")
@click.option("--index", "indexes", type=int, multiple=True, help="A row's number from `show`, instead of a key.")
@whose_options
@json_option
@click.pass_obj
def remove_rows(
    session: Session,
    /,
    section: str,
    keys: tuple[str, ...],
    indexes: tuple[int, ...],
    as_json: bool,
    **whose: str | None,
) -> None:
    """Remove rows."""
    if bool(keys) == bool(indexes):
        raise click.UsageError("give either keys or --index")
    documents, of = session.store.documents, _profile(session, **whose)
    show_result(documents.remove_rows(section, documents.find_rows(section, keys, indexes, of), of), as_json)


@click.group()
def files() -> None:
    """SOUL.md, the profiles and other Markdown memory files, as whole texts."""


@files.command("list")
@json_option
@click.pass_obj
def list_files(session: Session, as_json: bool) -> None:
    """List the files, and say which cannot be understood."""
    documents = session.store.documents
    found = [
        {"name": each.name, "kind": each.kind, "visitor": each.visitor, "path": each.path}
        for each in documents.places.all()
    ]
    if as_json:
        show_json(found)
    else:
        show_table(["name", "kind", "path"], [(each["name"], each["kind"], each["path"]) for each in found], "")
    for problem in documents.problems():
        say(f"mnemo: warning: {problem}")


@files.command("show")
@click.argument("name")
@json_option
@click.pass_obj
def show_file(session: Session, name: str, as_json: bool) -> None:
    """Print a file."""
    document = session.store.documents.places.find(name)
    text = document.read()
    if document.kind == "memory" and not document.path.exists():
        raise NotFoundError(f"there is no memory file {document.name}; `mnemo files list` lists them")
    if as_json:
        show_json({"name": document.name, "path": document.path, "text": text})
    elif text:
        show(text.removesuffix("\n"))


@files.command("write")
@click.argument("name")
@json_option
@click.pass_obj
def write_file(session: Session, name: str, as_json: bool) -> None:
    """Replace a file's text with stdin, or make the file."""
    from mnemo.documents.folder import MAX_BYTES

    documents = session.store.documents
    document = documents.places.find(name)
    if not (text := read_stdin("a file", MAX_BYTES)).strip():
        raise MnemoError("stdin is empty; nothing was changed")
    show_result(documents.write(document, text), as_json)


@files.command("edit")
@click.argument("name")
@json_option
@click.pass_obj
def edit_file(session: Session, name: str, as_json: bool) -> None:
    """Edit a file in $EDITOR, or make it."""
    from mnemo.memory.document_drafts import Draft, run_editor

    if not sys.stdin.isatty():
        raise MnemoError("an editor needs a terminal; `mnemo files write` takes the text from stdin")
    documents = session.store.documents
    show_result(Draft(documents, documents.places.find(name)).edit_with(run_editor), as_json)


def _traits(session: Session) -> list[dict[str, Any]]:
    return [
        {"key": each.key, "trait": each.text, "date": each.date and each.date.isoformat(), "protected": each.protected}
        for each in session.store.documents.soul().traits
    ]


def _show_trait_change(session: Session, outcome: Outcome, as_json: bool, **what: str) -> None:
    """The JSON has the fields that Yachiyo's commands print."""
    if as_json:
        show_json({**what, "traits": _traits(session), **as_plain_data(outcome)})
    else:
        show(outcome.summary)


def _profile(session: Session, guest: str | None, group: str | None) -> "Document":
    if guest is not None and group is not None:
        raise click.UsageError("give either --guest or --group")
    return session.store.documents.places.profile(guest, group)


def _cells(row: "Row") -> dict[str, object]:
    return {**row.values, "Since": row.since} | ({"Expires": row.expires} if row.expires else {})


def _state(row: "Row") -> str:
    return f"{phrases.time_left(row.expires)} left" if row.expires else "protected" * row.protected


COMMANDS = [soul, profile, files]
