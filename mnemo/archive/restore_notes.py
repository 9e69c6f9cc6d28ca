"""Adds an archive's new notes, with their revisions and sources, and then its proposals."""

import json
from collections import defaultdict
from functools import partial

from mnemo.archive.keys import LOCKED
from mnemo.archive.part import Part
from mnemo.core.errors import NotKeptError
from mnemo.core.model import EVERYONE, Author, Channel, Decision, Kind, State
from mnemo.db.archive import Record
from mnemo.db.journal import Recorder
from mnemo.db.proposals import NewProposal
from mnemo.gate.drafts import suspicion


class NoteRestorer:
    def __init__(self, part: Part) -> None:
        self._part, self._run = part, part.run
        self._made: set[int] = set()
        self._successors: dict[int, int] = {}
        self._gone: dict[int, int] = {}
        # While they are locked, the time is all that tells whether an encrypted note here is one of the archive's.
        self._locked_times = set(part.rows.sealed_notes().values() if part.keys.is_locked else ())
        # The archive's word that a person has accepted a flagged note counts only where it is the whole memory.
        decided = part.glance("proposal") if part.is_empty else ()
        self._accepted = {str(each.get("note")) for each in decided if each.get("decision") == Decision.ACCEPTED}

    def restore(self) -> None:
        part = self._part
        for batch in filter(None, part.batches("note")):
            flagged = [note | {"flag": _flag(note)} for note in batch]
            with self._run.record(part.db) as change:
                self._store(change, flagged)
        with part.db.writing():
            successors = self._successors.items()
            part.rows.set_successors({note: part.notes[old] for note, old in successors if old in part.notes})

    def _store(self, change: Recorder, batch: list[Record]) -> None:
        part = self._part
        fingerprints = [form for note in batch for form in part.keys.forms(note["fingerprint"])]
        twins: dict[object, list[Record]] = defaultdict(list)
        for twin in part.rows.notes(fingerprints):
            if twin["id"] not in self._made:  # what is there twice in the archive is there twice afterwards
                twins[twin["fingerprint"]].append(twin)
        encrypted = {channel.id for channel in part.db.channels.all() if channel.encrypted}
        admit = partial(self._admit, change, twins, part.rows.erased(fingerprints), encrypted)
        notes = self._run.numbered("note", part.admitted(batch, admit))
        part.rows.add(change, "note", [note | {"successor": None} for note in notes])
        revisions = [revision | {"note": note["id"]} for note in notes for revision in note["revisions"]]
        part.rows.add(change, "revision", self._run.numbered("revision", revisions))
        part.rows.add_sources("note", notes)
        part.rows.add_links({note["id"]: note["proof"] for note in notes if note["proof"]})
        part.notes |= {note["was"]: note["id"] for note in notes}
        self._made.update(note["id"] for note in notes)
        self._successors |= {note["id"]: note["successor"] for note in notes if note["successor"]}
        self._run.report.added["note"] += len(notes)

    def _admit(
        self,
        change: Recorder,
        twins: dict[object, list[Record]],
        erased: set[object],
        encrypted: set[int],
        note: Record,
    ) -> Record | None:
        part, channel = self._part, self._part.channel(note["channel"])
        forms, keys = part.keys.forms(note["fingerprint"]), [None, *part.keys.forms(note["key"])]
        for twin in (twin for form in forms for twin in twins.get(form, ())):
            says_the_same = twin["channel"] == channel.id and (note["key"] is None or twin["key"] in keys)
            if says_the_same or twin["created"] == note["created"] or twin["state"] == State.FORGOTTEN:
                part.notes[note["id"]] = twin["id"]
                return None
        if not erased.isdisjoint(forms):
            return None
        if note["created"] in self._locked_times and not note["sealed"]:
            raise NotKeptError(LOCKED)
        part.check(note["text"], note["key"])
        if note["flag"] and note["state"] != State.FORGOTTEN and str(note["id"]) not in self._accepted:
            self._queue(change, note, channel)
            return None
        is_sealed = channel.id in encrypted
        return part.keys.stored("note", note, is_sealed) | {
            "channel": channel.id,
            "revisions": [part.keys.stored("revision", revision, is_sealed) for revision in note["revisions"]],
            "sources": [self._source(old) for old in note["sources"]],
        }

    def _source(self, old: int) -> int:
        if (message := self._part.messages.get(old) or self._gone.get(old)) is None:
            message = self._gone[old] = self._run.gone_message(old)
        return message

    def _queue(self, change: Recorder, note: Record, channel: Channel) -> None:
        db = self._part.db
        if note["sealed"] or channel.encrypted or db.user == EVERYONE:
            raise NotKeptError(f"it {note['flag']}, and what is meant for {channel.name} cannot wait in Review")
        if not db.proposals.with_fingerprint(note["fingerprint"]):
            details = {"channel": channel.id, "tier": note["tier"]}
            held = NewProposal(
                **{name: note[name] for name in ("text", "fingerprint", "key", "topic", "importance")},
                confidence=0.5,
                said=note["created"],
                kind=Kind.FLAGGED,
                author=Author.IMPORT,
                reason=note["flag"],
                details=details,
            )
            db.proposals.add(held, change)
            self._run.report.added["waiting"] += 1


def restore_proposals(part: Part) -> None:
    sealed_notes = part.rows.sealed_notes()
    for batch in filter(None, part.batches("proposal")):
        screened = [_screened(proposal) for proposal in batch]
        with part.run.record(part.db) as change:
            fingerprints = [proposal["fingerprint"] for proposal in batch]
            known = {*part.rows.proposals(fingerprints), *part.rows.erased(fingerprints)}
            cited = [new for proposal in batch for old in proposal["sources"] if (new := part.messages.get(old))]
            admit = partial(_admit_proposal, part, known, set(sealed_notes), part.rows.guarded_messages(cited))
            proposals = part.run.numbered("proposal", part.admitted(screened, admit))
            part.rows.add(change, "proposal", proposals)
            part.rows.add_sources("proposal", proposals)
            part.run.report.added["waiting"] += sum(each["decision"] == Decision.WAITING for each in proposals)


def _admit_proposal(
    part: Part, known: set[object], sealed_notes: set[int], guarded: dict[int, bool], proposal: Record
) -> Record | None:
    """The queue is not encrypted, so it gets nothing about what is encrypted here, or was not restored."""
    notes = {name: part.notes.get(proposal[name]) for name in ("note", "replaces", "about") if proposal[name]}
    sources, details = [part.messages.get(old) for old in proposal["sources"]], proposal["details"]
    if proposal["fingerprint"] in known or None in (*notes.values(), *sources):
        return None
    if sealed_notes.intersection(notes.values()) or any(guarded.get(source or 0) for source in sources):
        return None
    if proposal["decision"] == Decision.WAITING and not part.is_empty and not guarded.keys().isdisjoint(sources):
        return None  # its conversation is private here
    if details.get("channel"):
        if (channel := part.channel(details["channel"])).encrypted:
            return None
        details = details | {"channel": channel.id}
    part.check(proposal["text"], proposal["key"])
    known.add(proposal["fingerprint"])
    return proposal | notes | {"sources": sources, "details": json.dumps(details)}


def _screened(proposal: Record) -> Record:
    """Or else it could be accepted unasked."""
    if proposal["kind"] == Kind.NOTE and (flag := _flag(proposal)):
        return proposal | {"kind": Kind.FLAGGED, "reason": flag}
    return proposal


def _flag(record: Record) -> str | None:
    """What arrives locked cannot be read."""
    text, key = (each if isinstance(each, str) else "" for each in (record["text"], record["key"]))
    return suspicion(text, key)
