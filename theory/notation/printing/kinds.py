"""Sorts and kinds in words."""

from collections.abc import Collection

from ...terms.kinds import Kind
from ...terms.sorts import DIMENSION, NUMBER, OUTCOME, TRUTH, Sort
from ...terms.tree import printed


def described(sort: Sort) -> str:
    """A sort with its article, for a message."""
    words = "statement" if sort == TRUTH else "number" if sort == NUMBER else kind_text(Kind(sort))
    return f"{'an' if words[0] in 'aeiou' else 'a'} {words}"


def kind_text(kind: Kind, variables: Collection[str] = ()) -> str:
    """A declaration that reads back to the same kind."""
    if kind.sort == NUMBER:
        return "reals"
    words = []
    for word, constant in kind.adjectives:
        text = "" if constant is None else printed(constant, variables)
        words.append(f"{text if text.isalnum() else f'({text})'}-{word}" if text else word)
    if "filtration" in words:
        return "filtration"
    values, on = (domain and domain.text(variables) for domain in (kind.values, kind.on))
    return _phrase(kind.sort, False, "".join(f"{word} " for word in words), on, values)


def _phrase(
    sort: Sort, plural: bool, adjectives: str = "", on: str | None = None, values: str | None = None
) -> str:
    s, within = "s" * plural, f" in {values}" if values else ""
    if sort.name == "sequence":
        term = sort.parts[1]
        if term == NUMBER:
            return f"{adjectives}sequence{s}{within}"
        if term.name == "vector":
            return f"{adjectives}sequence{s} of {_phrase(term, True, values=values)}"
        return f"sequence{s} of {_phrase(term, True, adjectives, on, values)}"
    if sort.name == "vector":
        named = sort.shape != (DIMENSION,)
        return f"{adjectives}vector{s}" + (f" in {values or 'R'}^{sort.shape[0]}" if named else within)
    if sort.name == "matrix":
        size = (
            "square " * (not adjectives) if set(sort.shape) == {DIMENSION} else "{} x {} ".format(*sort.shape)
        )
        return f"{adjectives}{size}{'matrices' if plural else 'matrix'}"
    if sort.name == "measure":
        where = on or (sort.parts[0] != NUMBER and _phrase(sort.parts[0], True))
        return f"{adjectives}measure{s}" + (f" on {where}" if where else "")
    if sort.name != "function":
        return f"{sort.name}{s}"
    argument, result = sort.parts
    if argument == OUTCOME:
        value = f"variable{s}{within}" if result == NUMBER else _phrase(result, plural, values=values)
        return adjectives + (f"event{s}" if result == TRUTH else f"random {value}")
    if result == TRUTH:
        return f"{adjectives}set{s}" + (within if argument == NUMBER else f" of {_phrase(argument, True)}")
    arguments = [argument]
    while result.name == "function" and result.parts[0] != OUTCOME:
        arguments, result = [*arguments, result.parts[0]], result.parts[1]
    is_random, result = (True, result.parts[1]) if result.name == "function" else (False, result)
    where = " and ".join(on if on and each == NUMBER else _phrase(each, True) for each in arguments)
    text = f"{adjectives}{'random ' * is_random}function{s}" + (f" on {where}" if where != "numbers" else "")
    return text + (
        f" to {_phrase(result, True, values=values)}"
        if result != NUMBER
        else f" to {values}"
        if values
        else ""
    )
