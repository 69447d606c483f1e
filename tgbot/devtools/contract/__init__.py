"""The contract test: does a Bot API server give the replies and errors that the bot relies on?"""

from tgbot.devtools.contract.command import contract

__all__ = ["contract"]
