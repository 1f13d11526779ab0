"""A web site on loopback. It also serves as SearXNG, whose answer is one JSON page."""

from urllib.parse import urlsplit

from tests.standins.http import StandIn


class Site(StandIn):
    def __init__(self):
        self.pages = {}
        """For each path, a function that answers an exchange."""
        self.requests = []
        super().__init__()

    def serve(self, path, content, content_type="text/html", *, status=200, headers=()):
        """Returns the page's address."""
        content = content.encode() if isinstance(content, str) else content
        self.pages[path] = lambda exchange: exchange.answer(status, content, content_type, headers)
        return self.url + path

    def redirect(self, path, target):
        return self.serve(path, "", status=302, headers=[("location", target)])

    def encrypt(self, context):
        accept = self._server.get_request

        def get_request():
            connection, address = accept()
            return context.wrap_socket(connection, server_side=True), address

        self._server.get_request = get_request

    def handle(self, exchange):
        self.requests.append((exchange.path, exchange.headers))
        if page := self.pages.get(urlsplit(exchange.path).path):
            page(exchange)
        else:
            exchange.answer(404, b"", "text/plain")
