"""Puts a file in the homeserver's media store."""

import asyncio

from nio.crypto.attachments import encrypt_attachment

from bots.common.adapter import Gone, InDoubt, Rejected, TooLarge, Unreachable, upload_timeout
from bots.matrix.client import Client, Refused, path
from bots.matrix.payloads import Json, number
from bots.matrix.session import Session
from bots.matrix.settings import MatrixSettings
from core.chat.parts import Upload


async def upload(session: Session, file: Upload, *, encrypted: bool) -> Json:
    """Upload a file, and return the content of the message that shows it.

    Of an encrypted file, the server learns only the size.
    """
    client = session.client
    timeout = upload_timeout(MatrixSettings.of(session.context.settings).matrix.send_timeout, file)
    try:
        if 0 < await _max_upload_size(client) < len(file.data):
            raise TooLarge
        if encrypted:
            ciphertext, keys = await asyncio.to_thread(encrypt_attachment, file.data)
            source: Json = {
                "file": keys | {"url": await client.upload(ciphertext, "application/octet-stream", timeout)}
            }
        else:
            source = {"url": await client.upload(file.data, file.mime, timeout)}
    except Refused as refusal:
        raise (TooLarge() if refusal.code == "M_TOO_LARGE" else refusal) from None
    except Unreachable as cause:
        if await client.is_up():  # A counted try, or a media store that is off would hold up the chat for good.
            raise InDoubt(str(cause)) from None
        raise
    info = {"mimetype": file.mime, "size": len(file.data)}
    kind = "m.image" if file.is_picture else "m.file"
    return {"msgtype": kind, "body": file.name, "filename": file.name, "info": info, "m.mentions": {}} | source


async def _max_upload_size(client: Client) -> float:
    """Return the server's limit in bytes, or 0 if it does not say.

    It is asked first, as it may hang up on a larger file without a word.
    """
    try:
        return number(await client.get(path("media", "config", version="v1")), "m.upload.size")
    except (Rejected, Gone):
        return 0
