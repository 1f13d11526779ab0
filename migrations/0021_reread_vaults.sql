-- Notes' tags, dates and templates, and PDFs' forms and ligatures, are read anew by the next scan.
UPDATE vault_files SET stamp = stamp || ' outdated' WHERE stamp <> '';

-- A PDF whose digest is unchanged keeps its passages. Where something was forgotten it must: read again, its text
-- would be cut in other places, and a forgotten passage would not be recognised.
UPDATE vault_files f SET digest = '' FROM vaults v
WHERE v.id = f.vault_id AND f.path ILIKE '%.pdf' AND NOT EXISTS (SELECT FROM forgotten WHERE scope_id = v.scope_id);
