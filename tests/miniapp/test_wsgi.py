import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx

from miniapp import wsgi


def half_a_request(site):
    client = socket.create_connection(("127.0.0.1", urlsplit(site.base).port), timeout=20)
    client.sendall(b"POST /api/rooms HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{")
    return client


def test_a_body_that_comes_too_slowly_is_refused(served, monkeypatch):
    monkeypatch.setattr(wsgi, "BODY_SECONDS", 0.01)
    with half_a_request(served) as client:
        assert client.recv(1024).startswith(b"HTTP/1.1 408")


def test_slow_clients_hold_no_worker(served):
    with ExitStack() as opened:
        clients = [opened.enter_context(half_a_request(served)) for _ in range(wsgi.WORKERS + 1)]
        assert httpx.get(served.base, trust_env=False).status_code == 200
        clients[0].sendall(b"}")
        assert clients[0].recv(1024).startswith(b"HTTP/1.1 401")
