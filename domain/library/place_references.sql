-- What owner $1 may know of the works $2 and of those in the blocks of references ($3) and papers ($4).
-- The public also gets the works that users have only cited, which may turn out to be public ones.
SELECT w.id AS work, w.owner_id IS NOT NULL AS private, known.recorded,
       ARRAY (SELECT key FROM work_keys
              WHERE work_id = w.id AND (owner_id IS NULL OR owner_id = coalesce(w.owner_id, $1)) AND key NOT LIKE 'cited:%') AS keys,
       ARRAY (SELECT sketch FROM sketches
              WHERE work_id = w.id AND (owner_id IS NULL OR owner_id = coalesce(w.owner_id, $1))) AS sketches
FROM works w, LATERAL (
    SELECT EXISTS (SELECT FROM records WHERE work_id = w.id AND (owner_id IS NULL OR owner_id = coalesce(w.owner_id, $1))) AS recorded) known
WHERE w.id IN (SELECT unnest($2::bigint[]) UNION SELECT works_in_blocks($3, true) UNION SELECT works_in_blocks($4, false))
  AND (w.owner_id IS NULL OR w.owner_id = $1 OR $1 = 0 AND NOT known.recorded)
ORDER BY w.id
