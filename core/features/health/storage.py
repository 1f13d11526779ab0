"""Whether anything more can be stored."""

import shutil
from pathlib import Path

import psycopg

from core.db.database import Tx

_LEAST_FREE = 32 * 2**20  # PostgreSQL stops when it cannot make the next 16 MB of its log.


def is_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < _LEAST_FREE


def write_failure(tx: Tx) -> str | None:
    """Return why the database cannot write, if it cannot. The trial fills a new file, and is undone."""
    tx.run("SAVEPOINT trial")
    try:
        tx.run("CREATE UNLOGGED TABLE write_trial AS SELECT generate_series(1, 1000)")
    except psycopg.errors.DiskFull:
        return "its disk is full. Free some space there"
    except (psycopg.errors.ReadOnlySqlTransaction, psycopg.errors.InsufficientPrivilege):
        return "it is read-only. Check its quota, and that DATABASE_URL names the primary"
    finally:
        tx.run("ROLLBACK TO trial")
    return None
