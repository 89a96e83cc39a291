-- The messages that no server has accepted yet.
CREATE OR REPLACE VIEW outbox AS
SELECT id, digest_id, channel, message_id, recipient, subject, text, html, sender, attempts, error, next_at, created_at
FROM deliveries WHERE accepted_at IS NULL;
