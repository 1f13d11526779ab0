"""The part of CalDAV (RFC 4791) that one calendar needs: finding it, and reading and writing its objects."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from urllib.parse import quote, unquote

import httpx2
from lxml import etree

from core.agent.request import Refused
from core.agent.tools import InDoubt, Unavailable
from core.config.settings import Settings
from core.net import transfer
from core.net.deadline import Deadline

_NAMES = {
    "d": "DAV:",
    "c": "urn:ietf:params:xml:ns:caldav",
    "cs": "http://calendarserver.org/ns/",
    "oc": "http://owncloud.org/ns",
}
_PROPERTIES = """<propfind xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><prop>
<resourcetype/><current-user-principal/><current-user-privilege-set/>
<c:calendar-home-set/><c:supported-calendar-component-set/>
</prop></propfind>"""
_QUERY = """<calendar-query xmlns="urn:ietf:params:xml:ns:caldav" xmlns:d="DAV:">
<d:prop><d:getetag/><calendar-data/></d:prop>
<filter><comp-filter name="VCALENDAR"><comp-filter name="VEVENT">
<time-range start="{:%Y%m%dT%H%M%SZ}" end="{:%Y%m%dT%H%M%SZ}"/>
</comp-filter></comp-filter></filter></calendar-query>"""
_SHARING = """<propfind xmlns="DAV:" xmlns:cs="http://calendarserver.org/ns/" xmlns:oc="http://owncloud.org/ns"><prop>
<resourcetype/><owner/><current-user-principal/><cs:invite/><cs:publish-url/><oc:invite/>
</prop></propfind>"""
_SIGNS_OF_SHARING = ".//d:resourcetype/cs:shared | .//cs:invite/cs:user | .//oc:invite/oc:user | .//cs:publish-url/*"
_REDIRECTS = 5
_REMEDY = "Check BETHINK_CALDAV_URL."


@dataclass(frozen=True)
class Stored:
    """An event, or a series with all its exceptions."""

    url: httpx2.URL
    etag: str
    text: str


class Server:
    def __init__(self, settings: Settings, deadline: Deadline) -> None:
        assert settings.caldav_url
        self._deadline = deadline
        self._largest = settings.tools.largest_download
        try:
            self._root, self._login = transfer.without_login(settings.caldav_url)
        except transfer.Failed as failure:
            raise Unavailable(f"The calendar server {failure}. {_REMEDY}") from None

    @cached_property
    def calendar(self) -> httpx2.URL:
        for start in (self._root, self._root.join("/.well-known/caldav")):
            for url, about in self._describe(start):
                if about.xpath(".//d:resourcetype/c:calendar", namespaces=_NAMES):
                    return url
                if found := self._discover(url, about):
                    return found
        raise Unavailable("No calendar was found. Make one, or put its own address in BETHINK_CALDAV_URL.")

    def between(self, start: datetime, end: datetime) -> list[Stored]:
        query = _QUERY.format(start.astimezone(UTC), end.astimezone(UTC))
        url, answer = self._ask("REPORT", self.calendar, query.encode(), {"Depth": "1"})
        if answer.status != 207:
            raise _failure(answer)
        return [
            Stored(found_at, about.findtext(".//d:getetag", "", _NAMES), text)
            for found_at, about in self._responses(url, answer)
            if (text := about.findtext(".//c:calendar-data", "", _NAMES))
        ]

    def is_shared(self) -> bool:
        """Return whether the server says that the calendar is shared, published or someone else's. Not all can."""
        url, answer = self._ask("PROPFIND", self.calendar, _SHARING.encode(), {"Depth": "0"})
        if answer.status != 207:
            raise _failure(answer)
        for _, about in self._responses(url, answer):
            owner, user = (
                unquote(about.findtext(f".//d:{name}/d:href", "", _NAMES)).rstrip("/")
                for name in ("owner", "current-user-principal")
            )
            if about.xpath(_SIGNS_OF_SHARING, namespaces=_NAMES) or (owner and user and owner != user):
                return True
        return False

    def create(self, uid: str, content: bytes) -> None:
        """Store a new event. If the name is taken, this very call has made it before."""
        self._write("PUT", self._url_of(uid), content, {"If-None-Match": "*"})

    def created(self, uid: str) -> Stored | None:
        """Return an event that `create` has stored, if it is still there."""
        url, answer = self._ask("GET", self._url_of(uid), b"", {})
        if answer.status in (404, 410):
            return None
        if answer.status != 200:
            raise _failure(answer)
        return Stored(url, "", answer.body.decode(errors="replace"))

    def _url_of(self, uid: str) -> httpx2.URL:
        return self.calendar.copy_with(raw_path=self.calendar.raw_path.rstrip(b"/") + f"/{quote(uid, '')}.ics".encode())

    def replace(self, stored: Stored, content: bytes | None) -> None:
        """Overwrite a stored object, or delete it if `content` is None."""
        condition = {"If-Match": stored.etag} if stored.etag else {}
        if not self._write("PUT" if content else "DELETE", stored.url, content or b"", condition):
            raise Refused("The event was changed elsewhere just now, so I left it alone. List it again.")

    def _write(self, method: str, url: httpx2.URL, content: bytes, condition: dict[str, str]) -> bool:
        _, answer = self._ask(method, url, content, condition | {"Content-Type": "text/calendar; charset=utf-8"})
        if answer.status in (200, 201, 204, 412):
            return answer.status != 412
        if answer.status < 300 or (answer.status >= 500 and answer.status not in (501, 503, 507)):
            raise InDoubt(f"The calendar server answered {answer.status_line}, and may have made the change.")
        if answer.status == 403:
            raise Refused("The calendar server does not allow that change. The calendar may be read-only.")
        raise _failure(answer)

    def _discover(self, url: httpx2.URL, about: etree._Element) -> httpx2.URL | None:
        """Return the first calendar that takes events and can be written to, preferring one with a usual name."""
        homes = self._links(url, about, "c:calendar-home-set")
        for principal in [] if homes else self._links(url, about, "d:current-user-principal"):
            homes += [home for each in self._describe(principal) for home in self._links(*each, "c:calendar-home-set")]
        ranked = []
        for found_at, child in (each for home in homes or [url] for each in self._describe(home, depth=1)):
            kinds = child.xpath(".//c:comp/@name", namespaces=_NAMES) or ["VEVENT"]
            if child.xpath(".//d:resourcetype/c:calendar", namespaces=_NAMES) and "VEVENT" in kinds:
                rights = {etree.QName(each).localname for each in child.xpath(".//d:privilege/*", namespaces=_NAMES)}
                is_read_only = bool(rights) and not rights & {"all", "write", "write-content", "bind"}
                is_usual = found_at.path.rstrip("/").lower().endswith(("/default", "/personal", "/home", "/calendar"))
                ranked.append((is_read_only, not is_usual, str(found_at)))
        return httpx2.URL(min(ranked)[2]) if ranked else None

    def _describe(self, url: httpx2.URL, depth: int = 0) -> list[tuple[httpx2.URL, etree._Element]]:
        is_named = url == self._root and url.path != "/"
        url, answer = self._ask("PROPFIND", url, _PROPERTIES.encode(), {"Depth": str(depth)})
        # A mistyped calendar must not lead to another one, so only a bare root may be missing.
        if answer.status == 401 or answer.status >= (400 if is_named else 500):
            raise _failure(answer)
        return self._responses(url, answer) if answer.status == 207 else []

    def _responses(self, url: httpx2.URL, answer: transfer.Answer) -> list[tuple[httpx2.URL, etree._Element]]:
        if answer.is_cut:
            raise Refused("The calendar holds too much for that time. Ask for fewer days.")
        try:
            root = etree.fromstring(answer.body, etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError:
            raise Unavailable(f"The calendar server's answer is not CalDAV. {_REMEDY}") from None
        responses = root.iterfind("d:response", _NAMES)
        return [(_follow(url, each.findtext("d:href", "", _NAMES), may_leave=True), each) for each in responses]

    def _links(self, url: httpx2.URL, about: etree._Element, name: str) -> list[httpx2.URL]:
        return [_follow(url, href.text or "", may_leave=True) for href in about.iterfind(f".//{name}/d:href", _NAMES)]

    def _ask(
        self, method: str, url: httpx2.URL, content: bytes, headers: dict[str, str]
    ) -> tuple[httpx2.URL, transfer.Answer]:
        headers = {"Content-Type": "application/xml; charset=utf-8"} | headers
        for _ in range(_REDIRECTS + 1):
            try:
                answer = self._send(httpx2.Request(method, url, content=content, headers=headers))
            except transfer.Failed as failure:
                if method in ("PUT", "DELETE") and not isinstance(failure, transfer.NotConnected):
                    raise InDoubt(f"The calendar server {failure}, and may have made the change.") from None
                raise Unavailable(f"The calendar server {failure}. {_REMEDY}") from None
            if answer.location is None:
                return url, answer
            url = _follow(url, answer.location, may_leave=False)
        raise Unavailable(f"The calendar server redirects too many times. {_REMEDY}")

    def _send(self, request: httpx2.Request) -> transfer.Answer:
        answer = transfer.send(transfer.with_basic_auth(request, self._login), self._deadline, self._largest)
        if answer.status == 401 and self._login:  # Baïkal, for one, takes only Digest.
            flow = httpx2.DigestAuth(*self._login).auth_flow(request)
            try:
                request = flow.send(httpx2.Response(401, headers=answer.headers, request=next(flow)))
            except (StopIteration, httpx2.ProtocolError, NotImplementedError, KeyError, ValueError):
                return answer
            return transfer.send(request, self._deadline, self._largest)
        return answer


def _follow(url: httpx2.URL, target: str, *, may_leave: bool) -> httpx2.URL:
    """Return where a link or a redirect leads, if the password may go there.

    A server may keep calendars on another host, as iCloud does, but a redirect to one may be anybody's login page.
    """
    try:
        found = url.join(target.strip())
    except (httpx2.InvalidURL, ValueError):
        raise Unavailable(f"The calendar server's answer is not CalDAV. {_REMEDY}") from None
    is_same = (found.scheme, found.netloc) == (url.scheme, url.netloc)
    if is_same or (found.scheme == "https" and (found.host == url.host or (may_leave and url.scheme == "https"))):
        return found
    raise Unavailable("The calendar server points to another server. Put the final address in BETHINK_CALDAV_URL.")


def _failure(answer: transfer.Answer) -> Unavailable:
    if answer.status == 401:
        return Unavailable("The calendar server refused the login. Check it in BETHINK_CALDAV_URL.")
    remedy = "See its log." if answer.status >= 500 else _REMEDY
    return Unavailable(f"The calendar server answered {answer.status_line}. {remedy}")
