"""Reading a certificate's file."""

import json
import os
from pathlib import Path
from typing import Any

from ...theory.errors import InputError

MAX_BYTES = 16_000_000


def load(path: str | os.PathLike[str]) -> Any:
    """The JSON data in a file, in any Unicode encoding."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {str(path)[:200]}: {getattr(error, 'strerror', error)}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"a certificate may have at most {MAX_BYTES} bytes")
    try:
        return json.loads(content, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a certificate in JSON: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(result := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return result
