"""What was forgotten, as digests, so that it is recognised if it comes again in an import."""

import hashlib
import re
from collections.abc import Iterable

from core.base.ids import ScopeId
from core.db.database import Tx


def digest(text: str) -> bytes:
    """Return a digest of the text's words alone, since a platform's export has a reply without its markup."""
    words = re.findall(r"[^\W_]+", text.casefold()) or text.split()
    return hashlib.sha256(" ".join(words).encode(errors="replace")).digest()


def add(tx: Tx, scope_id: ScopeId, texts: Iterable[str]) -> None:
    tx.run(
        "INSERT INTO forgotten SELECT %(scope_id)s, unnest(%(digests)s::bytea[]) ON CONFLICT DO NOTHING",
        scope_id=scope_id,
        digests=[digest(text) for text in texts],
    )


def of(tx: Tx, scope_ids: Iterable[ScopeId]) -> set[bytes]:
    return set(tx.column("SELECT digest FROM forgotten WHERE scope_id = ANY(%(ids)s)", ids=list(scope_ids)))
