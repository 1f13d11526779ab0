-- The card that asks, so that a typed yes or no can answer it.
ALTER TABLE forget_requests ADD card_id bigint REFERENCES outbox ON DELETE SET NULL;
