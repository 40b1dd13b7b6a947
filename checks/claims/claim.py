"""A claim, with what its proof leans on, and the paper that lists it. Declaring them computes nothing."""

from __future__ import annotations

import dataclasses
import difflib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from ...theory.constant import Constant
from ...theory.errors import InputError
from ...theory.notation import canonical_name
from ...theory.notation.definitions import read_head
from .names import read_constant

if TYPE_CHECKING:
    from ..instances.relations import Relation

ERRATUM_KINDS = ("false", "missing hypothesis", "misprint", "possibly the transcription's")
SEVERITIES = ("conclusion", "constant", "proof", "nothing")  # the most that an erratum changes
_NAME = re.compile(r"[^\s/]+(/[^\s/]+)*")


@dataclass(frozen=True)
class Erratum:
    """The declaration that a claim fails as printed. The engine checks that it does."""

    kind: str
    repair: Claim | None
    witness: Mapping[str, Any] | None = None
    why: str = ""
    effect: str = ""
    severity: str | None = None

    def __post_init__(self) -> None:
        _require_one_of(ERRATUM_KINDS, self.kind, "kind")
        if self.severity is not None:
            _require_one_of(SEVERITIES, self.severity, "severity")


def _require_one_of(known: Sequence[str], value: str, name: str) -> None:
    if value not in known:
        raise InputError(f"an erratum's {name} is one of {', '.join(map(repr, known))}, not {value!r}")


@dataclass(frozen=True, eq=False)
class Instance:
    """A lemma with terms in the place of some of its variables."""

    lemma: Claim
    values: Mapping[str, Any] | None
    """None where the prover is to choose them."""


@dataclass(eq=False, repr=False)
class Claim:
    """One statement: in closed form, in function form, argued in words, or another claim's report.

    Use a claim as a decorator to give it a body.

    >>> from lemmata.checks import Claim, check
    >>> print(check(Claim("am-gm", "2*x*y <= x^2 + y^2", over={"x": "reals", "y": "reals"})).status)
    proved
    """

    name: str
    statement: Any = None
    """Text, LaTeX or a SymPy relation, or a function without arguments that gives one."""
    _: KW_ONLY
    over: Mapping[str, Any] = field(default_factory=dict)
    """A domain or a :class:`Space` for each variable that the paper does not declare, or that is narrowed."""
    given: Any = ()
    """Hypotheses in closed form, or a function without arguments that gives them."""
    constant_depends_on: Sequence[str] = ()
    """The variables on which the constant of an ``O(.)`` in the statement may depend."""
    form: str = "printed"
    """The form in which it takes its paper's constants. One that ``over`` names is a variable instead."""
    text: str = ""
    """The claim in words, with mathematics between dollar signs."""
    ref: str = ""
    """Where it stands in the paper."""
    uses: Sequence[Claim | str] = ()
    """What its proof leans on. They are never assumed."""
    by: Sequence[Claim | Instance | str] = ()
    """Claims in closed form that its proof may use as lemmas, as they stand or :meth:`at` other values."""
    argued: str = ""
    """The written argument or classical result on which it rests, if it has no statement that is decided."""
    rests_on: Sequence[str] = ()
    """Named reductions and assumptions through which its check passes."""
    faults: Sequence[Claim | str] = ()
    """Errata in its printed proof that the statement survives."""
    reports: Claim | str | None = None
    """The reading whose verdict this numbered result takes."""
    body: Callable[..., Relation] | None = None
    examples: Sequence[Mapping[str, Any]] = ()
    """Instances on which the body is checked in exact or ball arithmetic."""
    search: int = 100
    """How many examples the search for a counterexample draws."""
    paper: Paper | None = None
    fault: Erratum | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not _NAME.fullmatch(self.name):
            raise InputError(f"a claim's id is words without spaces, joined by '/', not {self.name!r}")
        forms = (
            self.statement if self.statement is not None else self.argued or None,
            self.body,
            self.reports,
        )
        if sum(form is not None for form in forms) > 1:
            raise InputError(f"{self.id} takes only one of a statement, a body, argued= and reports=")
        self.by = _several(self.by)
        if self.by and self.statement is None:
            raise InputError(f"{self.id} has no statement in closed form, so it takes uses= and not by=")
        if self.statement is not None and self.examples:
            raise InputError(f"{self.id} is in closed form, so it is proved or refuted and takes no examples")
        self.uses, self.faults, self.rests_on = map(_several, (self.uses, self.faults, self.rests_on))
        self.examples, self.constant_depends_on = map(_several, (self.examples, self.constant_depends_on))

    def __call__(self, body: Callable[..., Relation]) -> Claim:
        if self.body is not None:
            raise InputError(f"{self.id} has a body already: pass it to check(), or call its .body")
        self.body = body
        self.text = self.text or " ".join((body.__doc__ or "").split())
        self.__post_init__()
        return self

    def __repr__(self) -> str:
        return f"<Claim {self.id}>"

    @property
    def id(self) -> str:
        """The name, after its paper's key."""
        return self.name if self.paper is None else f"{self.paper.key}/{self.name}"

    @property
    def machine_checked(self) -> bool:
        """Whether it has a statement or a body of its own."""
        return self.statement is not None or self.body is not None

    @property
    def reading(self) -> Claim | None:
        """The claim that it reports."""
        return None if self.reports is None else self._resolve(self.reports)

    @property
    def declared_erratum(self) -> Erratum | None:
        """Its own erratum, or else that of the reading that it reports."""
        return self.fault or (self.reading.declared_erratum if self.reading else None)

    @property
    def repair(self) -> Claim | None:
        """The claim that its erratum puts in its place."""
        return self.declared_erratum.repair if self.declared_erratum else None

    @property
    def used(self) -> tuple[Claim, ...]:
        """The claims that its proof leans on, its lemmas among them."""
        return tuple(dict.fromkeys([*map(self._resolve, self.uses), *self.lemmas]))

    @property
    def lemmas(self) -> tuple[Claim, ...]:
        """The claims that its proof may assume."""
        return tuple(dict.fromkeys(instance.lemma for instance in self.instances))

    @property
    def instances(self) -> tuple[Instance, ...]:
        """Each use of a lemma."""
        return tuple(
            each if isinstance(each, Instance) else dataclasses.replace(self._resolve(each).at(), values=None)
            for each in self.by
        )

    @property
    def survived(self) -> tuple[Claim, ...]:
        """The faults of its printed proof that it survives."""
        return tuple(map(self._resolve, self.faults))

    def at(self, **values: Any) -> Instance:
        """This claim as a lemma about other terms, for ``by``. A function is written ``"u -> u^2"``."""
        return Instance(self.reading or self, values)

    def erratum(
        self,
        kind: str,
        *,
        repair: Any = None,
        witness: Mapping[str, Any] | None = None,
        why: str = "",
        effect: str = "",
        severity: str | None = None,
    ) -> Claim:
        """Declare that this claim fails as printed, and return its repair, or itself if it is given none.

        A ``repair`` that is a statement, or a mapping with the fields that change, becomes the claim
        ``<id>/repaired``. It has the same hypotheses otherwise, and takes the constants as repaired. A
        ``witness`` is re-checked first on every run. ``effect`` says what changes downstream, and
        ``severity`` whether that is a ``"conclusion"``, a ``"constant"``, a ``"proof"`` or ``"nothing"``.
        """
        erratum = Erratum(kind, None, witness, why, effect, severity)
        if self.fault is not None:
            raise InputError(f"{self.id} is an erratum already: make each fault a claim of its own")
        if repair is self:
            raise InputError(
                f"the repair of {self.id} must be another claim, a statement, or a mapping of changes"
            )
        if repair is not None and not isinstance(repair, Claim):
            changes = repair if isinstance(repair, Mapping) else {"statement": repair}
            repair = self._repaired(changes)
            if self.paper is not None:
                self.paper.add(repair)
        self.fault = dataclasses.replace(erratum, repair=repair)
        return repair or self

    def variant(self, **changes: Any) -> Claim:
        """A copy with some fields changed, which no paper lists: a false twin, say. ``over`` is merged."""
        over = {**self.over, **changes.pop("over", {})}
        return dataclasses.replace(
            self, **{"name": f"{self.name}/variant", "uses": (), "faults": (), "over": over, **changes}
        )

    def _repaired(self, changes: Mapping[str, Any]) -> Claim:
        """A variant that keeps only what the claim says, and none of what is said for it."""
        form = "repaired" if self.form == "printed" else self.form
        fields = {"name": f"{self.name}/repaired", "form": form, "text": "", "rests_on": ()}
        if "statement" in changes or "body" in changes:
            fields |= {"statement": None, "body": None, "argued": "", "reports": None, "examples": ()}
            fields |= {"by": ()} if "body" in changes else {}
        return self.variant(**{**fields, **changes})

    def _resolve(self, other: Claim | str) -> Claim:
        if isinstance(other, Claim):
            return other
        if self.paper is None or not isinstance(other, str) or other not in self.paper:
            raise InputError(f"{self.id} refers to {other!r}, which is no claim of its paper")
        return self.paper[other]


def _several(items: Any) -> tuple[Any, ...]:
    """A tuple, also where one item was given without its list."""
    return (items,) if isinstance(items, str | Claim | Instance | Mapping) else tuple(items)


class Paper:
    """The claims of one paper, which the command line, pytest and Sphinx all collect from its module.

    ``outline`` lists the numbered results in the paper's order, where that is not the order of declaration.
    ``search`` is for the claims that do not give their own.

    >>> from lemmata.checks import Paper, check
    >>> paper = Paper("mine", over={"x": "(0, oo)"})
    >>> step = paper.claim("eq-1", "log(x) <= x - 1")
    >>> print(check(paper)["eq-1"].status)
    proved
    """

    def __init__(
        self,
        key: str,
        *,
        over: Mapping[str, Any] | None = None,
        title: str = "",
        authors: str = "",
        version: str = "",
        outline: Sequence[str] = (),
        search: int = Claim.search,
    ) -> None:
        if not isinstance(key, str) or key.split() != [key] or "/" in key:
            raise InputError(f"a paper's key is one word without '/', not {key!r}")
        self.key, self.title, self.authors, self.version = key, title, authors, version
        self.over = dict(over or {})
        self.outline, self.search = tuple(outline), search
        self.constants: dict[str, Constant] = {}
        self._claims: dict[str, Claim] = {}

    def constant(
        self,
        name: str | Constant,
        formula: Any = None,
        *,
        repaired: Any = None,
        ref: str = "",
        over: Mapping[str, Any] | None = None,
    ) -> Constant:
        """Define a constant that claims may use by name, or take a ready one with all that it is built from.

        ``over`` declares more of the paper's variables.
        """
        if isinstance(name, Constant) and formula is None and repaired is None and not ref:
            constant, parts = name, name.ancestors()
        elif isinstance(name, Constant) or formula is None:
            raise InputError("a constant is a name with its formula, or else a Constant alone")
        else:
            key, parts = read_head(name, None, ()).name, ()
            earlier, read = self.constants.values(), partial(read_constant, self.over, self.constants, key)
            constant = Constant(key, "", ref, "", formula, repaired, built_from=earlier, head=name, read=read)
        for each in (*parts, constant):
            key = canonical_name(each.name)
            if key in self.over or self.constants.setdefault(key, each) is not each:
                raise InputError(f"{key!r} is declared twice in {self.key}")
        for variable, domain in (over or {}).items():
            if self.over.setdefault(variable, domain) != domain:
                raise InputError(f"{variable!r} is declared twice in {self.key}, with different domains")
        return constant

    def claim(self, name: str, statement: Any = None, **fields: Any) -> Claim:
        """Declare a claim. The keywords are the fields of :class:`Claim`."""
        return self.add(Claim(name, statement, paper=self, **{"search": self.search, **fields}))

    def add(self, claim: Claim) -> Claim:
        """List a claim that was made on its own."""
        if claim.name in self._claims:
            raise InputError(f"the id {self.key}/{claim.name} is declared twice")
        claim.paper = self
        self._claims[claim.name] = claim
        return claim

    def _local(self, name: str) -> str:
        return name if name in self._claims else name.removeprefix(f"{self.key}/")

    def __contains__(self, name: str) -> bool:
        return self._local(name) in self._claims

    def __getitem__(self, name: str) -> Claim:
        if name not in self:
            near = difflib.get_close_matches(self._local(name), self._claims)
            hint = f"; did you mean {' or '.join(f'{self.key}/{other}' for other in near)}?" if near else ""
            raise InputError(f"{self.key} has no claim {self._local(name)!r}{hint}")
        return self._claims[self._local(name)]

    def __iter__(self) -> Iterator[Claim]:
        """The claims, each numbered result followed by its steps."""
        groups: dict[str, list[Claim]] = {name: [] for name in self.outline}
        for name, claim in self._claims.items():
            groups.setdefault(name.partition("/")[0], []).append(claim)
        for group in groups.values():
            yield from sorted(group, key=lambda claim: "/" in claim.name)

    def __len__(self) -> int:
        return len(self._claims)

    def __repr__(self) -> str:
        return f"<Paper {self.key}: {len(self)} claims>"
