"""What is kept about one chat: its settings, language, rooms, and whom to call for the next game."""

from collections.abc import Callable
from dataclasses import replace

from tgbot.rooms.documents import Chat, Collections, Group
from tgbot.rooms.people import People
from tgbot.rooms.refusals import TooMany
from tgbot.rooms.room import Person
from tgbot.rooms.snapshot import Snapshot

MAX_TO_CALL = 20


class Groups:
    def __init__(self, collections: Collections, people: People, new_id: Callable[[], str]) -> None:
        self._collections = collections
        self._people = people
        self._new_id = new_id

    def key_of(self, chat_id: int) -> str | None:
        chat = self._collections.chats.get(str(chat_id))
        return chat.group if chat else None

    def get(self, key: str | None) -> Group:
        return (self._collections.groups.get(key) if key else None) or Group(None)

    def of_chat(self, chat_id: int) -> Group:
        return self.get(self.key_of(chat_id))

    def register(self, chat_id: int) -> str:
        """The chat's group key, made on first use. A private chat's id is a user's: only `chats` has it."""
        chat = self._collections.chats.update(str(chat_id), lambda old: old or Chat(self._new_id()))
        assert chat is not None
        self._collections.groups.update(
            chat.group, lambda old: old or Group(chat_id if chat_id < 0 else None)
        )
        return chat.group

    def change(self, key: str, change: Callable[[Group], Group]) -> Group:
        def changed(old: Group | None) -> Group:
            new = change(old or Group(None))
            return old if old == new else new

        group = self._collections.groups.update(key, changed)
        assert group is not None
        return group

    def rooms(self, chat_id: int) -> list[Snapshot]:
        """The newest room of each of the chat's topics, open or not."""
        rooms = (self._collections.rooms.get(room_id) for room_id in self.of_chat(chat_id).rooms.values())
        return [Snapshot(room) for room in rooms if room]

    def room(self, chat_id: int, topic: int | None) -> Snapshot | None:
        """The open room that a command in this topic means: its own, or one that had to move here."""
        rooms = [room for room in self.rooms(chat_id) if room.open]
        here = [room for room in rooms if room.topic == topic]
        return next(iter(here or [room for room in rooms if room.post and room.post.topic == topic]), None)

    def set_language(self, chat_id: int, language: str) -> None:
        self.change(self.register(chat_id), lambda group: replace(group, language=language))
        for room in self.rooms(chat_id):
            if room.open:
                self._collections.rooms.update(
                    room.id, lambda old: old and replace(old, language=language, version=old.version + 1)
                )

    def call_next_time(self, chat_id: int, person: Person, wanted: bool) -> None:
        def listed(group: Group) -> Group:
            others = tuple(each for each in group.to_call if each.id != person.id)
            if wanted and len(others) >= MAX_TO_CALL:
                raise TooMany("The list for the next game is full: it holds {limit}.", limit=MAX_TO_CALL)
            return replace(group, to_call=(*others, person) if wanted else others)

        key = self.register(chat_id)
        if wanted:
            self._people.leave_trail(person.id, key)
        self.change(key, listed)

    def migrate(self, old_chat: int, new_chat: int) -> None:
        """A group became a supergroup. Safe to repeat, in any order with the new chat's own updates."""
        key = self.key_of(old_chat)
        if key is None:
            return
        # Someone may have opened a lobby in the new chat before the news of the move came.
        early = [] if self.key_of(new_chat) == key else [room for room in self.rooms(new_chat) if room.open]
        for room in early:
            self._collections.rooms.update(room.id, lambda old: old and replace(old, group=key))
        busy = {room.topic for room in self.rooms(old_chat) if room.open}
        adopted = {room.topic or 0: room.id for room in early if room.topic not in busy}
        self.change(key, lambda group: replace(group, chat=new_chat, rooms=group.rooms | adopted))
        self._collections.chats.update(str(new_chat), lambda _: Chat(key))
        for room in self.rooms(new_chat):
            self.move_post(room.id, old_chat, new_chat)

    def move_post(self, room_id: str, old_chat: int, new_chat: int) -> None:
        """Message ids don't carry over to a supergroup, so the board is posted anew."""
        self._collections.rooms.update(
            room_id,
            lambda room: (
                replace(room, post=replace(room.post, chat=new_chat, board=None, outdated=(), blocked=None))
                if room and room.post and room.post.chat == old_chat
                else room
            ),
        )
