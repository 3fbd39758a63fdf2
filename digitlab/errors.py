"""The one error that users are meant to see."""


class InputError(ValueError):
    """Something the user gave us cannot be used. The message names the cause."""


class TooLargeError(InputError):
    """The input is past a stated limit."""
