"""The supremum of some functions on their regions: exactly where that is plain, and otherwise by search."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from . import branches, reductions
from . import intervals as iv
from .balls import MAX_BITS, arb, arb_poly, ball, fraction, precision, rational
from .errors import ToleranceError, TooLarge, Unbounded
from .graph import Node
from .intervals import BROKEN, ZERO
from .number import Enclosure, Extremum
from .objective import Family
from .pieces import pieces
from .polynomials import Polynomials, real_roots
from .program import constant_range
from .regions import Region, Side, clamp, pinned, with_side, within_periods
from .search import Frame, Search
from .tolerance import Tolerance, rising_precision
from .values import enclose_node

Problem = tuple[Node, Region]

BUDGET = 150_000
"""The most boxes that one search refines."""
_FIRST_BUDGET = 600  # before the structure of the function is looked into
_NEAR = 2.0**-40
_MOST_PIECES = 20_000
_EXACT_DEGREE = 24  # above this, roots are slower than a search that goes well


def supremum(problems: Sequence[Problem], tolerance: Tolerance) -> Extremum:
    """The best enclosure found, which may be wider than the tolerance. The functions must be defined."""
    found: list[Extremum] = []
    left: list[Problem] = []
    with precision(tolerance.bits):
        family = Family()
        for node, region in (piece for problem in problems for piece in _cut(family, *problem)):
            if node.mask.bit_count() == 1 and (answer := _of_polynomial(node, region, tolerance, _EXACT_DEGREE)) is not None:
                found.append(answer)
                continue
            node, region = _on_highest_face(family, node, region)
            if not node.mask:
                value = tolerance.enclose(node)
                found.append(Extremum(value.lo, value.hi, _place(node, region, {})))
            elif node.mask.bit_count() > 1 and (answer := _of_sum(node, region, tolerance)) is not None:
                found.append(answer)
            else:
                for axis in _axes(node):
                    region = with_side(region, axis, within_periods(region[axis], reductions.period(node, axis), 1))
                left.append((node, region))
    for budget in (_FIRST_BUDGET + 8 * len(left), BUDGET) if left else ():
        search = _searched(left, found, family, tolerance, budget)
        if search.ceiling <= search.enough or budget == BUDGET:
            return _largest([*found, _outcome(search, left[0][0], found)])
        answers = [_by_structure(*problem, tolerance) for problem in left]
        found += [answer for answer in answers if answer is not None]
        left = [problem for problem, answer in zip(left, answers, strict=True) if answer is None]
        if not left:
            break
    return _largest(found)


def _largest(values: Sequence[Extremum]) -> Extremum:
    best = max(values, key=lambda value: value.lo)
    return Extremum(best.lo, max(value.hi for value in values), best.at)


def _cut(family: Family, node: Node, region: Region) -> list[Problem]:
    """Pieces between rational jumps. In one variable, between rational kinks and singular ends too."""
    problems = [(node, region)]
    ops = branches.CHOICES if node.mask.bit_count() == 1 else branches.JUMPS
    for axis in _axes(node):
        finer = []
        for node, region in problems:
            finer += [(part, with_side(region, axis, side)) for part, side in pieces(node, axis, region[axis], ops)]
            if len(finer) > _MOST_PIECES:
                return problems
        problems = finer
    return [part for problem in problems for part in _without_singular_ends(family, *problem)]


def _without_singular_ends(family: Family, node: Node, region: Region) -> Iterator[Problem]:
    """Closed ends apart from the rest, which can then be expanded about them: ``x^x`` at 0."""
    if node.mask.bit_count() == 1 and not region[axis := next(_axes(node))].integer:
        side = region[axis]
        for name in ("lo", "hi"):
            end = getattr(side, name)
            if end and not getattr(side, f"{name}_open"):
                near = iv.intersect(side.hulls()[0], iv.add(constant_range(end), iv.span(-_NEAR, _NEAR)))
                if family[node].evaluate([near] * len(region))[0][2] & BROKEN:
                    piece = pinned(node, region, axis, end)
                    if not constant_range(piece[0])[2] & iv.DOUBT:
                        yield piece
                        side = replace(side, **{f"{name}_open": True})
        region = with_side(region, axis, side)
    yield node, region


def _axes(node: Node) -> Iterator[int]:
    return (x.index for x in node.graph.variables if x.mask & node.mask)


def _on_highest_face(family: Family, node: Node, region: Region) -> Problem:
    """The same supremum with the ends closed and monotone variables fixed, if the function is continuous."""
    while node.mask:
        objective, closed = family[node], tuple(side.closed for side in region)
        whole, values = objective.evaluate([side.hulls()[0] for side in closed])
        if whole[2] & BROKEN:
            break
        region = closed
        if (simpler := objective.restricted(values)) is not objective:
            node = simpler.node
            continue
        for axis, slope in zip(objective.axes, objective.gradient(values), strict=True):
            side = region[axis]
            if end := (slope[0] >= ZERO and side.hi) or (slope[1] <= ZERO and side.lo):
                node, region = pinned(node, region, axis, end)
        if node is objective.node:
            break
    return node, region


def _place(node: Node, region: Region, point: dict[int, arb]) -> dict[str, Fraction | float]:
    """A point by name, with any point of the region for the coordinates that are not given."""
    place: dict[str, Fraction | float] = {}
    for axis, (name, side) in enumerate(zip(node.graph.names, region, strict=True)):
        x = point.get(axis, ZERO).mid()
        if side.lo and side.is_point:
            place[name] = enclose_node(side.lo).mid
        elif abs(x) > arb(2) ** (MAX_BITS - 1):
            place[name] = math.inf if x > 0 else -math.inf
        else:
            inside = clamp(x.floor() if side.integer else x, side.closed.hulls()[1])
            place[name] = fraction(x if inside is None else inside, 1 if x > 0 else -1)
    return place


def _searched(
    problems: list[Problem], found: list[Extremum], family: Family, tolerance: Tolerance, budget: int
) -> Search:
    search, families = Search(tolerance, budget), [family]

    def job() -> None:
        compiled = families.pop() if families else Family()
        if found and (known := ball(max(value.lo for value in found)).lower()) > search.best:
            search.raise_best(known)
        search.ceiling = iv.NEG_INF
        search.explore([Frame.of(compiled[node], region) for node, region in problems])

    rising_precision(tolerance.bits, job)
    return search


def _outcome(search: Search, node: Node, found: list[Extremum]) -> Extremum:
    with precision(max(search.tolerance.bits, search.best.bits() + 32)):
        at = _place(node, *search.place) if search.place else {}
        if search.best > arb(2) ** MAX_BITS:
            raise TooLarge("the expression is unbounded, or its extremum is too large to write out")
        if not search.best.is_finite() or search.ceiling > arb(2) ** MAX_BITS:
            where = ", ".join(f"{name} = {float(x) if abs(x) < 1e300 else 'oo'}" for name, x in at.items())
            seen = f"; its magnitude is {abs(search.best).str(6, radius=False)} near {where}" if at else ""
            raise ToleranceError(f"no finite bound was found, and the expression may be unbounded{seen}")
        ends = Enclosure.between(search.best, max(search.best, search.ceiling))
    if not search.place:  # the best value came from elsewhere
        return Extremum(ends.lo, ends.hi, _largest(found).at)
    return Extremum(ends.lo, ends.hi, at)


def _of_polynomial(node: Node, region: Region, tolerance: Tolerance, degree: float) -> Extremum | None:
    """The largest of the values at the ends and the critical points. It is exact if it is rational."""
    (axis,) = _axes(node)
    graph, side = node.graph, region[axis]
    polynomial = Polynomials(graph.variables[axis])[node]
    if polynomial is None or side.integer or polynomial.degree() > degree:
        return None
    for end, sign in ((side.lo, (-1) ** polynomial.degree()), (side.hi, 1)):
        if end is None and polynomial.degree() > 0 and sign * polynomial.leading_coefficient() > 0:
            raise Unbounded(f"the expression is unbounded in {graph.names[axis]}")
    height = max((abs(c.p).bit_length() for c in polynomial.coeffs()), default=0)
    bits = 2 * tolerance.bits + height + 4 * max(polynomial.degree(), 0)
    lo, hi = (end and enclose_node(end, bits=bits) for end in (side.lo, side.hi))
    candidates: list[tuple[Enclosure, Enclosure]] = []
    for end, x in ((side.lo, lo), (side.hi, hi)):
        if end and x is not None:
            value = polynomial(rational(x.lo)) if x.exact else pinned(node, region, axis, end)[0]
            candidates.append((tolerance.enclose(value) if isinstance(value, Node) else Enclosure.of(value), x))
    with precision(bits):
        rationals, others = real_roots(polynomial.derivative()) if polynomial.degree() > 1 else ([], [])
        critical = [(Enclosure.of(polynomial(rational(x))), Enclosure.of(x)) for x in rationals]
        for root, factor in others:
            rest = polynomial % factor
            value = rest[0] if rest.degree() < 1 else arb_poly(rest.coeffs())(root)
            critical.append((Enclosure.of(value), Enclosure.of(root)))
        anywhere = _place(node, region, {})
    for value, x in critical:
        if any(end is not None and not (x.exact and end.exact) and x.overlaps(end) for end in (lo, hi)):
            return None
        if (lo is None or x > lo) and (hi is None or x < hi):
            candidates.append((value, x))
    if not candidates:
        candidates.append((Enclosure.of(polynomial[0]), Enclosure.of(0)))
    best = _largest([Extremum(v.lo, v.hi, anywhere | {graph.names[axis]: x.mid}) for v, x in candidates])
    return best if tolerance.allows(best) else None


def _of_sum(node: Node, region: Region, tolerance: Tolerance) -> Extremum | None:
    summands = reductions.independent_summands(node) if tolerance.absolute else [node]
    if len(summands) == 1:
        return None
    parts = [supremum([(summand, region)], Tolerance(tolerance.absolute / len(summands))) for summand in summands]
    at = dict(parts[0].at)
    for summand, part in zip(summands, parts, strict=True):
        at |= {node.graph.names[axis]: part.at[node.graph.names[axis]] for axis in _axes(summand)}
    return Extremum(sum(part.lo for part in parts) or Fraction(0), sum(part.hi for part in parts) or Fraction(0), at)


def _by_structure(node: Node, region: Region, tolerance: Tolerance) -> Extremum | None:
    """What is worth trying on a problem that a short search did not solve."""
    if node.mask.bit_count() == 1:
        return _of_polynomial(node, region, tolerance, math.inf)
    node = reductions.with_sums_in_order(node)
    inner = reductions.bottleneck(node)
    if inner is None or any(region[axis].integer for axis in _axes(inner)):
        return None
    try:
        answer = _through(inner, node, region, tolerance)
    except (ToleranceError, ValueError):  # rounding the inner range outward can leave the outer domain
        return None
    return answer if answer is not None and tolerance.allows(answer) else None


def _through(inner: Node, node: Node, region: Region, tolerance: Tolerance) -> Extremum | None:
    """The supremum of g(h(x), y), as that of g(t, y) for t in the range of a continuous h."""
    graph, axis = node.graph, next(_axes(inner))
    with precision(tolerance.bits):
        if Family()[inner].evaluate([side.closed.hulls()[0] for side in region])[0][2] & BROKEN:
            return None
    fine = Tolerance(max(tolerance.absolute, tolerance.relative) / 2**24)
    ends: list[Extremum | None] = []
    for signed in (-inner, inner):
        try:
            ends.append(supremum([(signed, region)], fine))
        except Unbounded:
            ends.append(None)
    least, most = None if ends[0] is None else -ends[0], ends[1]
    if least is not None and most is not None and not least.hi < most.lo:
        return None
    outer_function = graph.replace(node, {inner: graph.variables[axis]})

    def on(lo: Fraction | None, hi: Fraction | None) -> Extremum:
        side = Side(*[None if end is None else graph.number(end) for end in (lo, hi)])
        return supremum([(outer_function, with_side(region, axis, side))], tolerance / 2)

    narrow = on(None if least is None else least.hi, None if most is None else most.lo)
    wide = on(None if least is None else least.lo, None if most is None else most.hi)
    level = narrow.at[graph.names[axis]]
    if isinstance(level, float):
        return None
    miss = Tolerance(fine.absolute**2)  # a single use of h, so that plain intervals rule out nearly everything
    nearest = supremum([(-((inner - level) ** 2), region)], miss).at
    place = {**narrow.at, **{graph.names[i]: nearest[graph.names[i]] for i in _axes(inner)}}
    return Extremum(narrow.lo, wide.hi, place)
