"""Putting nodes of a graph in the place of others."""

from collections.abc import Mapping

from ..arithmetic.graph import Node, topological_order


def replaced(node: Node, replacements: Mapping[Node, Node], within: bool = False) -> Node:
    """Put other nodes in the place of some, all at once, and if asked within those others too."""
    new: dict[Node, Node] = {}
    for part in topological_order([node]):
        if part in replacements:
            new[part] = _rebuilt(replacements[part], new) if within else replacements[part]
        elif any(arg in new for arg in part.args):
            new[part] = _rebuilt(part, new)
    return new.get(node, node)


def _rebuilt(node: Node, new: Mapping[Node, Node]) -> Node:
    if node in new or not node.args:
        return new.get(node, node)
    return node.graph.make(node.op, *[new.get(arg, arg) for arg in node.args])
