"""Text as it is saved and pasted, brought to the characters that the lexer knows."""

import re
import unicodedata

from .faults import MAX_LENGTH, NotationError

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴺᴹᵝᵞᵟᶿ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
VULGAR_FRACTIONS = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"

_LOOK_ALIKES = dict(zip("−–‐‑∗∕⁄’′∣µϵ∆\u2028\u2029", "----*//''|μεΔ\n\n", strict=True)) | {"″": "''"}
# What "\frac", "\beta" or "\times" turn into in a Python string that is not raw.
_EATEN_BACKSLASH = re.compile(
    r"[\a\b\f\v][a-z]|\t(?:imes|anh?|heta|au|frac|ext|ilde)\b|\r(?:ight|ho|ceil|floor|vert)\b|\neq\b"
)


def clean(text: str) -> str:
    """The text without invisible characters, and with one form of each space, dash and letter."""
    if len(text) > MAX_LENGTH:
        raise NotationError(f"the text has {len(text):,} characters, past the limit of {MAX_LENGTH:,}")
    if not text.isascii():
        text = text.translate({ord(c): _plain(c) for c in set(text) if not c.isascii()})
    if not text.isprintable() and (eaten := _EATEN_BACKSLASH.search(text)):
        error = NotationError(
            'a control character stands where LaTeX has a backslash; in Python use a raw string, r"..."',
            *eaten.span(),
        )
        error.text = text
        raise error
    return text


def on_the_line(scripts: str) -> str:
    """Raised or lowered characters as ordinary ones."""
    return unicodedata.normalize("NFKC", scripts).replace("−", "-")


def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if character in "\u2062\u2063\u2064":  # invisible operators have a meaning, so the lexer must see them
        return character
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""
    if category == "Zs":
        return " "
    name = unicodedata.name(character, "")
    if name.startswith(("MATHEMATICAL ITALIC", "FULLWIDTH", "LATIN SMALL LIGATURE", "PLANCK", "OHM")):
        character = unicodedata.normalize("NFKC", character)
    elif name.startswith("LATIN"):
        character = unicodedata.normalize("NFD", character)  # an accent becomes a mark of its own
    return _LOOK_ALIKES.get(character, character)
