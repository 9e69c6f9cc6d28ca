"""Charts as plain block characters, for the command line and the app. None needs colour to be read."""

from collections.abc import Sequence
from math import ceil

SHADES = "·░▒▓█"
_ACROSS = " ▏▎▍▌▋▊▉█"
_UP = " ▁▂▃▄▅▆▇█"


def bar(value: int, most: int, width: int) -> str:
    eighths = _eighths(value, most, width)
    return "".join(_ACROSS[max(0, min(8, eighths - 8 * place))] for place in range(width))


def columns(values: Sequence[int], height: int) -> list[str]:
    """From the top line down, with one character for each value."""
    most = max(values, default=0)
    heights = [_eighths(value, most, height) for value in values]
    return ["".join(_UP[max(0, min(8, each - 8 * line))] for each in heights) for line in reversed(range(height))]


def shade(value: int, most: int) -> str:
    return SHADES[ceil((len(SHADES) - 1) * value / most) if value else 0]


def hour_scale(cell: int) -> str:
    """For a heat map whose hours are `cell` characters wide."""
    return "".join(f"{hour:<{3 * cell}}" for hour in range(0, 24, 3))


def size(number: float) -> str:
    for unit in ("bytes", "kB", "MB"):
        if number < 999.5:
            return f"{number:.{int(number < 10 and unit != 'bytes')}f} {unit}"
        number /= 1000
    return f"{number:.1f} GB"


def _eighths(value: int, most: int, cells: int) -> int:
    """Anything above nothing can be seen."""
    return max(1, round(8 * cells * value / most)) if value else 0
