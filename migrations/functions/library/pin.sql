-- Keeps works from merging or splitting until the transaction ends, and returns what each is called now.
-- If one is being merged it lets go of all, waits for that one, and starts again.
CREATE OR REPLACE FUNCTION pin_works(asked bigint[]) RETURNS bigint[] LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    present bigint[];
    busy bigint;
BEGIN
    LOOP
        BEGIN
            PERFORM FROM works WHERE id = busy FOR KEY SHARE;
            SELECT coalesce(array_agg(w.id ORDER BY place), '{}'),
                   max(w.id) FILTER (WHERE CASE WHEN EXISTS (SELECT FROM works WHERE id = w.id FOR KEY SHARE SKIP LOCKED) THEN false
                                                ELSE EXISTS (SELECT FROM works WHERE id = w.id) END)
            INTO present, busy
            FROM unnest(asked) WITH ORDINALITY a (id, place),
                 LATERAL (SELECT coalesce((SELECT work_id FROM work_redirects WHERE old_id = a.id), a.id) OFFSET 0) w (id);
            IF busy IS NULL THEN
                RETURN present;
            END IF;
            RAISE EXCEPTION 'work % is busy', busy;
        EXCEPTION WHEN raise_exception THEN
            -- Leaving the block this way has freed its locks.
        END;
    END LOOP;
END $$;
