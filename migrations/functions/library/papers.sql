-- The papers that a user sees: their own, and the public ones of all other works.
CREATE OR REPLACE FUNCTION visible_papers(viewer bigint) RETURNS SETOF papers LANGUAGE sql STABLE AS $$
    SELECT * FROM papers p
    WHERE (p.owner_id IS NULL OR p.owner_id = viewer)
      AND NOT EXISTS (
          SELECT FROM papers own
          WHERE own.work_id = p.work_id AND own.owner_id = viewer AND own.id <> p.id)
$$;

-- The works with a sketch in any of the blocks, whoever owns them. A crowded block gives only
-- some of its public works, so that the cost of a reference does not grow with the library.
-- During a first import the planner believes the table to be tiny, and would scan it for each block.
CREATE OR REPLACE FUNCTION works_in_blocks(wanted bigint[], with_papers boolean) RETURNS SETOF bigint
LANGUAGE sql STABLE SET enable_seqscan = off AS $$
    SELECT work_id FROM unnest(wanted) block, LATERAL (
        (SELECT work_id FROM sketches WHERE blocks @> ARRAY[block] AND owner_id IS NULL AND (with_papers OR paper_id IS NULL) LIMIT 100)
        UNION ALL
        SELECT work_id FROM sketches WHERE blocks @> ARRAY[block] AND owner_id IS NOT NULL) found
$$;

-- The work that has an identifier, as far as a user knows.
CREATE OR REPLACE FUNCTION work_named(identifier text, viewer bigint) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT work_id FROM work_keys WHERE key = identifier AND (owner_id IS NULL OR owner_id = viewer) ORDER BY owner_id NULLS FIRST LIMIT 1
$$;
