"""Reading a request's body."""

from fastapi import Request


async def read(request: Request, largest: int) -> bytes | None:
    """Return the body, or None if it is larger than `largest` bytes, whatever its headers said."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > largest:
            return None
    return bytes(body)
