"""The settings of config.toml. Each is saved as it is changed, so hand edits to the others stay."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from mnemo.config.settings import Settings, from_text
from mnemo.core.errors import MnemoError
from mnemo.core.model import Outcome
from mnemo.llm.endpoint import Endpoint
from mnemo.tui.desk import Desk
from mnemo.tui.dialogs.choosing import Menu
from mnemo.tui.dialogs.form import Field, Form, changed
from mnemo.tui.dialogs.listing import ListDialog
from mnemo.tui.text import cell, plain
from mnemo.tui.widgets.chooser import Choice
from mnemo.tui.widgets.text_panel import facts_table

# Each table's job, and what its model is for.
_MODELS = {
    "distill_model": ("distil", "A language model that proposes notes, in place of the embedded rules"),
    "consolidate_model": ("consolidate", "A language model that looks at the pairs that consolidation is unsure of"),
}


@dataclass(frozen=True, slots=True)
class _Setting:
    name: str
    value: Any
    help: str
    choices: tuple[str, ...]


class SettingsList(ListDialog[_Setting]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Settings")
        self._file = desk.store.settings

    def hints(self) -> list[Text]:
        return [self.desk.hint("open", "Change"), *super().hints()]

    def load(self) -> Sequence[_Setting]:
        if self._file.problem:
            raise MnemoError(f"mend {self._file.path.name} by hand first")
        current, found = self._file.current, []
        for each in fields(Settings):
            if about := (_MODELS[each.name][1] if each.name in _MODELS else each.metadata.get("help")):
                found.append(_Setting(each.name, getattr(current, each.name), about, each.metadata.get("choices", ())))
        return found

    def draw(self, item: _Setting, width: int) -> Text:
        value = cell(_spell(item.value), min(26, width - 19), "" if item.value not in ("", (), {}) else "muted")
        return cell(item.name, 19, "bold") + value + " " + cell(item.help, width - 46, "muted")

    def describe(self, item: _Setting) -> list[RenderableType]:
        facts = [("now", _spell(item.value)), ("default", _spell(getattr(Settings(), item.name)))]
        if item.name in _MODELS:
            job, jobs = _MODELS[item.name][0], self.desk.store.jobs
            facts[1] = ("tokens", "{:,} sent, {:,} received".format(*jobs.tokens().get(job, (0, 0))))
            facts += [("failure", failure) for failure in jobs.failures() if failure.startswith(f"{job}:")]
        return [plain(item.help), facts_table(facts)]

    async def action_open(self) -> None:
        self.desk.store.require_admin()
        await self.reload()  # the file may have been edited by hand since
        setting = self.current()
        if isinstance(setting.value, bool):
            await self._save(setting.name, not setting.value)
        elif setting.choices:
            choices = [
                Choice(each, partial(self._save, setting.name, each), "in use" * (each == setting.value))
                for each in setting.choices
            ]
            await Menu(self.desk, setting.name, plain(setting.help), choices).open()
        else:
            await (self._model_form if setting.name in _MODELS else self._form)(setting).open()

    def _form(self, setting: _Setting) -> Form:
        is_paths, field = setting.name == "follow", Field(setting.name, str(setting.value))
        if is_paths:
            field = Field(setting.name, "\n".join(setting.value), "One a line", long=True)
        elif isinstance(setting.value, tuple):
            field = Field(setting.name, ", ".join(setting.value), "One, another")

        async def save(values: dict[str, str]) -> None:
            if changed([field], values):
                typed = values[setting.name]
                paths = [line.strip() for line in typed.splitlines() if line.strip()]  # a path may hold a comma
                await self._save(setting.name, paths if is_paths else from_text(setting.name, typed))

        return Form(self.desk, setting.name, [field], save, explanation=setting.help)

    def _model_form(self, setting: _Setting) -> Form:
        table = {name: str(value) for name, value in setting.value.items()}
        form = [
            Field("model", table.get("model", ""), "Its name; empty uses no language model"),
            Field("url", table.get("url", ""), "Like http://localhost:11434/v1"),
            Field("api", "anthropic" if table.get("api") == "anthropic" else "openai", choices=("openai", "anthropic")),
            Field("key_variable", table.get("key_variable", ""), "The variable that holds the key, never the key"),
            Field("timeout", table.get("timeout", ""), "Seconds for one request"),
        ]

        async def save(values: dict[str, str]) -> None:
            edits: dict[str, Any] = {name: text.strip() for name, text in changed(form, values).items()}
            if edits.get("timeout", "").isdecimal():
                edits["timeout"] = int(edits["timeout"])
            merged = getattr(self._file.current, setting.name) | edits
            new = {} if edits.get("model") == "" else {name: value for name, value in merged.items() if value != ""}
            if new:
                Endpoint.from_settings(setting.name, new)
            if edits:
                await self._save(setting.name, new)

        explanation = f"{setting.help}. It is sent redacted text, and none from private or encrypted channels."
        return Form(self.desk, setting.name, form, save, explanation=explanation)

    async def _save(self, name: str, value: object) -> None:
        def save() -> Outcome:
            self._file.save(**{name: value})
            return Outcome(f"Saved {name}", None)

        await self.desk.change(save)
        await self.reload()


def _spell(value: Any) -> str:
    if isinstance(value, dict):
        return f"{value.get('model')} at {value.get('url')}" if value else "none"
    if isinstance(value, bool):
        return str(value).lower()
    return (", ".join(value) if isinstance(value, tuple) else str(value)) or "none"
