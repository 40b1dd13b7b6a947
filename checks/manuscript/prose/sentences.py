"""A block's prose, sentence by sentence."""

from __future__ import annotations

from ..document import Block
from .assertions import Sentence


def sentences(block: Block) -> list[Sentence | Block]:
    """The sentences of a block, and the blocks among them, in order."""
    raise NotImplementedError
