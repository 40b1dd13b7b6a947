import pytest
from lemmata.checks.manuscript.facts.steps import steps_of
from lemmata.checks.manuscript.judging.run import judge
from lemmata.checks.manuscript.sources.reading import document_of

THEOREMS = "".join(
    rf"\newtheorem{{{name}}}{{{name.capitalize()}}}"
    for name in ("lemma", "assumption", "definition", "remark")
)
SHORTHAND = {
    "<big>": r"<L>\label{big} Let $x > 2$. Then $x^2 > 2x$.</L><P>\[ x^2 = x \cdot x > 2x. \]</P>",
    "<real>": r"<L>Let $x$ be real. Then $x^2 \ge 0$.</L><P>",
    **{f"<{name[0].upper()}>": rf"\begin{{{name}}}" for name in ("lemma", "proof", "assumption")},
    **{f"</{name[0].upper()}>": rf"\end{{{name}}}" for name in ("lemma", "proof", "assumption")},
    "<<": r"\begin{equation}\label{it}",
    ">>": r"\end{equation}",
}


@pytest.fixture
def steps():
    def read(body):
        for short, text in SHORTHAND.items():
            body = body.replace(short, text)
        whole = rf"\documentclass{{article}}{THEOREMS}\begin{{document}}" + f"\n{body}\n" + r"\end{document}"
        return steps_of(document_of(whole))

    return read


@pytest.fixture
def status(steps):
    """Of the step between << and >>."""

    def judged(body):
        found = steps(body)
        claims = (step for step in found if step.purpose != "definition" and step.link.row)
        step = next(step for step in claims if "it" in step.link.row.labels)
        return judge(found, [step])[step].status.value

    return judged
