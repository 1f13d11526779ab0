"""The web chat's page. With scripts it streams, and without them each form waits for its answer."""

from typing import Annotated

from fastapi import Form, Response

from web.api import chat
from web.api.schemas import Id
from web.dashboard.sessions import Text, Visitor, page_router

router = page_router("/chat")
fallback_router = page_router()

Stream = Annotated[bool, Form()]


@router.get("")
def show_chat(visitor: Visitor) -> Response:
    return visitor.page("chat.html", lines=chat.read_chat(visitor.caller))


@router.get("/lines")
def show_lines(visitor: Visitor) -> Response:
    return visitor.page("chat_lines.html", lines=chat.read_chat(visitor.caller))


@router.post("")
async def say(
    visitor: Visitor,
    text: Text,
    *,
    stream: Stream = False,
    key: Annotated[str | None, Form(max_length=64, pattern=r"^[\w.]+$")] = None,
) -> Response:
    answer = await chat.say(visitor.caller, chat.Said(text=text.replace("\r\n", "\n"), stream=stream), key)
    return answer if isinstance(answer, Response) else visitor.redirect("/chat")


@router.post("/press")
async def press(visitor: Visitor, post: Annotated[int, Form()], press: Text, *, stream: Stream = False) -> Response:
    answer = await chat.press(visitor.caller, chat.Press(post=post, action=press, stream=stream))
    return answer if isinstance(answer, Response) else visitor.redirect("/chat")


@router.get("/files/{id}")
def download(visitor: Visitor, id: Id) -> Response:
    return chat.chat_file(visitor.caller, id)


@fallback_router.get("")
def first_page(visitor: Visitor) -> Response:
    """Open the chat, if no feature serves the dashboard's first page."""
    return visitor.redirect("/chat")
