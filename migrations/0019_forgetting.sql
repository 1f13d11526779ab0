-- The words that were asked about, by which unrelated facts are told apart, and the lists and items that have them.
ALTER TABLE forget_requests ADD words text NOT NULL DEFAULT '',
                            ADD item_ids bigint[] NOT NULL DEFAULT '{}',
                            ADD list_ids bigint[] NOT NULL DEFAULT '{}';

-- The chat of someone who has been erased, until their goodbye has been sent.
ALTER TABLE chats ADD is_parting boolean NOT NULL DEFAULT false;
