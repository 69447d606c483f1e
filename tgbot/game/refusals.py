"""The ways to say no. A refusal changes nothing, and its text is safe to show to the caller."""


class Refusal(Exception):
    """`template` is an English catalogue entry, so that the chat and the Mini App can translate it."""

    def __init__(self, template: str, **values: str | int) -> None:
        super().__init__(template.format(**values))
        self.template = template
        self.values = values


class Illegal(Refusal):
    """The rules don't allow this choice."""


class Stale(Refusal):
    """The time for this has passed, or hasn't come."""


class Forbidden(Refusal):
    """This is someone else's to do."""


class TooMany(Refusal):
    """A stated limit has been reached."""
