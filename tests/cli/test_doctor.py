import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.deployment import deployed, eventually
from tests.support.postgres import pgbouncer


@pytest.fixture
def doctor(roundtable):
    def doctor(settings, **changes):
        """The subjects that need fixing, with their advice; and the whole report."""
        result = roundtable("doctor", **settings | changes)
        lines = result.output.splitlines()
        assert [line[6:20].strip() for line in lines] == [
            "Token",
            "Webhook",
            "Public address",
            "Mini App link",
            "Storage",
        ]
        problems = {line[6:20].strip(): line[22:] for line in lines if line.startswith("FIX")}
        assert result.exit_code == bool(problems)
        assert "made-up-token" not in result.output
        return problems, result.output

    return doctor


@contextmanager
def proxy(answers):
    """A web server on loopback that gives each path its status, body and headers."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, headers = answers.get(self.path, (404, b"", {}))
            self.send_response_only(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_it_follows_a_deployment_from_before_its_start_to_after_its_end(site, doctor):
    server = site.instance()
    problems, _ = doctor(server.settings)
    assert list(problems) == ["Webhook", "Public address"]
    assert "start `roundtable serve`" in problems["Webhook"]
    assert not site.data_dir.exists()

    server.start()
    assert doctor(server.settings)[0] == {}
    assert "correct PUBLIC_URL" in doctor(server.settings, PUBLIC_URL=None)[0]["Webhook"]
    with deployed(site.folder, token="654321:made-up-token-of-another") as other:
        assert "another token" in doctor(other.settings, PUBLIC_URL=server.url)[0]["Public address"]

    server.stop()
    site.telegram.person("Arwyn").start()
    eventually(lambda: site.telegram.updates.webhook.last_error)
    assert "Connection refused" in doctor(server.settings)[0]["Webhook"]


def test_it_changes_nothing(any_site, doctor):
    for documents in ("Documents: 0", "Documents: 1"):
        before = any_site.contents()
        any_site.telegram.person("Arwyn").start()
        problems, report = doctor(any_site.settings)
        assert (problems, documents in report) == ({}, True)
        assert any_site.contents() == before
        any_site.fill_store()
    assert {call.method for call in any_site.telegram.calls()} == {"getMe", "getWebhookInfo"}


@pytest.mark.parametrize(
    ("changes", "subject", "advice"),
    [
        ({"TELEGRAM_BOT_TOKEN": None}, "Token", "/newbot"),
        ({"TELEGRAM_BOT_TOKEN": "123456:made-up-token-revoked"}, "Token", "/token"),
        ({"DATA_DIR": "/dev/null/games"}, "Storage", "check the path"),
        ({"DYNO": "web.1", "DATA_DIR": "/tmp/games"}, "Storage", "set DATABASE_URL"),
    ],
)
def test_it_says_how_to_fix_a_setting(site, doctor, changes, subject, advice):
    problems, _ = doctor(site.settings, **changes)
    assert list(problems) == [subject]
    assert advice in problems[subject]


def test_it_finds_a_pooler_in_transaction_mode_as_the_server_does(site, doctor, roundtable, database_url):
    with pgbouncer(database_url, "transaction", 2) as url:
        advice = doctor(site.settings, DATABASE_URL=url)[0]["Storage"]
        refused = roundtable("serve", **site.settings | {"DATABASE_URL": url})
    assert "a pooler in session mode" in advice
    assert (refused.exit_code, advice in refused.output) == (1, True)


def test_it_tells_an_outage_from_a_wrong_token(site, doctor):
    site.telegram.go_down()
    assert "can't be reached" in doctor(site.settings)[0]["Token"]


HEALTHY = {"/healthz": (200, b'{"status":"ok"}', {})}


@pytest.mark.parametrize(
    ("answers", "advice"),
    [
        ({"/healthz": (308, b"", {"Location": "/elsewhere"})}, "final address"),
        ({"/healthz": (200, b"Welcome!", {})}, "not as Round Table"),
        ({"/healthz": (503, b'{"error":"Storage is unavailable."}', {})}, "its storage fails"),
        (HEALTHY, "pass POST /telegram"),
        (HEALTHY | {"/telegram": (503, b"", {})}, "outgoing connections"),
        (
            HEALTHY | {"/telegram": (400, b"", {}), "/": (200, b"", {"X-Frame-Options": "DENY"})},
            "X-Frame-Options",
        ),
    ],
)
def test_it_names_what_is_wrong_at_the_public_address(site, doctor, answers, advice):
    with proxy(answers) as url:
        assert advice in doctor(site.settings, PUBLIC_URL=url)[0]["Public address"]


def test_it_shows_the_link_that_groups_will_get(site, doctor):
    settings = site.instance().settings
    assert "Configure Mini App" in doctor(settings)[1]
    site.telegram.has_main_web_app = True
    assert "https://t.me/sandbox_bot?startapp=" in doctor(settings)[1]
    assert "https://t.me/sandbox_bot/play?startapp=" in doctor(settings, MINIAPP_SHORT_NAME="play")[1]
