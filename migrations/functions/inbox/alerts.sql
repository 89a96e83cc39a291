-- The works that a user already has, which are never emailed to them. This is the one place that says so.
-- A work can be here in several ways, of which the lowest rank is named.
CREATE OR REPLACE VIEW known_works AS
SELECT user_id, work_id, 'seed' AS how, 1 AS rank, since FROM active_interests WHERE kind = 'seed'
UNION ALL
SELECT user_id, work_id, CASE WHEN imported THEN 'imported' WHEN dismissed THEN 'dismissed' ELSE 'read' END, 2, marked_at
FROM marks WHERE imported OR dismissed OR read
UNION ALL
SELECT user_id, work_id, 'known', 3, created_at FROM novelty_verdicts WHERE knew;

-- How a user already has a work, or null if they do not.
CREATE OR REPLACE FUNCTION how_known(reader bigint, work bigint) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT how FROM known_works WHERE user_id = reader AND work_id = work ORDER BY rank LIMIT 1
$$;

-- The works that a user has saved or rated, and when. That deals with an alert which they had by then, but not with a later one.
CREATE OR REPLACE VIEW answered_works AS
SELECT user_id, work_id, 'saved' AS how, saved_at AS answered_at FROM marks WHERE saved
UNION ALL
SELECT user_id, work_id, 'rated', rated_at FROM ratings JOIN profiles p ON p.id = profile_id;

-- How a user has dealt with a work or its alert, or null if they have not.
CREATE OR REPLACE FUNCTION how_cleared(reader bigint, work bigint) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT coalesce(how_known(reader, work), (
        SELECT min(how) FROM answered_works JOIN alerts USING (user_id, work_id) WHERE user_id = reader AND work_id = work AND answered_at >= created_at))
$$;

-- The listed alerts that the user has not dealt with: those for which how_cleared is null.
-- OFFSET 0 makes Postgres look each one up, so that a page does not read all of a user's marks.
CREATE OR REPLACE VIEW unread_alerts AS
SELECT user_id, work_id, state, listed, digest_id, created_at FROM alerts a
WHERE listed AND NOT cleared
  AND NOT EXISTS (SELECT FROM known_works k WHERE (k.user_id, k.work_id) = (a.user_id, a.work_id) OFFSET 0)
  AND NOT EXISTS (SELECT FROM answered_works w WHERE (w.user_id, w.work_id) = (a.user_id, a.work_id) AND answered_at >= a.created_at OFFSET 0);

-- Those of them that are pending, and that no digest has taken.
-- Taking back a mark, a rating or a seed before the next digest therefore brings its alert back by itself.
CREATE OR REPLACE VIEW unsent_alerts AS
SELECT user_id, work_id FROM unread_alerts WHERE state = 'pending' AND digest_id IS NULL;

-- Those of them that the next digest takes. The rest wait for a paused profile.
CREATE OR REPLACE VIEW sendable_alerts AS
SELECT user_id, work_id FROM unsent_alerts a
WHERE EXISTS (SELECT FROM reasons r LEFT JOIN profiles p ON p.id = r.profile_id
              WHERE r.user_id = a.user_id AND r.work_id = a.work_id AND (NOT p.paused OR r.kind = 'colleague'));

-- The alerts that are in some list, each with its status as the user sees it: pending, sent, held, or none.
CREATE OR REPLACE VIEW listed_alerts AS
SELECT a.user_id, a.work_id, a.digest_id, a.repeats_id, a.repetition, a.new_sentences, a.created_at,
       CASE WHEN d.sent_at IS NOT NULL THEN 'sent'
            WHEN a.digest_id IS NOT NULL THEN 'pending'
            WHEN a.state = 'held' THEN 'held'
            WHEN EXISTS (SELECT FROM unsent_alerts u WHERE u.user_id = a.user_id AND u.work_id = a.work_id) THEN 'pending'
            ELSE '' END AS status
FROM alerts a LEFT JOIN digests d ON d.id = a.digest_id WHERE a.listed;

-- Brings alerts in line with their reasons, after some have been added or dropped.
CREATE OR REPLACE FUNCTION reconcile_alerts(readers bigint[], works bigint[]) RETURNS void LANGUAGE sql AS $$
    UPDATE alerts a SET listed = NOT listed FROM unnest(readers, works) changed (user_id, work_id)
    WHERE (a.user_id, a.work_id) = (changed.user_id, changed.work_id)
      AND listed <> EXISTS (SELECT FROM reasons r WHERE (r.user_id, r.work_id) = (a.user_id, a.work_id));

    -- No hit is held back.
    UPDATE alerts a SET state = 'pending', cause = 'hit', changed_at = clock_timestamp(), created_at = statement_timestamp(), cleared = false
    FROM unnest(readers, works) changed (user_id, work_id)
    WHERE (a.user_id, a.work_id) = (changed.user_id, changed.work_id) AND state = 'held' AND EXISTS (
        SELECT FROM reasons r JOIN profiles p ON p.id = r.profile_id
        WHERE (r.user_id, r.work_id) = (a.user_id, a.work_id) AND r.kind <> 'seed' AND NOT p.paused);

    -- Nothing is a repeat of itself, or of a paper that the user will now never get.
    UPDATE alerts a SET repeats_id = NULL, repetition = 0, new_sentences = '{}',
        state = CASE state WHEN 'held' THEN 'pending' ELSE state END,
        cause = CASE state WHEN 'held' THEN 'no repeat' ELSE cause END,
        changed_at = CASE state WHEN 'held' THEN clock_timestamp() ELSE changed_at END
    FROM unnest(readers, works) changed (user_id, work_id)
    WHERE (a.user_id, a.repeats_id) = (changed.user_id, changed.work_id) AND (
        a.repeats_id = a.work_id OR how_known(a.user_id, a.repeats_id) IS NULL AND EXISTS (
            SELECT FROM alerts gone WHERE (gone.user_id, gone.work_id) = (a.user_id, a.repeats_id) AND NOT gone.listed AND gone.state = 'pending'));
$$;

-- Alerts and reasons have no foreign keys, so this trigger deletes those of a deleted user.
CREATE OR REPLACE FUNCTION inbox_forgets_users() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM reasons WHERE user_id IN (SELECT id FROM deleted);
    DELETE FROM alerts WHERE user_id IN (SELECT id FROM deleted);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER inbox_follows AFTER DELETE ON users REFERENCING OLD TABLE AS deleted EXECUTE FUNCTION inbox_forgets_users();

-- A reason that was emailed outlives its profile.
CREATE OR REPLACE FUNCTION inbox_forgets_profiles() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE reasons SET profile_id = NULL, interest_id = NULL WHERE profile_id IN (SELECT id FROM deleted);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER inbox_follows AFTER DELETE ON profiles REFERENCING OLD TABLE AS deleted EXECUTE FUNCTION inbox_forgets_profiles();
