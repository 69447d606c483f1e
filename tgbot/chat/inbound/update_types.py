"""The types of what we read from an update. python-telegram-bot checks none of them."""

from typing import Annotated

from pydantic import BaseModel, Field, StrictBool, StrictInt, StrictStr

# The sign tells a group from a person, so no id is 0.
GroupId = Annotated[StrictInt, Field(gt=-(2**63), lt=0)]
UserId = Annotated[StrictInt, Field(gt=0, lt=2**63)]
Count = Annotated[StrictInt, Field(ge=0, lt=2**63)]


class User(BaseModel):
    id: UserId
    first_name: StrictStr
    last_name: StrictStr | None = None
    language_code: StrictStr | None = None


class Chat(BaseModel):
    id: GroupId | UserId
    type: StrictStr


class Entity(BaseModel):
    type: StrictStr
    offset: Count
    length: Count


class Message(BaseModel):
    message_id: Count
    date: Count
    chat: Chat
    sender: User | None = Field(None, alias="from")
    sender_chat: Chat | None = None
    text: StrictStr | None = None
    entities: list[Entity] | None = None
    message_thread_id: Count | None = None
    is_topic_message: StrictBool | None = None
    migrate_from_chat_id: GroupId | None = None
    migrate_to_chat_id: GroupId | None = None
    left_chat_member: User | None = None


class Tap(BaseModel):
    id: StrictStr
    sender: User = Field(alias="from")
    message: Message | None = None
    data: StrictStr | None = None


class Member(BaseModel):
    status: StrictStr
    user: User
    is_member: StrictBool | None = None
    can_send_messages: StrictBool | None = None


class MemberChange(BaseModel):
    date: Count
    chat: Chat
    sender: User = Field(alias="from")
    old_chat_member: Member
    new_chat_member: Member


class UpdateTypes(BaseModel):
    update_id: Count
    message: Message | None = None
    callback_query: Tap | None = None
    my_chat_member: MemberChange | None = None
    chat_member: MemberChange | None = None
