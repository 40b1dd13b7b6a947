"""A file as TeX sees it: no comments or verbatim text, one token for each gap, and braces that match."""

import re
from bisect import bisect_left
from collections.abc import Callable
from itertools import islice
from operator import attrgetter

from .tokens import Token, tokenise

Report = Callable[[Token, str], None]
"""Takes note of a fault and its place."""

DAMAGED = "\ufffd"
"""It stands for a bad byte or a stray brace. A formula that holds it must not be read."""

_VERBATIM = r"[BL]?[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?|alltt|CCSXML"
_IRREGULAR = re.compile(
    rf"""(?P<verbatim>\\begin[ ]*\{{(?P<name>{_VERBATIM})\}}.*?(?:\\end[ ]*\{{(?P=name)\}}|(?P<endless>\Z))
        |\\(?:verb\*?|lstinline)(?P<bar>[^\sA-Za-z{{\[\\}}])[^\r\n]{{0,500}}?(?P=bar))
      |(?P<address>\\(?:url|href)\{{[^{{}}\r\n\#%]*[%\#][^{{}}\r\n]*\}})
      |(?P<internal>\\[A-Za-z]*@[A-Za-z@]*)
      |\\.
      |(?P<comment>%[^\r\n]*(?:\r\n?|\n)?[ \t]*)(?P<blank>[\r\n]\s*)?
      |(?P<gap>\s\s+|[^\S ])
      |(?P<byte>{DAMAGED}+)""",
    re.VERBOSE | re.DOTALL,
)
_MOST_BAD_LINES = 5
"""Those that are named one by one."""
_LINE_END = re.compile(r"\r\n?|\n")
_offset = attrgetter("offset")


def lex(text: str, name: str, report: Report, kept: re.Pattern[str] | None = None) -> list[Token]:
    r"""A comment that ``kept`` matches stays, as one token. An ``@`` in a command's name is a letter.

    >>> [token.text for token in lex("a  %b\n\n\\c@d", "", print)]
    ['a', ' ', '\\par', '\\c@d']
    """
    written, tokens, done, bad = tokenise(text, name), [], 0, {}
    for match in _IRREGULAR.finditer(text):
        if match.lastgroup is None:
            continue
        start = bisect_left(written, match.start(), done, key=_offset)
        tokens += written[done:start]
        tokens += written[start].spelling(*_replacement(match, kept))
        done = bisect_left(written, match.end(), start, key=_offset)
        if match["byte"]:
            bad.setdefault(written[start].line, written[start])
        elif match["endless"] is not None:
            report(written[start], f"\\begin{{{match['name']}}} is never ended")
    for count, token in enumerate(islice(bad.values(), _MOST_BAD_LINES), 1):
        others = f", nor is one on {len(bad) - count} later lines" * (count == _MOST_BAD_LINES < len(bad))
        report(token, f"a byte here is not UTF-8{others}")
    return balanced(tokens + written[done:], report)


def _replacement(match: re.Match[str], kept: re.Pattern[str] | None) -> list[str]:
    if gap := match["gap"]:
        return ["\\par" if len(_LINE_END.findall(gap)) > 1 else " "]
    if comment := match["comment"]:
        return [comment.strip()] * bool(kept and kept.match(comment)) + ["\\par"] * bool(match["blank"])
    if match["address"]:
        return ["\\href", "{", "}"] if match[0].startswith("\\href") else []
    return [match["internal"]] if match["internal"] else [DAMAGED] * bool(match["byte"])


def balanced(tokens: list[Token], report: Report) -> list[Token]:
    """The same list, with ``DAMAGED`` in place of each brace that has no partner."""
    opened: list[int] = []
    stray: list[int] = []
    for index in [index for index, token in enumerate(tokens) if token.text in ("{", "}")]:
        if tokens[index].text == "{":
            opened.append(index)
        elif opened:
            opened.pop()
        else:
            stray.append(index)
    for index in stray + opened:
        brace = tokens[index]
        report(brace, "this { is never closed" if brace.text == "{" else "this } closes nothing")
        tokens[index] = brace._replace(text=DAMAGED)
    return tokens
