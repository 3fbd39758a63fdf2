"""The one error that users are meant to see."""


class InputError(ValueError):
    """Something the user gave us cannot be used. The message names the cause."""


class TooLargeError(InputError):
    """The input is past a stated limit."""


def first_line(error: BaseException, most: int = 250) -> str:
    """As much of a library's error as fits in a message of ours."""
    return str(error).strip().partition("\n")[0][:most] or type(error).__name__
