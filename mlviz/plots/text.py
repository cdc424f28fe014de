"""Users' text in a figure: shown as typed, in a font that has its letters."""

import warnings
from contextlib import suppress
from functools import cache
from typing import Any

from matplotlib import font_manager

BASE_FONT = "DejaVu Sans"
PREFERRED = ("malgun", "applesdgothic", "notosanscjk", "notosanskr", "nanumgothic")


def shortened(text: str, most: int) -> str:
    """Long names often differ only at one end, so keep both."""
    return text if len(text) <= most else f"{text[: most - 11]}…{text[-10:]}"


def as_typed(text: str) -> dict[str, Any]:
    """Properties for a matplotlib Text, under which `$` is no formula and Hangul is no box."""
    if text.isascii():
        return {"parse_math": False}
    fonts = dict.fromkeys([BASE_FONT, *map(fallback_font, sorted(set(text) - {"\n"}))])
    if None in fonts:
        hint_at_fonts()
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from")
    return {"parse_math": False, "fontfamily": list(filter(None, fonts))}


@cache
def hint_at_fonts() -> None:
    warnings.warn(
        "No installed font has all the letters of these labels, so some show as boxes. Install one "
        "(for Korean, Noto Sans CJK or Nanum Gothic), and restart the kernel.",
        stacklevel=2,
    )


@cache
def font_files() -> list[str]:
    # Ask the system: matplotlib's own list misses every font installed since it was made.
    def rank(path: str) -> tuple[bool, bool, int, str]:
        name = path.lower().replace(" ", "")
        return not any(word in name for word in PREFERRED), "bold" in name, len(name), name

    return sorted(font_manager.findSystemFonts(), key=rank)


@cache
def fallback_font(letter: str) -> str | None:
    if font_manager.get_font(font_manager.findfont(BASE_FONT)).get_char_index(ord(letter)):
        return BASE_FONT
    for path in (path for path in font_files() if "lastresort" not in path.lower()):
        with suppress(OSError, RuntimeError):  # a font that matplotlib cannot read
            if (font := font_manager.get_font(path)).get_char_index(ord(letter)):
                if font.family_name not in font_manager.get_font_names():
                    font_manager.fontManager.addfont(path)
                return font.family_name
    return None
