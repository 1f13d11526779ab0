CREATE TABLE lists (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope_id   bigint NOT NULL REFERENCES scopes,
    author_id  bigint NOT NULL REFERENCES accounts,
    name       text NOT NULL,
    key        text NOT NULL,   -- its name, as it is compared
    deleted    boolean NOT NULL DEFAULT false,
    changed_at timestamptz NOT NULL
);
CREATE UNIQUE INDEX lists_by_key ON lists (scope_id, key) WHERE NOT deleted;
CREATE INDEX lists_by_scope ON lists (scope_id);

CREATE TYPE item_state AS ENUM ('open', 'ticked', 'removed');
CREATE TABLE list_items (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    list_id   bigint NOT NULL REFERENCES lists ON DELETE CASCADE,
    author_id bigint NOT NULL REFERENCES accounts,
    origin    origin NOT NULL,
    text      text NOT NULL,
    state     item_state NOT NULL
);
CREATE INDEX list_items_by_list ON list_items (list_id, state);

-- One request's worth of change, which is also what one undo takes back.
CREATE TYPE list_verb AS ENUM ('create', 'add', 'tick', 'untick', 'remove', 'clear', 'rename', 'delete');
CREATE TABLE list_changes (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    list_id    bigint NOT NULL REFERENCES lists ON DELETE CASCADE,
    account_id bigint NOT NULL REFERENCES accounts,
    verb       list_verb NOT NULL,
    old_name   text NOT NULL,
    undone     boolean NOT NULL DEFAULT false,
    at         timestamptz NOT NULL
);
CREATE INDEX list_changes_by_list ON list_changes (list_id, id);

CREATE TABLE list_moves (
    change_id bigint NOT NULL REFERENCES list_changes ON DELETE CASCADE,
    item_id   bigint NOT NULL REFERENCES list_items ON DELETE CASCADE,
    before    item_state NOT NULL,
    after     item_state NOT NULL,
    PRIMARY KEY (change_id, item_id)
);
CREATE INDEX list_moves_by_item ON list_moves (item_id);

-- The latest card of a list in each chat, which every change rewrites.
CREATE TABLE list_cards (
    list_id   bigint NOT NULL REFERENCES lists ON DELETE CASCADE,
    chat_id   bigint NOT NULL REFERENCES chats,
    outbox_id bigint NOT NULL REFERENCES outbox ON DELETE CASCADE,
    is_stale  boolean NOT NULL DEFAULT false,
    PRIMARY KEY (list_id, chat_id)
);
