"""Themes: YAML files of colours, each named for what it is used for."""

from dataclasses import dataclass
from pathlib import Path

import yaml
from rich.theme import Theme as RichTheme
from textual.color import Color, ColorParseError
from textual.theme import Theme as TextualTheme

from mnemo.config.files import read_text
from mnemo.core.errors import MnemoError
from mnemo.core.text import suggestion

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the themes inside the package; a checkout has them beside it.
BUILT_IN = _PACKAGE / "themes" if (_PACKAGE / "themes").is_dir() else _PACKAGE.parent / "themes"


@dataclass(frozen=True, slots=True)
class Theme:
    name: str
    dark: bool
    colours: dict[str, str]

    def for_textual(self) -> TextualTheme:
        colours = self.colours
        main = ("primary", "accent", "success", "warning", "error", "foreground", "background", "panel")
        variables = {"muted": colours["muted"], "border-blurred": colours["border"]}
        variables |= dict.fromkeys(("selection", "input-selection-background"), colours["selection"])
        theme = TextualTheme(
            self.name, colours["primary"], surface=colours["panel"], dark=self.dark, variables=variables
        )
        for name in main:
            setattr(theme, name, colours[name])
        return theme

    def for_rich(self) -> RichTheme:
        """The style names that the app's text is marked with."""
        colours = self.colours
        return RichTheme(
            {
                **{name: colours[name] for name in ("muted", "primary", "accent", "success", "warning", "error")},
                "heading": f"bold {colours['primary']}",
                "key": f"bold {colours['accent']}",
                "cursor": f"on {colours['selection']}",
                "cursor.blurred": f"on {colours['panel']}",
                "added": f"bold {colours['success']}",
                "removed": f"strike {colours['error']}",
                "match": f"bold underline {colours['accent']}",
            }
        )


def load_themes(user_folder: Path) -> tuple[dict[str, Theme], list[str]]:
    """The themes that can be read, and what is wrong with the others."""
    themes = {path.stem: _read(path, {}) for path in sorted(BUILT_IN.glob("*.yaml"))}
    built_in, problems = dict(themes), []
    for path in sorted(user_folder.glob("*")):
        if path.suffix.lower() in (".yaml", ".yml"):
            try:
                themes[path.stem.lower()] = _read(path, built_in)
            except MnemoError as error:
                problems.append(str(error))
    return themes, problems


def _read(path: Path, built_in: dict[str, Theme]) -> Theme:
    """What a user's theme leaves out comes from the built-in dark or light one."""
    try:
        found = yaml.load(read_text(path), Loader=yaml.BaseLoader)  # every value stays a string
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise MnemoError(
            f"{path}{f', line {mark.line + 1}' if mark else ''}: {getattr(error, 'problem', error)}"
        ) from None
    if not isinstance(found, dict) or not all(isinstance(value, str) for value in found.values()):
        raise MnemoError(f'{path}: a theme is made of lines like primary: "#7fb0ff"')
    values = {name.lower(): value.strip().lower() for name, value in found.items() if name.lower() != "name"}
    dark = values.pop("dark", "true") not in ("false", "no", "off")
    colours = dict(built_in["dark" if dark else "light"].colours) if built_in else dict.fromkeys(values, "")
    for name, value in values.items():
        if name not in colours:
            raise MnemoError(f'{path}: there is no colour "{name}"{suggestion(name, colours)}')
        try:
            colours[name] = Color.parse(value).hex6
        except ColorParseError:
            hint = f'"{value}" is not a colour' if value else "it is empty; a colour that starts with # needs quotes"
            raise MnemoError(f"{path}: {name}: {hint}") from None
    return Theme(path.stem.lower(), dark, colours)
