"""What to say and what to offer, in ten languages, for both doors."""

from tgbot.presenter.catalogue import LANGUAGES, N_, Words, language_of, words

__all__ = ["LANGUAGES", "N_", "Words", "language_of", "words"]
