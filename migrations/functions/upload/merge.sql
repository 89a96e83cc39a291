-- Points imports' entries at the survivor, and notes which work each had, for a split.
CREATE OR REPLACE FUNCTION upload_follows_merge() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM keep_row(NEW, false, u.user_id, 'upload_entries', to_jsonb(e))
    FROM upload_entries e JOIN uploads u ON u.id = e.upload_id WHERE e.work_id IN (NEW.loser_id, NEW.survivor_id) AND NEW.undoable;
    UPDATE upload_entries SET work_id = NEW.survivor_id WHERE work_id = NEW.loser_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER upload_follows AFTER INSERT ON merges FOR EACH ROW EXECUTE FUNCTION upload_follows_merge();

-- An entry goes with the record that it stored, or else back to the work that it had.
CREATE OR REPLACE FUNCTION upload_follows_parting() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE upload_entries e SET work_id = NEW.part_id FROM uploads u
    WHERE u.id = e.upload_id AND e.work_id = NEW.rest_id AND NEW.rest_id NOT IN (SELECT sides_at(NEW, u.created_at, coalesce(
        (SELECT min(work_id) FROM records WHERE work_id IN (NEW.rest_id, NEW.part_id) AND owner_id = u.user_id AND key = e.record_key),
        (SELECT b.work_id FROM rows_before(NEW, 'upload_entries') b
         WHERE content @> jsonb_build_object('upload_id', e.upload_id, 'file_id', e.file_id, 'position', e.position)),
        side_brought_by(NEW, u.user_id))));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER upload_follows AFTER INSERT ON partings FOR EACH ROW EXECUTE FUNCTION upload_follows_parting();
