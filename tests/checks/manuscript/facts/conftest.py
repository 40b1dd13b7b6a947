import pytest
from lemmata.checks.manuscript.facts.steps import steps_of
from lemmata.checks.manuscript.judging.run import judge
from lemmata.checks.manuscript.sources.reading import document_of

PREAMBLE = "".join(
    rf"\newtheorem{{{name}}}{{{name.capitalize()}}}"
    for name in ("lemma", "theorem", "assumption", "definition", "remark")
)


@pytest.fixture
def steps():
    def read(body):
        for name, letter in (("lemma", "L"), ("proof", "P"), ("assumption", "A")):
            body = body.replace(f"<{letter}>", rf"\begin{{{name}}}").replace(
                f"</{letter}>", rf"\end{{{name}}}"
            )
        return steps_of(
            document_of(
                rf"\documentclass{{article}}{PREAMBLE}" + "\\begin{document}\n" + body + "\n\\end{document}"
            )
        )

    return read


@pytest.fixture
def status(steps):
    """Of the link in the row that is labelled "it"."""

    def judged(body):
        found = steps(body)
        step = next(
            step
            for step in found
            if step.purpose != "definition" and step.link.row and "it" in step.link.row.labels
        )
        return judge(found, [step])[step].status.value

    return judged
