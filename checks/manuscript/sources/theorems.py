"""The environments that hold a result, an assumption, a definition, a remark or a proof."""

import re
from typing import NamedTuple

from ....theory.notation.tex.stream import Stream, listed, text_of
from ..document import Piece, Reference, Word
from .counters import Counters
from .words import pieces_of

DECLARATIONS = frozenset({"\\newtheorem", "\\spnewtheorem", "\\declaretheorem", "\\newmdtheoremenv"})

_KINDS = {
    "result": "Theorem thm theo|Lemma lem lemm|Proposition prop propo|Corollary cor coro corol|"
    "Claim clm|Fact|Observation obs|Property|Result|Théorème|Lemme|Corollaire",
    "assumption": "Assumption assume assump asm ass|Condition cond|Hypothesis hyp|Setting|Hypothèse",
    "definition": "Definition defn def defi dfn|Notation|Définition",
    "remark": "Remark rem rmk|Example ex exmp|Note|Conjecture conj|Question|Problem|Exercise|"
    "Remarque|Exemple",
    "proof": "Proof pf prf|Solution|Preuve|Démonstration",
    "algorithm": "Algorithm algo alg|Protocol",
}
_STANDARD = {
    spelling.lower(): (kind, entry.split()[0])
    for kind, entries in _KINDS.items()
    for entry in entries.split("|")
    for spelling in entry.split()
}
HEADS = {head.lower(): kind for kind, head in _STANDARD.values()}
"""The words that head a block, and its kind."""
_WITHIN_A_NAME = re.compile("proof|theorem|thm|lemma|proposition|corollary|assumption|definition|algorithm")


class Theorem(NamedTuple):
    """A kind of block, the word that heads it, and the counter that numbers it, if any does."""

    kind: str
    head: str
    counter: str = ""
    title: tuple[Piece, ...] = ()
    r"""The reference in a head such as ``Theorem \ref{main}``."""


def undeclared(environment: str) -> Theorem | None:
    """What an environment's name says, where a class or a preamble that is not there declares it."""
    name = environment.lower().rstrip("*")
    if name in _STANDARD:
        kind, head = _STANDARD[name]
        return Theorem(kind, head, "" if kind == "proof" or environment.endswith("*") else name)
    found = _WITHIN_A_NAME.search(name)
    return Theorem(*_STANDARD[found[0]]) if found else None


def declared(command: str, stream: Stream, counters: Counters) -> tuple[str, Theorem]:
    """The environment that one of ``DECLARATIONS`` makes."""
    is_numbered = not stream.accept("*")
    before = stream.optional() if command in ("\\declaretheorem", "\\newmdtheoremenv") else None
    name, pieces = stream.name(), tuple[Piece, ...]()
    if command == "\\declaretheorem":
        pairs = (text_of(item).partition("=") for item in listed(before or stream.optional() or ()))
        options = {key.strip(): value.strip(" {}") for key, _, value in pairs}
        head, shared, outer = (
            next(filter(None, map(options.get, keys.split())), "")
            for keys in ("name title heading", "sibling numberlike sharenumber", "numberwithin parent within")
        )
        is_numbered = options.get("numbered") != "no"
    else:
        shared = text_of(stream.optional() or ())
        pieces = pieces_of(stream.argument())
        head = " ".join(piece.text for piece in pieces if isinstance(piece, Word))
        outer = text_of(stream.optional() or ())
    if outer:
        counters.nest(name, outer)
    guess = undeclared(name) or Theorem("other", name.capitalize())
    kind = next((HEADS[word] for word in head.lower().split() if word in HEADS), guess.kind)
    kind = "assumption" if head in ("A", "H") else kind
    title = tuple(piece for piece in pieces if isinstance(piece, Reference))
    return name, Theorem(kind, head or guess.head, (shared or name) * is_numbered, title)
