"""A call's key as a name that other servers keep."""

import hashlib
import re


def as_name(key: str) -> str:
    """Return the key, or its digest if it is not fit to be a name.

    A Message-ID allows less than a URL does: no colon, for one.
    """
    return key if re.fullmatch(r"(?a)[\w-]+(\.[\w-]+)*", key) else hashlib.sha256(key.encode()).hexdigest()[:32]
