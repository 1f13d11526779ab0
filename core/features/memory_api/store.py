"""Where a program's turns go: its person's own memory, or a space apart from that and from every other."""

from dataclasses import dataclass

from core.base.audience import Audience
from core.base.errors import Fault
from core.base.ids import ScopeId
from core.chat import chats
from core.db.database import Tx
from core.people.accounts import Account

_NOWHERE = ScopeId(0)
# As with the rest of memory, a link widens reading, and writing stays with the account itself.
_READABLE = """
    app = %(app)s
    AND (account_id = %(id)s OR account_id IN (SELECT source_id FROM account_links WHERE reader_id = %(id)s))
"""

_MOST_SPACES = 10_000  # containers and applications' users, for an account


@dataclass(frozen=True)
class Space:
    app: str = ""
    user: str = ""
    container: str = ""

    @property
    def is_apart(self) -> bool:
        return bool(self.app or self.container)


def scopes(tx: Tx, account: Account, app: str, user: str | None, container: str | None) -> list[ScopeId]:
    """Return the scopes of an application's spaces. None stands for any user or container."""
    return tx.column(
        f"""
        SELECT scope_id FROM spaces WHERE {_READABLE} AND app_user = coalesce(%(user)s, app_user)
        AND container = coalesce(%(container)s, container) ORDER BY account_id <> %(id)s
        """,
        id=account.id,
        app=app,
        user=user,
        container=container,
    )


def audience(tx: Tx, account: Account, space: Space) -> Audience:
    """Return a space's audience. One that has not been used yet is empty."""
    if not space.is_apart:
        return chats.private_audience(tx, account.id)
    found = scopes(tx, account, space.app, space.user, space.container) or [_NOWHERE]
    return Audience(found[0], tuple(found))


def listing(tx: Tx, account: Account, app: str) -> list[Space]:
    sql = f'SELECT DISTINCT app, app_user AS "user", container FROM spaces WHERE {_READABLE} ORDER BY 2, 3'
    return tx.all(Space, sql, id=account.id, app=app)


def ensure(tx: Tx, account: Account, space: Space) -> ScopeId:
    """Return the scope to write to, made on first use. The caller holds the account's deposits."""
    if not space.is_apart:
        return account.scope_id
    names = {"id": account.id, "app": space.app, "user": space.user, "container": space.container}
    values = "%(id)s, %(app)s, %(user)s, %(container)s"
    sql = f"SELECT scope_id FROM spaces WHERE (account_id, app, app_user, container) = ({values}) FOR SHARE"
    if scope_id := tx.value(sql, **names):
        return ScopeId(scope_id)
    if tx.value("SELECT count(*) FROM spaces WHERE account_id = %(id)s", id=account.id) >= _MOST_SPACES:
        raise Fault(f"There are {_MOST_SPACES:,} containers and users already, which is the limit.")
    sql = f"""
        WITH scope AS (INSERT INTO scopes (kind) VALUES ('space') RETURNING id)
        INSERT INTO spaces SELECT id, {values} FROM scope RETURNING scope_id
    """
    return ScopeId(tx.value(sql, **names))
