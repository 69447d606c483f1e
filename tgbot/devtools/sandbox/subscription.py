"""The Bot API's methods for receiving updates."""

import re

from tgbot.devtools.sandbox.errors import ApiError, bad_request
from tgbot.devtools.sandbox.links import is_loopback, is_secure, parse_url
from tgbot.devtools.sandbox.params import Json, Params, present
from tgbot.devtools.sandbox.updates import Updates, Webhook


def get_updates(updates: Updates, params: Params) -> list[Json]:
    if updates.webhook:
        raise ApiError(
            409,
            "Conflict: can't use getUpdates method while webhook is active; "
            "use deleteWebhook to delete the webhook first",
        )
    updates.polls += 1
    _choose_kinds(updates, params)
    updates.confirm_before(params.number("offset"))
    return batch(updates, params)


def batch(updates: Updates, params: Params) -> list[Json]:
    return updates.pending()[: max(1, min(params.number("limit") or 100, 100))]


def set_webhook(updates: Updates, params: Params) -> bool:
    url, secret = params.text("url"), params.text("secret_token")
    if not url:
        return delete_webhook(updates, params)
    if not is_secure(url):
        raise bad_request("bad webhook: An HTTPS URL must be provided for webhook")
    if not is_loopback(url) and parse_url(url).port not in (None, 80, 88, 443, 8443):
        raise bad_request("bad webhook: Webhook can be set up only on ports 80, 88, 443 or 8443")
    if len(secret) > 256:
        raise bad_request("secret token is too long")
    if not re.fullmatch("[A-Za-z0-9_-]*", secret):
        raise bad_request("secret token contains unallowed characters")
    _choose_kinds(updates, params)
    delete_webhook(updates, params)
    updates.webhook = Webhook(url, secret, max(1, min(params.number("max_connections") or 40, 100)))
    return True


def delete_webhook(updates: Updates, params: Params) -> bool:
    updates.webhook = None
    if params.flag("drop_pending_updates"):
        updates.clear()
    return True


def get_webhook_info(updates: Updates, _: Params) -> Json:
    info: Json = {"url": "", "has_custom_certificate": False, "pending_update_count": len(updates.pending())}
    if webhook := updates.webhook:
        info |= {"url": webhook.url, "max_connections": webhook.max_connections}
        if webhook.last_error:
            time, reason = webhook.last_error
            info |= {"last_error_date": int(time), "last_error_message": reason}
    return info | present(allowed_updates=updates.allowed)


def _choose_kinds(updates: Updates, params: Params) -> None:
    """Leaving `allowed_updates` out keeps the previous list."""
    if (allowed := params.parsed("allowed_updates", list)) is not None:
        updates.allowed = allowed
