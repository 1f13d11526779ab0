"""A site that publishes the same titles at /rss and /atom."""

from tests.standins.http import StandIn


class FeedServer(StandIn):
    def __init__(self, *titles):
        self.titles = list(titles)
        super().__init__()

    def handle(self, http):
        if http.path == "/rss":
            items = "".join(f"<item><title>{each}</title><link>{self.url}/{each}</link></item>" for each in self.titles)
            page = f"<rss><channel><title>The Wire</title>{items}</channel></rss>"
        elif http.path == "/atom":
            items = "".join(f'<entry><title>{each}</title><link href="/{each}"/></entry>' for each in self.titles)
            page = f'<feed xmlns="http://www.w3.org/2005/Atom"><title>The Blog</title>{items}</feed>'
        else:
            return http.answer(404, b"")
        return http.answer(200, page.encode(), "application/xml")
