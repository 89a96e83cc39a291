-- The rows of a table as they were before the merge that a parting undoes.
CREATE OR REPLACE FUNCTION rows_before(p partings, wanted text) RETURNS TABLE (content jsonb, work_id bigint) LANGUAGE sql STABLE AS $$
    SELECT content, (content->>'work_id')::bigint FROM merged_rows WHERE merge_id = p.merge_id AND table_name = wanted AND NOT after_merge
$$;

-- The sides of a parting that get something which a user did at a time. It goes to the work that was meant, if that is
-- known. Otherwise it goes to the work that was shown, or to the rest if it is older than the joint work, or to both
-- if nothing says which was shown.
CREATE OR REPLACE FUNCTION sides_at(p partings, done_at timestamptz, meant bigint DEFAULT NULL) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    SELECT side FROM unnest(ARRAY[p.rest_id, p.part_id]) side
    WHERE side = coalesce(meant, CASE WHEN p.shown_id IS NULL THEN side WHEN done_at >= p.together_since THEN p.shown_id ELSE p.rest_id END)
$$;

-- The one side of a parting that has records which a user brought, if just one has.
CREATE OR REPLACE FUNCTION side_brought_by(p partings, owner bigint) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT min(work_id) FROM records WHERE work_id IN (p.rest_id, p.part_id) AND owner_id = owner HAVING count(DISTINCT work_id) = 1
$$;

-- Returns what a user's row about a joint work becomes. "key" has the columns that tell it from their other rows about the work.
-- The rows that a merge folded into it come back, and what the user has done since goes to the work that they saw.
-- A row that they have deleted is never asked about, and so stays deleted.
--
-- Say A was read and B was not, they were merged and shown as B, and the user then saved the work. "kept" has both rows from before and
-- the one from after, "changes" has {"saved": true}, and "touched" gives that to B. So A is read, and B is saved.
CREATE OR REPLACE FUNCTION parted_rows(p partings, wanted text, reader bigint, joint jsonb, key jsonb, done_at timestamptz, meant bigint DEFAULT NULL)
RETURNS SETOF jsonb LANGUAGE sql STABLE AS $$
    WITH kept AS (
        SELECT after_merge, content, (content->>'work_id')::bigint AS side FROM merged_rows
        WHERE merge_id = p.merge_id AND table_name = wanted AND (user_id = reader OR reader IS NULL AND user_id IS NULL) AND content @> key
    ), changes AS (
        SELECT jsonb_object_agg(e.key, e.value) AS columns FROM kept, jsonb_each(joint) e
        WHERE after_merge AND joint || content <> joint AND content->e.key IS DISTINCT FROM e.value
    ), touched AS (
        SELECT coalesce(meant, p.shown_id) AS side, columns FROM changes WHERE columns IS NOT NULL
        UNION ALL
        SELECT side, joint FROM sides_at(p, done_at, meant) side WHERE NOT EXISTS (SELECT FROM kept WHERE after_merge)
    )
    SELECT joint || coalesce(content, '{}') || coalesce(columns, '{}') || jsonb_build_object('work_id', side)
    FROM (SELECT * FROM kept WHERE NOT after_merge AND EXISTS (SELECT FROM kept WHERE after_merge)) earlier FULL JOIN touched USING (side)
$$;

-- When the first of a work's records came as news, or null if none did. The first release did not note that, so for
-- its records it is guessed. If the joint work was news, a record counts if it was stored then or later. If not,
-- it counts if it is of a recent paper and was stored well after the joint work's first record.
CREATE OR REPLACE FUNCTION came_as_news(work bigint, joint_arrival timestamptz, founded timestamptz) RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT min(coalesce(came_at, stored_at)) FROM records WHERE work_id = work AND owner_id IS NULL
    AND coalesce(as_news, stored_at > joint_arrival - interval '1 minute',
                 stored_at > founded + interval '1 hour' AND head->>'date' >= to_char(stored_at - interval '1 month', 'YYYY-MM'))
$$;

-- Gives each side of a parting the arrivals that it would have had by itself, and has both matched again.
CREATE OR REPLACE FUNCTION part_arrivals(p partings) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    joint_arrival timestamptz := (SELECT arrived_at FROM arrivals WHERE work_id = p.rest_id AND owner_id IS NULL);
    founded timestamptz := (SELECT min(coalesce(came_at, stored_at)) FROM records WHERE work_id = p.rest_id AND owner_id IS NULL);
    was_merged boolean := p.merge_id IS NOT NULL OR p.shown_id IS NULL;
BEGIN
    WITH joint AS (DELETE FROM arrivals WHERE work_id = p.rest_id RETURNING *)
    INSERT INTO arrivals SELECT parted.* FROM joint j,
        parted_rows(p, 'arrivals', j.owner_id, to_jsonb(j), '{}', j.arrived_at) content, jsonb_populate_record(NULL::arrivals, content) parted
    WHERE was_merged OR j.owner_id IS NOT NULL;
    INSERT INTO arrivals (work_id, arrived_at) SELECT * FROM (VALUES
        (p.rest_id, CASE WHEN came_as_news(p.rest_id, joint_arrival, founded) IS NOT NULL OR joint_arrival < p.together_since THEN joint_arrival END),
        (p.part_id, came_as_news(p.part_id, joint_arrival, founded))) own (work, arrived_at)
    WHERE NOT was_merged AND arrived_at IS NOT NULL;

    -- Each is matched again by its own words. A part that was never a work by itself has yet to be scored too.
    INSERT INTO events (work_id, cause, other_id) VALUES (p.part_id, 'split', p.rest_id);
    INSERT INTO events (work_id, owner_id, cause)
    SELECT work_id, owner_id, CASE WHEN work_id = p.part_id AND NOT was_merged THEN 'arrived' ELSE 'revised' END
    FROM arrivals WHERE work_id IN (p.rest_id, p.part_id);
END $$;

-- Gives each side back the separations that it had before the merge. One that was made since holds for both.
CREATE OR REPLACE FUNCTION part_separations(p partings) RETURNS void LANGUAGE sql AS $$
    WITH joint AS (
        DELETE FROM separations WHERE p.rest_id IN (work_id, other_id) RETURNING CASE work_id WHEN p.rest_id THEN other_id ELSE work_id END AS other),
    earlier AS (SELECT work_id AS side, (content->'other_id')::bigint AS other FROM rows_before(p, 'separations'))
    INSERT INTO separations SELECT pair.* FROM (SELECT DISTINCT other FROM joint) j, unnest(ARRAY[p.rest_id, p.part_id]) s (side),
        LATERAL (VALUES (s.side, j.other), (j.other, s.side)) pair
    WHERE (s.side, j.other) IN (TABLE earlier) OR j.other NOT IN (SELECT other FROM earlier)
$$;

-- Makes one work two, with the given records and keys in the part. The caller holds the identity lock, and rebuilds the papers of both.
-- This moves the library's own rows. The owners of all other tables follow the new row of "partings" by triggers.
CREATE OR REPLACE FUNCTION part_works(rest bigint, part bigint, undone bigint, since timestamptz, shown bigint, leaving_records bigint[], leaving_keys text[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    p partings := ROW (0, rest, part, undone, since, shown);
BEGIN
    PERFORM FROM works WHERE id = rest FOR UPDATE;
    INSERT INTO works (id, vouched) SELECT part, vouched FROM works WHERE id = rest;
    UPDATE records SET work_id = part WHERE id = ANY (leaving_records);
    UPDATE work_keys SET work_id = part WHERE work_id = rest AND key = ANY (leaving_keys);
    UPDATE works w SET vouched = (content->'vouched')::boolean FROM rows_before(p, 'works') WHERE w.id = (content->'id')::bigint;
    -- What the joint work was known for says nothing of either.
    UPDATE events SET earlier_facts = NULL WHERE cause = 'new fact' AND work_id IN (SELECT rest UNION ALL SELECT old_id FROM work_redirects WHERE work_id = rest);
    DELETE FROM work_redirects WHERE old_id = part;
    UPDATE work_redirects r SET work_id = part WHERE work_id = rest AND coalesce(
        (SELECT b.work_id = part FROM rows_before(p, 'work_redirects') b WHERE (content->'old_id')::bigint = r.old_id),
        record_key IN (SELECT key FROM records WHERE work_id = part));
    PERFORM part_separations(p);
    PERFORM part_arrivals(p);

    -- Every reference finds its own part again. What references taught the two while they were one is forgotten.
    DELETE FROM work_keys WHERE work_id = rest AND starts_with(key, 'cited:')
        AND key NOT IN (SELECT content->>'key' FROM rows_before(p, 'work_keys'));
    DELETE FROM sketches WHERE work_id = rest;
    INSERT INTO sketches SELECT s.* FROM rows_before(p, 'sketches'), jsonb_populate_record(NULL::sketches, content) s;
    DELETE FROM cited_words WHERE work_id = rest;
    WITH citing AS (DELETE FROM citations WHERE cited_id = rest RETURNING paper_id)
    INSERT INTO unlinked_references (paper_id, position, after_split) SELECT paper_id, 0, true FROM citing
    ON CONFLICT (paper_id) DO UPDATE SET position = 0, after_split = true;

    INSERT INTO partings (rest_id, part_id, merge_id, together_since, shown_id) VALUES (rest, part, undone, since, shown);
    DELETE FROM merges WHERE id = undone;
END $$;

-- Whether a work cites one that was split from the tracked work, and not the tracked work itself.
-- It then only seemed to cite the tracked work while the two were one.
CREATE OR REPLACE FUNCTION cites_other_part(citing bigint, tracked bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    WITH cited AS (SELECT cited_id FROM papers p JOIN citations ON paper_id = p.id WHERE p.work_id = citing),
    split AS (
        SELECT coalesce(a.work_id, rest_id) AS rest, coalesce(b.work_id, part_id) AS part
        FROM splits LEFT JOIN work_redirects a ON a.old_id = rest_id LEFT JOIN work_redirects b ON b.old_id = part_id)
    SELECT tracked NOT IN (TABLE cited)
       AND EXISTS (SELECT FROM split WHERE rest = tracked AND part IN (TABLE cited) OR part = tracked AND rest IN (TABLE cited))
$$;
