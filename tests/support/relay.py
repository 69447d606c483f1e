"""A network path to the test's own database that can be cut, or can go silent."""

from tgbot.devtools.bench import relay


class Relay(relay.Relay):
    # "open"; "cut" drops connections; "silent" swallows all; "deaf" swallows only the answers.
    state = "open"

    def passed_on(self, data, from_client):
        return {"open": data, "cut": b"", "silent": None, "deaf": data if from_client else None}[self.state]
