"""The refusals that users see. Each keeps its message apart from its values, to be translated."""


def gettext_noop(message: str) -> str:
    """Mark a message for the catalogues; the page or the API translates it when it is shown."""
    return message


class Refusal(Exception):
    def __init__(self, message: str, **values: object) -> None:
        super().__init__(message % values)
        self.message = message
        self.values = values


class InputError(Refusal):
    """The input cannot be used as it is."""


class TooLarge(InputError):
    """The input is past a stated limit."""


class Conflict(Refusal):
    """The request does not fit the present state, such as a write from a stale version."""


class ResourceMissing(Refusal):
    """A step needs something that is not installed. The message says how to get it."""
