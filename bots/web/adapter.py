"""The web chat's adapter. Its platform is a table, which the HTTP server shows."""

import asyncio

from bots.adapter import Abilities, Adapter, Receive, Unreachable
from bots.bridge import transact
from core.database import Outage
from core.delivery import web_chat
from core.delivery.chats import WEB
from core.delivery.parts import Part, Upload
from core.delivery.web_chat import Post
from core.install import Install
from core.replies import Reply


class WebAdapter(Adapter):
    platform = WEB
    abilities = Abilities()

    def __init__(self, install: Install) -> None:
        self._install = install

    async def connect(self) -> str:
        return "all"

    async def listen(self, receive: Receive) -> None:
        """Its messages come as requests, to whichever process serves them."""
        await asyncio.Event().wait()

    def render(self, reply: Reply) -> list[str]:
        return [Post(actions=reply.actions, passing=reply.markdown if reply.remembered else None).model_dump_json()]

    async def send(self, part: Part) -> str | None:
        return await self._post(part, Post.model_validate_json(part.body))

    async def send_file(self, part: Part, file: Upload) -> str | None:
        return await self._post(part, Post(passing=file.data.decode()), file.name)

    async def _post(self, part: Part, post: Post, file_name: str | None = None) -> str | None:
        now = self._install.clock.now()
        try:
            return await transact(self._install, lambda tx: web_chat.post(tx, part, post, now, file_name))
        except Outage as error:
            raise Unreachable(str(error)) from None
