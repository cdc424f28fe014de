"""The server's line from a kernel to the browser, as the `mlviz` command sets it up."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class NoDelayConnection(ZMQChannelsWebsocketConnection):
    """TCP may hold a small message back for 40 ms, in the hope of more (Nagle's algorithm).

    A slider sends its next value only after the small message that says "idle", so send at once.
    """

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()
