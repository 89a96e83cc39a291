CREATE OR REPLACE FUNCTION merge_alerts(merge_id bigint, loser bigint, survivor bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    readers bigint[] := ARRAY (SELECT user_id FROM alerts WHERE work_id = loser UNION SELECT user_id FROM alerts WHERE repeats_id = loser);
BEGIN
    IF readers = '{}' THEN
        RETURN;
    END IF;
    PERFORM keep_merged_row(merge_id, user_id, 'reasons', to_jsonb(r)) FROM reasons r WHERE user_id = ANY (readers) AND work_id IN (loser, survivor);
    DELETE FROM reasons r USING reasons kept
    WHERE r.user_id = ANY (readers) AND r.work_id = loser AND (kept.user_id, kept.work_id, kept.profile_id) = (r.user_id, survivor, r.profile_id)
      AND (kept.interest_id = r.interest_id OR kept.kind = 'seed' AND r.kind = 'seed');
    UPDATE reasons SET work_id = survivor WHERE user_id = ANY (readers) AND work_id = loser;

    -- The alert that has gone furthest stays, so that a merge never causes a second email.
    -- A pending one counts even while it has no reason, since an undo may bring that back.
    PERFORM keep_merged_row(merge_id, user_id, 'alerts', to_jsonb(a)) FROM alerts a WHERE user_id = ANY (readers) AND work_id IN (loser, survivor);
    DELETE FROM alerts a USING (
        SELECT a.user_id, a.work_id, row_number() OVER (
            PARTITION BY a.user_id ORDER BY d.sent_at, d.id, array_position('{pending,held,skipped}', a.state), a.listed DESC, a.created_at) AS place
        FROM alerts a LEFT JOIN digests d ON d.id = a.digest_id WHERE a.user_id = ANY (readers) AND a.work_id IN (loser, survivor)) ranked
    WHERE (a.user_id, a.work_id) = (ranked.user_id, ranked.work_id) AND ranked.place > 1;
    UPDATE alerts SET work_id = survivor WHERE work_id = loser;
    UPDATE alerts SET repeats_id = survivor WHERE repeats_id = loser;
    PERFORM reconcile_alerts(readers, array_fill(survivor, ARRAY[cardinality(readers)]));
END $$;

CREATE OR REPLACE FUNCTION inbox_follows_merge() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    loser bigint := NEW.loser_id;
    survivor bigint := NEW.survivor_id;
    twins record;
BEGIN
    FOR twins IN SELECT t.*, i.profile_id FROM twin_interests(loser, survivor) t JOIN interests i ON i.id = t.newer LOOP
        DELETE FROM reasons r USING reasons kept
        WHERE (r.profile_id, r.interest_id) = (twins.profile_id, twins.newer)
          AND (kept.user_id, kept.work_id, kept.interest_id) = (r.user_id, r.work_id, twins.older);
        UPDATE reasons SET interest_id = twins.older WHERE (profile_id, interest_id) = (twins.profile_id, twins.newer);
    END LOOP;
    PERFORM merge_alerts(NEW.id, loser, survivor);

    PERFORM keep_merged_row(NEW.id, user_id, 'dropped_reasons', to_jsonb(d)) FROM dropped_reasons d WHERE work_id = loser;
    WITH moved AS (DELETE FROM dropped_reasons WHERE work_id = loser RETURNING *)
    INSERT INTO dropped_reasons SELECT user_id, survivor, profile_id, interest_id, profile_name, interest_name, cause, dropped_at FROM moved
    ON CONFLICT DO NOTHING;

    PERFORM keep_merged_row(NEW.id, user_id, 'marks', to_jsonb(m)) FROM marks m
    WHERE work_id IN (loser, survivor) AND user_id IN (SELECT user_id FROM marks WHERE work_id = loser);
    WITH moved AS (DELETE FROM marks WHERE work_id = loser RETURNING *)
    INSERT INTO marks SELECT user_id, survivor, saved, read, dismissed, imported, marked_at FROM moved
    ON CONFLICT (user_id, work_id) DO UPDATE SET saved = marks.saved OR excluded.saved, read = marks.read OR excluded.read,
        dismissed = (marks.dismissed OR excluded.dismissed) AND NOT (marks.saved OR excluded.saved), imported = marks.imported OR excluded.imported;

    PERFORM keep_merged_row(NEW.id, user_id, 'notices', to_jsonb(n)) FROM notices n WHERE work_id = loser;
    -- Of two notices that say the same, one that has been sent stays.
    DELETE FROM notices n USING notices kept
    WHERE n.work_id IN (loser, survivor) AND kept.work_id IN (loser, survivor) AND (kept.user_id, kept.kind, kept.detail) = (n.user_id, n.kind, n.detail)
      AND (kept.digest_id IS NULL, kept.id) < (n.digest_id IS NULL, n.id);
    UPDATE notices SET work_id = survivor WHERE work_id = loser;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER inbox_follows AFTER INSERT ON merges FOR EACH ROW EXECUTE FUNCTION inbox_follows_merge();

-- Which of the two a user was shown is not known, so both count as listed, sent and marked. A split causes no email.
CREATE OR REPLACE FUNCTION inbox_follows_split() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    rest bigint := NEW.rest_id;
    part bigint := NEW.part_id;
    rest_facts text[] := (SELECT facts FROM papers WHERE id = rest);
    part_facts text[] := (SELECT facts FROM papers WHERE id = part);
BEGIN
    INSERT INTO marks SELECT user_id, part, saved, read, dismissed, imported, marked_at FROM marks WHERE work_id = rest;
    INSERT INTO reasons (user_id, work_id, profile_id, interest_id, kind, strength, detail, created_at)
    SELECT user_id, part, profile_id, interest_id, kind, strength, detail, r.created_at FROM alerts a JOIN reasons r USING (user_id, work_id) WHERE work_id = rest;
    INSERT INTO dropped_reasons SELECT user_id, part, profile_id, interest_id, profile_name, interest_name, cause, dropped_at FROM dropped_reasons WHERE work_id = rest;
    INSERT INTO alerts (user_id, work_id, state, cause, listed, digest_id, repeats_id, repetition, new_sentences, known_facts, created_at, changed_at)
    SELECT user_id, part, state, cause, listed, digest_id, repeats_id, repetition, new_sentences, known_facts, created_at, changed_at FROM alerts WHERE work_id = rest;

    -- A preprint that is alone again has not been published after all, and it will be news when it is.
    UPDATE alerts a SET known_facts[1] = p.facts[1] FROM papers p WHERE p.id IN (rest, part) AND a.work_id = p.id AND known_facts IS NOT NULL;
    DELETE FROM notices WHERE work_id = rest AND kind = 'published' AND 'preprint' IN (rest_facts[1], part_facts[1]);
    UPDATE notices SET work_id = part WHERE work_id = rest AND kind = ANY (part_facts) AND kind <> ALL (rest_facts);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER inbox_follows AFTER INSERT ON splits FOR EACH ROW EXECUTE FUNCTION inbox_follows_split();
