-- The pairs of interests that a merge makes the same. The older stays, and takes over what the newer has found.
CREATE OR REPLACE FUNCTION twin_interests(loser bigint, survivor bigint) RETURNS TABLE (newer bigint, older bigint) LANGUAGE sql STABLE AS $$
    SELECT greatest(a.id, b.id), least(a.id, b.id) FROM active_interests a JOIN active_interests b USING (profile_id, kind)
    WHERE a.work_id = loser AND b.work_id = survivor
$$;

CREATE OR REPLACE FUNCTION keep_author_verdicts(m merges, after_merge boolean) RETURNS void LANGUAGE sql AS $$
    SELECT keep_row(m, after_merge, user_id, 'author_verdicts', to_jsonb(v)) FROM author_verdicts v WHERE work_id IN (m.loser_id, m.survivor_id) AND m.undoable
$$;

-- Points interests and verdicts on authors at the survivor, and deletes the newer of two interests that become the same.
CREATE OR REPLACE FUNCTION profile_follows_merge() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    loser bigint := NEW.loser_id;
    survivor bigint := NEW.survivor_id;
BEGIN
    IF NEW.undoable THEN
        PERFORM keep_row(NEW, false, user_id, 'interest_versions', jsonb_build_object('id', id, 'version', version, 'work_id', work_id, 'known_facts', known_facts, 'upload_id', upload_id))
        FROM (SELECT id, version, user_id, work_id, known_facts, upload_id FROM interests
              UNION ALL SELECT interest_id, v.version, user_id, v.work_id, NULL, NULL FROM earlier_versions v JOIN interests ON id = interest_id) v
        WHERE work_id IN (loser, survivor);
        PERFORM keep_row(NEW, false, user_id, 'twins', to_jsonb(i) || jsonb_build_object('older', older))
        FROM twin_interests(loser, survivor) JOIN interests i ON i.id = newer;
    END IF;
    -- A work is the person's if either of the two was.
    PERFORM keep_author_verdicts(NEW, false);
    WITH moved AS (DELETE FROM author_verdicts WHERE work_id = loser RETURNING *)
    INSERT INTO author_verdicts SELECT user_id, name, survivor, theirs, decided_at FROM moved
    ON CONFLICT (user_id, name, work_id) DO UPDATE SET theirs = author_verdicts.theirs OR excluded.theirs;
    PERFORM keep_author_verdicts(NEW, true);

    UPDATE earlier_versions SET work_id = survivor WHERE work_id = loser;
    -- One that the user added by hand must outlast the undoing of an import.
    UPDATE interests i SET upload_id = NULL FROM twin_interests(loser, survivor) JOIN interests twin ON twin.id = newer WHERE i.id = older AND twin.upload_id IS NULL;
    DELETE FROM interests WHERE id IN (SELECT newer FROM twin_interests(loser, survivor));
    UPDATE interests SET work_id = survivor, known_facts = coalesce(known_facts, (SELECT facts FROM papers WHERE id = loser)) WHERE work_id = loser;
    RETURN NULL;
END $$;

-- Triggers fire in the order of their names, and the other owners need to see the twins before one is deleted.
CREATE OR REPLACE TRIGGER profile_follows AFTER INSERT ON merges FOR EACH ROW EXECUTE FUNCTION profile_follows_merge();

-- The works that a version of an interest means: the one that it had before a merge, or else the one that it names or was imported for.
CREATE OR REPLACE FUNCTION sides_of_interest(p partings, i interests, version int, value text, since timestamptz) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    SELECT sides_at(p, since, coalesce(
        (SELECT work_id FROM rows_before(p, 'interest_versions') WHERE content @> jsonb_build_object('id', i.id, 'version', $3)),
        (SELECT named FROM work_named($4, i.user_id) named WHERE named IN (p.rest_id, p.part_id)),
        CASE WHEN i.upload_id IS NOT NULL THEN side_brought_by(p, i.user_id) END))
$$;

-- The twins that a merge deleted, and that a parting has brought back.
CREATE OR REPLACE FUNCTION restored_twins(p partings) RETURNS TABLE (newer bigint, older bigint) LANGUAGE sql STABLE AS $$
    SELECT i.id, (content->'older')::bigint FROM rows_before(p, 'twins') JOIN interests i ON i.id = (content->'id')::bigint
$$;

-- One step of a split: points each interest and verdict at the work that it was meant for, and brings deleted twins back.
CREATE OR REPLACE FUNCTION profile_follows_parting() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    rest bigint := NEW.rest_id;
    part bigint := NEW.part_id;
BEGIN
    UPDATE interests i SET work_id = part WHERE work_id = rest AND rest NOT IN (SELECT sides_of_interest(NEW, i, version, value, since));
    UPDATE interests i SET known_facts = (jsonb_populate_record(i, content)).known_facts FROM rows_before(NEW, 'interest_versions')
    WHERE (i.id, i.version) = ((content->'id')::bigint, (content->'version')::int) AND i.work_id IN (rest, part);
    UPDATE earlier_versions v SET work_id = part FROM interests i
    WHERE i.id = v.interest_id AND v.work_id = rest AND rest NOT IN (SELECT sides_of_interest(NEW, i, v.version, v.value, v.since));
    INSERT INTO interests (profile_id, user_id, kind, value, work_id, known_facts, upload_id)
    SELECT profile_id, user_id, kind, value, part, known_facts, upload_id FROM interests i
    WHERE work_id = rest AND removed_at IS NULL AND part IN (SELECT sides_of_interest(NEW, i, version, value, since)) ON CONFLICT DO NOTHING;

    WITH joint AS (DELETE FROM author_verdicts WHERE work_id = rest RETURNING *)
    INSERT INTO author_verdicts SELECT parted.* FROM joint j,
        parted_rows(NEW, 'author_verdicts', j.user_id, to_jsonb(j), jsonb_build_object('name', j.name), j.decided_at) content,
        jsonb_populate_record(NULL::author_verdicts, content) parted;

    UPDATE interests i SET upload_id = u.id FROM rows_before(NEW, 'interest_versions') JOIN uploads u ON u.id = (content->>'upload_id')::bigint
    WHERE i.id = (content->'id')::bigint AND u.stage NOT IN ('undoing', 'undone')
      AND i.id IN (SELECT (content->'older')::bigint FROM rows_before(NEW, 'twins'));

    -- A twin comes back unless the user has removed the interest that stood for both, or undone the twin's import.
    INSERT INTO interests OVERRIDING SYSTEM VALUE
    SELECT twin.* FROM rows_before(NEW, 'twins') JOIN interests older ON older.id = (content->'older')::bigint,
        jsonb_populate_record(older, content - 'profile_id') twin
    WHERE older.removed_at IS NULL AND older.work_id IN (rest, part)
      AND (twin.upload_id IS NULL OR EXISTS (SELECT FROM uploads WHERE id = twin.upload_id AND stage NOT IN ('undoing', 'undone')))
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

-- This one fires first, so that the other owners see the interests where they belong.
CREATE OR REPLACE TRIGGER first_profile_follows AFTER INSERT ON partings FOR EACH ROW EXECUTE FUNCTION profile_follows_parting();

-- A preprint that is alone again has not been published after all, and it will be news when it is.
CREATE OR REPLACE FUNCTION profile_follows_split() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE interests i SET known_facts[1] = 'preprint' FROM papers p
    WHERE p.id IN (NEW.rest_id, NEW.part_id) AND p.facts[1] = 'preprint' AND i.work_id = p.id AND known_facts IS NOT NULL;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER profile_follows AFTER INSERT ON splits FOR EACH ROW EXECUTE FUNCTION profile_follows_split();
