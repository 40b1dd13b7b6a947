"""Tokens that wait to be read, and the ways in which TeX takes arguments from them."""

from collections.abc import Iterable, Sequence

from .tokens import Token

END_OF_FILE = "\\end of file"
"""No argument and no skipped branch reaches past it."""
_LONGEST_OPTION = 2000
DEPTH = {"{": 1, "}": -1}


def text_of(tokens: Iterable[Token]) -> str:
    """Their texts run together, as a name or a label is read."""
    return "".join([token.text for token in tokens if token.text[0] != "%"]).strip()


def stripped(tokens: Sequence[Token], blank: Iterable[str] = (" ", "\\par")) -> list[Token]:
    """Without the blanks at either end."""
    kept = [index for index, token in enumerate(tokens) if token.text not in blank]
    return list(tokens[kept[0] : kept[-1] + 1]) if kept else []


def unbraced(tokens: list[Token]) -> list[Token]:
    """Without a pair of braces that holds them all."""
    stream = Stream(tokens)
    inner = stream.argument() if stream.peek() == "{" else tokens
    return tokens if stream else inner


def listed(tokens: Sequence[Token]) -> list[list[Token]]:
    """The items between the commas that no braces hide."""
    stream, items = Stream([*tokens, *(tokens[-1].spelling(",") if tokens else ())]), []
    while (item := stream.until([","], long=True)) is not None:
        items.append(unbraced(stripped(item)))
    return items


class Stream:
    """A stack, so that reading and putting back both cost what they move."""

    def __init__(self, tokens: Sequence[Token] = ()) -> None:
        self.waiting = list(reversed(tokens))
        self.wasted = 0
        """How many tokens were searched for a delimiter that never came."""

    def __bool__(self) -> bool:
        return bool(self.waiting)

    def push(self, tokens: Sequence[Token]) -> None:
        self.waiting += reversed(tokens)

    def pop(self) -> Token:
        return self.waiting.pop()

    def peek(self) -> str:
        """The next text, which is empty at the end of a file."""
        return self.waiting[-1].text if self.waiting and self.waiting[-1].text != END_OF_FILE else ""

    def ahead(self, count: int) -> list[Token]:
        """The next tokens, which are left waiting."""
        return self.waiting[: -count - 1 : -1]

    def take(self, count: int) -> list[Token]:
        return [self.pop() for _ in range(count)]

    def rest(self) -> list[Token]:
        """All to the end of the file."""
        return [self.pop() for _ in iter(self.peek, "")]

    def skip_spaces(self) -> None:
        while self.peek() == " ":
            self.pop()

    def sees(self, text: str) -> bool:
        """Whether it comes next, but for spaces. If so, those are skipped."""
        ahead = next((token.text for token in reversed(self.waiting) if token.text != " "), "")
        if ahead == text:
            self.skip_spaces()
        return ahead == text

    def accept(self, text: str) -> bool:
        return self.sees(text) and bool(self.pop())

    def single(self) -> list[Token]:
        """The next token, unless the file has ended."""
        return [self.pop()] if self.peek() else []

    def argument(self) -> list[Token]:
        """The next token, or what the next braces hold."""
        while self.peek()[:1] in (" ", "%"):
            self.pop()
        if self.peek() != "{":
            return [] if self.peek() == "}" else self.single()
        opening = self.pop()
        inner = self.until(["}"], long=True)
        return [opening] if inner is None else inner

    def name(self) -> str:
        return text_of(self.argument())

    def optional(self, opening: str = "[", closing: str = "]", *, nested: bool = False) -> list[Token] | None:
        if not self.sees(opening):
            return None
        bracket = self.pop()
        inner = self.until([closing], nesting=opening if nested and opening != closing else "")
        if inner is None:
            self.push([bracket])
        return inner

    def until(self, delimiter: Sequence[str], *, long: bool = False, nesting: str = "") -> list[Token] | None:
        """What comes before a delimiter that no braces hide. If there is none, nothing is read."""
        waiting, depth, nested, size, last = self.waiting, 0, 0, len(delimiter), delimiter[-1]
        index, end = len(waiting), 0 if long else max(len(waiting) - _LONGEST_OPTION, 0)
        for index in reversed(range(end, len(waiting))):
            text = waiting[index].text
            if text == last and (depth == 0 or (depth == 1 and size > 1 and last == "}")):
                if nested:
                    nested -= 1
                elif [token.text for token in waiting[index : index + size]][::-1] == list(delimiter):
                    inner = waiting[: index + size - 1 : -1]
                    del waiting[index:]
                    return inner
            depth += DEPTH.get(text, 0)
            nested += text == nesting and not depth
            if depth < 0 or text == END_OF_FILE or (text == "\\par" and not long and not depth):
                break
        self.wasted += len(waiting) - index
        return None

    def environment(self, name: str) -> list[Token] | None:
        r"""All that comes before ``\end{name}``."""
        return self.until(["\\end", "{", *name, "}"], long=True)
