"""Encrypts stored secrets. The key is BETHINK_SECRET_KEY, or else a file in the data folder."""

import base64
import os
import secrets
from functools import lru_cache
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from core.base import atomic
from core.config.settings import Settings


def key_file(settings: Settings) -> Path:
    return settings.home / "secret.key"


def encrypt(settings: Settings, text: str) -> str:
    """Encrypt it, and make the key file on first use. Raises `OSError` if that cannot be written or read."""
    if not (settings.secret_key or key_file(settings).exists()):
        create_key_file(key_file(settings), secrets.token_urlsafe(32))
    return _cipher(_key(settings)).encrypt(text.encode()).decode()


def decrypt(settings: Settings, sealed: str) -> str | None:
    """Return the text, or None if the key is lost or is not the one that encrypted it."""
    try:
        return _cipher(_key(settings)).decrypt(sealed).decode()
    except (OSError, InvalidToken):
        return None


def _key(settings: Settings) -> bytes:
    if settings.secret_key:
        return os.fsencode(settings.secret_key.get_secret_value())
    if not (key := key_file(settings).read_bytes().strip()):
        raise OSError(0, "it is empty")
    return key


@lru_cache(maxsize=2)
def _cipher(key: bytes) -> Fernet:
    """Build the cipher. The key is stretched, since a person may have chosen it."""
    return Fernet(base64.urlsafe_b64encode(Scrypt(b"bethink settings", 32, n=2**14, r=8, p=1).derive(key)))


def create_key_file(file: Path, key: str) -> None:
    """Write it, unless it is there: the first process to make it wins."""
    atomic.write_text(file, f"{key}\n", replace=False)
