"""A claim of the oracle's, as plain text or as LaTeX."""

import ast

_CALLS = {  # the plain form, and the LaTeX; a number is the place of an argument
    "sum": ("sum(@0, @1, @2, @3)", r"\left(\sum_{@1=@2}^{@3} @0\right)"),
    "prod": ("prod(@0, @1, @2, @3)", r"\left(\prod_{@1=@2}^{@3} @0\right)"),
    "integral": ("integral(@0, @1, @2, @3)", r"\left(\int_{@2}^{@3} @0 \,d@1\right)"),
    "highest": ("max(@0, @1 in integers [@2, @3])", r"\left(\max_{@1 \in \{@2, \dots, @3\}} @0\right)"),
    "lowest": ("min(@0, @1 in integers [@2, @3])", r"\left(\min_{@1 \in \{@2, \dots, @3\}} @0\right)"),
    "sup": ("sup(@0, @1 in [@2, @3])", r"\left(\sup_{@1 \in [@2, @3]} @0\right)"),
    "inf": ("inf(@0, @1 in [@2, @3])", r"\left(\inf_{@1 \in [@2, @3]} @0\right)"),
    "sum_over": ("sum(@0, @1 in @2)", r"\left(\sum_{@1 \in @2} @0\right)"),
    "sup_over": ("sup(@0, @1 in @2)", r"\left(\sup_{@1 \in @2} @0\right)"),
    "all": ("for all @1 in integers [@2, @3]: @0", r"@0 \quad \forall @1 \in \{@2, \dots, @3\}"),
    "always": ("for all @1 in integers [@2, oo): @0", r"@0 \quad \forall @1 \in \{@2, @2 + 1, \dots\}"),
    "E1": ("E[@0]", r"\mathbb{E}[@0]"),
    "E2": ("E[@0 | @1]", r"\mathbb{E}[@0 \mid @1]"),
    "P1": ("P(@0)", r"\Pr(@0)"),
    "P2": ("P(@0 | @1)", r"\Pr(@0 \mid @1)"),
    "independent2": ("independent(@0, @1)", r"@0 \perp @1"),
    "indicator": ("indicator(@0)", r"\mathbf{1}\{@0\}"),
    "abs": ("abs(@0)", r"\lvert @0 \rvert"),
    "card": ("card(@0)", r"\lvert @0 \rvert"),
    "sqrt": ("sqrt(@0)", r"\sqrt{@0}"),
    "exp": ("exp(@0)", r"\left(e^{@0}\right)"),
    "log": ("log(@0)", r"\left(\ln(@0)\right)"),
    "max": ("max(@0, @1)", r"\max\{@0, @1\}"),
    "min": ("min(@0, @1)", r"\min\{@0, @1\}"),
    "norm1": ("norm(@0)", r"\lVert @0 \rVert"),
    "norm2": ("norm(@0, @1)", r"\lVert @0 \rVert_{@1}"),
    "frobenius": (r"sqrt(trace(transpose(@0)*@0))", r"\lVert @0 \rVert_F"),
    "inner": ("inner(@0, @1)", r"\langle @0, @1 \rangle"),
    "outer": ("outer(@0, @1)", r"(@0 @1^\top)"),
    "transpose": ("transpose(@0)", r"(@0^\top)"),
    "inverse": ("(@0^(-1))", "(@0^{-1})"),
    "semidefinite": ("semidefinite(@0)", r"@0 \succeq 0"),
    "trace": ("trace(@0)", r"\operatorname{tr}(@0)"),
    "eigmin": ("eigmin(@0)", r"\lambda_{\min}(@0)"),
    "eigmax": ("eigmax(@0)", r"\lambda_{\max}(@0)"),
    "coordinate": ("@0_{@1}", "@0_{@1}"),
    "derivative": ("f'(@0)", "f'(@0)"),
    "gradient": ("grad(F)(@0)", r"\nabla F(@0)"),
}
_OPERATORS = {
    ast.Add: ("(@0 + @1)",) * 2,
    ast.Sub: ("(@0 - @1)",) * 2,
    ast.Mult: ("(@0*@1)", r"(@0 \cdot @1)"),
    ast.MatMult: ("(@0*@1)", "(@0 @1)"),
    ast.Div: ("(@0/@1)", r"\frac{@0}{@1}"),
    ast.Pow: ("((@0)^@1)", "((@0)^{@1})"),
    ast.USub: ("(-@0)",) * 2,
    ast.Not: ("(not @0)", r"(\lnot @0)"),
    ast.And: ("(@0 and @1)", r"(@0 \land @1)"),
    ast.Or: ("(@0 or @1)", r"(@0 \lor @1)"),
    ast.Lt: ("@0 < @1",) * 2,
    ast.Gt: ("@0 > @1",) * 2,
    ast.LtE: ("@0 <= @1", r"@0 \le @1"),
    ast.GtE: ("@0 >= @1", r"@0 \ge @1"),
    ast.Eq: ("@0 = @1",) * 2,
    ast.NotEq: ("@0 != @1", r"@0 \ne @1"),
}


def spell(text, latex):
    def filled(forms, *nodes):
        head, *pieces = forms[latex].split("@")
        return head + "".join(written(nodes[int(piece[0])]) + piece[1:] for piece in pieces)

    def written(node):
        match node:
            case ast.BinOp():
                return filled(_OPERATORS[type(node.op)], node.left, node.right)
            case ast.UnaryOp():
                return filled(_OPERATORS[type(node.op)], node.operand)
            case ast.BoolOp():
                return filled(_OPERATORS[type(node.op)], *node.values)
            case ast.Compare():
                return filled(_OPERATORS[type(node.ops[0])], node.left, *node.comparators)
            case ast.Subscript():
                return filled(_CALLS["coordinate"], node.value, node.slice)
            case ast.Call(func=ast.Name("all"), args=[*_, ast.Name("oo")]):
                return filled(_CALLS["always"][:1] * 2, *node.args)
            case ast.Call(func=ast.Name(name)):
                if forms := _CALLS.get(name) or _CALLS.get(f"{name}{len(node.args)}"):
                    return filled(forms, *node.args)
                head = rf"\operatorname{{{name}}}" if latex and len(name) > 1 else name
                return f"{head}({', '.join(map(written, node.args))})"
            case ast.Name("oo" | "pi") if latex:
                return r"\infty" if node.id == "oo" else r"\pi "
        return ast.unparse(node)

    return written(ast.parse(text, mode="eval").body)
