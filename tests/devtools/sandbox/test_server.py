import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
from telegram import InlineKeyboardButton, InlineKeyboardMarkup, Update
from telegram.error import TimedOut
from telegram.ext import Application, CallbackQueryHandler, CommandHandler

from tgbot.devtools.sandbox import Fault, running
from tgbot.devtools.sandbox.links import is_loopback
from tgbot.devtools.sandbox.waiting import Waiting
from tgbot.devtools.sandbox.webhook import WebhookSender


def echo_bot(telegram, root):
    async def ask(update, _):
        markup = InlineKeyboardMarkup.from_button(InlineKeyboardButton("Go", callback_data="go"))
        await update.message.reply_html("<b>Ready</b> 🗡 & 100%?", reply_markup=markup)

    async def answer(update, _):
        await update.effective_chat.send_document(b"\r\n\xff", filename="a.bin", caption="é")
        await update.callback_query.answer(update.effective_user.first_name, show_alert=True)

    app = Application.builder().token(telegram.token).base_url(f"{root}/bot").build()
    app.add_handlers([CommandHandler("ask", ask), CallbackQueryHandler(answer)])
    return app


def converse(telegram, group, ann):
    ann.say(group, "/ask")
    question = telegram.wait_for(lambda: group.find(button="Go"))
    assert question.text == "Ready 🗡 & 100%?"
    assert ann.tap(question, "Go").wait().text == "Ann"
    assert (group.last.text, group.last.file.content) == ("é", b"\r\n\xff")


def test_a_real_bot_polls_and_times_out(telegram, group, ann):
    async def main(root):
        async with echo_bot(telegram, root) as app:
            await app.updater.start_polling()
            await app.start()
            try:
                await asyncio.to_thread(converse, telegram, group, ann)
            finally:
                await app.updater.stop()
                await app.stop()
            telegram.fail(Fault.TIMEOUT_AFTER)
            with pytest.raises(TimedOut):
                await app.bot.send_message(group.id, "lost?", read_timeout=0.05)
            telegram.wait_for(lambda: group.find("lost?"))

    with running(telegram) as root:
        asyncio.run(main(root))


def test_a_real_bot_gets_its_webhook_after_a_bad_start(telegram, group, ann):
    secrets = []

    async def main(root):
        loop, app = asyncio.get_running_loop(), echo_bot(telegram, root)

        class Hook(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                secrets.append(self.headers["X-Telegram-Bot-Api-Secret-Token"])
                if up := len(secrets) > 2:
                    work = app.process_update(Update.de_json(body, app.bot))
                    asyncio.run_coroutine_threadsafe(work, loop).result()
                self.send_response(200 if up else 503)
                self.end_headers()

        with HTTPServer(("127.0.0.1", 0), Hook) as hook:
            threading.Thread(target=hook.serve_forever, args=[0.01], daemon=True).start()
            async with app:
                await app.bot.set_webhook(f"http://127.0.0.1:{hook.server_port}/", secret_token="s3")
                await asyncio.to_thread(converse, telegram, group, ann)
                await asyncio.to_thread(telegram.wait_for, lambda: not telegram.updates.pending())
                assert "503" in (await app.bot.get_webhook_info()).last_error_message
            hook.shutdown()

    with running(telegram) as root:
        asyncio.run(main(root))
    assert secrets == ["s3"] * 4


@pytest.mark.parametrize(("url", "due"), [("https://bot.invalid/", 0), ("http://127.0.0.1:9/", 1)])
def test_only_a_loopback_webhook_is_ever_due_a_post(api, telegram, ann, url, due):
    api("setWebhook", url=url)
    ann.start()
    assert len(WebhookSender(telegram, Waiting(telegram.changes))._due()) == due


@pytest.mark.parametrize("url", ["http://127.0.0.1.invalid/", "http://localhost@a.invalid/", "http://[", ""])
def test_lookalikes_are_not_loopback(url):
    assert not is_loopback(url)


def test_a_long_poll_yields_to_a_newer_one_and_to_stopping(telegram):
    with httpx.Client(trust_env=False, timeout=20) as client, ThreadPoolExecutor() as pool:
        with running(telegram) as root:
            url = f"{root}/bot{telegram.token}/getUpdates"
            first = pool.submit(client.get, url, params={"timeout": 50})
            telegram.wait_for(telegram.calls)
            second = pool.submit(client.post, url, json={"timeout": 50})
            assert first.result().status_code == 409
        assert second.result().json() == {"ok": True, "result": []}


def test_bad_bodies_and_foreign_sites_are_refused(telegram):
    with running(telegram) as root, httpx.Client(trust_env=False) as client:
        url = f"{root}/bot{telegram.token}/getMe"
        assert client.post(url, content="{", headers={"Content-Type": "application/json"}).status_code == 400
        assert client.get(url, headers={"Host": "site.invalid"}).status_code == 403
        assert client.get(url, headers={"Origin": "https://site.invalid"}).status_code == 403
        assert client.get(url, headers={"Origin": root}).status_code == 200
