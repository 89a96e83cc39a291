-- Copies the sightings of a merge's works, so that a split can bring them back.
CREATE OR REPLACE FUNCTION keep_poll_rows(m merges, after_merge boolean) RETURNS void LANGUAGE sql AS $$
    SELECT keep_row(m, after_merge, i.user_id, 'sightings', to_jsonb(s)) FROM sightings s JOIN interests i ON i.id = s.interest_id
    WHERE s.work_id IN (m.loser_id, m.survivor_id) AND m.undoable
$$;

CREATE OR REPLACE FUNCTION poll_follows_merge() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    loser bigint := NEW.loser_id;
    survivor bigint := NEW.survivor_id;
BEGIN
    -- A profile that tracked both works has twin interests, of which the older stays. It has seen all that either had.
    INSERT INTO sightings SELECT older, s.work_id, news, seen_at, (SELECT version FROM interests WHERE id = older)
    FROM twin_interests(loser, survivor) JOIN interests i ON i.id = newer JOIN sightings s ON (s.interest_id, s.version) = (i.id, i.version)
    ON CONFLICT DO NOTHING;

    PERFORM keep_poll_rows(NEW, false);
    -- A work that a poll had already seen does not become news by being seen under another name.
    INSERT INTO sightings SELECT interest_id, survivor, news, seen_at, version FROM sightings WHERE work_id = loser
    ON CONFLICT (interest_id, version, work_id) DO UPDATE SET news = sightings.news AND excluded.news;
    DELETE FROM sightings WHERE work_id = loser;
    PERFORM keep_poll_rows(NEW, true);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER poll_follows AFTER INSERT ON merges FOR EACH ROW EXECUTE FUNCTION poll_follows_merge();

CREATE OR REPLACE FUNCTION poll_follows_parting() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    WITH joint AS (DELETE FROM sightings WHERE work_id = NEW.rest_id RETURNING *)
    INSERT INTO sightings SELECT parted.* FROM joint j JOIN interests i ON i.id = j.interest_id,
        parted_rows(NEW, 'sightings', i.user_id, to_jsonb(j), jsonb_build_object('interest_id', j.interest_id, 'version', j.version), j.seen_at) content,
        jsonb_populate_record(NULL::sightings, content) parted;

    -- A twin goes on from where the poll that stood for both has come.
    INSERT INTO polls SELECT twin.* FROM restored_twins(NEW) JOIN polls p ON p.interest_id = older,
        jsonb_populate_record(p, jsonb_build_object('interest_id', newer)) twin;
    INSERT INTO sightings SELECT newer, s.work_id, news, seen_at, (SELECT version FROM interests WHERE id = newer)
    FROM restored_twins(NEW) JOIN interests i ON i.id = older JOIN sightings s ON (s.interest_id, s.version) = (i.id, i.version);
    INSERT INTO polls (interest_id) SELECT id FROM active_interests WHERE work_id = NEW.part_id AND kind = 'citation' ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER poll_follows AFTER INSERT ON partings FOR EACH ROW EXECUTE FUNCTION poll_follows_parting();

-- After a split, a tracker forgets a paper that turns out to cite only the other part.
CREATE OR REPLACE FUNCTION poll_follows_relinking() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM sightings s USING interests i
    WHERE s.work_id = NEW.work_id AND i.id = s.interest_id AND i.kind = 'citation' AND cites_other_part(s.work_id, i.work_id);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER poll_follows AFTER INSERT ON events FOR EACH ROW WHEN (NEW.cause = 'relinked') EXECUTE FUNCTION poll_follows_relinking();
