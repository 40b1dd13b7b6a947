"""What the body of one clause says: its formulas, and what its words say of its subjects."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..document import Display, Inline, Tokens
from .assertions import Binding, Condition, Statement, Unmodelled
from .context import Context
from .declarations import declare
from .descriptions import Description, describe
from .paraphrases import for_all, implied_by, paraphrase, termwise
from .phrases import Phrase, either
from .shapes import defined_by, is_nameable, latex, outline, subjects_of, tokens_of
from .spaces import described_by
from .vocabulary import PREPOSITION

_COPULA = r"(?:(?:is|are) (?:assumed|taken|chosen|known) )?(?:to )?be|is|are|being|denotes?|stands? for"
_LINKING = f"{_COPULA}|ha(?:s|ve)|having"
_VERB = rf"{_LINKING}|takes?|lies?|belongs?|minimi[sz]es?|maximi[sz]es?|equals|attains?|does not exceed"
_BEFORE_SUBJECT = rf"(?!(?:{PREPOSITION}|{_VERB}|satisf\w+)(?!\S))(?:[a-z\d,.]+|[T\d] -|T(?= [a-z]+ [a-z])) "
_SUBJECT = rf"(?:that )?(?P<noun>(?:{_BEFORE_SUBJECT}){{0,8}}?)(?P<subject>[TF])(?! -)"
_STATEMENT = either("""
    (?:in)?equalit(?:y|ies)|bounds?|identity|estimate|relation|conditions?|assumptions?|hypothesis|fact
    property|formula|equations?|claim|statement|requirement|constraints?|guarantee|result|expansion
    decomposition|(?:definition|value) of|choice(?: of)?
""")
_STATING = either(r"""
    (?:satisf|verif)(?:y|ies)|obeys?|fulfill?s?|solves?|is|are|be|reads?|becomes?|ha(?:s|ve)|holds?|that|says
    states|makes|as|form|sets|uses|picks|computes|(?:moves?|updates?|simplifies|equal|rise) to
    (?:given|bounded|followed|generated|determined|described) (?:above |below )?by
""")
_UNSOLVED = r"solve|solving|roots? of|solutions? (?:of|to)|equation|system|constraints?"
_NAMING = either(r"""
    (?:event|(?<!finite )(?<!nonempty )set|probability|class|fraction|region)(?: T)? (?:of|that)
    number of(?! (?:iterations|steps|rounds|samples|arms)(?: (?:be|is) T| [TF])?$)
    (?:one|some|any) of(?= [FD]| the following)|counts? the|(?:of|among) all
    the (?:indices|times|rounds)$|those
    the (?:largest|smallest|least|greatest|first|last) T$
    (?:the|an?) (?:\w+ )?(?:problem|program|event)$
""")
_NEGATION = either(r"""
    not(?! exceed)|no(?! (?:more|less|larger|greater|smaller) than)|never|cannot|neither|none|nothing|\w+n't
    without|(?:sometimes|usually|often|rarely|eventually|initially|approximately|asymptotically)(?= F)
""")
_ATTRIBUTE = either(r"""
    (?:an? |the )?(?:\w+ )?(?:means?|expectation|variances?|minimi[sz]er|values|diameter|eigenvalue)(?! F)
    (?:an? |the )?(?:\w+ )?fixed point|T - lipschitz
""")
_RESTRICTION = either("""
    only|on(?! the (?:left|right|other))|near|around|up to|outside|along|away from|at [TF]|approximately
    asymptotically|eventually|infinitely often|sometimes|usually|often|rarely
    in (?:a|some|the) (?:neighbou?rhood|limit|regime|region|worst case|sense|interior)
""")
_METHOD = r"(?:the|an?) (?:\w+ )?(?:scheme|iteration|method|recursion|update|rule) F(?= \w)"
_INTO = either(rf"""
    in(?:to)? (?:\w+ ){{0,2}}(?:R|\(|above|previous|last|this|it|{_STATEMENT}|lemma|theorem)
    (?:in|into|\w+s)$
""")
_QUANTITY = "quantity|sum|number|value|average|mean|ratio|difference|product|constant|matrix|vector|error"
_IDLE = r"true|satisfied|valid|clear|obvious|as|given|defined|arbitrary|fixed|holds?|follows"


class Said(NamedTuple):
    """What a clause says."""

    statements: list[Statement]
    subjects: tuple[Tokens, ...] = ()
    """Those that a later "with" or "which" goes on about."""
    is_open: bool = False
    """Whether it speaks of statements without making them, as "the set of" does. So does its sequel."""


def unmodelled(words: Phrase) -> Unmodelled:
    return Unmodelled(words.quote, words.terms, words.token)


@dataclass(frozen=True)
class Reading:
    """How a clause is to be read."""

    context: Context
    subjects: tuple[Tokens, ...] = ()
    """Those of the clause before."""
    introduces: bool = False
    """Whether a noun introduces the symbol after it, as it does after "let" and "for all"."""
    cites: bool = True
    """Whether "the inequality F" states its formula, as it does after "using" and "we have"."""

    def of(self, body: Phrase) -> Said:
        if not body:
            return Said([], self.subjects)
        if found := body.match(_METHOD):
            return self._of_formulas(found.group())
        if self._defines_in_words(body):
            return self._of_formulas(body[-1:])
        if body.search(_NEGATION) or self._only_names(body):
            return _not_stated(body)
        if (found := body.search(f"[FD] (?:holds )?(?:{_RESTRICTION})")) and not body.search(_VERB):
            said = self.of(body[: found.start + 1])
            within = _within(found.group().formulas[0], body[found.start + 1 :])
            restricted = [replace(each, conditions=(within, *each.conditions)) for each in said.statements]
            return said._replace(statements=restricted)
        if body.match(_ATTRIBUTE) and (said := self._of_earlier_subjects(body)):
            return said
        if (found := body.match(_SUBJECT)) and self._is_subject(found.group("noun"), found.after):
            return self._of_subject(found.group("noun"), found.group("subject"), found.after, body)
        return (not body.search("[FD]") and self._of_earlier_subjects(body)) or self._of_formulas(body)

    def _defines_in_words(self, body: Phrase) -> bool:
        """As "the set of all such points as D" does after "define"."""
        is_named = self.introduces and body.search("(?:as|by|is) D$") and defined_by(body.formulas[-1])
        return bool(is_named and body.search(f"{_NAMING}|F at") and not body.search(_NEGATION))

    def _only_names(self, body: Phrase) -> bool:
        """As "the number of $i$" does, and "the number of pairs is D" does not."""
        has_predicate = body.search(rf"(?:{_STATING})(?: T| D)?$|\w+s (?:\w+ )?D$")
        is_stated = has_predicate and not self.introduces and not body.search("F|that D|that$")
        return bool(body.search(_NAMING)) and not is_stated

    def _is_subject(self, noun: Phrase, rest: Phrase) -> bool:
        """Whether the formula between these words is what the clause is about."""
        if noun.search(f"(?:{_STATEMENT}|case|regime|limit)$"):
            return False
        return self.introduces or not noun or bool(rest.match(_VERB) and not noun.search(f"(?:{_STATING})$"))

    def _of_earlier_subjects(self, body: Phrase) -> Said | None:
        """Of "which is convex", and of "mean $m$" after "with"."""
        words = found.before if (found := body.search("(?:by|via) the")) else body
        verb = words.match(rf"(?:(?:it|they|which|that|each|all) )?(?:{_LINKING})")
        said = describe(verb.after if verb else words, self.context.properties)
        if not self.subjects or not (said.traits or said.tails or said.properties or (verb and said.noun)):
            return None
        more = replace(self, introduces=False)._of_formulas(body[len(words) :]).statements
        return Said(declare(self.subjects, said, words, self.context) + more, self.subjects)

    def _of_subject(self, noun: Phrase, subject: Phrase, rest: Phrase, body: Phrase) -> Said:
        first, statements = subject.formulas[0], []
        said, is_apposition = described_by(first), bool(noun) and not self.introduces
        if said or subject.text == "T":
            subjects = tuple(term for formula in subject.formulas for term in outline(formula).sides[0])
        else:
            statements = [replace(each, is_noun=is_apposition) for each in self._stated(first, body)]
            subjects = statements[0].symbols
        predicate = verb.after if (verb := rest.match(_LINKING)) else rest
        if subject.text == "T" and (equality := _equality(subjects, rest, body)):
            statements, predicate = [equality], Phrase()
        elif rest.search("[FD]"):
            statements, predicate = statements + self._of_formulas(rest).statements, Phrase()
        elif predicate.fullmatch(_IDLE) or (subject.text == "F" and rest.match(_INTO)):
            predicate = Phrase()
        elif subject.text == "F" and not verb and _is_adverbial(rest):
            within = Condition(Binding.IF, unmodelled(rest))
            statements, predicate = [replace(each, conditions=(within,)) for each in statements], Phrase()
        said = sum(
            (describe(words, self.context.properties) for words in (noun, predicate)), said or Description()
        )
        is_told = any(each.name for each in statements) or not (self.introduces or verb)
        said.is_partial = said.is_partial and not is_told
        if subjects:
            place = int(bool(statements and statements[0].name))  # a name is given before it is described
            statements[place:place] = declare(subjects, said, body, self.context)
        elif said != Description():
            statements.append(Statement(unmodelled(body)))
        if not statements and self.introduces:
            statements.append(Statement(Unmodelled("", subjects, body.token), subjects))
        return Said(statements, subjects)

    def _of_formulas(self, body: Phrase) -> Said:
        statements, place = [], 0
        for found in body.finditer("[FD]"):
            lead, formula, place = body[place : found.start], found.group().formulas[0], found.end
            is_stated = self._states(lead, formula, found.after)
            if is_stated or _is_noun(lead, formula):
                statements += [replace(each, is_noun=not is_stated) for each in self._stated(formula, body)]
        subjects = statements[0].symbols if statements and not body.search("D") else ()
        is_told = any(each.name or not each.is_noun for each in statements)
        if self.introduces and not is_told and not body.fullmatch("that|the following"):
            statements.append(Statement(unmodelled(body)))
        return Said(statements, subjects)

    def _states(self, lead: Phrase, formula: Inline | Display, after: Phrase) -> bool:
        """A display is stated unless its lead denies that, and an inline formula if its lead says so."""
        is_cited = lead.search(f"(?:{_STATEMENT})$") and (self.cites or after.match("holds?|follows"))
        if isinstance(formula, Display):
            return bool(is_cited or lead.search("becomes|reads") or not lead.search(f"(?:{_UNSOLVED})$"))
        if self.introduces and lead.search("be|denotes?|tests?|we") and not lead.search(r"satisf\w+|have"):
            is_cited = False
        return bool(is_cited or not lead or lead.search(f"(?:{_STATING})$"))

    def _stated(self, formula: Inline | Display, words: Phrase) -> list[Statement]:
        if isinstance(formula, Inline) and (said := described_by(formula)):
            return declare(outline(formula).sides[0], said, words, self.context)
        if isinstance(formula, Inline) and (statement := termwise(formula, words)):
            return [statement]
        name = defined_by(formula)
        symbols = (name,) if name else subjects_of(formula)
        implied = [replace(each, symbols=symbols) for each in implied_by(formula, words, self.context)]
        return [Statement(formula, symbols, name=name), *implied]


def _is_noun(lead: Phrase, formula: Inline | Display) -> bool:
    """Whether the words before a formula could introduce its symbol, as "with step size" does."""
    if lead.search(r"start\w+|initiali[sz]\w+") or not describe(lead[-1:]).is_partial:
        return True
    return bool(defined_by(formula)) and not lead.search(
        f"(?:{_STATEMENT}|case|regime|limit|over|than|requires?)$"
    )


def _is_adverbial(words: Phrase) -> bool:
    """Whether the words after a formula may restrict it, and are no description of its symbol."""
    is_description = words.match(r"an?|the|as|from|\w+ed|\w+s") or not describe(words[:1]).is_partial
    return bool(words) and not is_description and describe(words).is_partial


def _within(formula: Inline | Display, words: Phrase) -> Condition:
    """Of "$f(t) > 0$ on $[0, 1]$", the range of the formula's one argument."""
    arguments = set(re.findall(r"(?<=[\w'}])\((\\?[A-Za-z]+)\)", latex(tokens_of(formula))))
    if len(arguments) != 1 or not words.fullmatch("(?:holds )?on T"):
        return Condition(Binding.IF, unmodelled(words))
    return for_all(rf"{arguments.pop()} \in {latex(words.terms[0])}", words)


def _not_stated(body: Phrase) -> Said:
    """Only a plain denial of a symbol, such as "$f$ is not constant", lets what follows it stand."""
    subject = body.match(r"T(?! -)")
    symbols = outline(subject.group().formulas[0]).sides[0] if subject else ()
    is_plain = bool(subject and body.search(_NEGATION) and not body.search("[FD]|that"))
    return Said([Statement(unmodelled(body), symbols)], is_open=not is_plain)


def _equality(subjects: tuple[Tokens, ...], rest: Phrase, body: Phrase) -> Statement | None:
    """Of "$S$ be the sum $a + b$", and of "$S$ for $a + b$" after "write"."""
    quantity = rf"(?:the|an?) (?:\w+ )?(?:{_QUANTITY})"
    found = rest.fullmatch(rf"(?:(?:(?:{_COPULA}) )?{quantity}|(?:to )?be|denotes?|for|as|is given by) [TD]")
    if not found or len(subjects) != 1 or not is_nameable(subjects[0]):
        return None
    sides, relations = outline(rest.formulas[-1])
    if relations or len(sides[0]) != 1:
        return None
    return Statement(
        paraphrase(f"{latex(subjects[0])} = {latex(sides[0][0])}", body), subjects, name=subjects[0]
    )
