"""uvicorn's WebSocket, made lighter for thousands of screens that stay open."""

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame


class LightWebSocket(WebSocketsSansIOProtocol):
    """Forgets the handshake's headers once messages flow. They are over a quarter of a socket's memory."""

    def handle_text(self, event: Frame) -> None:
        self.request.headers.clear()
        self.response.headers.clear()
        self.scope["headers"] = ()
        super().handle_text(event)
