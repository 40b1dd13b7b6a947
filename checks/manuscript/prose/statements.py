"""What the body of one clause says: its formulas, and what its words say of its subjects."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from ..document import Display, Inline, Tokens
from .assertions import Binding, Condition, Statement, Unmodelled
from .context import Context
from .declarations import declare
from .descriptions import PREPOSITION, Description, describe
from .paraphrases import for_all, paraphrase
from .phrases import Phrase
from .shapes import defined_by, is_nameable, latex, outline, subjects_of, tokens_of
from .spaces import described_by

_COPULA = r"(?:(?:is|are) (?:assumed|taken|chosen|known) )?(?:to )?be|is|are|being|denotes?|stands? for"
_VERB = r"ha(?:s|ve)|having|takes?|lies?|belongs?|minimi[sz]es?|maximi[sz]es?|equals|does not exceed"
_NOUN_PHRASE = rf"(?:(?!(?:{PREPOSITION}|{_COPULA}|{_VERB}|satisf\w+)(?!\S))(?:[a-z\d,.]+|[T\d] -|T(?= [a-z]+ [a-z])) ){{0,8}}?"
_SUBJECT = rf"(?:that )?(?P<noun>{_NOUN_PHRASE})(?P<subject>[TF])(?! -)"
_STATEMENT = (
    r"(?:in)?equalit(?:y|ies)|bounds?|identity|estimate|relation|conditions?|assumptions?|hypothesis|fact|property"
    r"|formula|equations?|claim|statement|requirement|constraints?|guarantee|result|expansion|decomposition"
)
_STATING = (
    r"satisf(?:y|ies)|obeys?|fulfill?s?|solves?|is|are|be|reads?|becomes?|ha(?:s|ve)|holds?|that|says|states|given by|as|form"
    r"|(?:bounded|followed|generated|determined|described) (?:above |below )?by|(?:moves?|updates?|simplifies|equal|rise) to|sets|uses|picks|computes"
)
_NAMING = r"(?:event|(?<!finite )(?<!nonempty )set|number|probability|class|fraction|proportion|region)(?: T)? (?:of|that)|(?:the|an?) (?:\w+ )?(?:problem|program|event)$"
_ATTRIBUTE = (
    r"(?:an? |the )?(?:\w+ )?(?:means?|expectation|variances?|minimi[sz]er|values)(?! F)|T - lipschitz"
)
_RESTRICTED = (
    r"[FD] (?:holds )?(?:only|on(?! the (?:left|right|other))|near|around|up to|outside|along|away from|at [TF]|approximately|asymptotically|eventually"
    r"|infinitely often|in (?:a|some|the) (?:neighbou?rhood|limit|regime|region|worst case|sense|interior))"
)
_NEGATION = r"not(?! exceed)|no(?! (?:more|less|larger|greater|smaller) than)|never|cannot|neither|none|nothing|\w+n't|without"
_QUANTITY = r"(?:(?:the|an?) (?:\w+ )?(?:quantity|sum|number|value|average|mean|ratio|difference|product|constant|matrix|vector|error) )?"


_NOTHING = (Description(), Description(is_partial=True))


@dataclass
class Said:
    """What a clause says."""

    statements: list[Statement] = field(default_factory=list)
    subjects: tuple[Tokens, ...] = ()
    """Those that a later "with" or "which" goes on about."""
    names: list[Statement] = field(default_factory=list)
    """Formulas that stand in it as nouns, as in "the average $m = S/n$ is small"."""
    is_open: bool = False
    """Whether it speaks of statements that it does not make, as "the set of $x$" does, so that its sequel does too."""


def said_by(
    body: Phrase, subjects: tuple[Tokens, ...], context: Context, *, introduces: bool, cites: bool
) -> Said:
    """``subjects`` are those of the clause before. A clause ``introduces`` the symbols that follow a noun after
    "let" or "for all", and ``cites`` the formula of "the inequality F" after "using" or "we have"."""
    if not body:
        return Said(subjects=subjects)
    if body.search(_NAMING) or body.search(_NEGATION):
        return _not_stated(body)
    if subjects and body.match(_ATTRIBUTE) and describe(body, context.properties) not in _NOTHING:
        words = body[: found.start] if (found := body.search("(?:by|via) the")) else body
        more = _of_formulas(body[len(words) :], context, introduces=False, cites=True)
        return Said(
            declare(subjects, describe(words, context.properties), words, context) + more.statements,
            subjects,
            more.names,
        )
    if (found := body.search(_RESTRICTED)) and not body.search(f"{_COPULA}|{_VERB}"):
        said = said_by(body[: found.start + 1], subjects, context, introduces=introduces, cites=cites)
        within = _within(found.group().formulas[0], body[found.start + 1 :])
        said.statements = [replace(each, conditions=(within, *each.conditions)) for each in said.statements]
        return said
    if found := body.match(_SUBJECT):
        noun, subject, rest = found.group("noun"), found.group("subject"), found.after
        if not noun.search(rf"(?:{_STATEMENT}|case|regime|limit)$") and (
            introduces or not noun.search(f"(?:{_STATING})$")
        ):
            is_predicate = bool(rest.match(f"{_COPULA}|{_VERB}"))
            if is_predicate or not noun or introduces:
                return _of_subject(noun, subject, rest, body, context, introduces)
    if subjects and not body.search("[FD]"):
        lead = body.match(rf"(?:(?:it|they|which|that|each|all) )?(?:{_COPULA}|ha(?:s|ve))")
        said = describe(lead.after if lead else body, context.properties)
        if said.traits or said.tails or said.properties or (lead and said.noun):
            return Said(declare(subjects, said, body, context), subjects)
    return _of_formulas(body, context, introduces, cites)


def _within(formula: Inline | Display, words: Phrase) -> Condition:
    """Of "$f(t) > 0$ on $[0, 1]$", the range of the formula's one argument."""
    arguments = set(re.findall(r"(?<=[\w'}])\((\\?[A-Za-z]+)\)", latex(tokens_of(formula))))
    if len(arguments) != 1 or not words.fullmatch("(?:holds )?on T"):
        return Condition(Binding.IF, unmodelled(words))
    return for_all(rf"{arguments.pop()} \in {latex(words.terms[0])}", words)


def _not_stated(body: Phrase) -> Said:
    """Only a display that a verb or a colon leads in to survives, as in "does not grow, and is bounded by D"."""
    subject = body.match(r"T(?! -)")
    symbols = outline(subject.group().formulas[0]).sides[0] if subject else ()
    is_plain = bool(subject and body.search(_NEGATION) and not body.search("[FD]|that"))
    return Said([Statement(unmodelled(body), symbols)], is_open=not is_plain)


def unmodelled(words: Phrase) -> Unmodelled:
    return Unmodelled(words.quote, words.terms, words.token)


def _of_subject(
    noun: Phrase, subject: Phrase, rest: Phrase, body: Phrase, context: Context, introduces: bool
) -> Said:
    first = subject.formulas[0]
    said, result = Description(), Said()
    if subject.text == "T":
        result.subjects = tuple(term for formula in subject.formulas for term in outline(formula).sides[0])
    elif typed := described_by(first):
        said, result.subjects = typed, outline(first).sides[0]
    else:
        result.subjects = subjects_of(first) or tuple(filter(None, [defined_by(first)]))
        (result.names if noun and not introduces else result.statements).append(
            Statement(first, result.subjects)
        )
    verb = rest.match(f"{_COPULA}|ha(?:s|ve)|having")
    predicate = verb.after if verb else rest
    if (
        len(result.subjects) == 1
        and subject.text == "T"
        and (equality := _equality(result.subjects[0], verb is not None, predicate, body))
    ):
        result.statements.append(equality)
        predicate = Phrase()
    elif rest.search("[FD]"):
        more = _of_formulas(rest, context, introduces, cites=True)
        result.statements += more.statements
        result.names += more.names
        predicate = Phrase()
    elif subject.text == "F" and rest.match(r"in(?:to)? (?!T)\S+"):
        predicate = Phrase()
    elif not verb and not rest.match(
        f"an?|the|{_VERB}|{PREPOSITION}|taking|defined|(?:sufficiently )?(?:large|small)|arbitrary|fixed"
    ):
        if rest and introduces and not rest.fullmatch(r"holds?|is true|\w+s"):
            result.statements.append(Statement(unmodelled(body), result.subjects))
        predicate = Phrase()
    if predicate.fullmatch("true|satisfied|valid|clear|obvious|as|given|defined|arbitrary|fixed"):
        predicate = Phrase()
    for words in (noun, predicate):
        said += describe(words, context.properties)
    if noun and not introduces and not predicate:
        said.is_partial = False
    if result.subjects:
        result.statements[:0] = declare(result.subjects, said, body, context)
    elif said != Description():
        result.statements.append(Statement(unmodelled(body)))
    if not result.statements and subject.text == "T" and introduces:
        result.statements.append(Statement(Unmodelled("", result.subjects, body.token), result.subjects))
    return result


def _equality(subject: Tokens, has_copula: bool, predicate: Phrase, body: Phrase) -> Statement | None:
    """Of "$S$ be the sum $a + b$", and of "$S$ for $a + b$" after "write"."""
    found = predicate.fullmatch(
        rf"(?:given by |equal to )?{_QUANTITY}[TD]" if has_copula else "(?:for|to be|as) T"
    )
    if not found or outline(value := predicate.formulas[-1]).relations or not is_nameable(subject):
        return None
    if len(outline(value).sides[0]) != 1 or (not predicate[:-1] and not body.search("be|denotes?|for")):
        return None
    return Statement(paraphrase(f"{latex(subject)} = {latex(outline(value).sides[0][0])}", body), (subject,))


def _of_formulas(body: Phrase, context: Context, introduces: bool, cites: bool) -> Said:
    result, place = Said(), 0
    for found in body.finditer("[FD]"):
        lead, formula, place = body[place : found.start], found.group().formulas[0], found.end
        is_cited = lead.search(rf"(?:{_STATEMENT})$") and (cites or found.after.match("holds?|is|follows"))
        if isinstance(formula, Display):
            is_stated = is_cited or not lead.search(
                r"(?:solve|solving|roots? of|solutions? (?:of|to)|equation|system|constraints?)$"
            )
        else:
            is_stated = not lead or is_cited or lead.search(rf"(?:{_STATING})$")
        statements = statements_of(formula, body, context)
        if is_stated:
            result.statements += statements
        elif (
            lead.search(r"start\w+|initiali[sz]\w+")
            or describe(lead[-1:]) != Description(is_partial=True)
            or (
                defined_by(formula)
                and not lead.search(rf"(?:{_STATEMENT}|case|regime|limit|at|over|than|requires?)$")
            )
        ):
            result.names += statements
        result.subjects = subjects_of(formula) if isinstance(formula, Inline) else ()
    if introduces and not result.statements and not body.fullmatch("that|the following|R"):
        result.statements.append(Statement(unmodelled(body)))
    return result


def statements_of(formula: Inline | Display, words: Phrase, context: Context) -> list[Statement]:
    if isinstance(formula, Inline) and (said := described_by(formula)):
        return declare(outline(formula).sides[0], said, words, context)
    defined = defined_by(formula)
    return [
        Statement(
            formula, (defined,) if defined else subjects_of(formula) if len(tokens_of(formula)) < 200 else ()
        )
    ]
