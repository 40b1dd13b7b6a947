import pytest
from lemmata.checks.manuscript.document import Block
from lemmata.checks.manuscript.prose.assertions import Declaration, Unmodelled
from lemmata.checks.manuscript.prose.sentences import sentences
from lemmata.checks.manuscript.prose.shapes import latex, tokens_of
from lemmata.checks.manuscript.sources.reading import document_of

PREAMBLE = r"\newcommand{\R}{\mathbb{R}}" + "".join(
    rf"\newtheorem{{{name}}}{{{name.capitalize()}}}" for name in ("lemma", "assumption", "definition")
)


def _walk(block):
    for part in sentences(block):
        yield from _walk(part) if isinstance(part, Block) else [part]


def _content(content):
    if isinstance(content, Declaration):
        return f"{latex(content.symbol)}: {content.kind}"
    if isinstance(content, Unmodelled):
        return "words"
    return latex(tokens_of(content)).replace(" ", "").rstrip(".,") if content else ""


def _condition(condition):
    word = "unless" if condition.is_negated else "perhaps" if condition.is_guessed else condition.binding
    return f" [{word} {_content(condition.content) or ','.join(map(latex, condition.symbols))}]"


@pytest.fixture
def read():
    """The sentences of a text, in an environment if one is named."""

    def sentences_of(text, environment=""):
        body = rf"\begin{{{environment}}}{text}\end{{{environment}}}" if environment else text
        return list(_walk(document_of(PREAMBLE + body).body))

    return sentences_of


@pytest.fixture
def said(read):
    """Each assertion that says something, as its mood, its content and its conditions."""

    def assertions_of(text, environment=""):
        return [
            f"{each.mood} {_content(each.content)}{''.join(map(_condition, each.conditions))}"
            for sentence in read(text, environment)
            for each in sentence.assertions
            if not isinstance(each.content, Unmodelled) or each.content.words
        ]

    return assertions_of
