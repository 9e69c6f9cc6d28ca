"""The theme and keys that the app starts with. What is broken falls back to its default, and is named."""

from dataclasses import dataclass

from mnemo.config.home import Home
from mnemo.config.settings import Settings, SettingsFile
from mnemo.tui.keymap import Keymap
from mnemo.tui.themes import Theme, load_themes


@dataclass(frozen=True, slots=True)
class Preferences:
    theme: str
    themes: dict[str, Theme]
    keymap: Keymap
    problems: list[str]

    @property
    def keys(self) -> dict[str, str]:
        return {name: ",".join(keys) for name, keys in self.keymap.keys.items()}


def load_preferences(home: Home) -> Preferences:
    themes, problems = load_themes(home.themes)
    file = SettingsFile(home.settings)
    settings = file.current
    problems += filter(None, [file.problem])
    keymap = Keymap(settings.keys)
    problems += [f"{home.settings}: {problem}" for problem in keymap.problems]
    theme = settings.theme.lower()
    if theme not in themes:
        if not any(path.stem.lower() == theme for path in home.themes.glob("*")):  # a broken one is named above
            problems.append(f'{home.settings}: there is no theme "{settings.theme}"; there are {", ".join(themes)}')
        theme = Settings().theme
    return Preferences(theme, themes, keymap, problems)
