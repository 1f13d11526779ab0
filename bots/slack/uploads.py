"""Sends a file, and only once. Its message can carry no key, so the file's id is noted before it is shared."""

import asyncio
import io
import logging
from contextlib import suppress
from dataclasses import replace

import aiohttp

from bots.common.adapter import InDoubt, Rejected, TooLarge, Unreachable, outside_thread, upload_timeout
from bots.common.context import AdapterContext
from bots.slack.client import Client, Refused, translate_errors
from bots.slack.files import is_slack_url
from bots.slack.payloads import File
from bots.slack.sending import NO_THREAD, thread_of
from bots.slack.settings import SlackSettings
from core.chat.parts import Part, Upload
from core.db.database import Outage

log = logging.getLogger(__name__)

_TOO_LARGE = ("file_upload_size_restricted", "file_too_large", "snippet_too_large")
_SHARE_CHECKS = 5


class Uploads:
    def __init__(self, client: Client, context: AdapterContext) -> None:
        self._client = client
        self._context = context
        self._timeout = SlackSettings.of(context.settings).slack.send_timeout

    async def send(self, part: Part, file: Upload) -> None:
        """Upload and share a file. Slack makes its message some time later, so there is no id to return."""
        try:
            with translate_errors():
                await self._send(part, file)
        except Outage as cause:
            raise Unreachable(str(cause)) from None
        except Refused as refusal:
            if refusal.code in _TOO_LARGE:
                raise TooLarge from None
            if refusal.code == "missing_scope":
                raise Rejected("the Slack app lacks the scope files:write; add it and reinstall the app") from None
            if not (refusal.code in NO_THREAD and (part.place.thread or part.reply_to)):
                raise
            await self.send(replace(outside_thread(part), is_repeat=False), file)

    async def _send(self, part: Part, file: Upload) -> None:
        state_key = f"upload {part.place.address}"  # A chat sends one part at a time, so it needs only one.
        thread = await thread_of(self._client, part)
        if part.is_repeat:
            key, _, earlier = (await self._context.read(state_key) or "").partition(" ")
            if key == part.key and await self._resume(part, thread, earlier):
                return
        file_id = await self._upload(file)
        await self._context.write(state_key, f"{part.key} {file_id}")
        await self._share(part, thread, file_id)

    async def _upload(self, file: Upload) -> str:
        client = self._client
        ticket = await client.web.files_getUploadURLExternal(filename=file.name, length=len(file.data))
        if not is_slack_url(url := str(ticket["upload_url"]), client.root):
            raise Rejected("the address for the upload is not Slack's")
        timeout = aiohttp.ClientTimeout(total=upload_timeout(self._timeout, file))
        async with client.session.post(
            url, data=io.BytesIO(file.data), allow_redirects=False, timeout=timeout, proxy=client.web.proxy
        ) as response:
            if response.status == 413:
                raise TooLarge
            if response.status != 200:  # A counted try, or a proxy that bars uploads would hold up the chat for good.
                raise InDoubt(f"the upload got status {response.status}")
        return str(ticket["file_id"])

    async def _share(self, part: Part, thread: str, file_id: str) -> None:
        with translate_errors():
            await self._client.web.files_completeUploadExternal(
                files=[{"id": file_id}], channel_id=part.place.address, thread_ts=thread or None
            )

    async def _resume(self, part: Part, thread: str, file_id: str) -> bool:
        """Try to share an earlier upload, and return whether it is now shared.

        Slack completes an upload only once, so asking again is safe.
        """
        if await self._is_shared(part, file_id):
            return True
        with suppress(Refused):
            await self._share(part, thread, file_id)
            return True
        for _ in range(_SHARE_CHECKS):  # It has expired, or else it is complete and Slack is still scanning it.
            await asyncio.sleep(self._timeout / _SHARE_CHECKS)
            if await self._is_shared(part, file_id):
                return True
        log.warning("slack.uploading_again key=%s", part.key)
        return False

    async def _is_shared(self, part: Part, file_id: str) -> bool:
        try:
            with translate_errors():
                answer = await self._client.web.files_info(file=file_id)
        except Refused:
            return False
        except InDoubt as cause:  # Only a look went unanswered, so no send is in doubt.
            raise Unreachable(str(cause)) from None
        return any(part.place.address in channels for channels in File.model_validate(answer["file"]).shares.values())
