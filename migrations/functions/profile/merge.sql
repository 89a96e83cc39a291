-- The pairs of interests that a merge makes the same. The older stays, and takes over what the newer has found.
CREATE OR REPLACE FUNCTION twin_interests(loser bigint, survivor bigint) RETURNS TABLE (newer bigint, older bigint) LANGUAGE sql STABLE AS $$
    SELECT greatest(a.id, b.id), least(a.id, b.id) FROM active_interests a JOIN active_interests b USING (profile_id, kind)
    WHERE a.work_id = loser AND b.work_id = survivor
$$;

CREATE OR REPLACE FUNCTION profile_follows_merge() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    loser bigint := NEW.loser_id;
    survivor bigint := NEW.survivor_id;
    twins record;
BEGIN
    PERFORM keep_merged_row(NEW.id, i.user_id, 'earlier_versions', to_jsonb(v))
    FROM earlier_versions v JOIN interests i ON i.id = v.interest_id WHERE v.work_id = loser;
    UPDATE earlier_versions SET work_id = survivor WHERE work_id = loser;

    PERFORM keep_merged_row(NEW.id, user_id, 'interests', to_jsonb(i)) FROM interests i
    WHERE work_id IN (loser, survivor) AND profile_id IN (SELECT profile_id FROM interests WHERE work_id = loser);
    FOR twins IN SELECT * FROM twin_interests(loser, survivor) LOOP
        -- Naming neither work, it will follow both if they are split again.
        UPDATE interests SET value = '' WHERE id = twins.older AND value <> (SELECT value FROM interests WHERE id = twins.newer);
        DELETE FROM interests WHERE id = twins.newer;
    END LOOP;
    UPDATE interests SET work_id = survivor, known_facts = coalesce(known_facts, (SELECT facts FROM papers WHERE id = loser)) WHERE work_id = loser;
    RETURN NULL;
END $$;

-- Triggers fire in the order of their names, and the other owners need to see the twins before one is deleted.
CREATE OR REPLACE TRIGGER profile_follows AFTER INSERT ON merges FOR EACH ROW EXECUTE FUNCTION profile_follows_merge();

CREATE OR REPLACE FUNCTION profile_follows_split() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    rest bigint := NEW.rest_id;
    part bigint := NEW.part_id;
BEGIN
    -- An interest follows the identifier that was given for it. Without one it may have meant either work.
    UPDATE interests SET work_id = part WHERE work_id = rest AND part = work_named(value, user_id);
    UPDATE earlier_versions v SET work_id = part FROM interests i
    WHERE i.id = v.interest_id AND v.work_id = rest AND part = work_named(v.value, i.user_id);
    INSERT INTO interests (profile_id, user_id, kind, value, work_id, known_facts)
    SELECT profile_id, user_id, kind, value, part, known_facts FROM active_interests WHERE work_id = rest AND value = ''
    ON CONFLICT DO NOTHING;

    -- A preprint that is alone again has not been published after all, and it will be news when it is.
    UPDATE interests i SET known_facts[1] = p.facts[1] FROM papers p WHERE p.id IN (rest, part) AND i.work_id = p.id AND known_facts IS NOT NULL;
    RETURN NULL;
END $$;

-- This one fires first, so that the other owners see the interests where they belong.
CREATE OR REPLACE TRIGGER first_profile_follows AFTER INSERT ON splits FOR EACH ROW EXECUTE FUNCTION profile_follows_split();
