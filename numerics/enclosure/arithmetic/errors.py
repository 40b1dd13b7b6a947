"""The one way in which the arithmetic refuses a number."""

from ....theory.errors import InputError


class TooLarge(InputError):
    """A value is too large to be written as a fraction."""
