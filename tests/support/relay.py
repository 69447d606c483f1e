"""A network path to the test's own database that can be cut, or can go silent."""

import select
import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, url, port):
        self._port = port
        self._door = socket.create_server(("127.0.0.1", 0))
        self.url = url.replace(f":{port}/", f":{self._door.getsockname()[1]}/")
        # "open"; "cut" drops connections; "silent" swallows all; "deaf" swallows only the answers.
        self.state = "open"
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self):
        self.state = "closed"
        self._thread.join()

    def _run(self):
        peers, clients = {}, set()
        while self.state != "closed":
            for end in select.select([self._door, *peers], [], [], 0.01)[0]:
                if end is self._door:
                    client, server = end.accept()[0], socket.create_connection(("127.0.0.1", self._port))
                    peers |= {client: server, server: client}
                    clients.add(client)
                elif end in peers and not self._forward(end, peers[end], end in clients):
                    peers.pop(peers[end]).close()
                    peers.pop(end).close()
        for end in [self._door, *peers]:
            end.close()

    def _forward(self, source, target, is_question):
        with suppress(OSError):
            data = source.recv(65536)
            if self.state == "open" or (self.state == "deaf" and is_question):
                target.sendall(data)
            return data and self.state != "cut"
        return False
