"""What a name means if nobody has declared it, beyond the functions of numbers, and what is never read."""

from ..faults import FUNCTION_FORM


def _table(spellings: dict[str, str]) -> dict[str, str]:
    return {each: meaning for meaning, names in spellings.items() for each in names.split()}


ALWAYS = _table(
    {
        "expectation": "E_bb E_bf E_sf",
        "probability": "P_bb P_bf P_sf Pr Prob",
        "variance": "Var Var_bf Var_sf V_bb",
        "indicator": "1_bb 1_bf I_bb",
        "zero": "0_bf 0_vec",
        "identity": "I_bf",
    }
)
WHEN_CALLED = _table(
    {
        "expectation": "E",
        "probability": "P",
        "variance": "var",
        "covariance": "Cov cov Cov_bf Cov_sf",
        "indicator": "indicator Indicator Ind I chi",
        "sigma": "sigma",
        "O": "O O_cal",
        "gradient": "grad gradient",
        "inner": "inner dot",
        "trace": "tr Tr trace",
        "eigmin": "eigmin lambda_min",
        "eigmax": "eigmax lambda_max",
        "int": "int integral integrate Integral",
        "independent": "independent",
        **{
            name: name
            for name in ("Omega", "Theta", "sup", "norm", "outer", "transpose", "det", "dim", "basis")
        },
        **{name: name for name in ("zero", "identity", "card", "semidefinite", "definite", "join")},
    }
)
REFUSED = _table(
    {
        f"this order of growth {FUNCTION_FORM}": r"o O_tilde O_cal_tilde O_p O_P \ll \gg \sim ≪ ≫ ∼",
        "a multiple integral is read with one sign for each variable": r"\iint \iiint",
        f"a limit, a partial derivative or a minimiser {FUNCTION_FORM}": r"\partial ∂ lim arg diff \to →",
        "a set of numbers belongs in a variable's domain": "R_bb Z_bb N_bb Q_bb C_bb",
        "an approximate equality has no truth value; bound the difference instead": r"≈ \approx \simeq",
        "a double sign makes two claims; state each of them": r"± ∓ \pm \mp",
        "dots leave the terms to be guessed; write them out, or use a sum": "...",
        "a definition is not a claim; declare it, or write =": r":= ≔ \coloneqq \triangleq \equiv",
        "the base of lg is 2 for some authors and 10 for others; write log2 or log10": r"\lg lg",
        "arccot has two conventions for a negative argument; write it with arctan": "acot arccot",
        "write a remainder as mod(a, b), and a percentage as a fraction": r"% \% \bmod \pmod \mod",
        "write a quotient as a/b, and its whole part as floor(a/b)": "//",
        "~ is not read; for a negation write not": "~",
    }
)
