"""`bethink recall`: the ranking that turns use, before the relevance gate. It changes nothing."""

import json
import sys
from collections.abc import Iterator
from datetime import UTC

from pydantic import BaseModel, JsonValue, ValidationError

from core.base.errors import Fault
from core.base.text import decode_lines
from core.chat import chats
from core.db.runtime import Runtime
from core.llm.embedder import Embedder
from core.memory import packing, search
from core.memory.excerpts import excerpt
from core.memory.hits import Hit
from core.memory.packing import EXCERPT_LENGTH
from core.memory.search import MemorySearch
from core.people import accounts


class _Row(BaseModel):
    query: str


class Recaller:
    def __init__(self, runtime: Runtime, address: str, limit: int) -> None:
        self._runtime = runtime
        self._limit = limit
        self._told = ""
        self._embedder = Embedder(runtime.settings, runtime.database, waits=True)
        if not self._embedder.is_off and (problem := self._embedder.fetch()):
            print(f"Going by words alone. {problem}", file=sys.stderr)
        with runtime.database.transaction() as tx:
            self._account = accounts.find(tx, accounts.TERMINAL, address)
        if self._account is None:
            print(f"Nothing is stored for {address} yet. bethink import and bethink chat add to it.", file=sys.stderr)
        self._zone = self._account.zone(runtime.settings) if self._account else runtime.settings.timezone

    def _hits(self, query: str) -> list[Hit]:
        runtime = self._runtime
        if self._account is None:
            return []
        self._embedder.fetch_for(query)  # A download would outlast the transaction.
        with runtime.database.transaction() as tx:
            audience = chats.private_audience(tx, self._account.id)
            now = runtime.clock.now().astimezone(self._zone)
            reader = MemorySearch(tx, audience, runtime.settings, self._embedder, now)
            hits = search.search(reader, query, "open", most=self._limit)[: self._limit]
        if (problem := self._embedder.language_problem) != self._told and problem:
            print(f"What is not English goes by words alone. {problem}", file=sys.stderr)
            self._told = problem
        return hits

    def as_text(self, query: str) -> Iterator[str]:
        for hit in self._hits(query):
            text = excerpt(hit, EXCERPT_LENGTH)
            line = f"{hit.score:.2f}  {packing.label(hit, self._zone, 'Bethink')}: {text}"
            yield "".join(filter(str.isprintable, line))  # Other people's text must not drive the terminal.

    def rows(self) -> Iterator[str]:
        """Yield JSON for each line of standard input. A bad line gets an error in its place, so the order holds."""
        errors = []
        for number, line in enumerate(decode_lines(sys.stdin.buffer), 1):
            if not line.strip():
                continue
            try:
                query = _Row.model_validate(json.loads(line)).query
            except (ValueError, RecursionError) as error:
                problem = 'it needs a "query" that is text' if isinstance(error, ValidationError) else "it is not JSON"
                errors.append(f"line {number}: {problem}")
                yield json.dumps({"error": errors[-1], "hits": []})
            else:
                yield json.dumps({"hits": [_as_json(hit) for hit in self._hits(query)]})
        if errors:
            more = f" (and {len(errors) - 1} more)" if len(errors) > 1 else ""
            raise Fault(f"{errors[0]}{more}.")


def _as_json(hit: Hit) -> dict[str, JsonValue]:
    fields: dict[str, JsonValue] = {
        "id": hit.imported_id or f"{hit.item.kind}:{hit.id}",
        "kind": hit.kind,
        "text": hit.text,
        "at": f"{hit.at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "score": float(f"{hit.score:.4g}"),
        "speaker": hit.author,
    }
    return fields | ({"valid_to": f"{hit.valid_to.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"} if hit.valid_to else {})
