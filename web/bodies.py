"""Reading a request's body."""

from fastapi import Request


async def read(request: Request, largest: int) -> bytes | None:
    """None if it is larger, whatever its headers said."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > largest:
            return None
    return bytes(body)
