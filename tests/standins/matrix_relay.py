"""A proxy in front of Synapse, for the faults that a healthy server will not produce."""

import httpx

from tests.standins.http import StandIn

_PASSED_ON = ("authorization", "content-type")


class Relay(StandIn):
    def __init__(self, upstream):
        self.requests = []
        """The path and status of each request that Synapse answered."""
        self.planned = []
        self._http = httpx.Client(base_url=upstream, trust_env=False, timeout=60)
        super().__init__()

    def trouble(self, path, kind, times=1):
        """The next requests with this in their path are "ignored", have their answer "lost", or get this status."""
        self.planned += [(path, kind)] * times

    def statuses(self, path):
        return [status for asked, status in self.requests if path in asked]

    def handle(self, exchange):
        planned = next((planned for planned in self.planned if planned[0] in exchange.path), None)
        if planned:
            self.planned.remove(planned)
        kind = planned and planned[1]
        if kind == "ignored":
            self.closed.wait()
            return exchange.hang_up()
        if isinstance(kind, int):
            return exchange.answer(kind, b"<h1>Something went wrong</h1>", "text/html")
        headers = {name: value for name, value in exchange.headers.items() if name.lower() in _PASSED_ON}
        try:
            response = self._http.request(exchange.command, exchange.path, content=exchange.body, headers=headers)
        except httpx.TransportError:
            return exchange.hang_up()
        self.requests.append((exchange.path, response.status_code))
        if kind == "lost":
            return exchange.hang_up()
        return exchange.answer(response.status_code, response.content, response.headers["content-type"])
