CREATE OR REPLACE FUNCTION upload_follows_merge() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM keep_merged_row(NEW.id, u.user_id, 'upload_entries', to_jsonb(e))
    FROM upload_entries e JOIN uploads u ON u.id = e.upload_id WHERE e.work_id = NEW.loser_id;
    UPDATE upload_entries SET work_id = NEW.survivor_id WHERE work_id = NEW.loser_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER upload_follows AFTER INSERT ON merges FOR EACH ROW EXECUTE FUNCTION upload_follows_merge();

-- An entry goes with the record that its user brought, if they have none left in the rest.
CREATE OR REPLACE FUNCTION upload_follows_split() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE upload_entries e SET work_id = NEW.part_id FROM uploads u
    WHERE u.id = e.upload_id AND e.work_id = NEW.rest_id
      AND EXISTS (SELECT FROM records WHERE work_id = NEW.part_id AND owner_id = u.user_id)
      AND NOT EXISTS (SELECT FROM records WHERE work_id = NEW.rest_id AND owner_id = u.user_id);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER upload_follows AFTER INSERT ON splits FOR EACH ROW EXECUTE FUNCTION upload_follows_split();
