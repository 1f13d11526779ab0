"""Its tables: whose their rows are, and how they are exported."""

from core.db.tables import UNDER_WAY, ByParent, ByScope, PartOf, Records, Table, account_label

_LIST_CHANGES = f"""
    SELECT c.at, old_name AS list, {account_label("c.account_id")} AS made_by, verb, undone, ARRAY(
        SELECT text FROM list_moves JOIN list_items i ON i.id = item_id WHERE change_id = c.id ORDER BY i.id
    ) AS items
    FROM list_changes c JOIN lists l ON l.id = list_id WHERE scope_id = ANY(%(scopes)s) ORDER BY c.id
"""

TABLES = [
    Table("list_cards", ByParent("lists"), UNDER_WAY),
    Table("list_changes", ByParent("lists"), Records("list_changes", _LIST_CHANGES)),
    Table("list_items", ByParent("lists"), PartOf("lists")),
    Table("list_moves", ByParent("list_changes"), PartOf("list_changes")),
    Table("lists", ByScope(), PartOf("lists")),
]
