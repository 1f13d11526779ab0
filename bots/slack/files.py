"""Downloads, with the bot token shown to nobody but Slack."""

from urllib.parse import urljoin

import aiohttp
from yarl import URL

from bots.common.adapter import Gone, RateLimited, TooLarge, Unavailable, Unreachable
from bots.slack.client import Client, Refused, translate_errors
from bots.slack.payloads import File
from core.base.i18n import N_, _

_DOMAINS = ("slack.com", "slack-edge.com", "slack-files.com", "slack-gov.com")
_MAX_REDIRECTS = 5
_TIMEOUT = aiohttp.ClientTimeout(total=120, sock_connect=10, sock_read=20)
_NOT_ALLOWED = N_("Slack wouldn't let me download it. The app needs the scope files:read, and then reinstalling")


async def download(client: Client, ref: str, limit: int) -> bytes:
    """Return a file's content.

    `ref` is the file's address or, where the event had none, its id.
    """
    url = ref if "/" in ref else await _look_up_url(client, ref)
    headers = {"Authorization": f"Bearer {client.token}"}
    for _hop in range(_MAX_REDIRECTS):
        if not is_slack_url(url, client.root):
            raise Unavailable(_("it is kept outside Slack"))
        with translate_errors():
            async with client.session.get(
                url, headers=headers, allow_redirects=False, timeout=_TIMEOUT, proxy=client.web.proxy
            ) as response:
                if not (300 <= response.status < 400 and "Location" in response.headers):
                    return await _read_content(response, limit)
                url = urljoin(url, response.headers["Location"])
    raise Unavailable(_(_NOT_ALLOWED))


def is_slack_url(address: str, api_root: str) -> bool:
    """Return whether an address is Slack's own, and so may be sent the token.

    It is read by the parser that the request will use, so that the two cannot disagree on the host.
    """
    try:
        url = URL(address)
        api = URL(api_root)
        if url.user or url.password:
            return False
        if (url.scheme, url.host, url.port) == (api.scheme, api.host, api.port):
            return True
    except ValueError:
        return False
    return url.scheme == "https" and any(f".{url.host}".endswith(f".{domain}") for domain in _DOMAINS)


async def _look_up_url(client: Client, file: str) -> str:
    try:
        with translate_errors():
            answer = await client.web.files_info(file=file)
    except (Refused, Gone) as refusal:
        is_scope = str(refusal) == "missing_scope"
        raise Unavailable(
            _(_NOT_ALLOWED) if is_scope else _("Slack won't show it to me ({refusal})", refusal=refusal)
        ) from None
    if url := File.model_validate(answer["file"]).url:
        return url
    raise Unavailable(_("Slack no longer has it"))


async def _read_content(response: aiohttp.ClientResponse, limit: int) -> bytes:
    if response.status == 429:
        wait = response.headers.get("Retry-After", "")
        raise RateLimited(int(wait) if wait.isdecimal() else 1)
    if response.status >= 500:
        raise Unreachable(f"status {response.status}")
    if response.status in (404, 410):
        raise Unavailable(_("Slack no longer has it"))
    # Slack's sign-in page comes with status 200. An HTML file that someone shared comes as a download.
    is_download = response.content_disposition is not None and response.content_disposition.type == "attachment"
    if response.status != 200 or (response.content_type == "text/html" and not is_download):
        raise Unavailable(_(_NOT_ALLOWED))
    if (response.content_length or 0) > limit:
        raise TooLarge
    content = bytearray()
    async for chunk in response.content.iter_any():
        content += chunk
        if len(content) > limit:
            raise TooLarge
    return bytes(content)
