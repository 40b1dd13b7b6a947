"""Tokens to rows of atoms and signs. What brackets hold is a row of its own, which becomes one atom."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from ..characters import SUBSCRIPTS, SUPERSCRIPTS, VULGAR_FRACTIONS, on_the_line
from ..faults import MAX_DEPTH, TOO_DEEP, NotationError, shorten
from ..functions import FUNCTION_NAMES
from ..tex.symbols import UPRIGHT
from ..tex.tokens import Token
from .nodes import ATOMS, ENDS, MARKS, Line, Node, across, scripted, unread
from .phrases import cases, group, phrase
from .vocabulary import DISPLAYS, DROPPED, IGNORED, OPERATORS, PHRASES, SIDES, SYMBOLS

_PHRASE = re.compile("|".join(re.escape(each).replace("_", r"\s+") + r"\b" for each in PHRASES))
_FIRST_WORDS = frozenset(re.split("[_.]", each)[0] for each in PHRASES)
_LEXEME = re.compile(
    r"""[ \t]*+(?:
        (?P<word>(?:math\.(?=[A-Za-z]))?[A-Za-z][A-Za-z0-9]*)
      | (?P<number>(?:[0-9]+(?:\.[0-9]+|\.(?=[eE][-+]?[0-9]))?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<symbol><=>|==>|[<>=!:]=|[-=<]>|[<>]~|\*\*|&&|//|\.\.\.?|.))""",
    re.VERBOSE | re.DOTALL,
)
_BRACED = re.compile(r"\*?\s*+\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}")
_NEXT = re.compile(r"\s*+(.)")
_RUN = re.compile(r"\s*+([A-Za-z0-9]+)")
_SIGNS_AS_SCRIPT = re.compile(r"\s*+(?:\{([\s*+\\]+)\}|([*+\\]))")
_DIFFERENTIALS = re.compile(r"(?:d[A-Za-z]?)+$")
_ROW_SPACE = re.compile(r"\*?(?:\[\s*+-?[0-9.]+\s*+(?:pt|mm|cm|em|ex|in)\s*+\])?")
_LENGTH = re.compile(r"\s*+-?[0-9.]+\s*+(?:mu|pt|mm|cm|em|ex|in)")
_FINAL = frozenset(ATOMS - {"fraction", "root", "accent"}) | {"sign", "times", "comma", "gap", "'", "!"}


def parse(tokens: Sequence[Token], names: Collection[str] | None = (), dialect: str = "document") -> Node:
    r"""The syntax tree of a formula. Only brackets that do not balance, or no formula at all, raise an error.

    ``names`` are words that stay whole, and are not taken for keywords or functions. The ``dialect`` is
    "plain", or "latex" as people type it by hand, or "document", in which each other letter stands alone.

    >>> from lemmata.theory.notation.tex.tokens import tokenise
    >>> parse(tokenise(r"ab \le \foo{c}"))
    chain(product(word('a'), word('b')), relation('le'), unknown('\\foo', group('{}', word('c'))))
    """
    return _Scanner(tokens, names, dialect).formula()


class _Scanner:
    def __init__(self, tokens: Sequence[Token], names: Collection[str] | None, dialect: str) -> None:
        characters = "".join(
            [token[0][0] if token[0][0] != "%" or token[0] == "%" else " " for token in tokens]
        )
        self.line = Line(tokens, characters, dialect != "plain", dialect == "document")
        self.characters, self.latex, self.document = characters, dialect != "plain", dialect == "document"
        self.names, self.open = names or (), names is None
        self.position, self.limit, self.depth = 0, len(tokens), 0
        self.environments: list[str] = []
        self.integrals = False

    def formula(self) -> Node:
        try:
            items, closing = self.row()
        except RecursionError:
            raise self.here(0).error(TOO_DEEP) from None
        if closing:
            raise closing.error("this bracket closes nothing")
        if self.environments:
            raise self.here(self.position).error(f"\\end{{{self.environments[-1]}}} is missing")
        if not items:
            raise NotationError("there is nothing to read")
        return phrase(items)

    def here(self, start: int, kind: str = "", text: str = "", parts: Sequence[Node] = ()) -> Node:
        """A node that ends at the place reached."""
        return Node(kind, text, parts, self.line, start, self.position)

    def skip(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Pass over a pattern, if it comes next."""
        if match := pattern.match(self.characters, self.position, self.limit):
            self.position = match.end()
        return match

    def peek(self) -> str:
        """The next token that is not a space."""
        match = _NEXT.match(self.characters, self.position, self.limit)
        return self.line.tokens[match.start(1)].text if match else ""

    def row(self) -> tuple[list[Node], Node | None]:
        """The items up to a closing bracket, and that bracket."""
        items: list[Node] = []
        while (item := self.item(items)) and item.kind != "close":
            items.append(item)
        return items, item

    def item(self, items: list[Node]) -> Node | None:
        """The next item. What yields several adds all but the last to ``items``."""
        while match := _LEXEME.match(self.characters, self.position, self.limit):
            kind = match.lastgroup or ""
            start, self.position = match.span(kind)
            spelling = match[kind]
            if kind == "word":
                return self.word(spelling, start)
            if kind == "number":
                if self.document:
                    spelling = re.split("[eE]", spelling)[0]
                    self.position = start + len(spelling)
                return Node(kind, spelling, (), self.line, start, self.position)
            if spelling == "\\":
                spelling = self.line.tokens[start].text
            if (meaning := SYMBOLS.get(spelling)) is None:
                item = self.command(spelling, start, items)
            elif meaning[0] in _FINAL:
                item = Node(meaning[0], meaning[1], (), self.line, start, self.position)
            else:
                item = self.symbol(*meaning, spelling, start, items)
            if item:
                self.integrals = self.integrals or item.text == "int"
                return item
        return None

    def word(self, word: str, start: int) -> Node:
        names = self.names
        if word in _FIRST_WORDS and (words := _PHRASE.match(self.characters, start, self.limit)):
            self.position = words.end()
            return self.here(start, *SYMBOLS["_".join(words[0].split())])
        if len(word) == 1 or word in names:
            return Node("word", word, (), self.line, start, self.position)
        if word.startswith("math."):  # built in, whatever is declared
            return self.here(start, *_built_in(word[5:]))
        following = self.characters[self.position : self.position + 3]
        is_stem = following[:1] == "_" and any(name.startswith(word + "_") for name in names)
        if not is_stem and following[:1] != "'" and not (self.open and re.match("_[A-Za-z]{2}", following)):
            if word in OPERATORS and (following[:1] == "_" or (word == "inf" and following[:1] == "(")):
                self.integrals = self.integrals or word == "int"
                return self.here(start, "function", word)
            spells_product = self.latex and all(letter in names for letter in word)
            if word in FUNCTION_NAMES and word != "gamma" and not spells_product:
                return self.here(start, "function", FUNCTION_NAMES[word])
            if following[:1] == "(" and word.lower() in FUNCTION_NAMES:
                return self.here(start, "function", FUNCTION_NAMES[word.lower()])
            if word in SYMBOLS and not self.document:
                return self.here(start, *SYMBOLS[word])
            if word == "is" and "measurable" in self.characters:
                return self.here(start, "relation", word)
        if self.document:
            word = word[0]
        elif self.integrals and (differentials := _DIFFERENTIALS.search(word[:20])):
            word = word[: differentials.start() or 1]
        self.position = start + len(word)
        return self.here(start, "word", word)

    def symbol(self, kind: str, text: str, spelling: str, start: int, items: list[Node]) -> Node | None:
        characters = self.characters
        if kind == "open":
            follows_operand = self.document and text == "{" and items and items[-1].kind in ENDS
            return self.group(text, start, items if follows_operand and self.peek() in ("+", "-") else None)
        if kind in ("^", "_") and spelling != "**":
            return self.script(kind, start, items)
        if kind == "accent":
            return self.here(start, kind, text, [self.argument(start)])
        if kind == "fraction":
            top = self.decorated(self.argument(start, last=False))
            return self.here(start, kind, text, [top, self.decorated(self.argument(start))])
        if kind == "root":
            degree = [self.argument(start)] if self.peek() == "[" else []
            return self.here(start, kind, text, [self.decorated(self.argument(start)), *degree])
        if kind == "row":
            self.skip(_ROW_SPACE)
        elif spelling in ("&", "&&"):
            kind, text = ("column", "") if self.latex else ("and", "and")
        elif kind == "stop" and characters[start - 1 : start].isdigit():
            if re.match(r"\s*+[-+*/^<>=)]", characters[self.position : self.position + 9]):
                return None  # "2." is a numeral
        elif spelling == "!=" and self.document:
            self.position -= 1
            kind, text = "!", ""
        elif spelling == "!=":
            tight = start > 0 and not characters[start - 1].isspace()
            if (tight and (self.latex or _has_factorial(characters))) or characters.startswith(
                "=", self.position
            ):
                return unread(self.here(start), "this may be a factorial or 'not equal'", "a! = b", "a != b")
        elif text == "perp" and items and items[-1].text == text:
            return None  # one sign, drawn twice
        elif (
            spelling == "<"
            and not self.document
            and not (items and items[-1].kind in (*ENDS, "bar", "gap", "row", "column"))
        ):
            return self.angle(start)
        return self.here(start, kind, text)

    def group(self, opening: str, start: int, row: list[Node] | None = None) -> Node | None:
        """What brackets hold. Braces that only continue a ``row``, as in ``a {+ b}``, are left out."""
        bracket = self.here(start)
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise bracket.error(TOO_DEEP)
        items, closing = self.row()
        self.depth -= 1
        if closing is None:
            raise bracket.error("this bracket is never closed")
        if row is not None and closing.text == "}":
            row += items[:-1]
            return items[-1]
        if opening.isalpha():  # an environment
            return cases(items, self.here(start, text=opening))
        return group(items, self.here(start, "group", opening + closing.text))

    def angle(self, start: int) -> Node:
        """``<x, y>``, where no side stands before the first sign."""
        items: list[Node] = []
        if not re.match("[^<>]*,[^<>]*>", self.characters[self.position : self.position + 500]):
            return self.here(start, "relation", "lt")
        while (item := self.item(items)) and item.kind not in ("relation", "close"):
            items.append(item)
        closed = item and item.text == "gt" and group(items, self.here(start, "group", "⟨⟩"))
        return closed or unread(self.here(start), "this bracket is never closed", "inner(x, y)")

    def argument(self, lead: int, *, last: bool = True, sign: str = "") -> Node:
        """The argument of a TeX command that begins at ``lead``: a group, a command or one character."""
        before, items = self.position, []
        item = self.item(items)
        if self.document and item and not items and item.kind in ("sign", "times", "!", "set"):
            return item.turned("unknown", item.spelling)  # a label, as in x^- or \overset{!}{=}
        if item is None or items or item.kind not in ATOMS:
            self.position = before
            return unread(self.here(lead), "this needs an argument")
        whole = self.characters[item.start : item.end]
        if item.parts or len(whole) == 1 or not (whole[0].isalnum() or item.kind == "number"):
            return item
        if item.kind == "number":
            whole = re.split("[eE]", whole)[0]
            doubtful = len(whole) > 1 and (last or not whole[:2].isdigit())
        else:
            doubtful = whole in self.names or whole in FUNCTION_NAMES
        if doubtful and (not self.document or whole[0] == "."):
            text = Node("", "", (), self.line, lead, before - len(sign)).spelling
            readings = [f"{text}{{{sign}{whole}}}", f"{text}{{{sign}{whole[0]}}} \\cdot {whole[1:]}"]
            return unread(
                item, "in LaTeX an argument without braces is one character", *readings[: 1 + whole.isalnum()]
            )
        self.position = item.start + 1
        return self.here(item.start, "number" if item.kind == "number" else "word", whole[0])

    def decorated(self, argument: Node) -> Node:
        r"""``\sqrt x_1`` looks like the root of ``x_1``."""
        marks: list[Node] = []
        while argument.kind in ("word", "name", "accent") and self.peek() in ("_", "'", "^"):
            before, items = self.position, [argument]
            last = self.item(items) if self.peek() != "^" or _is_star(self) else None
            if last is None or last.kind == "part":
                self.position = before
                break
            if (
                len(last.text) > 1
                and last.kind in ("word", "number")
                and not any(f"_{last.text}_" in f"{name}_" for name in self.names)
            ):
                self.position = last.start + 1
                last = self.here(last.start, "number" if last.text[0].isdigit() else "word", last.text[0])
            marks.append(
                across(items[1], last).turned("_", "", [last]) if items[1:] and items[1].kind == "_" else last
            )
        return scripted(argument, marks)

    def script(self, kind: str, start: int, items: list[Node]) -> Node:
        """A mark, and in TeX its argument. The next pass binds the two."""
        before = self.position
        if signs := self.skip(_SIGNS_AS_SCRIPT):
            found = [token.text for token in self.here(before).tokens if token.text.strip("{} \n\r\t")]
            signed = (
                kind == "^" and not self.latex and re.match(r"[\w(.]", self.characters[signs.end() :][:1])
            )
            if found == ["+"] and not signed:
                return self.here(start, "part")
            if found in (["*"], ["\\star"], ["\\ast"]):
                return self.here(start, "decoration", "star") if kind == "^" else self.starred(start, items)
            if kind == "^" and set(found) == {"\\prime"}:
                items += [self.here(start, "'")] * (len(found) - 1)
                return self.here(start, "'")
            self.position = before
        mark = self.here(start, kind, "tex" if self.latex else "plain")
        lead = items[-1].start if items else start
        if kind == "_" and not self.document and _is_name(items) and (run := self.skip(_RUN)):
            items.append(mark)
            return self.here(run.start(1), "number" if run[1].isdigit() else "word", run[1])
        if not self.latex or self.peek() == "|":
            return mark
        items.append(mark)
        if self.peek() != "-" or self.document:
            return self.argument(lead)
        self.skip(_NEXT)
        items.append(self.here(self.position - 1, "sign", "-"))
        return self.argument(lead, sign="-")

    def starred(self, start: int, items: list[Node]) -> Node:
        items.append(self.here(start, "_"))
        return self.here(start + 1, "name", "star")

    def command(self, spelling: str, start: int, items: list[Node]) -> Node | None:
        """All that the table of symbols does not hold."""
        if spelling == "~" and not self.latex:
            return self.here(start, "relation", "sim")
        if spelling in IGNORED or spelling.isspace():
            return self.here(start, "gap") if spelling in "\r\n" and not self.latex else None
        if spelling in SIDES:
            return self.sized(SIDES[spelling], start, items)
        if spelling in SUPERSCRIPTS or spelling in SUBSCRIPTS:
            return self.small_letters("^" if spelling in SUPERSCRIPTS else "_", start, items)
        if spelling in VULGAR_FRACTIONS:
            return self.here(start, "number", on_the_line(spelling).replace("⁄", "/"))
        if spelling == "%" and self.latex and (end := self.comment_end(start, items)):
            self.position = end
            return None
        if spelling == "\\not" and self.peek() in ("=", "\\in") and (sign := self.skip(_NEXT)):
            return self.here(start, "relation", "ne" if sign[1] == "=" else "notin")
        if spelling in ("\\rm", "\\it") or (spelling == "\\mathrm" and self.peek() != "{"):
            if word := self.skip(
                re.compile(rf"\s*+([A-Za-z]{'' if spelling == chr(92) + 'mathrm' else '+'})")
            ):
                return self.upright(word[1], start)
        elif spelling in ("\\overset", "\\stackrel", "\\underset", "\\underbrace", "\\overbrace"):
            return self.stacked(spelling, start, items)
        elif spelling[1:] in UPRIGHT and (braced := self.skip(_BRACED)):
            return self.words(spelling, start, braced, items)
        elif spelling in ("\\begin", "\\end") and (braced := self.skip(_BRACED)):
            return self.environment(spelling, braced[1].strip(), start)
        elif (spelling in ("\\mkern", "\\kern", "\\hskip") and self.skip(_LENGTH)) or (
            spelling in DROPPED and self.skip(_BRACED)
        ):
            return None
        arguments: list[Node] = []
        while spelling[0] == "\\" and self.peek() == "{":
            arguments += filter(None, [self.item(arguments)])
        return self.here(start, "unknown", spelling, arguments)

    def sized(self, side: str, start: int, items: list[Node]) -> Node | None:
        kind, text = SYMBOLS.get(self.peek(), ("", ""))
        if text in ("lt", "gt") and side in ("open", "close"):
            text = "⟨" if side == "open" else "⟩"
        elif kind not in ("bar", "stop"):
            return None
        self.skip(_NEXT)
        if kind == "stop":
            return self.here(start, "null") if side == "open" and _restricts(self) else None
        if side == "close" and (null := next((item for item in items if item.kind == "null"), None)):
            items.remove(null)
            side = "given"
        return self.group(text, start) if side == "open" else self.here(start, side, text)

    def comment_end(self, start: int, items: list[Node]) -> int | None:
        """Where a LaTeX comment ends, unless the sign may be a percentage or a remainder."""
        end = self.characters.find("\n", start)
        if end < 0:
            after_display = not self.environments and items and items[-1].kind == "gap"
            return self.limit if after_display else None
        percentage = self.characters[start - 1 : start].isdigit() and self.characters[start + 1 : end].strip()
        return None if percentage else end

    def small_letters(self, kind: str, start: int, items: list[Node]) -> Node:
        """Unicode's superscripts or subscripts, as a mark and a group."""
        self.skip(re.compile(f"[{SUPERSCRIPTS if kind == '^' else SUBSCRIPTS}]*"))
        tokens = [token._replace(text=on_the_line(token.text)) for token in self.here(start).tokens]
        if [token.text for token in tokens] == ["+"]:
            return self.here(start, "part")
        items.append(self.here(start, kind, "unicode"))
        return self.here(start, "group", "{}", [_Scanner(tokens, self.names, "plain").formula()])

    def stacked(self, command: str, start: int, items: list[Node]) -> Node | None:
        """A note on a relation or a brace is dropped. Under anything else it is a subscript."""
        first = self.argument(start)
        if command.endswith("brace"):
            if self.peek() in ("^", "_") and self.skip(_NEXT):
                self.argument(start)
            return first
        main = self.item(items)
        if main and main.kind == "relation":
            return self.here(start, main.kind, main.text)
        if main is None or command != "\\underset" or main.kind not in ATOMS:
            return unread(self.here(start), f"{command} is read only around a relation")
        items += [
            self.here(start, main.unbraced.kind, main.unbraced.text, main.unbraced.parts),
            self.here(start, "_"),
        ]
        return self.here(start, "group", "{}", [first])

    def environment(self, command: str, name: str, start: int) -> Node | None:
        is_display = name.rstrip("*") in DISPLAYS
        if command == "\\end":
            if not self.environments or self.environments.pop() != name:
                raise self.here(start).error(f"this \\end has no \\begin{{{shorten(name)}}}")
            return self.here(start, "gap" if is_display else "close")
        self.environments.append(name)
        if name.startswith("alignat"):
            self.skip(_BRACED)
        return (
            self.here(start, "gap") if is_display else self.group(re.sub("[^A-Za-z]", "", name) or "x", start)
        )

    def words(self, command: str, start: int, braced: re.Match[str], items: list[Node]) -> Node | None:
        r"""What ``\text`` or ``\mathrm`` holds: keywords, one name, punctuation, and mathematics."""
        end, limit, position, count = self.position, self.limit, braced.start(1), len(items)
        for index, stretch in enumerate(braced[1].split("$")):
            self.position, self.limit = position, position + len(stretch)
            if index % 2:
                while item := self.item(items):
                    items.append(item)
            else:
                tokens, self.position = self.line.tokens[position : self.limit], self.limit
                text = "".join(" " if token.text in IGNORED else token.text for token in tokens)
                place = self.here(position)
                if "$" not in braced[1]:
                    place.start, place.end = start, end
                items += self.sentence(text.replace("\\_", "_").strip(), place, command == "\\operatorname")
            position = self.limit + 1
        self.position, self.limit = end, limit
        return items.pop() if len(items) > count else None

    def sentence(self, text: str, place: Node, operator: bool) -> list[Node]:
        found: list[Node] = []
        operator = operator or (self.document and text != "gamma")
        if operator and self.document and text in ("sup", "inf", "lim", "limsup", "liminf"):
            return [place.turned(*SYMBOLS[f"\\{text}"])]
        if operator and (text.lower() in FUNCTION_NAMES or text == "pi" or text.startswith("math.")):
            return [place.turned(*_built_in(text[5:] if text.startswith("math.") else text.lower()))]
        if operator and re.fullmatch(r"(?:arg|ess)\s*(?:min|max|sup|inf)", text):
            return [place.turned("function", "arg")]
        pattern = rf"{_PHRASE.pattern}|-?measurable|[A-Za-z]\w*|\S"
        for word in re.findall(pattern, text, re.ASCII):
            spelling = "_".join(word.split()).removeprefix("-") or word
            if (
                spelling in SYMBOLS
                and spelling not in self.names
                and (word[0].isalpha() or word in ",;." or len(word) > 1)
            ):
                found.append(place.turned(*SYMBOLS[spelling]))
            elif word == "is" and "measurable" in self.characters:
                found.append(place.turned("relation", word))
            else:
                found.append(
                    place.turned("name" if word[0].isascii() and word[0].isalpha() else "prose", word)
                )
        names = [node for node in found if node.kind in ("name", "constant")]
        alone = all(node in names or node.kind in ("comma", "stop") for node in found) and len(names) == 1
        is_prose = any(node.kind == "prose" for node in found) or (names and not alone)
        return [place.turned("prose", text)] if is_prose else found

    def upright(self, word: str, start: int) -> Node:
        return self.sentence(word, self.here(start), operator=False)[0]


def _restricts(scanner: _Scanner) -> bool:
    r"""Whether a ``\left.`` is answered by ``\right|``, which is then the bar of a condition."""
    ahead = scanner.line.tokens[scanner.position : scanner.position + 200]
    depth = 0
    for token, following in pairwise(ahead):
        depth += (token.text == "\\left") - (token.text == "\\right")
        if depth < 0:
            return following.text in ("|", "\\vert")
    return False


def _is_star(scanner: _Scanner) -> bool:
    ahead = "".join(token.text for token in scanner.line.tokens[scanner.position : scanner.position + 6])
    return bool(re.match(r"\s*\^\{?(?:\*|\\star|\\ast|\\prime)", ahead))


def _built_in(word: str) -> tuple[str, str]:
    if word in FUNCTION_NAMES:
        return "function", FUNCTION_NAMES[word]
    return SYMBOLS.get(word) or (("constant", word) if word in ("pi", "e") else ("name", f"math.{word}"))


def _is_name(items: list[Node]) -> bool:
    """Whether the last items are a name, and perhaps its marks."""
    place = len(items) - 1
    while place > 0 and (items[place].kind in MARKS or items[place - 1].kind in ("^", "_")):
        place -= 1
        if place < len(items) - 200:
            return False
    last = items[place] if items else None
    return last is not None and last.unbraced.base.kind in ("word", "name", "accent")


def _has_factorial(text: str) -> bool:
    """Whether a text has a factorial or one of its kin, or is all numerals, as ``3!=6`` is."""
    return bool(re.search(r"!(?!=)|[Gg]amma\(|Γ|binom|factorial|prod|^[\d\W]*$", text))
