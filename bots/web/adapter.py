"""The web chat's adapter. Its platform is a table, which the HTTP server shows."""

import asyncio
import base64

from bots.common.adapter import Adapter, Capabilities, Receive, Unreachable
from bots.common.bridge import transact
from core.base.replies import Reply
from core.chat import web_chat
from core.chat.chats import WEB
from core.chat.parts import Part, Upload
from core.chat.web_chat import Post
from core.db.database import Outage
from core.db.runtime import Runtime


class WebAdapter(Adapter):
    platform = WEB
    capabilities = Capabilities()

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    async def connect(self) -> str:
        return "all"

    async def listen(self, receive: Receive) -> None:
        """Wait for ever: the web chat's messages come as requests, to whichever process serves them."""
        await asyncio.Event().wait()

    def render(self, reply: Reply) -> list[str]:
        post = Post(actions=reply.actions, passing=reply.markdown if reply.remembered else None)
        return [post.model_dump_json()]

    async def send(self, part: Part) -> str | None:
        return await self._post(part, Post.model_validate_json(part.body))

    async def send_file(self, part: Part, file: Upload) -> str | None:
        return await self._post(part, Post(passing=base64.b64encode(file.data).decode()), file.name)

    async def _post(self, part: Part, post: Post, file_name: str | None = None) -> str | None:
        now = self._runtime.clock.now()
        try:
            return await transact(self._runtime, lambda tx: web_chat.post(tx, part, post, now, file_name))
        except Outage as error:
            raise Unreachable(str(error)) from None
