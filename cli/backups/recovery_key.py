"""The key that encrypts the credentials in a backup: BETHINK_RECOVERY_KEY, or else a file that no backup holds."""

import base64
import re
import secrets
import sys
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from cryptography.fernet import Fernet, InvalidToken

from core.base.errors import Fault
from core.config.settings import Settings
from core.features.admin.encryption import create_key_file

FILE_NAME = "recovery.key"

_ADVICE = "Keep a copy apart from your backups. On another machine, a restore needs it for your tokens and passwords."
_LOOKALIKES = str.maketrans("018", "OIB")


@dataclass(frozen=True)
class RecoveryKey:
    secret: bytes = field(repr=False)

    @classmethod
    def parse(cls, text: str, source: str) -> Self:
        """Read it as a person may copy it from paper: in any case, and with any spacing."""
        letters = re.sub(r"[\W_]", "", text).upper().translate(_LOOKALIKES)
        if not re.fullmatch("[A-Z2-7]{52}", letters):
            raise Fault(f"{source} is not a recovery key, which has 13 groups of 4 letters and digits.")
        return cls(base64.b32decode(f"{letters}===="))

    @property
    def text(self) -> str:
        return "-".join(textwrap.wrap(base64.b32encode(self.secret).decode().rstrip("="), 4))

    def encrypt(self, data: bytes) -> bytes:
        return self._cipher.encrypt(data)

    def decrypt(self, data: bytes) -> bytes | None:
        """Return the data decrypted, or None if another key encrypted it."""
        try:
            return self._cipher.decrypt(data)
        except InvalidToken:
            return None

    @property
    def _cipher(self) -> Fernet:
        return Fernet(base64.urlsafe_b64encode(self.secret))


def find(settings: Settings) -> RecoveryKey | None:
    if settings.recovery_key:
        return RecoveryKey.parse(settings.recovery_key.get_secret_value(), "BETHINK_RECOVERY_KEY")
    try:
        return RecoveryKey.parse(_file(settings).read_text(encoding="utf-8-sig"), str(_file(settings)))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Fault(f"Cannot read {_file(settings)} ({error.strerror}).") from None


def keep(settings: Settings, key: RecoveryKey) -> None:
    """Make it the install's key, unless that has one."""
    try:
        create_key_file(_file(settings), key.text)
    except OSError as error:
        raise Fault(f"Cannot write {_file(settings)} ({error.strerror}).") from None


def ensure(settings: Settings) -> RecoveryKey:
    """Return the install's key, making one if it has none. A new one is shown on standard error, not logged."""
    if key := find(settings):
        return key
    keep(settings, RecoveryKey(secrets.token_bytes(32)))
    key = find(settings)
    assert key
    print(f"Your recovery key is {key.text}\n{_ADVICE}", file=sys.stderr, flush=True)
    return key


def _file(settings: Settings) -> Path:
    return settings.home / FILE_NAME
