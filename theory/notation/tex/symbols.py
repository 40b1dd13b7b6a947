"""TeX's names for mathematical characters, its fonts and accents, and the commands that size a bracket."""

_GREEK = (
    "αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu "
    "µmu νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ΓGamma "
    "ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ℓell"
)
_SIGNS = (
    "≤le ≥ge ≠ne ≈approx ≡equiv ∼sim ≪ll ≫gg ≲lesssim ≳gtrsim ≍asymp ∝propto ∈in ∉notin ⊂subset ⊆subseteq "
    "⊃supset ⊇supseteq ≺prec ≻succ ⪯preceq ⪰succeq ∪cup ∩cap ∖setminus ∅emptyset ∞infty ∂partial ∇nabla "
    "∀forall ∃exists ¬lnot ∧wedge ∨vee ±pm ∓mp ×times ÷div ·cdot ⋅cdot ∘circ ⊗otimes ⊕oplus ⊥perp ⊤top →to "
    "←leftarrow ↦mapsto ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ∑sum ∏prod ∫int ⋃bigcup ⋂bigcap √surd …dots "
    "⋯cdots ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ‖Vert"
)
BLACKBOARD = dict(zip("ℕℤℚℝℂ𝔼ℙ", "NZQRCEP", strict=True))
SPELLINGS = {
    **{entry[0]: "\\" + entry[1:] for entry in f"{_GREEK} {_SIGNS}".split()},
    **{sign: rf"\mathbb{{{letter}}}" for sign, letter in BLACKBOARD.items()},
    "−": "-",
}
"""Mathematical characters, as TeX writes them."""

LETTERS = {entry[0]: entry[1:] for entry in _GREEK.split()}
LETTERS |= {"ε": "epsilon", "φ": "phi", "ϕ": "varphi", "ϰ": "varkappa"}
"""The name that one means by typing a letter, which is not always TeX's name for its shape."""
GREEK = frozenset(LETTERS.values()) | {"varepsilon"}

ACCENTS = {
    **{name: name for name in ("hat", "bar", "tilde", "check", "dot", "breve", "underline", "vec")},
    **{"widehat": "hat", "overline": "bar", "widetilde": "tilde"},
    **{"mathcal": "cal", "mathscr": "scr", "mathfrak": "frak", "mathsf": "sf", "cal": "cal"},
    **dict.fromkeys(("boldsymbol", "mathbf", "bm", "pmb", "bf"), "bf"),
    **dict.fromkeys(("mathbb", "mathbbm", "mathds", "Bbb"), "bb"),
}
"""Each accent or font, with the ending that it gives to a variable's name. The first of a kind is printed."""
UPRIGHT = ("mathrm", "mathit", "textrm", "textit", "textup", "textnormal", "text", "mbox", "operatorname")
SIZES = [f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")]
