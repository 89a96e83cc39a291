CREATE OR REPLACE FUNCTION poll_follows_merge() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    loser bigint := NEW.loser_id;
    survivor bigint := NEW.survivor_id;
BEGIN
    INSERT INTO sightings SELECT older, s.work_id, news, seen_at, (SELECT version FROM interests WHERE id = older)
    FROM twin_interests(loser, survivor) JOIN interests i ON i.id = newer JOIN sightings s ON (s.interest_id, s.version) = (i.id, i.version)
    ON CONFLICT DO NOTHING;

    PERFORM keep_merged_row(NEW.id, i.user_id, 'sightings', to_jsonb(s)) FROM sightings s JOIN interests i ON i.id = s.interest_id
    WHERE s.work_id IN (loser, survivor) AND s.interest_id IN (SELECT interest_id FROM sightings WHERE work_id = loser);
    -- A work that a poll had already seen does not become news by being seen under another name.
    INSERT INTO sightings SELECT interest_id, survivor, news, seen_at, version FROM sightings WHERE work_id = loser
    ON CONFLICT (interest_id, version, work_id) DO UPDATE SET news = sightings.news AND excluded.news;
    DELETE FROM sightings WHERE work_id = loser;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER poll_follows AFTER INSERT ON merges FOR EACH ROW EXECUTE FUNCTION poll_follows_merge();

CREATE OR REPLACE FUNCTION poll_follows_split() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO polls (interest_id) SELECT id FROM interests WHERE work_id = NEW.part_id AND kind = 'citation' ON CONFLICT DO NOTHING;
    INSERT INTO sightings SELECT interest_id, NEW.part_id, news, seen_at, version FROM sightings WHERE work_id = NEW.rest_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER poll_follows AFTER INSERT ON splits FOR EACH ROW EXECUTE FUNCTION poll_follows_split();
