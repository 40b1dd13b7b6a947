"""LaTeX's counters, which number the sections, the results and the equations."""

import re
from collections import Counter, defaultdict

from ....theory.notation.tex.defining import COUNTER_FORMAT, COUNTER_STYLES
from ....theory.notation.tex.stream import Stream, text_of

HEADINGS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
COMMANDS = frozenset(
    {COUNTER_FORMAT, "\\appendix", "\\appendices", "\\numberwithin", "\\counterwithin", "\\counterwithout"}
    | {"\\newcounter", "\\setcounter", "\\addtocounter", "\\stepcounter", "\\refstepcounter", "\\@addtoreset"}
)
_PART = re.compile(
    r"(\\(?:arabic|alph|Alph|roman|Roman|value))\s*\{([^{}]*)\}|\\the([A-Za-z]+)|\\[A-Za-z]+|[{}$]"
)
_SIGNS = {"\\star": "⋆", "\\ast": "*", "\\dagger": "†", "\\ddagger": "‡", "\\prime": "'"}
_ROMAN = tuple(zip((100, 90, 50, 40, 10, 9, 5, 4, 1), "c xc l xl x ix v iv i".split(), strict=True))  # noqa: SIM905


def styled(value: int, style: str) -> str:
    r"""``style`` is ``\arabic`` or one of its kin."""
    if style not in COUNTER_STYLES or style == "\\arabic" or not 0 < value < 400:
        return str(value)
    text = chr(ord("a") + (value - 1) % 26) if style.lower() == "\\alph" else ""
    for size, letters in () if text else _ROMAN:
        count, value = divmod(value, size)
        text += letters * count
    return text.upper() if style[1].isupper() else text


def item_format(options: str, depth: int) -> str:
    r"""The label of an enumerated item, as enumitem writes it, given the options of its list."""
    if label := re.search(r"label\s*=([^,]*)", options):
        return label[1]
    if "=" not in options and (short := re.search(r"(?<![A-Za-z])[1aAiI](?![A-Za-z])", options)):
        style = {"1": "arabic", "a": "alph", "A": "Alph", "i": "roman", "I": "Roman"}[short[0]]
        return f"{options[: short.start()]}\\{style}*{options[short.end() :]}"
    return ("\\arabic*.", "(\\alph*)", "\\roman*.")[min(depth, 2)]


class Counters:
    """Each has a value, a format, and the counters that start again when it steps."""

    def __init__(self) -> None:
        self.values: Counter[str] = Counter()
        self.formats: dict[str, str] = {"part": "\\Roman{part}"}
        self._inner: dict[str, set[str]] = defaultdict(set)
        self._subequations: list[tuple[int, str]] = []
        self.nest("subsection", "section")
        self.nest("subsubsection", "subsection")

    def nest(self, name: str, outer: str) -> None:
        self._inner[outer].add(name)
        self.formats[name] = f"\\the{outer}.\\arabic{{{name}}}"

    def step(self, name: str) -> str:
        """Its new number, as it is printed."""
        if name == "chapter" and "section" not in self._inner[name]:
            for inner in ("section", "equation"):
                if inner not in self.formats:
                    self.nest(inner, name)
        self.values[name] += 1
        waiting, seen = [name], {name}
        while waiting:
            for inner in self._inner[waiting.pop()] - seen:
                self.values[inner] = 0
                seen.add(inner)
                waiting.append(inner)
        return self._number(name, frozenset())

    def printed(self, text: str, expanding: frozenset[str] = frozenset()) -> str:
        r"""With each ``\thesection`` and ``\arabic{section}`` replaced by its number."""

        def replacement(found: re.Match[str]) -> str:
            if found[1]:
                return styled(self.values[found[2]], found[1])
            if found[3] in self.values or found[3] in self.formats or found[3] in HEADINGS:
                return self._number(found[3], expanding)
            return _SIGNS.get(found[0], "")

        return _PART.sub(replacement, text[:200]).strip()

    def _number(self, name: str, expanding: frozenset[str]) -> str:
        if name not in self.formats or name in expanding or len(expanding) > 4:
            return str(self.values[name])
        return self.printed(self.formats[name], expanding | {name})

    def begin_subequations(self) -> None:
        number = self.step("equation")
        self._subequations.append(
            (self.values["equation"], self.formats.get("equation", "\\arabic{equation}"))
        )
        self.values["equation"], self.formats["equation"] = 0, number + "\\alph{equation}"

    def end_subequations(self) -> None:
        if self._subequations:
            self.values["equation"], self.formats["equation"] = self._subequations.pop()

    def obey(self, command: str, stream: Stream) -> None:
        """One of ``COMMANDS``, whose arguments come next."""
        if command.startswith("\\appendi"):
            top = "chapter" if self.values["chapter"] else "section"
            self.values[top], self.formats[top] = 0, f"\\Alph{{{top}}}"
            return
        stream.accept("*")
        name = stream.name()
        if command.endswith("stepcounter"):
            self.step(name)
        elif command == "\\newcounter":
            self.values[name] = 0
            self._inner[text_of(stream.optional() or ())].add(name)
        else:
            self._set(command, name, stream.name())

    def _set(self, command: str, name: str, argument: str) -> None:
        if command == COUNTER_FORMAT:
            self.formats[name] = argument
        elif command == "\\@addtoreset":
            self._inner[argument].add(name)
        elif command == "\\counterwithout":
            self._inner[argument].discard(name)
            self.formats[name] = f"\\arabic{{{name}}}"
        elif command.endswith("within"):
            self.nest(name, argument)
        elif re.fullmatch(r"-?[0-9]{1,9}", value := self.printed(argument)):
            self.values[name] = int(value) + self.values[name] * (command == "\\addtocounter")
