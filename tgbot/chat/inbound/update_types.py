"""The types of what we read from an update. python-telegram-bot checks none of them."""

from typing import Annotated

from pydantic import BaseModel, Field, StrictBool, StrictInt, StrictStr

# The sign tells a group from a person, so no id is 0.
GroupId = Annotated[StrictInt, Field(gt=-(2**63), lt=0)]
UserId = Annotated[StrictInt, Field(gt=0, lt=2**63)]
Count = Annotated[StrictInt, Field(ge=0, lt=2**63)]


class RawUser(BaseModel):
    id: UserId
    first_name: StrictStr
    last_name: StrictStr | None = None
    language_code: StrictStr | None = None


class RawChat(BaseModel):
    id: GroupId | UserId
    type: StrictStr


class RawEntity(BaseModel):
    type: StrictStr
    offset: Count
    length: Count


class RawMessage(BaseModel):
    message_id: Count
    date: Count
    chat: RawChat
    sender: RawUser | None = Field(None, alias="from")
    sender_chat: RawChat | None = None
    text: StrictStr | None = None
    entities: list[RawEntity] | None = None
    message_thread_id: Count | None = None
    is_topic_message: StrictBool | None = None
    migrate_from_chat_id: GroupId | None = None
    migrate_to_chat_id: GroupId | None = None
    left_chat_member: RawUser | None = None


class RawTap(BaseModel):
    id: StrictStr
    sender: RawUser = Field(alias="from")
    message: RawMessage | None = None
    data: StrictStr | None = None


class RawMember(BaseModel):
    status: StrictStr
    user: RawUser
    is_member: StrictBool | None = None
    can_send_messages: StrictBool | None = None


class RawMemberChange(BaseModel):
    date: Count
    chat: RawChat
    sender: RawUser = Field(alias="from")
    old_chat_member: RawMember
    new_chat_member: RawMember


class UpdateTypes(BaseModel):
    update_id: Count
    message: RawMessage | None = None
    callback_query: RawTap | None = None
    my_chat_member: RawMemberChange | None = None
    chat_member: RawMemberChange | None = None
