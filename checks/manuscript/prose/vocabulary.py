"""The adjectives, nouns and tails of descriptions, each with the patterns that say it.

Traits are parted by semicolons, and "@" stands for what a pattern's brackets hold. The trait "more" says
that the words mean more than is recorded. The first entry that matches wins.
"""

from .phrases import either

WITH_CONSTANT = r"with (?:\w+ )?(?:constant|parameter|modulus|eigenvalue|proxy) (T)"
_CONSTANT = r"(T|\d+) -"
_LIPSCHITZ = "lipschitz(?: continuous)?"
_MONOTONE = "(?:monotonically |monotone )?"
_VALUE = r"(T|\d[\d.]*|zero|one)"
_COMMON = "(?:(?:of|having) )?(?:a |the )?(?:common |finite )?"
_OPTIMAL = "(?:the |an? |any )?(?:unique |global )*"
_OVER = "(?: (?:over|on|in) (T))?"

ADJECTIVES = {
    "(@)-smooth": either(f"""
        (?:smooth|{_LIPSCHITZ} gradients?) {WITH_CONSTANT}
        {_CONSTANT} (?:smooth|{_LIPSCHITZ} gradients?)
    """),
    "(@)-strongly convex": f"strongly convex {WITH_CONSTANT}|{_CONSTANT} strongly convex",
    "(@)-Lipschitz": f"{_LIPSCHITZ} {WITH_CONSTANT}|{_CONSTANT} {_LIPSCHITZ}",
    "(@)-Lipschitz; more": f"contraction {WITH_CONSTANT}|{_CONSTANT} contraction",
    "(1)-Lipschitz": "non ?expansive",
    "positive definite": "(?:symmetric )?positive definite|spd",
    "positive semidefinite": "(?:symmetric )?(?:positive semidefinite|nonnegative definite)|psd",
    "positive": "(?:strictly )?positive",
    "negative": "(?:strictly )?negative",
    "increasing": f"{_MONOTONE}(?:nondecreasing|increasing)",
    "decreasing": f"{_MONOTONE}(?:nonincreasing|decreasing)",
    "@; more": "strictly (increasing|decreasing|convex|concave)|strongly (convex)|uniformly (continuous)",
    "differentiable; more": "(?:twice |continuously |infinitely )+differentiable|smooth",
    "continuous; more": _LIPSCHITZ,
    "independent; identically distributed": "iid|independent(?: ,| and)? identically distributed",
    "independent": "(?:mutually |jointly )?independent(?! of)",
    "centred": "cent(?:e?red)|mean zero|zero mean",
    "standard normal": "standard (?:normal|gaussian)",
    "sign": "rademacher",
    "fixed": "deterministic|nonrandom",
    "unit": "unit(?: norm| length)?",
    "invertible": "invertible|nonsingular",
    "@": either("""
        (nonnegative|nonpositive|nonzero|convex|concave|continuous|differentiable|symmetric|bounded)
        (finite|nonempty|orthogonal|orthonormal|random|even|odd|complex|identically distributed)
    """),
    "more": either("""
        (?:sufficiently |suitably )?(?:large|small)(?: enough)?|closed|compact|open|proper|distinct|unique
        (?:lower|upper) semi ?continuous
    """),
    "": either(r"""
        real(?: valued)?(?! numbers?)(?= \w)|(?:square )?integrable|measurable|square(?= matri)|scalar(?= \w)
        absolute(?= constant)|universal|numerical|constant(?= step| learning)|initial|two|three|known|unknown
        fixed|given(?! T)|arbitrary|global|general|particular
    """),
}
_PLAIN_NOUNS = either("""
    points?|elements?|parameters?|values?|quantit(?:y|ies)|weights?|loss(?:es)?|iterates?|arms?|actions?
    times?|rounds?|steps?|iterations?|pairs?|samples?|stepsizes?|learning rates?|horizon|accuracy|tolerance
    (?:discount|relaxation|momentum|regulari[sz]ation) (?:factor|parameter)
    level|radius|players?|states?|coordinates?|inputs?|directions?|coefficients?|dimension|threshold
""")
NOUNS = {
    "probability vector": "probability (?:vectors?|weights)",
    "mass function": "probability mass functions?|pmfs?",
    "probability measure": "probability measures?",
    "integer; nonnegative": "natural numbers?",
    "integer": "whole numbers?|integers?|index|indices",
    "number": "real numbers?|reals?|numbers?(?! of)|scalars?|constants?",
    "function": "(?:objective |loss |cost )?functions?|objective",
    "vector": "(?:column )?vectors?",
    "vector; more": "eigenvectors?",
    "matrix": "matri(?:x|ces)",
    "square matrix; more": either("""
        (?:bounded )?linear operators?|quaternions?|permutations?(?! of)
        elements? of an? (?:\\w+ ){0,2}(?:group|ring|algebra)
    """),
    "variable; random": "rv",
    "variable": "variables?",
    "event": "events?(?! that)",
    "set": "(?:sub)?sets?(?: of [a-z]+$|(?! of))",
    "filtration": "filtration",
    "sigma-algebra": "sigma (?:algebra|field)",
    "": f"(?:{_PLAIN_NOUNS})(?! of)",
}
TAILS = {
    "has minimiser": f"{_OPTIMAL}minimi[sz]er (T){_OVER}|attain\\w* its (?:global )?minimum at (T)",
    "minimises": f"{_OPTIMAL}(?:minimi[sz](?:e[rs]?|ing)|minimum point)(?: of)? (T){_OVER}",
    "maximises": f"{_OPTIMAL}(?:maximi[sz](?:e[rs]?|ing)|maximum point)(?: of)? (T){_OVER}",
    "supremum": f"the (?:maximum|supremum|max)(?: value)? of (T){_OVER}",
    "infimum": f"the (?:minimum|infimum|min)(?: value)? of (T){_OVER}",
    "in": either("""
        (?:(?:that |which )?(?:takes?|taking|with) (?:its |their )?values |valued |supported )in (T)
        (?:bounded |lies? |lying )?in (?:the (?:interval|set|range) )?(T)|belongs? to (T)|(T) - valued
    """),
    "on": "(?:defined )?on (?:(?:an?|the) (?:finite |closed |convex )*(?:interval|set|alphabet|domain) )?(T)",
    "from": "from (T) (?:in)?to (T)",
    "mean": f"{_COMMON}(?:means?|expectations?|expected values?) {_VALUE}",
    "variance at most": f"{_COMMON}variances? at most {_VALUE}",
    "variance": f"{_COMMON}variances? {_VALUE}",
    "unit variance": "unit variance",
    "nothing": "(?:a |the )?(?:common|finite) (?:mean|variance|second moment)s?",
    "variance proxy": f"{_CONSTANT} subgaussian|subgaussian {WITH_CONSTANT}",
    "bernoulli": rf"bernoulli(?: random variables?| rv| distributed)? {WITH_CONSTANT}|bernoulli (T)",
    "uniform": "(?:uniform|uniformly distributed) (?:on|over|in) (T)",
    "distribution on": "probability (?:distributions?|vectors?) (?:on|over) (T)",
    "independent of": "independent of (T)$",
    "sums to": "(?:that |which )?(?:sums?|summing|adding|add)(?: up)? to (one|1|T)",
    "conjugate": "(?:h[oö]lder )?conjugate(?: exponents)?$",
    "eigenvector": f"(?:an? )?eigenvector of (T) {WITH_CONSTANT}",
    "has fixed point": "(?:an? |the )?(?:unique )?fixed point (T)",
    "fixed point": "(?:an? |the )?(?:unique )?fixed point of (T)",
    "has top eigenvalue": "largest eigenvalue (T)",
    "has bottom eigenvalue": "smallest eigenvalue (T)",
    "top eigenvalue": "(?:the )?largest eigenvalue of (T)",
    "bottom eigenvalue": "(?:the )?smallest eigenvalue of (T)",
    "diameter": "(?:of )?diameter (?:at most |bounded by )?(T)",
    "subgradient": "(?:an? |the )?subgradient of (T) at (T)",
    "projection": "(?:the )?(?:euclidean|orthogonal) projection(?: operator| map)? (?:onto|on) (?:(T)|it)",
    "more": "of (?:class|order) T",
    r"\le": either(f"""
        (?:at most|no (?:more|larger|greater) than|(?:less|smaller) than or equal to) {_VALUE}
        (?:(?:upper bounded|bounded (?:from )?above) by|(?:does )?not exceed(?:ing)?) {_VALUE}
    """),
    r"\ge": either(f"""
        (?:at least|no (?:less|smaller) than|(?:greater|larger) than or equal to) {_VALUE}
        (?:lower bounded|bounded (?:from )?below) by {_VALUE}
    """),
    "<": f"(?:strictly )?(?:less|smaller) than {_VALUE}",
    ">": f"(?:strictly )?(?:greater|larger|bigger) than {_VALUE}",
    "=": f"(?:equal to|equals) {_VALUE}",
    "bounded by": f"bounded (?:in absolute value )?by {_VALUE}(?: in absolute value)?",
    "strictly between": f"(?:lies? )?strictly between {_VALUE} and {_VALUE}",
    "between": f"(?:lies? )?between {_VALUE} and {_VALUE}",
}
ADJECTIVE = "|".join(ADJECTIVES.values())
DETERMINER = either("""
    (?:that|which) (?:is|are)|an?|the|any|some|each|every|all|and|,|our|its
    T(?= (?:independent|iid|positive|real|nonnegative|symmetric|matri|invertible))
    m(?:in|ax)imi[sz]ing(?= an?)
""")
RESTRICTING = either("""
    of|in|on|at|from|over|wrt|under|near|around|along|given|up|outside|away|above|below|among|subject|st|with
    for|satisfying|inside|within
""")
"""The prepositions after which the adjectives before them may hold only in part."""
PREPOSITION = f"{RESTRICTING}|to|into|onto|by|between|than|that|which|whose|after|before|containing|involving"
