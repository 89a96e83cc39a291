-- Makes two works one. The caller holds the identity lock, and rebuilds the survivor's papers.
-- This moves the library's own rows. The owners of all other tables follow the new row of "merges" by triggers.
CREATE OR REPLACE FUNCTION merge_works(loser bigint, survivor bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    -- What happens to a private work concerns its owner alone.
    audience bigint := (SELECT owner_id FROM works WHERE id = loser);
BEGIN
    -- Whoever writes a row about a work has pinned it, so this waits for them and keeps later ones out.
    PERFORM FROM works WHERE id IN (loser, survivor) ORDER BY id FOR UPDATE;
    INSERT INTO merges (loser_id, survivor_id) VALUES (loser, survivor);

    UPDATE work_redirects SET work_id = survivor WHERE work_id = loser;
    INSERT INTO work_redirects (old_id, work_id, record_key)
    VALUES (loser, survivor, (SELECT key FROM records WHERE work_id = loser ORDER BY owner_id NULLS FIRST, id LIMIT 1));
    UPDATE work_keys SET work_id = survivor WHERE work_id = loser;
    UPDATE records SET work_id = survivor WHERE work_id = loser;
    UPDATE sketches SET work_id = survivor WHERE work_id = loser;
    UPDATE works SET vouched = true WHERE id = survivor AND (SELECT vouched FROM works WHERE id = loser);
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
    INSERT INTO events (work_id, owner_id, cause, other_id) VALUES (survivor, audience, 'merged', loser);

    DELETE FROM works WHERE id = loser;
END $$;

-- Keeps a user's row in the record of a merge, before its table's owner moves it or folds it into another.
CREATE OR REPLACE FUNCTION keep_merged_row(merge_id bigint, user_id bigint, table_name text, content jsonb) RETURNS void LANGUAGE sql AS $$
    INSERT INTO merged_rows VALUES ($1, $2, $3, $4)
$$;

-- Finishes a split, once some of a work's records and keys have gone to another and the papers of both are rebuilt.
-- The owners of all other tables follow the new row of "splits" by triggers.
CREATE OR REPLACE FUNCTION split_work(rest bigint, part bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM works WHERE id = rest FOR UPDATE;
    UPDATE work_redirects SET work_id = part WHERE work_id = rest AND record_key IN (SELECT key FROM records WHERE work_id = part);
    INSERT INTO separations SELECT pair.* FROM separations s, LATERAL (VALUES (part, s.other_id), (s.other_id, part)) pair
    WHERE s.work_id = rest;
    INSERT INTO arrivals (work_id, owner_id, arrived_at) SELECT part, owner_id, arrived_at FROM arrivals WHERE work_id = rest;
    INSERT INTO events (work_id, cause, other_id) VALUES (part, 'split', rest);
    INSERT INTO splits (rest_id, part_id) VALUES (rest, part);
END $$;
