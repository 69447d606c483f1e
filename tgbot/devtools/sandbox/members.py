"""A person's or the bot's standing in a chat."""

from typing import Literal

from tgbot.devtools.sandbox.params import Json

Status = Literal["creator", "administrator", "member", "restricted", "left", "kicked"]
ADMINS = ("creator", "administrator")
GONE = ("left", "kicked")

_ADMIN_HAS = ("manage_chat", "delete_messages", "restrict_members", "change_info", "invite_users")
_ADMIN_LACKS = (
    *("be_edited", "manage_video_chats", "promote_members", "send_welcome_messages"),
    *("post_stories", "edit_stories", "delete_stories"),
)
_MUTED_LACKS = (
    *("send_messages", "send_audios", "send_documents", "send_photos", "send_videos", "send_video_notes"),
    *("send_voice_notes", "send_polls", "send_other_messages", "add_web_page_previews", "react_to_messages"),
    *("edit_tag", "change_info", "invite_users", "pin_messages", "manage_topics"),
)
_DETAILS: dict[Status, Json] = {
    "creator": {"is_anonymous": False},
    "administrator": {"is_anonymous": False}
    | {f"can_{right}": right in _ADMIN_HAS for right in _ADMIN_HAS + _ADMIN_LACKS},
    "restricted": {"is_member": True, "until_date": 0} | {f"can_{right}": False for right in _MUTED_LACKS},
    "kicked": {"until_date": 0},
}


def member_json(user: Json, status: Status) -> Json:
    return {"user": user, "status": status} | _DETAILS.get(status, {})
