-- Copies the verdicts on both works to merged_rows, so that a split can put them back.
CREATE OR REPLACE FUNCTION keep_novelty_rows(m merges, after_merge boolean) RETURNS void LANGUAGE sql AS $$
    SELECT keep_row(m, after_merge, user_id, 'novelty_verdicts', to_jsonb(v)) FROM novelty_verdicts v WHERE work_id IN (m.loser_id, m.survivor_id) AND m.undoable
$$;

CREATE OR REPLACE FUNCTION novelty_follows_merge() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM keep_novelty_rows(NEW, false);
    -- The later of two verdicts is the user's last word.
    INSERT INTO novelty_verdicts
    SELECT user_id, NEW.survivor_id, knew, repetition, novelty, created_at, departure, similarity FROM novelty_verdicts WHERE work_id = NEW.loser_id
    ON CONFLICT (user_id, work_id) DO UPDATE
    SET knew = excluded.knew, repetition = excluded.repetition, novelty = excluded.novelty, created_at = excluded.created_at,
        departure = excluded.departure, similarity = excluded.similarity
    WHERE excluded.created_at > novelty_verdicts.created_at;
    DELETE FROM novelty_verdicts WHERE work_id = NEW.loser_id;
    PERFORM keep_novelty_rows(NEW, true);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER novelty_follows AFTER INSERT ON merges FOR EACH ROW EXECUTE FUNCTION novelty_follows_merge();

CREATE OR REPLACE FUNCTION novelty_follows_parting() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    WITH joint AS (DELETE FROM novelty_verdicts WHERE work_id = NEW.rest_id RETURNING *)
    INSERT INTO novelty_verdicts SELECT parted.* FROM joint j,
        parted_rows(NEW, 'novelty_verdicts', j.user_id, to_jsonb(j), '{}', j.created_at) content, jsonb_populate_record(NULL::novelty_verdicts, content) parted;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER novelty_follows AFTER INSERT ON partings FOR EACH ROW EXECUTE FUNCTION novelty_follows_parting();
