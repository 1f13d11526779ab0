"""A person's keys. A key cannot make another, or it could outlive being revoked."""

from datetime import datetime

from core.people import credentials
from web.api.shapes import Id, Shown, routes
from web.callers import Person
from web.errors import missing

router = routes("Keys", "/keys")


class Key(Shown):
    id: int
    name: str
    app: str
    created_at: datetime
    used_at: datetime | None


@router.get("")
def list_keys(caller: Person) -> list[Key]:
    with caller.asking() as request:
        return [Key.model_validate(key) for key in credentials.keys(request.tx, request.asker)]


@router.delete("/{id}", status_code=204)
def revoke_key(caller: Person, id: Id) -> None:
    with caller.asking() as request:
        if id not in {key.id for key in credentials.keys(request.tx, request.asker)}:
            raise missing("key")
        credentials.revoke(request.tx, request.asker, id)
