-- One step of a split: gives each of the two works the reasons and the alert that are its own.
CREATE OR REPLACE FUNCTION part_alerts(p partings) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    sides bigint[] := ARRAY[p.rest_id, p.part_id];
    readers bigint[] := ARRAY (SELECT user_id FROM alerts WHERE work_id = p.rest_id);
BEGIN
    -- A reason's interest may have moved to another profile since it was kept.
    WITH joint AS (DELETE FROM reasons WHERE user_id = ANY (readers) AND work_id = p.rest_id RETURNING *)
    INSERT INTO reasons SELECT parted.* FROM joint j,
        parted_rows(p, 'reasons', j.user_id, to_jsonb(j), key_of_reason(j::reasons), j.created_at) content, jsonb_populate_record(j::reasons, content - 'profile_id') parted
    -- History that was only news as a part of the other is history again, unless it has been sent.
    WHERE parted.created_at < p.together_since OR parted.kind = 'colleague' OR EXISTS (
        SELECT FROM arrivals WHERE work_id = parted.work_id AND coalesce(owner_id, j.user_id) = j.user_id
        UNION ALL SELECT FROM alerts WHERE (user_id, work_id) = (j.user_id, j.work_id) AND digest_id IS NOT NULL)
    ON CONFLICT DO NOTHING;

    -- A digest that had the joint work counts for the one that it showed. The other is still to be sent, if it has a reason.
    WITH joint AS (DELETE FROM alerts WHERE work_id = p.rest_id RETURNING *), parted AS (
        SELECT parted.* FROM joint j LEFT JOIN digests d ON d.id = j.digest_id,
            parted_rows(p, 'alerts', j.user_id, to_jsonb(j), '{}', coalesce(d.created_at, j.created_at)) content, jsonb_populate_record(NULL::alerts, content) parted)
    INSERT INTO alerts TABLE parted UNION ALL
    SELECT owed.* FROM joint j, unnest(sides) side, jsonb_populate_record(j::alerts, jsonb_build_object('work_id', side, 'digest_id', NULL, 'known_facts', NULL)) owed
    WHERE NOT EXISTS (SELECT FROM parted WHERE (user_id, work_id) = (j.user_id, side)) AND EXISTS (SELECT FROM reasons WHERE (user_id, work_id) = (j.user_id, side));
    UPDATE alerts a SET digest_id = NULL, known_facts = NULL
    WHERE work_id = ANY (sides) AND digest_id IS NOT NULL AND NOT EXISTS (SELECT FROM digests WHERE id = a.digest_id);

    UPDATE alerts a SET repeats_id = r.work_id FROM work_redirects r WHERE a.work_id = ANY (sides) AND r.old_id = a.repeats_id;
    UPDATE alerts a SET repeats_id = p.part_id FROM rows_before(p, 'repeats') b
    WHERE (a.user_id, a.work_id) = ((content->'user_id')::bigint, b.work_id) AND a.repeats_id = p.rest_id;
    PERFORM note_clearing(a.user_id, a.work_id, clears_through(m)) FROM alerts a LEFT JOIN marks m USING (user_id, work_id) WHERE a.work_id = ANY (sides);
    PERFORM reconcile_alerts(readers, array_fill(side, ARRAY[cardinality(readers)])) FROM unnest(sides) side;
END $$;

-- Twins are two interests that a merge made one. The one that a split brings back takes its reasons from the other, or copies those that both had.
CREATE OR REPLACE FUNCTION part_twins_reasons(p partings) RETURNS void LANGUAGE sql AS $$
    WITH kept AS (
        SELECT b.content, newer, older, (content->'user_id')::bigint AS user_id, coalesce(r.work_id, b.work_id) AS work_id, (content->'doubled')::boolean AS doubled
        FROM rows_before(p, 'twin reasons') b JOIN restored_twins(p) ON newer = (content->'interest_id')::bigint LEFT JOIN work_redirects r ON r.old_id = b.work_id
    ), moved AS (
        UPDATE reasons r SET interest_id = newer FROM kept k WHERE (r.user_id, r.work_id, r.interest_id) = (k.user_id, k.work_id, older) AND NOT doubled
    )
    INSERT INTO reasons SELECT own.* FROM kept k JOIN reasons r ON (r.user_id, r.work_id, r.interest_id) = (k.user_id, k.work_id, older),
        jsonb_populate_record(r, content - 'profile_id' - 'work_id') own WHERE doubled ON CONFLICT DO NOTHING
$$;

-- One step of a split: divides the marks, dropped reasons, alerts and notices between the two works.
CREATE OR REPLACE FUNCTION inbox_follows_parting() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    rest bigint := NEW.rest_id;
BEGIN
    WITH joint AS (DELETE FROM marks WHERE work_id = rest RETURNING *)
    INSERT INTO marks SELECT k.user_id, k.work_id, still.*, k.marked_at, written.*, CASE WHEN still.read THEN k.read_batch END, k.saved_at FROM joint j,
        parted_rows(NEW, 'marks', j.user_id, to_jsonb(j), '{}', j.marked_at, CASE WHEN j.imported THEN side_brought_by(NEW, j.user_id) END) content,
        jsonb_populate_record(NULL::marks, content) k,
        -- A mark, a tag or a note that was taken off the joint work is off both. The merge itself took "dismissed" off one that was saved.
        LATERAL (SELECT k.saved AND j.saved, k.read AND j.read, k.dismissed AND (j.dismissed OR j.saved), k.imported AND j.imported) still (saved, read, dismissed, imported),
        LATERAL (SELECT ARRAY (SELECT tag FROM unnest(k.tags) tag WHERE lower(tag) IN (SELECT lower(unnest(j.tags)))),
                        CASE WHEN j.note = '' THEN '' ELSE k.note END) written (tags, note)
    WHERE still.saved OR still.read OR still.dismissed OR still.imported OR written.tags <> '{}' OR written.note <> '';

    WITH joint AS (DELETE FROM dropped_reasons WHERE work_id = rest RETURNING *)
    INSERT INTO dropped_reasons SELECT parted.* FROM joint j,
        parted_rows(NEW, 'dropped_reasons', j.user_id, to_jsonb(j), jsonb_build_object('profile_id', j.profile_id, 'interest_id', j.interest_id), j.dropped_at) content,
        jsonb_populate_record(NULL::dropped_reasons, content) parted;

    PERFORM part_alerts(NEW);
    PERFORM part_twins_reasons(NEW);

    -- It was most likely the other work that made this one seem published. If not, the split says so again.
    DELETE FROM notices WHERE work_id = rest AND kind = 'published' AND digest_id IS NULL AND created_at >= NEW.together_since;
    WITH joint AS (DELETE FROM notices WHERE work_id = rest RETURNING *)
    INSERT INTO notices (user_id, work_id, kind, detail, digest_id, created_at)
    SELECT n.user_id, n.work_id, n.kind, n.detail, (SELECT id FROM digests WHERE id = n.digest_id), n.created_at FROM joint j,
        parted_rows(NEW, 'notices', j.user_id, to_jsonb(j), jsonb_build_object('kind', j.kind, 'detail', j.detail), j.created_at) content,
        jsonb_populate_record(NULL::notices, content) n ORDER BY n.id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER inbox_follows AFTER INSERT ON partings FOR EACH ROW EXECUTE FUNCTION inbox_follows_parting();

-- At the end of a split, moves or deletes notices so that each is about the work that has its fact.
CREATE OR REPLACE FUNCTION inbox_follows_split() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    sides bigint[] := ARRAY[NEW.rest_id, NEW.part_id];
    preprints bigint[] := ARRAY (SELECT id FROM papers WHERE id = ANY (sides) AND facts[1] = 'preprint');
BEGIN
    -- Whoever was told that a preprint was published has been shown the article, and is not sent it again.
    INSERT INTO alerts (user_id, work_id, state, listed, digest_id, known_facts)
    SELECT DISTINCT ON (user_id, p.id) user_id, p.id, 'pending', false, digest_id, p.facts FROM notices n, papers p
    WHERE n.work_id = ANY (sides) AND n.kind = 'published' AND digest_id IS NOT NULL AND p.id = ANY (sides) AND p.facts[1] = 'published' AND preprints <> '{}'
    ON CONFLICT (user_id, work_id) DO UPDATE SET state = 'pending', digest_id = excluded.digest_id, known_facts = excluded.known_facts WHERE alerts.digest_id IS NULL;

    -- A preprint that is alone again has not been published after all, and it will be news when it is.
    UPDATE alerts SET known_facts[1] = 'preprint' WHERE work_id = ANY (preprints) AND known_facts IS NOT NULL;
    DELETE FROM notices WHERE work_id = ANY (preprints) AND kind = 'published';

    UPDATE notices n SET work_id = other.id FROM papers own, papers other
    WHERE own.id = n.work_id AND own.id = ANY (sides) AND other.id = ANY (sides) AND n.kind <> ALL (own.facts) AND n.kind = ANY (other.facts)
      AND NOT EXISTS (SELECT FROM notices WHERE (user_id, work_id, kind) = (n.user_id, other.id, n.kind));
    DELETE FROM notices n WHERE work_id = ANY (sides) AND digest_id IS NULL AND NOT EXISTS (
        SELECT FROM alerts WHERE (user_id, work_id) = (n.user_id, n.work_id) AND known_facts IS NOT NULL
        UNION ALL SELECT FROM marks WHERE (user_id, work_id) = (n.user_id, n.work_id)
        UNION ALL SELECT FROM answered_works WHERE (user_id, work_id) = (n.user_id, n.work_id)
        UNION ALL SELECT FROM active_interests WHERE (user_id, work_id) = (n.user_id, n.work_id));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER inbox_follows AFTER INSERT ON splits FOR EACH ROW EXECUTE FUNCTION inbox_follows_split();

-- After a split, a paper may turn out to cite only one of the two works. Its reason for the other goes, even if it was sent.
-- So do its reasons for citing a person, which the matcher finds again if they still hold.
CREATE OR REPLACE FUNCTION inbox_follows_relinking() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    misled bigint[];
BEGIN
    WITH dropped AS (
        DELETE FROM reasons r USING alerts a, interests i
        WHERE a.work_id = NEW.work_id AND (r.user_id, r.work_id) = (a.user_id, a.work_id) AND i.id = r.interest_id
          AND (r.kind = 'citers' OR r.kind = 'citation' AND cites_other_part(r.work_id, i.work_id)) RETURNING r.user_id, r.detail->>'title' AS title
    ), unsaid AS (
        DELETE FROM notices WHERE work_id = NEW.work_id AND kind = 'cites' AND digest_id IS NULL AND (user_id, detail) IN (TABLE dropped)
    )
    SELECT coalesce(array_agg(DISTINCT user_id), '{}') INTO misled FROM dropped;
    PERFORM reconcile_alerts(misled, array_fill(NEW.work_id, ARRAY[cardinality(misled)]));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER inbox_follows AFTER INSERT ON events FOR EACH ROW WHEN (NEW.cause = 'relinked') EXECUTE FUNCTION inbox_follows_relinking();
