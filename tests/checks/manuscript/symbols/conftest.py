import pytest
from lemmata.checks.manuscript.symbols.names import is_probabilistic
from lemmata.checks.manuscript.symbols.table import Symbols
from lemmata.theory.notation import read_over
from lemmata.theory.notation.tex.tokens import tokenise


@pytest.fixture
def tokens():
    return lambda text: tuple(tokenise(text))


@pytest.fixture
def table(tokens):
    return lambda *texts, **declared: Symbols(map(tokens, texts), read_over(declared))


@pytest.fixture
def read(table, tokens):
    """The first formula, in a region that has the others too."""

    def reading(text, *others, **declared):
        return table(text, *others, **declared).read(tokens(text), random=is_probabilistic(tokens(text)))

    return reading
