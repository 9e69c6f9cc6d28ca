"""The command that takes things out."""

import click

from mnemo.cli.options import Session, channel_option, json_option, one_of
from mnemo.cli.output import show_result, status_line


@click.command()
@click.argument("path", type=click.Path(readable=False))
@click.option(
    "--format",
    type=one_of(["archive", "markdown", "jsonl", "csv"]),
    help="By default .md, .jsonl and .csv choose theirs, and any other name gives an archive.",
)
@channel_option("Only this channel.")
@click.option("--include-private", is_flag=True, help="In a text format, also write what is private or encrypted.")
@click.option("--force", is_flag=True, help="Replace a file that is not an earlier export.")
@json_option
@click.pass_obj
def export(
    session: Session,
    path: str,
    format: str | None,
    channel: str | None,
    include_private: bool,
    force: bool,
    as_json: bool,
) -> None:
    """Write an archive that `import` restores, or Markdown, JSON Lines or CSV."""
    with status_line() as status:
        exported = session.store.exports.write(
            *(path, format, channel, include_private),
            on_progress=lambda now: status(f"Exporting: {now.done:,} of {now.total:,}"),
            overwrite=force,
        )
    show_result(exported, as_json)


COMMANDS = [export]
