import pytest
from lemmata.checks.manuscript.chains.groups import spelled
from lemmata.checks.manuscript.facts import harvest
from lemmata.checks.manuscript.facts.steps import steps_of
from lemmata.checks.manuscript.sources.reading import document_of
from lemmata.checks.manuscript.steps import Role
from lemmata.theory.notation import NotationError, Scope, read_formula, read_over


def formulas(step, role=None):
    return [fact.formula for fact in step.setting().facts if fact.formula and role in (None, fact.role)]


def formula(text, **kinds):
    return read_formula(text, Scope(read_over({"x": "reals", "y": "reals", "n": "integers"} | kinds)))


def test_purposes_and_order(steps):
    found = steps(
        r"<L>Let $x > 0$. Then $x^2 > 0$.</L><P>Define \[ y := x + 1 > 1. \] Since $y > x$, "
        r"\[ y^2 > c, \quad \text{where } c = x^2. \]</P>"
    )
    assert [(spelled(step.link.right), step.purpose) for step in found] == [
        ("0", "conclusion"),
        ("x + 1", "definition"),
        ("1", "calculation"),
        ("x", "calculation"),
        ("c", "calculation"),
        ("x^2", "definition"),
    ]
    assert found[2].before is found[1].link


def test_a_probability_is_not_a_new_name(steps):
    [step] = steps(r"Let $t > 0$ and let $X$ be a random variable. Then \[ \mathbb{P}(X > t) = t. \]")
    assert step.purpose == "calculation"


def test_an_equivalence_is_claimed_both_ways(steps):
    *_, step = steps(r"We have \[ x > 3 \iff x^2 > 4. \]")
    assert step.setting().claim == formula("(x <= 3 or x^2 > 4) and (x^2 <= 4 or x > 3)")


def test_a_chain_is_a_fact_from_end_to_end_but_not_for_itself(steps):
    first, second, third = steps(r"We have \[ x \le 2x^2 < y. \] Hence \[ x^3 < y^3. \]")
    whole = next(fact for fact in third.setting().facts if fact.formula == formula("x < y"))
    assert (whole.role, whole.links) == (Role.STEP, (first.link, second.link))
    assert formulas(second) == []


def test_a_cited_lemma_is_closed_under_its_hypothesis(steps):
    *_, step = steps(
        r"<L>\label{l}Let $x > 2$. Then $x^2 > 2x$.</L><P>Clear.</P> By Lemma \ref{l}, \[ y^2 > y. \]"
    )
    assert [fact.formula for fact in step.setting().cited] == [formula("for all x > 2: x^2 > 2*x")]


def test_a_later_lemma_is_a_fact_only_where_it_is_cited(steps):
    text = r"<L>We have $y^4 \ge 0$.</L><P>%s \[ y^2 \ge 0. \]</P><L>\label{l}We have $|y| \ge 0$.</L>"
    assert formulas(steps(text % "Clearly")[1]) == []
    assert formula("abs(y) >= 0") in formulas(steps(text % r"By Lemma \ref{l},")[1])


def test_an_ordinal_points_to_one_link(steps):
    _, first, second = steps(
        r"We have \begin{equation}\label{e} x \le 1 \end{equation} Then \[ x - 1 \le x \le 2, \] "
        r"where the second inequality uses \eqref{e}."
    )
    assert [len(step.setting().cited) for step in (first, second)] == [0, 1]


def test_a_recurrence_holds_from_its_first_term(steps):
    [step] = steps(r"Define $a_1 = 0$ and $a_{n+1} = a_n^2 + 1$. Then \[ a_2 = 1. \]")
    [rule] = [each for each in formulas(step, Role.DEFINITION) if each.op == "forall"]
    assert rule.args[0] == formula("for all n >= 1: n = n").args[0]


def test_an_induction_hypothesis_in_words_is_a_guess_at_its_own_index(steps):
    *_, step = steps(
        r"<L>For all integers $n \ge 1$, $2^n > n$.</L><P>We use induction on $n$. For the inductive step, "
        r"assume that the claim holds for $n - 1$. Then \[ 2^n > 2(n - 1). \]</P>"
    )
    assert formulas(step, Role.STATEMENT) == [formula("2^(n - 1) > n - 1")]


def test_a_chain_with_dots_orders_all_its_terms(status):
    supposed = r"Suppose that $a_1 \ge a_2 \ge \dots \ge a_n \ge 0$ and $n \ge 5$. Then <<"
    assert status(supposed + r"a_3 \ge a_5>>") == "proved"
    assert status(supposed + r"a_3 \ge a_{n+1} >>") not in ("proved", "conditional")


def test_a_variance_is_not_random(status):
    text = r"Let $X$ be a random variable, and put $v = \mathbb{E}[X^2]$. Then <<"
    assert status(text + r"\mathbb{E}[vX] = v\,\mathbb{E}[X]>>") == "proved"


def test_a_stated_norm_is_no_guess(steps):
    text = r"Let $x \in \mathbb{R}^d$. Then \[ \|2x\| = 2\|x\|. \]"
    stated = r"Throughout, $\|\cdot\|$ is the Euclidean norm. "
    assert [len(steps(each)[0].setting().guesses) for each in (text, stated + text)] == [1, 0]


def test_annotations_complete_and_skip(steps):
    text = "% lemmata: at a: complete\n% lemmata: at b: skip\n"
    a, b, c = steps(
        text + "".join(rf"Now \begin{{equation}}\label{{{x}}}x < 1\end{{equation}}. " for x in "abc")
    )
    assert [step.setting().is_complete for step in (a, c)] == [True, False]
    with pytest.raises(NotationError, match="skip"):
        b.setting()


def test_an_unknown_label_is_named():
    document = document_of("% lemmata: at nowhere: skip\nWe have \\[ 1 < 2. \\]")
    steps_of(document)
    assert [(notice.line, notice.message) for notice in document.notices] == [
        (1, "nothing is labelled nowhere")
    ]


def test_a_fault_costs_one_sentence(monkeypatch):
    def enter(entry, original=harvest.enter):
        return 1 / 0 if "3" in entry.sentence.quote else original(entry)

    monkeypatch.setattr(harvest, "enter", enter)
    document = document_of("We have \\[ 1 < 3. \\]\nAlso \\[ 1 < 2. \\]")
    assert [step.link.token.line for step in steps_of(document)] == [2]
    assert [notice.line for notice in document.notices] == [1]


def test_contradiction_is_marked(steps):
    inside, after = steps(
        r"<P>Suppose for contradiction that $x > 1$. Then \[ x < 0, \] a contradiction. "
        r"Hence \[ x \le 1. \]</P>"
    )
    assert [step.setting().is_noncommittal for step in (inside, after)] == [True, False]


@pytest.mark.parametrize("order", [1, -1])
def test_the_order_of_asking_does_not_matter(steps, order):
    found = steps(r"We have \[ x < y. \] Hence \[ 2x < 2y. \] So \[ 3x < 3y. \]")
    assert [len(formulas(step)) for step in found[::order]][::order] == [0, 1, 2]


def test_a_free_index_is_guessed_to_lie_in_its_usual_range(status):
    supposed = r"Suppose that $a_i > 2$ for $i = 1, \dots, n$. Then "
    assert status(supposed + "<<a_i^2 > 4>>") == "conditional"
    assert status(supposed + "<<a_{i+1} > 2>>") in ("undecided", "suspect")


def test_the_oldest_of_too_many_suppositions_are_not_modelled(steps):
    supposed = "".join(f"Let $c_{{{k}}} > x$. " for k in range(101))
    [step] = steps(f"<P>Let $x > 7$. {supposed}" + r"Then \[ x > 0. \]</P>")
    assert formula("x > 7") not in formulas(step)
    warnings = [fact.quote for fact in step.setting().facts if not (fact.formula or fact.declares)]
    assert warnings == ["Let $x > 7$."]


def test_a_name_that_may_vary_with_a_bound_letter_is_not_read(status):
    assert status(r"Let $c = a_t$. Then <<\sum_{t=1}^n c = nc>>") == "unread"
    assert status(r"Let $n \ge 1$ and $c = \sum_{t=1}^n a_t$. Then <<\sum_{t=1}^n c = nc>>") == "proved"


def test_an_arbitrary_norm_stays_in_its_lemma(status):
    lemma = r"<L>Let $\|\cdot\|$ be any norm. Then $1 > 0$.</L> Let $x \in \mathbb{R}^d$. "
    assert status(lemma + r"Then <<\|x\|^2 = \langle x, x\rangle>>") == "conditional"
