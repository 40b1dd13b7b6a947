"""The variables that a region's symbols become. A name has one sort, whichever formula it is met in."""

from __future__ import annotations

import copy
from collections.abc import Sequence

from ....theory.terms.domains import Domain
from ....theory.terms.kinds import Kind
from ....theory.terms.sorts import NUMBER, OUTCOME, TRUTH, Sort, function, matrix, sequence, vector
from ....theory.terms.tree import Expr, var
from .resolution.nodes import Form
from .shapes.looks import Shape, Slot
from .shapes.survey import Shapes
from .usage import Usage


class Variables:
    """A form that is used at two sorts gives two variables, and neither says anything about the other."""

    def __init__(self, usage: Usage, shapes: Shapes, dimension: str) -> None:
        self.usage, self.shapes, self.dimension = usage, shapes, dimension
        self.spellings: dict[str, str] = {}
        self.stems: dict[str, str] = {}
        self.kinds: dict[str, Domain | Kind] = {}
        self.opaque: set[str] = set()
        self._named: dict[tuple[Form, Sort], Expr] = {}

    def with_shapes(self, shapes: Shapes) -> Variables:
        """The same variables, for a formula that needs other shapes."""
        other = copy.copy(self)
        other.shapes = shapes
        return other

    def sort(self, slot: Slot) -> Sort:
        return self.sort_of(self.shapes.of(slot))

    def sort_of(self, shape: Shape) -> Sort:
        size = self.dimension
        return (
            NUMBER if shape == Shape.NUMBER else matrix(size, size) if shape == Shape.MATRIX else vector(size)
        )

    def usual_parts(self, form: Form) -> list[Sort]:
        """The sorts of a form's indices and arguments, as most of its uses have them."""
        return [self.sort((form, position)) for position in range(form.indices + form.arity)]

    def variable(self, form: Form, latex: str, parts: Sequence[Sort], result: Sort) -> Expr:
        """The variable that takes such indices and arguments to such a result."""
        sort = result
        for position, part in reversed(list(enumerate(parts))):
            is_counted = (
                position < form.indices and part == NUMBER and self.usage.is_counted(form.stem, position)
            )
            sort = sequence(sort) if is_counted else function(part, sort)
        if (form, sort) not in self._named:
            self._named[form, sort] = variable = var(self._name(form, result), sort)
            self.spellings[variable.name] = latex
            if form.is_opaque:
                self.opaque.add(variable.name)
            else:
                self.stems[variable.name] = form.stem
            if sort != NUMBER:
                self.kinds[variable.name] = Kind(sort)
        return self._named[form, sort]

    def _name(self, form: Form, result: Sort) -> str:
        """Only a value with no index, argument or outcome has the name of its stem."""
        name = form.name + "_sub" * form.lower + "_sup" * form.upper
        name += "_of" * bool(form.arity and not form.is_opaque)
        if result.is_function:
            name += (
                "_set" if result.parts[0] != OUTCOME else "_event" if result.parts[1] == TRUTH else "_random"
            )
        elif result != NUMBER and not result.shape:
            name += "_" + result.name.partition("-")[0]
        count, found = 1, name
        while found in self.spellings:
            count += 1
            found = f"{name}_v{count}"
        return found
