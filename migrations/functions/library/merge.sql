-- Copies a row into merged_rows, so that a split can bring it back. A copy from before the merge says which work the
-- row was about. A copy from after it lets the split tell what a user has changed since.
CREATE OR REPLACE FUNCTION keep_row(m merges, after_merge boolean, user_id bigint, table_name text, content jsonb) RETURNS void LANGUAGE sql AS $$
    INSERT INTO merged_rows (merge_id, after_merge, user_id, table_name, content) VALUES (m.id, $2, $3, $4, $5)
$$;

-- Copies the library's own rows about both works of a merge.
CREATE OR REPLACE FUNCTION keep_library_rows(m merges) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    both_works bigint[] := ARRAY[m.loser_id, m.survivor_id];
BEGIN
    PERFORM keep_row(m, false, NULL, 'works', to_jsonb(w)) FROM works w WHERE id = ANY (both_works);
    PERFORM keep_row(m, false, owner_id, 'records', jsonb_build_object('work_id', work_id, 'origin', origin, 'key', key))
    FROM records WHERE work_id = ANY (both_works);
    PERFORM keep_row(m, false, owner_id, 'work_keys', to_jsonb(k)) FROM work_keys k WHERE work_id = ANY (both_works);
    PERFORM keep_row(m, false, owner_id, 'sketches', to_jsonb(s)) FROM sketches s WHERE work_id = ANY (both_works) AND paper_id IS NULL;
    PERFORM keep_row(m, false, NULL, 'work_redirects', to_jsonb(r)) FROM work_redirects r WHERE work_id = ANY (both_works);
    PERFORM keep_row(m, false, NULL, 'separations', to_jsonb(s)) FROM separations s WHERE work_id = ANY (both_works);
    PERFORM keep_row(m, false, owner_id, 'arrivals', to_jsonb(a)) FROM arrivals a WHERE work_id = ANY (both_works);
END $$;

-- Makes two works one. The caller holds the identity lock, and rebuilds the survivor's papers.
-- This moves the library's own rows. The owners of all other tables follow the new row of "merges" by triggers.
CREATE OR REPLACE FUNCTION merge_works(loser bigint, survivor bigint, by_admin boolean DEFAULT false) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    -- What happens to a private work concerns its owner alone.
    audience bigint := (SELECT owner_id FROM works WHERE id = loser);
    -- Most merges only give references their paper. A split needs no record of those, since it links references again.
    undoable boolean := by_admin OR audience IS NULL AND EXISTS (
        SELECT FROM works WHERE id = loser AND (vouched OR EXISTS (SELECT FROM records WHERE work_id = loser AND owner_id IS NULL)));
    m merges;
BEGIN
    -- Whoever writes a row about a work has pinned it, so this waits for them and keeps later ones out.
    PERFORM FROM works WHERE id IN (loser, survivor) ORDER BY id FOR UPDATE;
    INSERT INTO merges (loser_id, survivor_id, by_admin, undoable) VALUES (loser, survivor, by_admin, undoable) RETURNING * INTO m;
    IF undoable THEN
        PERFORM keep_library_rows(m);
    END IF;

    UPDATE work_redirects SET work_id = survivor WHERE work_id = loser;
    INSERT INTO work_redirects (old_id, work_id, record_key)
    VALUES (loser, survivor, (SELECT key FROM records WHERE work_id = loser ORDER BY owner_id NULLS FIRST, id LIMIT 1));
    UPDATE work_keys SET work_id = survivor WHERE work_id = loser;
    UPDATE records SET work_id = survivor WHERE work_id = loser;
    UPDATE sketches SET work_id = survivor WHERE work_id = loser;
    UPDATE works SET vouched = true WHERE id = survivor AND (by_admin OR (SELECT vouched FROM works WHERE id = loser));
    INSERT INTO separations SELECT pair.* FROM separations s, LATERAL (VALUES (survivor, s.other_id), (s.other_id, survivor)) pair
    WHERE s.work_id = loser AND s.other_id <> survivor ON CONFLICT DO NOTHING;

    UPDATE cited_words w SET work_id = survivor WHERE work_id = loser
        AND NOT EXISTS (SELECT FROM cited_words WHERE work_id = survivor AND owner_id IS NOT DISTINCT FROM w.owner_id);
    UPDATE cited_words SET paper_id = survivor WHERE paper_id = loser AND EXISTS (SELECT FROM papers WHERE id = survivor);

    -- News that cites either work may now cite a tracked one.
    INSERT INTO events (work_id, owner_id, cause)
    SELECT DISTINCT p.work_id, coalesce(p.owner_id, audience), 'revised' FROM citations c JOIN papers p ON p.id = c.paper_id
    WHERE c.cited_id IN (loser, survivor) AND EXISTS (SELECT FROM arrivals WHERE work_id = p.work_id)
      AND (audience IS NULL OR p.owner_id IS NULL OR p.owner_id = audience);
    UPDATE citations c SET cited_id = survivor WHERE cited_id = loser
        AND NOT EXISTS (SELECT FROM citations WHERE paper_id = c.paper_id AND cited_id = survivor);
    DELETE FROM citations c USING papers p WHERE p.id = c.paper_id AND p.work_id = survivor AND c.cited_id = survivor;

    INSERT INTO arrivals (work_id, owner_id, arrived_at)
    SELECT survivor, owner_id, arrived_at FROM arrivals WHERE work_id = loser
    ON CONFLICT (work_id, owner_id) DO UPDATE SET arrived_at = least(arrivals.arrived_at, excluded.arrived_at);
    PERFORM keep_row(m, true, owner_id, 'arrivals', to_jsonb(a)) FROM arrivals a WHERE work_id = survivor AND undoable;
    INSERT INTO events (work_id, owner_id, cause, other_id) VALUES (survivor, audience, 'merged', loser);

    -- Reports that these two are the same are settled. The others now speak of the survivor.
    WITH moved AS (DELETE FROM identity_reports WHERE loser IN (work_id, other_id) RETURNING *)
    INSERT INTO identity_reports (user_id, work_id, other_id, note, created_at)
    SELECT user_id, coalesce(nullif(work_id, loser), survivor), CASE other_id WHEN loser THEN survivor ELSE other_id END, note, created_at
    FROM moved WHERE other_id IS NULL OR survivor NOT IN (work_id, other_id) ON CONFLICT DO NOTHING;

    DELETE FROM works WHERE id = loser;
END $$;
