"""Says where a text would go and why, without saving it."""

from dataclasses import dataclass

from mnemo.core.errors import MnemoError
from mnemo.core.retention import spell_retention
from mnemo.db.database import Database
from mnemo.gate.drafts import draft
from mnemo.gate.policy import Policy
from mnemo.gate.projects import find_project
from mnemo.gate.routing import Origin, Router


@dataclass(frozen=True, slots=True)
class Routing:
    channel: str
    reason: str
    retention: str
    refusal: str | None  # why it would not be saved there just now
    keywords: dict[str, list[str]]  # by channel, the winner first: those that the text holds

    @property
    def summary(self) -> str:
        goes = f"{self.channel}, {self.reason}, for {self.retention}".replace("for forever", "forever")
        return f"Not saved: {self.refusal}. Otherwise it would go to {goes}" if self.refusal else f"Goes to {goes}"


class RoutingCheck:
    def __init__(self, db: Database) -> None:
        self._db = db

    def test(self, text: str, *, app: str | None = None, folder: str | None = None) -> Routing:
        note, router, project = draft(text), Router(self._db), find_project(folder)
        route = router.by_content(note.text, note.topic, Origin(app, project))
        name, reason, days = route.channel.name, route.reason, route.channel.retention_days
        if project and reason == "by default" and not router.has_channel(project):
            name, reason, days = project.name, "a new channel for its git project", None
        refusal = note.flag and f"it {note.flag}"
        if route.channel.encrypted and not self._db.unlocked:
            refusal = f"{name} is locked"
        try:
            if (own := Policy(self._db).check(note.text, app)) is not None:
                days = own or None
        except MnemoError as error:
            refusal = str(error)
        keywords = {channel.name: words for channel, words in router.keyword_matches(note.text)}
        return Routing(name, reason, spell_retention(days), refusal, keywords)

    def conflicts(self) -> dict[str, list[str]]:
        """Each keyword that would match more than one channel, with those channels, the winner first."""
        router, found = Router(self._db), {}
        for keyword in {word.casefold() for each in router.channels if not each.archived for word in each.keywords}:
            found[keyword] = [channel.name for channel, _ in router.keyword_matches(keyword)]
        return {keyword: names for keyword, names in sorted(found.items()) if len(names) > 1}
