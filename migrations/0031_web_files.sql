-- The web chat's files can now be any bytes, so they are kept as base64.
UPDATE web_posts SET passing = encode(convert_to(passing, 'UTF8'), 'base64') WHERE file_name IS NOT NULL;
