"""Which variables, constants or functions a word means. A variable's node holds its indices as its parts."""

import re
from collections.abc import Sequence

from ...terms.sorts import NUMBER, OUTCOME, Sort, function, sequence
from ..faults import FUNCTION_FORM, shorten
from ..functions import CONSTANTS, FUNCTION_NAMES, RELATION_CALLS
from ..names import LONGEST, Spelling, family, name_of, spelled, spelling_of, subscript
from ..series import BLANK
from ..syntax.nodes import Node, across, scripted
from ..tex.symbols import GREEK
from .built_in import ALWAYS, REFUSED, WHEN_CALLED
from .reader import Bound, Reader

_ALSO_PRODUCTS = frozenset({"tr", "Tr", "det", "dot", "var", "cov", "dim", "Ind", "card", "grad"})
"""Among numbers alone, these are functions only if they are not declared letters side by side."""
_TWO_SPELLINGS = "{} and {} may be two variables; declare both, or use one spelling"


def is_plain_variable(reader: Reader, node: Node) -> bool:
    """Whether a node is a declared name just as it was declared: the usual case, which is kept quick."""
    name = node.text
    return (
        node.kind == "word" and name in reader.scope.declared and reader.habits.setdefault(name, name) == name
    )


def resolved(reader: Reader, factor: Node, called: Node | None) -> list[Node]:
    """The factors that one is, once its names are known. ``called`` is what a bracket after it holds."""
    if is_plain_variable(reader, factor):
        return [factor.turned("variable", factor.text)]
    found = spelling_of(factor)
    if found is None:
        return [factor]
    letter, marks, rest = found
    if len(spelled(letter.text, marks)) > LONGEST and marks:
        raise factor.error(f"a name has at most {LONGEST} characters")
    if rest and marks and marks[-1].start > rest[0].start and not _lookup(reader, letter.text, marks):
        after_name = not reader.scope.open and rest[0].parts[0].kind in ("word", "name", "accent")
        if letter.text == "e" or after_name:
            marks, rest = marks[:-1], [rest[0], marks[-1], *rest[1:]]  # e^x_1
    if letter.kind == "word" and len(letter.text) > 1 and letter is factor.base:
        *leading, last = _letters(reader, Spelling(letter, marks, rest), called)
        if leading:
            names = [each for part in leading for each in _name(reader, part, Spelling(part, [], []), None)]
            return [*names, *_name(reader, across(last, factor), Spelling(last, marks, rest), called)]
    return _name(reader, factor, Spelling(letter, marks, rest), called)


def _letters(reader: Reader, spelling: Spelling, called: Node | None) -> list[Node]:
    """A word as names side by side, if it is not one name."""
    (node, marks, rest), scope = spelling, reader.scope
    word, latex = node.text, node.line.latex
    known = word.lower() in FUNCTION_NAMES or (word in RELATION_CALLS and bool(called))
    spells_product = latex and not called and scope.declared.issuperset(word)
    built_in = (
        word in REFUSED
        or word in ALWAYS
        or (word in WHEN_CALLED and called and (scope.kinds or word not in _ALSO_PRODUCTS))
    )
    if _lookup(reader, word, marks) or built_in or (known and not spells_product) or family(word) in GREEK:
        return [node]
    if scope.open:
        ways = [re.findall("[0-9]+|.", word)] if latex else []
    else:
        euler = latex or (word[-1] == "e" and not marks and bool(rest) and rest[0].kind == "^")
        ways = _splits(reader, word, marks, euler)
        if (
            not ways
            and latex
            and not called
            and len(word) < 4
            and word.isalpha()
            and not scope.closed_form
            and word not in WHEN_CALLED
        ):
            ways = [list(word)]  # so that each undeclared letter is named
    if not ways or (word in CONSTANTS and not latex and not spells_product):
        return [node]
    if len(ways) > 1 or known or word in CONSTANTS:
        readings = ["*".join(way) for way in ways] + [f"\\operatorname{{{word}}}"] * known
        raise node.error(f"{word} can be read in more than one way", *readings)
    pieces, start = [], node.start
    for part in ways[0]:
        pieces.append(
            Node("number" if part.isdigit() else "word", part, (), node.line, start, start + len(part))
        )
        start += len(part)
    return pieces


def _splits(reader: Reader, word: str, marks: list[Node], euler: bool) -> list[list[str]]:
    """Up to two ways to read a word as names side by side. The marks are on the last of them."""

    def is_factor(start: int, stop: int) -> bool:
        part = word[start:stop]
        if part.isdigit():
            whole = not word[start - 1].isdigit() and not word[stop : stop + 1].isdigit()
            return whole and (euler or word[:start] in FUNCTION_NAMES)
        if (
            part in FUNCTION_NAMES
            or part == "pi"
            or (part == "e" and euler)
            or (part == "I" and reader.scope.dimensions)
        ):
            return True
        own = marks if stop == len(word) else []
        return bool(_lookup(reader, part, own) or (own and _shortened(reader, part, own)))

    if len(word) > 16:
        return []
    ways: dict[int, list[list[str]]] = {len(word): [[]]}
    for start in reversed(range(len(word))):
        stops = [stop for stop in range(len(word), start, -1) if ways[stop] and is_factor(start, stop)]
        ways[start] = [[word[start:stop], *rest] for stop in stops for rest in ways[stop]][:2]
    return [way for way in ways[0] if len(way) > 1]


def _shortened(reader: Reader, letter: str, marks: list[Node]) -> tuple[list[Node], Node, list[Node]] | None:
    """``a_nx`` may be ``a_n`` times ``x``: the marks of the first name, the second, and its marks."""
    scope = reader.scope
    for k, mark in enumerate(marks):
        run = mark.parts[0] if mark.kind == "_" else mark
        if run.kind not in ("word", "number") or len(run.text) == 1:
            continue
        first = Node(
            "number" if run.text[0].isdigit() else "word", run.text[0], (), run.line, run.start, run.start + 1
        )
        short = [*marks[:k], across(mark, first).turned("_", "", [first])]
        whole, latex = spelled(letter, marks[: k + 1]), run.line.latex
        found = _lookup(reader, letter, short)
        is_index = run.text[0] in reader.bound or (latex and spelled(letter, marks[:k]) in ALWAYS)
        if not (found or is_index or (latex and scope.open)):
            continue
        declared = scope.matches(whole) or whole in WHEN_CALLED
        if latex and (
            (declared and scope.matches(spelled(letter, short)))
            or (run.text[1].isdigit() and not (declared and found and found[1]))
        ):
            readings = [
                f"{spelled(letter, marks[:k])}_{{{run.text}}}",
                f"{spelled(letter, short)} \\cdot {run.text[1:]}",
            ]
            raise mark.error("in LaTeX a subscript without braces is one character", *readings)
        longer = any(other.startswith(whole + "_") for other in scope.declared)
        is_entry = (
            found
            and not latex
            and (run.text in reader.bound or run.text in scope or scope.sort(found[0]).name == "matrix")
        )
        if not (
            declared
            or longer
            or is_entry
            or run.text[1].isdigit()
            or (family(run.text) in GREEK and found and found[1])
        ):
            return short, Node("word", run.text[1:], (), run.line, run.start + 1, run.end), marks[k + 1 :]
    return None


def matches(reader: Reader, name: str) -> list[str]:
    return [name] if name in reader.bound else reader.scope.matches(name)


def is_bound(reader: Reader, name: str, indexed: bool) -> bool:
    """Under "for all x", ``x_t`` is still a term of a declared sequence x."""
    return name in reader.bound and not (indexed and name in reader.scope and _takes_index(reader, name))


def _takes_index(reader: Reader, name: str) -> bool:
    definition = reader.scope.definitions.get(name)
    return bool(definition and definition.subscripts) or reader.scope.sort(name).name == "sequence"


def indices_in(reader: Reader, script: Node) -> list[Bound]:
    """The bound variables that a subscript mentions."""
    if not reader.bound:
        return []
    words = re.findall("[A-Za-z][A-Za-z0-9]*'*", subscript(script))
    names = [
        name
        for word in words
        for name in ([word] if word in reader.bound else word if set(word) <= reader.bound.keys() else ())
    ]
    return [reader.bound[name] for name in names]


def _lookup(reader: Reader, letter: str, marks: list[Node]) -> tuple[str, list[Node], list[str]] | None:
    """The variable of the longest name that has one, the marks left over, and all that it could mean."""
    subscripts, primes = ([mark for mark in marks if mark.kind == kind] for kind in "_'")
    for count in range(len(subscripts), -1, -1):
        for left in (subscripts[count:], subscripts[count:] + primes)[: 1 + bool(primes)]:
            name = spelled(letter, [mark for mark in marks if mark not in left])
            varies = name not in reader.bound and any(
                indices_in(reader, m.parts[0]) for m in subscripts[:count]
            )
            found = [] if varies else matches(reader, name)
            if found and (not left or _takes(reader, found[0], left)):
                return found[0], left, found
    if subscripts and (
        indices := [each for mark in subscripts for each in indices_in(reader, mark.parts[0])]
    ):
        stem = family(spelled(letter, [mark for mark in marks if mark.kind == "decoration"]))
        has_terms = reader.scope.open or any(family(name).startswith(stem) for name in reader.scope)
        if has_terms and all(each.numeric for each in indices):
            return BLANK, subscripts, [BLANK]
    return None


def _takes(reader: Reader, name: str, marks: list[Node]) -> bool:
    """Whether a variable can have these subscripts and primes, which are no part of its name."""
    indexed = marks[0].kind == "_"
    bound = reader.bound[name] if is_bound(reader, name, indexed) else None
    sort = bound.variable.sort if bound else reader.scope.sort(name)
    if marks[-1].kind == "'":
        return sort.is_function and OUTCOME not in (sort.parts[0], *sort.parts[1].parts[:1])
    while sort.is_function and sort.parts[0] == OUTCOME:
        sort = sort.parts[1]
    return bool(sort.shape or sort.name == "sequence" or (bound.key if bound else _takes_index(reader, name)))


def _name(reader: Reader, place: Node, spelling: Spelling, called: Node | None) -> list[Node]:
    letter, marks, rest = spelling
    if letter.kind == "number" and not any(mark.kind == "decoration" for mark in marks):
        return [scripted(letter, [*marks, *rest])]
    if cut := _shortened(reader, letter.text, marks):
        first = _name(reader, across(place, cut[0][-1]), Spelling(letter, cut[0], []), None)
        return [*first, *resolved(reader, scripted(cut[1], [*cut[2], *rest]), called)]
    if rest:
        place = Node("", "", (), place.line, place.start, max(rest[0].start, place.start + 1))
    if letter.text == "e" and letter.kind == "name" and not marks and "e" in reader.scope:
        raise place.error("an upright e is usually the constant, but e is declared", "exp(1)", "e")
    if found := _lookup(reader, letter.text, marks):
        return [_variable(reader, place, spelling, *found)]
    return [_built_in(reader, place, spelling, called) or _undeclared(reader, place, spelling, called)]


def _variable(
    reader: Reader, place: Node, spelling: Spelling, name: str, left: list[Node], found: list[str]
) -> Node:
    letter, marks, rest = spelling
    written = spelled(letter.text, [mark for mark in marks if mark not in left])
    indices = [mark.parts[0] for mark in left if mark.kind == "_"]
    if name == BLANK:
        return scripted(place.turned("numbered", written, indices), rest)
    if len(found) > 1:
        raise place.error(f"{written} could mean more than one declared variable", *found)
    sort = reader.scope.sort(name) if not is_bound(reader, name, True) else NUMBER
    if not (indices and sort.shape):
        reader.keep_habit(name, written, place, _TWO_SPELLINGS)
    if sort.name == "sequence" or (name in reader.scope.definitions and _takes_index(reader, name)):
        label = _label(rest[0], sort, bool(indices)) if rest and rest[0].kind == "^" else None
        if label or indices:
            habit = "a superscript" if label else "a subscript"
            reader.keep_habit(
                f"{name}_", habit, place, f"the terms of {name} are numbered by {{}} and by {{}}"
            )
        if label:
            place, indices, rest = across(place, rest[0]), [label, *indices], rest[1:]
    primes = [mark for mark in left if mark.kind == "'"]
    marked = [place.turned("variable", name, indices), *primes, *rest]
    return marked[0] if len(marked) == 1 else across(place, *rest).turned("scripted", "", marked)


def _label(mark: Node, sort: Sort, indexed: bool) -> Node | None:
    """The t of ``x^{(t)}``, or of ``x^t`` where the terms are vectors, which have no powers."""
    script = mark.parts[0].unbraced
    if script.text == "()" and mark.text != "plain":
        return script
    while sort.is_function:
        sort = sort.parts[1]
    is_label = not indexed and (sort.name == "vector" or script.text == "()") and script.kind != "constant"
    return script if is_label else None


def _built_in(reader: Reader, place: Node, spelling: Spelling, called: Node | None) -> Node | None:
    (letter, marks, rest), scope = spelling, reader.scope
    base, name = letter.text, spelled(letter.text, marks)
    scripts = [mark for mark in marks if mark.kind != "decoration"]
    stem = spelled(base, [mark for mark in marks if mark.kind == "decoration"])
    meaning = (FUNCTION_NAMES.get(base.lower()) or RELATION_CALLS.get(base)) if stem == base else None
    if meaning == "gamma" and (marks or not called or (letter.kind == "name" and base == "gamma")):
        meaning = None  # the Greek letter
    if (
        scope.open
        and not called
        and scripts
        and len(subscript(scripts[0].parts[0] if scripts[0].parts else letter)) > 1
    ):
        meaning = None  # max_speed
    if meaning and (base.islower() or called):
        return scripted(letter.turned("function", meaning), [*marks, *rest])
    if name in CONSTANTS and not (letter.kind == "name" and name == "Pi"):
        return scripted(place.turned("constant", "e" if name == "e" else "pi"), rest)
    if (
        stem == "I"
        and scope.dimensions
        and not (called and called.kind in ("chain", "logic", "list", "quantified"))
    ):
        called = None
    if name in WHEN_CALLED and called:
        return scripted(place.turned("function", WHEN_CALLED[name]), rest)
    stem = stem.removeprefix("math.")
    if meaning := ALWAYS.get(stem) or (WHEN_CALLED.get(stem) if called or base.startswith("math.") else None):
        return scripted(place.turned("function", meaning), [*scripts, *rest])
    if scope.dimensions and (stem in ("I", "Id", "dim") or (stem in ("e", "e_bf") and scripts)):
        return scripted(
            place.turned("function", {"I": "identity", "e": "basis"}.get(stem[0], stem)), [*scripts, *rest]
        )
    if stem == "E" and not called and scope.has_outcomes:
        return scripted(place.turned("function", "expectation"), [*scripts, *rest])
    if stem in ("tr", "Tr", "det", "grad") and scope.kinds:
        return scripted(place.turned("function", WHEN_CALLED[stem]), [*scripts, *rest])
    if stem in REFUSED and (called or (len(stem) > 1 and stem not in GREEK)):
        raise place.error(REFUSED[stem])
    return None


def _undeclared(reader: Reader, place: Node, spelling: Spelling, called: Node | None) -> Node:
    (letter, marks, rest), scope = spelling, reader.scope
    base, name = letter.text, spelled(letter.text, marks)
    indices = [mark.parts[0] for mark in marks if mark.kind == "_"]
    stem = spelled(base, [mark for mark in marks if mark.kind != "_"])
    if (
        stem.endswith("_bar")
        and (event := matches(reader, stem.removesuffix("_bar")))
        and _is_event(scope.sort(event[0]))
    ):
        return scripted(place.turned("not", "", [place, place.turned("variable", event[0], indices)]), rest)
    if {"bf", "vec", "bb"} & set(name.split("_")[1:]):
        reader.beyond_closed_form(place, "a vector or a matrix")
    varies = any(indices_in(reader, index) for index in indices)
    if varies and (scope.matches(name) or matches(reader, stem)):
        reason = f"{name} has a bound index; declare {stem} as a sequence, or define it for every index"
        raise place.error(reason)
    if (
        indices
        and matches(reader, stem)
        and scope.sort(stem).name == "function"
        and not _is_event(scope.sort(stem))
        and called
    ):
        raise place.error(
            f"{stem} takes no subscript; declare {shorten(name)}, or {stem} as a sequence of functions"
        )
    # With nothing declared, only the look of f(x) tells it from the product a(x + 1).
    looks_applied = called and (base in "fgh" or (len(base) > 1 and base not in GREEK))
    if scope.open and not looks_applied:
        merged = name.replace("varepsilon", "epsilon")
        reader.keep_habit(merged, name, place, _TWO_SPELLINGS)
        return scripted(place.turned("variable", merged), rest)
    counts = [
        index for index in indices if name_of(index.unbraced) in scope.ranges or index.unbraced.kind == "sum"
    ]
    if (varies or counts) and not scope.closed_form and not matches(reader, stem):
        name = stem
    else:
        indices = []
    if name not in scope.missing and name.startswith("math."):
        raise place.error(f"{shorten(name)} {FUNCTION_FORM}")
    sort = function(NUMBER, NUMBER) if looks_applied else NUMBER
    if not looks_applied and reader.habits.get("under") and base[0].isupper() and base not in GREEK:
        sort = function(OUTCOME, NUMBER)
    return scripted(Undeclared(place, name, indices, sequence(sort) if indices else sort), rest)


class Undeclared(Node):
    """A variable that the scope lacks, with the sort that its look suggests."""

    __slots__ = ("sort",)

    def __init__(self, place: Node, name: str, indices: Sequence[Node], sort: Sort) -> None:
        super().__init__("variable", name, indices, place.line, place.start, place.end)
        self.sort = sort


def _is_event(sort: Sort) -> bool:
    return sort.parts == (OUTCOME, Sort("truth")) or (sort.name == "sequence" and _is_event(sort.parts[1]))
