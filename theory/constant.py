"""A paper's constant or bound: one formula, as printed and as repaired."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from pkgutil import resolve_name
from types import ModuleType
from typing import TYPE_CHECKING, Any

from . import notation
from .caching import cached_property
from .errors import InputError
from .floats import admit
from .notation.reading import is_sympy
from .terms.tree import Expr

if TYPE_CHECKING:
    import sympy

FORMS = ("printed", "repaired", "dense")
"""The forms that any constant may be asked for."""


class Constant:
    """A named formula in a paper's variables and in the constants that it is ``built_from``.

    Each form is text, a term or SymPy, and is read when it is first needed. The repaired form is the printed
    one unless given. Any further keyword names another repair, and where a constant lacks that one, its
    repaired form serves. A paper supplies ``read``, which gives the term of a form by the paper's own
    declarations, and ``head``, the name as written with any parameters, as in ``h(p)``.

    >>> S = Constant.define("S", "S", "(1)", "a sum", "a - b", repaired="a + b")
    >>> T = Constant.define("T", "T", "(2)", "its double", "2*S", built_from=[S])
    >>> T.written_out("printed"), T.enclose({"a": 1, "b": 2})
    (2*(a - b), Enclosure(6))

    ``printed``, ``repaired``, ``form``, ``expand``, ``symbol`` and a call give SymPy instead. Its symbols
    carry no assumptions, so that a claim's own domains say all that is known about them.

    >>> T.printed, T.expand("printed"), T.expand(), T(a=1, b=2)
    (2*S, 2*a - 2*b, 2*a + 2*b, 6)
    """

    def __init__(
        self,
        name: str,
        latex: str,
        ref: str,
        meaning: str,
        printed: Any,
        repaired: Any = None,
        *,
        built_from: Iterable[Constant] = (),
        head: str = "",
        read: Callable[[str], Expr] | None = None,
        **further: Any,
    ) -> None:
        self.name, self.latex, self.ref, self.meaning = name, latex, ref, meaning
        self.head, self._earlier, self._read = head or name, tuple(built_from), read
        self._sources = {"printed": printed, "repaired": printed if repaired is None else repaired}
        self._sources |= {form: source for form, source in further.items() if source is not None}

    @classmethod
    def define(cls, name: str, latex: str, ref: str, meaning: str, printed: Any, **others: Any) -> Constant:
        """A constant of no paper, whose name can be a keyword in a call."""
        if not name.isidentifier():
            raise InputError(f"a constant's name must be a plain identifier, not {name!r}")
        return cls(name, latex, ref, meaning, printed, **others)

    def __repr__(self) -> str:
        return f"{self.head} = {self.source('repaired')}"

    def given(self, form: str) -> Any:
        """What was given for a form: a formula, or a function that makes it."""
        return self._sources.get(form, self._sources["repaired"])

    def source(self, form: str) -> Any:
        """The formula that serves for a form, unread."""
        return forced(self.given(form))

    @cached_property
    def forms(self) -> tuple[str, ...]:
        """The names of its own forms, and of those of earlier constants."""
        return tuple(dict.fromkeys([*self._sources, *(form for c in self._earlier for form in c.forms)]))

    @cached_property
    def terms(self) -> Mapping[str, Expr]:
        """Its own forms, by name."""
        read = self._read or (lambda form: notation.read_expression(self.source(form), None))
        return {form: read(form) for form in self._sources}

    @cached_property
    def built_from(self) -> tuple[Constant, ...]:
        """Its parts: those that were listed, or else those of its paper's constants that it mentions."""
        if self._read is None:
            return self._earlier
        return tuple(c for c in self._earlier if any(c.name in t.variables for t in self.terms.values()))

    def ancestors(self) -> tuple[Constant, ...]:
        """Every constant that it is built from at any depth, each before those that use it."""
        return _ancestors(self)

    def term(self, form: str = "repaired", /, **values: Any) -> Expr:
        """The formula in which its parts keep their names, with these expressions for some names."""
        require_form(form, [self])
        terms = {name: notation.read_expression(value) for name, value in values.items()}
        return _term(self, form).substitute(terms)

    def written_out(self, form: str = "repaired", *, keep: Iterable[str] = ()) -> Expr:
        """The formula down to the paper's variables, or to the constants named in ``keep``."""
        return _written_out(self, form, frozenset(keep))

    def enclose(self, at: Mapping[str, Any], form: str = "repaired", **options: Any) -> Any:
        """Its ``Enclosure``, from values of the variables or of its parts. The options are ``enclose``'s."""
        at = {notation.canonical_name(name): value for name, value in at.items()}
        term = self.written_out(form, keep=at)
        if missing := term.variables - at.keys():
            raise InputError(f"the value of {self.name} needs {', '.join(sorted(missing))}")
        # The arithmetic is looked up only now, so that the theory can be imported without it.
        return resolve_name("lemmata.numerics.enclosure:enclose")(term, at, **options)

    @property
    def symbol(self) -> Any:
        """What stands for it in SymPy's formulas."""
        return notation.to_sympy(notation.var(self.name))

    @property
    def printed(self) -> sympy.Expr:
        """The formula as the paper prints it."""
        return self.form("printed")

    @property
    def repaired(self) -> sympy.Expr:
        """The formula as repaired."""
        return self.form("repaired")

    @property
    def dense(self) -> sympy.Expr:
        """The further repair of that name."""
        return self.form("dense")

    def form(self, form: str = "repaired") -> sympy.Expr:
        """The formula of that name."""
        require_form(form, [self])
        return _in_sympy(self, form)

    def expand(self, form: str = "repaired", *, keep: Iterable[str] = ()) -> sympy.Expr:
        """The formula down to the paper's variables, or to the constants named in ``keep``."""
        kept, parts = frozenset(keep), {}
        for part in self.ancestors():
            if part.name not in kept:
                parts[part.symbol] = _substituted(_in_sympy(part, form), parts)
        return _substituted(self.form(form), parts)

    def __call__(self, form: str = "repaired", /, **values: Any) -> sympy.Expr:
        """The formula with values (SymPy, numbers or text) for some names. It ignores any it lacks."""
        exact = {notation.to_sympy(notation.var(name)): _exact(value) for name, value in values.items()}
        return _substituted(self.expand(form, keep=values), exact)


def constants_in(*modules: ModuleType) -> list[Constant]:
    """The constants among the names of some modules, each once."""
    values = (value for module in modules for value in vars(module).values())
    return list(dict.fromkeys(value for value in values if isinstance(value, Constant)))


def require_form(form: str, constants: Iterable[Constant]) -> None:
    """Refuse a misspelt form, for which the repaired one would serve in silence."""
    if form not in FORMS and form not in (known := {name for each in constants for name in each.forms}):
        raise InputError(f"the form must be one of {', '.join(sorted(known.union(FORMS)))}, not {form!r}")


def forced(source: Any) -> Any:
    """What a deferred declaration gives. SymPy's objects are callable too, and are not deferred."""
    return source() if callable(source) and not is_sympy(source) else source


def _term(constant: Constant, form: str) -> Expr:
    return constant.terms.get(form, constant.terms["repaired"])


@lru_cache(maxsize=1 << 10)
def _ancestors(constant: Constant) -> tuple[Constant, ...]:
    return tuple(dict.fromkeys(c for part in constant.built_from for c in (*_ancestors(part), part)))


@lru_cache(maxsize=1 << 10)
def _written_out(constant: Constant, form: str, kept: frozenset[str]) -> Expr:
    term = constant.term(form)
    for part in reversed(constant.ancestors()):
        if part.name not in kept:
            term = term.substitute({notation.canonical_name(part.name): _term(part, form)})
    return term


@lru_cache(maxsize=1 << 10)
def _in_sympy(constant: Constant, form: str) -> Any:
    source = constant.source(form)
    return source if is_sympy(source) else notation.to_sympy(_term(constant, form))


def _exact(value: Any) -> Any:
    import sympy

    if isinstance(value, sympy.Basic):
        for rounded in value.atoms(sympy.Float):  # a floor or a maximum could hide it
            admit(rounded)
        return value
    if not isinstance(value, str):
        return sympy.Rational(notation.read_number(value))
    return notation.to_sympy(notation.read_expression(value, None)).doit()


def _substituted(formula: Any, values: Mapping[Any, Any]) -> Any:
    """As ``xreplace``, without SymPy's slow attempt to order the terms of a symbolic maximum."""
    if not formula.args:
        return values.get(formula, formula)
    args = tuple(_substituted(arg, values) for arg in formula.args)
    if args == formula.args:
        return formula
    if formula.func.__name__ in ("Max", "Min"):
        return formula.func(*args, evaluate=all(arg.is_number for arg in args))
    return formula.func(*args)
