"""Restores an archive: all of it into an empty home, and what is new into one that is in use."""

from mnemo.archive import container
from mnemo.archive.files import Files
from mnemo.archive.part import Part
from mnemo.archive.records import MANIFEST, checked
from mnemo.archive.restore_channels import restore_channels
from mnemo.archive.restore_messages import restore_messages
from mnemo.archive.restore_notes import NoteRestorer, restore_proposals
from mnemo.archive.run import Run
from mnemo.config.home import Home
from mnemo.core import clock
from mnemo.core.errors import MnemoError, NotKeptError
from mnemo.core.model import EVERYONE
from mnemo.db.archive import Record
from mnemo.gate.policy import why_off
from mnemo.gate.routing import FIRST_CHANNELS

_MANIFEST_BYTES = 10_000_000


def read_manifest(reader: container.Reader) -> Record:
    text = reader.text(container.MANIFEST, _MANIFEST_BYTES)
    try:
        manifest = checked(container.parse(text), MANIFEST)
        if len({(each["agent"], each["shared"]) for each in manifest["memories"]}) < len(manifest["memories"]):
            raise MnemoError("it lists one memory twice")
    except MnemoError as error:
        raise MnemoError(f"{container.MANIFEST}: {error}") from None
    return manifest


class Restore:
    def __init__(self, run: Run, home: Home, files: Files, is_admin: bool) -> None:
        self._run, self._home, self._files, self._is_admin = run, home, files, is_admin
        self._manifest = read_manifest(run.reader)
        self._whole = self._manifest["whole"]
        self._known_agents = {agent.name for agent in run.db.scope.agents()}

    def restore(self) -> None:
        """Rules and files come first, since a restore that is stopped leaves a home that is no longer empty."""
        run = self._run
        run.reader.verify()
        memories = enumerate(self._manifest["memories"], start=1)
        parts = [part for number, memory in memories if (part := self._part(container.folder(number), memory))]
        is_new = self._whole and run.was_empty and all(part.is_empty for part in parts)
        if is_new:
            run.keep_ids(self._manifest["last_ids"])
        for part in parts:
            self._set_up(part, is_new)
        if self._is_admin:
            self._files.restore_home(run, is_new)
        for part in parts:
            try:
                restore_messages(part)
                NoteRestorer(part).restore()
                restore_proposals(part)
                _restore_tombstones(part)  # last: what was erased and then saved again by hand has both
            finally:
                part.rows.reload_messages()
        run.report.news += filter(None, [why_off(run.db)])

    def _part(self, folder: str, memory: Record) -> Part | None:
        """One channel's archive goes to the agent in use, whichever it came from."""
        run, agent = self._run, memory["agent"] if self._whole else self._run.db.agent
        try:
            if memory["shared"] and not (self._is_admin and self._whole):
                raise NotKeptError("only an administrator can restore shared memory")
            db = (
                run.db.sibling(agent, EVERYONE)
                if memory["shared"]
                else run.db.sibling(agent, run.db.user, FIRST_CHANNELS)
            )
            return Part(run, folder, memory, db)
        except NotKeptError as error:
            if any(run.reader.sizes.get(f"{folder}/{table}.jsonl") for table in ("notes", "messages")):
                run.report.remarks.append(f"agent {agent}'s {'shared ' * memory['shared']}memory: {error}")
            return None

    def _set_up(self, part: Part, is_new_home: bool) -> None:
        db, memory = part.db, part.memory
        is_new = is_new_home or (self._whole and part.is_empty and db.agent not in self._known_agents)
        has_rules = not memory["shared"] and self._home.channels(db.agent, db.user).exists()
        restore_channels(part, take_over=is_new and not has_rules)
        if memory["shared"] or not self._whole:
            return
        self._files.restore_memory(self._run, part.folder, db, is_new, self._is_admin)
        if is_new:
            now = clock.now()
            pauses = [(each["since"], each["until"] and min(each["until"], now)) for each in memory["pauses"]]
            with db.writing():
                part.rows.add_pauses(sorted(set(pauses) - set(db.scope.pauses()), key=lambda pause: pause[0]))
                if self._is_admin and db.scope.users(db.agent) == [db.user]:  # they hold for all of its users
                    db.scope.set_agent(db.agent, **memory["switches"])


def _restore_tombstones(part: Part) -> None:
    for batch in filter(None, part.batches("tombstone")):
        stored = part.admitted(batch, lambda each: part.keys.stored("tombstone", each, each["sealed"]))
        with part.run.record(part.db) as change:
            part.rows.adopt_tombstones(change, (each["digest"] for each in stored))
