-- Copies the inbox's rows about both works to merged_rows, so that a split can put them back. It is called before the merge and after it.
CREATE OR REPLACE FUNCTION keep_inbox_rows(m merges, after_merge boolean) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    both_works bigint[] := ARRAY[m.loser_id, m.survivor_id];
BEGIN
    IF NOT m.undoable THEN
        RETURN;
    END IF;
    -- An alert has changed only if it was released or sent, and a reason only if it was found anew.
    PERFORM keep_row(m, after_merge, user_id, 'alerts', CASE WHEN after_merge THEN jsonb_build_object('digest_id', digest_id, 'state', state) ELSE to_jsonb(a) END)
    FROM alerts a WHERE work_id = ANY (both_works);
    PERFORM keep_row(m, after_merge, user_id, 'reasons', CASE WHEN after_merge THEN key_of_reason(r) || jsonb_build_object('created_at', r.created_at) ELSE to_jsonb(r) END)
    FROM alerts JOIN reasons r USING (user_id, work_id) WHERE work_id = ANY (both_works);
    PERFORM keep_row(m, after_merge, user_id, 'dropped_reasons', to_jsonb(d)) FROM dropped_reasons d WHERE work_id = ANY (both_works);
    PERFORM keep_row(m, after_merge, user_id, 'notices', to_jsonb(n) - 'id') FROM notices n WHERE work_id = ANY (both_works);
    -- A work without marks is kept with empty ones, so that it does not take on the other's along with a new one.
    PERFORM keep_row(m, after_merge, user_id, 'marks', CASE WHEN k.work_id = side THEN to_jsonb(k)
        ELSE to_jsonb(k) || jsonb_build_object('work_id', side, 'saved', false, 'read', false, 'dismissed', false, 'imported', false,
                                               'tags', '{}'::text[], 'note', '', 'read_batch', NULL) END)
    FROM marks k, unnest(both_works) side WHERE k.work_id = ANY (both_works)
      AND (k.work_id = side OR NOT after_merge AND NOT EXISTS (SELECT FROM marks WHERE user_id = k.user_id AND work_id = side));
    IF after_merge THEN
        RETURN;
    END IF;
    PERFORM keep_row(m, false, user_id, 'repeats', jsonb_build_object('user_id', user_id, 'work_id', work_id)) FROM alerts WHERE repeats_id = m.loser_id;
    PERFORM keep_row(m, false, r.user_id, 'twin reasons', to_jsonb(r) || jsonb_build_object('doubled', EXISTS (
        SELECT FROM reasons WHERE (user_id, work_id, interest_id) = (r.user_id, r.work_id, older))))
    FROM twin_interests(m.loser_id, m.survivor_id) JOIN interests i ON i.id = newer JOIN reasons r ON (r.profile_id, r.interest_id) = (i.profile_id, newer);
END $$;

-- What tells a reason from the others for its work: a profile suggests a work once, an interest hits it once, and a colleague sends it at one moment.
CREATE OR REPLACE FUNCTION key_of_reason(r reasons) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT CASE r.kind WHEN 'seed' THEN jsonb_build_object('kind', r.kind, 'profile_id', r.profile_id)
                       WHEN 'colleague' THEN jsonb_build_object('kind', r.kind, 'created_at', r.created_at)
                       ELSE jsonb_build_object('kind', r.kind, 'interest_id', r.interest_id) END
$$;

-- Moves the loser's reasons to the survivor, and leaves each user one alert for the two.
CREATE OR REPLACE FUNCTION merge_alerts(loser bigint, survivor bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    readers bigint[] := ARRAY (SELECT user_id FROM alerts WHERE work_id = loser UNION SELECT user_id FROM alerts WHERE repeats_id = loser);
BEGIN
    IF readers = '{}' THEN
        RETURN;
    END IF;
    DELETE FROM reasons r USING reasons kept
    WHERE r.user_id = ANY (readers) AND r.work_id = loser AND (kept.user_id, kept.work_id, kept.profile_id) = (r.user_id, survivor, r.profile_id)
      AND (kept.interest_id = r.interest_id OR kept.kind = 'seed' AND r.kind = 'seed');
    UPDATE reasons SET work_id = survivor WHERE user_id = ANY (readers) AND work_id = loser;

    -- The alert that has gone furthest stays, so that a merge never causes a second email.
    -- A pending one counts even while it has no reason, since an undo may bring that back.
    DELETE FROM alerts a USING (
        SELECT a.user_id, a.work_id, row_number() OVER (
            PARTITION BY a.user_id ORDER BY d.sent_at, d.id, array_position('{pending,held,skipped}', a.state), a.listed DESC, a.created_at) AS place
        FROM alerts a LEFT JOIN digests d ON d.id = a.digest_id WHERE a.user_id = ANY (readers) AND a.work_id IN (loser, survivor)) ranked
    WHERE (a.user_id, a.work_id) = (ranked.user_id, ranked.work_id) AND ranked.place > 1;
    UPDATE alerts SET work_id = survivor WHERE work_id = loser;
    UPDATE alerts SET repeats_id = survivor WHERE repeats_id = loser;
    PERFORM reconcile_alerts(readers, array_fill(survivor, ARRAY[cardinality(readers)]));
END $$;

-- Moves all the inbox's rows to the survivor. Where two interests become one, the older takes the newer's reasons.
CREATE OR REPLACE FUNCTION inbox_follows_merge() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    loser bigint := NEW.loser_id;
    survivor bigint := NEW.survivor_id;
    twins record;
BEGIN
    PERFORM keep_inbox_rows(NEW, false);
    FOR twins IN SELECT t.*, i.profile_id FROM twin_interests(loser, survivor) t JOIN interests i ON i.id = t.newer LOOP
        DELETE FROM reasons r USING reasons kept
        WHERE (r.profile_id, r.interest_id) = (twins.profile_id, twins.newer)
          AND (kept.user_id, kept.work_id, kept.interest_id) = (r.user_id, r.work_id, twins.older);
        UPDATE reasons SET interest_id = twins.older WHERE (profile_id, interest_id) = (twins.profile_id, twins.newer);
    END LOOP;
    PERFORM merge_alerts(loser, survivor);

    WITH moved AS (DELETE FROM dropped_reasons WHERE work_id = loser RETURNING *)
    INSERT INTO dropped_reasons SELECT user_id, survivor, profile_id, interest_id, profile_name, interest_name, cause, dropped_at FROM moved
    ON CONFLICT DO NOTHING;

    WITH moved AS (DELETE FROM marks WHERE work_id = loser RETURNING *)
    INSERT INTO marks SELECT user_id, survivor, saved, read, dismissed, imported, marked_at, tags, note, read_batch, saved_at FROM moved
    ON CONFLICT (user_id, work_id) DO UPDATE SET saved = marks.saved OR excluded.saved, read = marks.read OR excluded.read,
        dismissed = (marks.dismissed OR excluded.dismissed) AND NOT (marks.saved OR excluded.saved), imported = marks.imported OR excluded.imported,
        tags = marks.tags || ARRAY (SELECT tag FROM unnest(excluded.tags) tag WHERE lower(tag) NOT IN (SELECT lower(unnest(marks.tags)))),
        note = concat_ws(E'\n\n', nullif(marks.note, ''), nullif(nullif(excluded.note, marks.note), '')),
        read_batch = CASE WHEN marks.read THEN marks.read_batch ELSE excluded.read_batch END,
        saved_at = coalesce(greatest(CASE WHEN marks.saved THEN marks.saved_at END, CASE WHEN excluded.saved THEN excluded.saved_at END), marks.saved_at),
        marked_at = greatest(marks.marked_at, excluded.marked_at);

    -- Of two notices that say the same, one that has been sent stays.
    DELETE FROM notices n USING notices kept
    WHERE n.work_id IN (loser, survivor) AND kept.work_id IN (loser, survivor) AND (kept.user_id, kept.kind, kept.detail) = (n.user_id, n.kind, n.detail)
      AND (kept.digest_id IS NULL, kept.id) < (n.digest_id IS NULL, n.id);
    UPDATE notices SET work_id = survivor WHERE work_id = loser;
    PERFORM keep_inbox_rows(NEW, true);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER inbox_follows AFTER INSERT ON merges FOR EACH ROW EXECUTE FUNCTION inbox_follows_merge();
