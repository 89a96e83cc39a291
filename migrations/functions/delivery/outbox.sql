-- The emails that no server has accepted yet.
CREATE OR REPLACE VIEW outbox AS
SELECT id, digest_id, channel, message_id, recipient, subject, text, html, sender, attempts, error, next_at, created_at
FROM deliveries WHERE accepted_at IS NULL AND channel_id IS NULL;

-- The messages of posts that no webhook has accepted yet, without the tests.
CREATE OR REPLACE VIEW chat_outbox AS
SELECT id, channel_id, papers, attempts, error, failing_since, stopped, next_at, busy_until
FROM deliveries WHERE accepted_at IS NULL AND channel_id IS NOT NULL AND NOT is_test;

-- The channels that are a lab's rather than their owner's: the chats that were added while their profile was shared.
-- Signed JSON goes to a program of the owner's, which must not go on hearing from the lab without them.
CREATE OR REPLACE VIEW lab_channels AS
SELECT c.id, c.profile_id, c.name
FROM channels c JOIN shared_profiles s USING (profile_id)
WHERE c.service <> 'json' AND c.created_at > s.shared_at;

-- The channels that post. What the others are owed waits for them.
CREATE OR REPLACE VIEW active_channels AS
SELECT c.id, c.profile_id, p.user_id, c.name, c.cadence, c.next_turn_at
FROM channels c JOIN profiles p ON p.id = c.profile_id JOIN users u ON u.id = p.user_id
WHERE c.cadence <> 'off'
  -- A lab relies on a shared profile. So pausing it stops only its owner's email, and disabling its owner stops only their own channels.
  AND (NOT p.paused OR EXISTS (SELECT FROM shared_profiles WHERE profile_id = p.id))
  AND (NOT u.disabled OR EXISTS (SELECT FROM lab_channels WHERE id = c.id));

-- The messages that may be handed to a webhook now. Those of a post go in their order, and a test does not wait for them.
CREATE OR REPLACE VIEW due_chat_messages AS
SELECT id, channel_id, is_test, sender FROM deliveries d
WHERE channel_id IS NOT NULL AND accepted_at IS NULL AND NOT stopped AND next_at <= now()
  AND NOT EXISTS (SELECT FROM deliveries WHERE channel_id = d.channel_id AND busy_until > now())
  AND (is_test OR EXISTS (SELECT FROM active_channels WHERE id = d.channel_id)
                  AND NOT EXISTS (SELECT FROM chat_outbox WHERE channel_id = d.channel_id AND id < d.id));
