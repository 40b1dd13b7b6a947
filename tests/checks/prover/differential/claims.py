"""Random claims: true steps with random terms in them, their near misses, and free comparisons."""

import ast
import re
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from .models import KINDS
from .oracle import BINDERS, names

STEPS = [
    line
    for line in Path(__file__).with_name("true_steps.txt").read_text().splitlines()
    if line and not line.startswith("#")
]

# Each sort's leaves, and then its compound terms. Every term is defined, and ``#`` is the index.
GRAMMAR = {
    "number": ("c; q; 1; 2; 1/2", "<number> + <number>; <number>*<number>; abs(<number>); -<number>"),
    "term": (
        "a[#]; a[#]; b[#]; a[# + 1]; b[n - #]; #; <number>; 2**(-#); (-1)**#",
        "<term> + <term>; <term> - <term>; <term>*<term>; <term>**2; abs(<term>); max(<term>, 0);"
        "sum(a[l], l, 1, #); sum(b[i], i, 1, m); norm(g[#]); inner(g[#], x); indicator(# <= m); E(Z[#])",
    ),
    "value": (
        "f(#); f(#); h(#); #; #**2; <number>; exp(-#); f(1 - #)",
        "<value> + <value>; <value> - <value>; <value>*<value>; abs(<value>); f(<value>); min(<value>, 1)",
    ),
    "vector": (
        "x; y; z; x; y; g[1]; g[n]",
        "<vector> + <vector>; <vector> - <vector>; <number>*<vector>; A @ <vector>; gradient(<vector>);"
        "inner(<vector>, <vector>)*<vector>; E(U)",
    ),
    "matrix": (
        "A; B; A; B; I",
        "<matrix> + <matrix>; <matrix> @ <matrix>; transpose(<matrix>); outer(<vector>, <vector>);"
        "<number>*<matrix>",
    ),
    "random": (
        "X; Y; X; Y; Z[1]; Z[n]; <number>",
        "<random> + <random>; <random> - <random>; <random>*<random>; <random>**2; abs(<random>);"
        "indicator(<event>); E(<random>); E(<random>, G); E(<random>, H); E(<random>, Y); f(<random>);"
        "inner(U, <vector>); norm(U); sum(Z[l], l, 1, m)",
    ),
    "event": (
        "C; D; X >= c; Y > 0",
        "<event> and <event>; <event> or <event>; not <event>; <random> <= <random>",
    ),
    "limit": ("0; 1; 1; 2; n; n; m; n + 1; n - 1; -1; 2*n",) * 2,
    "end": ("0; 1; 0; 1; c; q; 2; -1",) * 2,
}
_SIDES = [
    "sum(<term>, i, <limit>, <limit>); prod(<term>, i, 1, <limit>); highest(<term>, i, <limit>, <limit>);"
    "lowest(<term>, i, 1, n); sum(<term>**2, i, 1, n); sum(sum(<term>, i, <limit>, j), j, 1, n); <limit>",
    "norm(<vector>); norm(<vector>)**2; inner(<vector>, <vector>); norm(<vector>, 1); norm(<vector>, oo)",
    "trace(<matrix>); norm(<matrix>); inner(x, <matrix> @ x); det(<matrix>); frobenius(<matrix>); norm(x)**2",
    "E(<random>); E(<random>**2); Var(<random>); Cov(<random>, <random>); P(<event>); E(<random>, <event>);"
    "E(<random>, G); P(<event>, <event>)",
    "integral(<value>, t, <end>, <end>); sup(<value>, t, <end>, <end>); inf(<value>, t, 0, 1); f(<end>);"
    "sum_over(<value>, t, S); sup_over(<value>, t, S)",
]
_HOLES = {"u": "term", "v": "term", "p": "value", "w": "value", "R": "random", "T": "random"}
_HOLES |= {"e": "vector", "d": "vector", "M": "matrix", "N": "matrix", "K": "event", "L": "event"}
_SWAPS = [
    *[("<=", ">="), ("<=", "<"), ("<=", "=="), (">=", ">"), ("==", "<"), (" + ", " - "), (" - ", " + ")],
    *[("abs(", "("), ("sqrt(", "("), (" and ", " or "), (" or ", " and "), (" ** 2", ""), ("Var(", "E(")],
    *[("highest", "lowest"), ("sup(", "inf("), ("inf(", "sup("), ("max(", "min("), ("transpose(", "(")],
    *[
        ("eigmin", "eigmax"),
        ("eigmax", "eigmin"),
        ("sum(", "prod("),
        ("inverse(", "("),
        (", G)", ")"),
        (", oo)", ", n)"),
    ],
]
_ALIKE = ["ijkn", "nm", "ab", "xyz", "AB", "fh", "XY", "UV", "CD", "GH", "cq", "ts"]


@dataclass(frozen=True)
class Claim:
    text: str
    given: tuple
    kinds: dict
    true: bool | None = None
    """What is known by construction."""

    @property
    def over(self):
        used = set().union(*(names(ast.parse(text)) for text in (self.text, *self.given)))
        return {name: kind for name, kind in self.kinds.items() if name in used}


@dataclass(frozen=True)
class Settled:
    """A claim in lemmata's notation that no one model decides, and whose verdict is known by construction."""

    text: str
    over: dict
    verdict: str
    given = ()
    true = None


def claim(rng):
    kinds, roll = {name: rng.choice(choices) for name, choices in KINDS.items()}, rng.random()
    if roll < 0.06:
        return rng.choice((_growth, _convergence))(rng)
    found = _comparison(rng, kinds) if roll < 0.16 else _step(rng, kinds)
    if roll > 0.4:
        for _ in range(rng.choice((1, 1, 1, 2))):
            found = _near_miss(rng, found)
    if "derivative" in found.text:
        found.kinds["f"] = found.kinds["f"].replace("continuous", "differentiable")
    return found


def _expand(rng, pattern, depth):
    def term(match):
        choices = GRAMMAR[match[1]][depth > 0 and rng.random() < 0.6]
        return f"({_expand(rng, rng.choice(choices.split(';')).strip(), depth - 1)})"

    return re.sub(r"<([a-z]+)>", term, pattern)


def _tidy(text):
    return ast.unparse(ast.parse(text.strip()))


def _step(rng, kinds):
    """A line of the file: the step, and then its declarations and hypotheses."""
    line, depth = rng.choice(STEPS), rng.choice((0, 0, 1, 1, 2))
    terms = {hole: _expand(rng, f"<{sort}>", depth) for hole, sort in _HOLES.items()}
    line = re.sub(r"\$(\w)(?:\[(.*?)\])?", lambda m: terms[m[1]].replace("#", f"({m[2]})"), line)
    text, *rest = line.split(";")
    declared = {name.strip(): kind for name, _, kind in (part.partition(": ") for part in rest) if kind}
    given = tuple(_tidy(part) for part in rest if ": " not in part)
    return Claim(_tidy(text), given, kinds | declared, true=True)


def _comparison(rng, kinds):
    family = rng.choice(_SIDES)
    left, right = (_expand(rng, rng.choice(family.split(";")), rng.randrange(2)) for _ in range(2))
    text = f"{left} {rng.choice(['<=', '>=', '==', '<'])} {rng.choice([right, right, '0', f'abs({left})'])}"
    return Claim(_tidy(text.replace("#", "t" if "<value>" in family else "i")), (), kinds)


def _near_miss(rng, found):
    """Drop a hypothesis, widen or change a kind, or make one slip in a formula."""
    roll, found = rng.random(), replace(found, true=None)
    if roll < 0.2 and found.given:
        dropped = rng.choice(found.given)
        return replace(found, given=tuple(other for other in found.given if other != dropped))
    if roll < 0.45 and (free := [name for name in found.over if len(KINDS[name]) > 1]):
        name = rng.choice(free)
        return replace(found, kinds=found.kinds | {name: rng.choice(KINDS[name])})
    texts = [found.text, *found.given]
    place = rng.choice([0, rng.randrange(len(texts))])
    texts[place] = _slip(rng, texts[place])
    return replace(found, text=texts[0], given=tuple(texts[1:]))


def _slip(rng, text):
    changes = [(m, new) for old, new in _SWAPS for m in re.finditer(re.escape(old), text)] * 2
    changes += [(m, str(int(m[0]) + step)) for m in re.finditer(r"\b\d+\b", text) for step in (1, -1)]
    changes += [(m, f"({m[0]} {step})") for m in re.finditer(r"\b[nm]\b", text) for step in ("+ 1", "- 1")]
    changes += [(m, f"{m[0]}{share} * ") for m in re.finditer("[<>=]= ", text) for share in ("99/100", "1/2")]
    changes += [(m, rng.choice(group)) for group in _ALIKE for m in re.finditer(rf"\b[{group}]\b", text)]
    if not changes:
        return text
    match, new = rng.choice(changes)
    changed = _tidy(text[: match.start()] + new + text[match.end() :])
    binders = [n for n in ast.walk(ast.parse(changed)) if isinstance(n, ast.Call) and n.func.id in BINDERS]
    return changed if all(isinstance(node.args[1], ast.Name) for node in binders) else text


def _growth(rng):
    """A sum or an integral of a power, against a power and a logarithm. The exponents settle it."""
    p = Fraction(rng.choice([-4, -3, -2, -2, -1, 0, 1, 2, 4]), 2)
    order = (max(p + 1, 0), int(p == -1))
    bound = (order[0] + Fraction(rng.choice([0, 0, 0, -1, 1]), rng.choice([2, 10])), rng.randrange(2))
    left = rng.choice(["sum(k^(@), k, 1, n)", "integral(t^(@), t, 1, n)", "sum((k + 1)^(@), k, 0, n)"])
    right = f"n^({bound[0]})" + "*log(n)" * bound[1]
    relation = rng.choice(["{} = O({})", "{} <~ {}", "{} = Omega({})", "{} = Theta({})"])
    true = (
        order == bound if "Theta" in relation else order >= bound if "Omega" in relation else order <= bound
    )
    text = relation.format(left.replace("@", str(p)), right)
    return Settled(text, {"n": "integers [2, oo)"}, "proved" if true else "refuted")


def _convergence(rng):
    """A series or an improper integral of t^p log(t)^r, which converges or not by Bertrand's test."""
    p = Fraction(rng.choice(["-2", "-3/2", "-101/100", "-1", "-1", "-1", "-99/100", "-1/2", "0"]))
    r = rng.choice([-2, -1, 0, 0, 0, 1])
    term = f"t^({p})" + f"*abs(log(t))^({r})" * bool(r)
    form, converges = rng.choice(
        [
            ("sum({}, t, 3, oo)", (p, r) < (-1, -1)),
            ("sum((2 + sin(t))*{}, t, 3, oo)", (p, r) < (-1, -1)),
            ("sum((-1)^t*{}, t, 3, oo)", (p, r) < (0, 0)),
            ("sum((1 + (-1)^t)*{}, t, 3, oo)", (p, r) < (-1, -1)),
            ("integral({}, t, 2, oo)", (p, r) < (-1, -1)),
            ("integral({}, t, 0, 1/2)", (-p, r) < (1, -1)),
            ("integral(sin(t)*{}, t, 0, 1/2)", (-p, r) < (2, -1)),
        ]
    )
    text = rng.choice(["abs({0}) >= 0", "{0} - {0} = 0", "0*{0} <= 1"]).format(form.format(term))
    return Settled(text, {}, "proved" if converges else "undefined")
