"""A strict local stand-in for Telegram: the Bot API on one side, people and their chats on the other."""

from tgbot.devtools.sandbox.chats import Comments, Group, PrivateChat, Topic
from tgbot.devtools.sandbox.errors import Fault
from tgbot.devtools.sandbox.flood import NO_LIMITS, Limits
from tgbot.devtools.sandbox.messages import Button, Chat, Message
from tgbot.devtools.sandbox.page import Page
from tgbot.devtools.sandbox.people import Person, Phone, Tap
from tgbot.devtools.sandbox.request import SandboxRequest
from tgbot.devtools.sandbox.server import create_app, running
from tgbot.devtools.sandbox.state import Call
from tgbot.devtools.sandbox.telegram import Telegram
from tgbot.devtools.sandbox.unknown import Unknown

__all__ = [
    "NO_LIMITS",
    "Button",
    "Call",
    "Chat",
    "Comments",
    "Fault",
    "Group",
    "Limits",
    "Message",
    "Page",
    "Person",
    "Phone",
    "PrivateChat",
    "SandboxRequest",
    "Tap",
    "Telegram",
    "Topic",
    "Unknown",
    "create_app",
    "running",
]
