CREATE OR REPLACE FUNCTION novelty_follows_merge() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM keep_merged_row(NEW.id, user_id, 'novelty_verdicts', to_jsonb(v)) FROM novelty_verdicts v
    WHERE work_id IN (NEW.loser_id, NEW.survivor_id) AND user_id IN (SELECT user_id FROM novelty_verdicts WHERE work_id = NEW.loser_id);
    -- The later of two verdicts is the user's last word.
    INSERT INTO novelty_verdicts
    SELECT user_id, NEW.survivor_id, knew, repetition, novelty, created_at FROM novelty_verdicts WHERE work_id = NEW.loser_id
    ON CONFLICT (user_id, work_id) DO UPDATE
    SET knew = excluded.knew, repetition = excluded.repetition, novelty = excluded.novelty, created_at = excluded.created_at
    WHERE excluded.created_at > novelty_verdicts.created_at;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER novelty_follows AFTER INSERT ON merges FOR EACH ROW EXECUTE FUNCTION novelty_follows_merge();

-- Both parts count as known or as new. The copy has no score, so that the verdict moves the user's point only once.
CREATE OR REPLACE FUNCTION novelty_follows_split() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO novelty_verdicts SELECT user_id, NEW.part_id, knew, 0, novelty, created_at FROM novelty_verdicts WHERE work_id = NEW.rest_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER novelty_follows AFTER INSERT ON splits FOR EACH ROW EXECUTE FUNCTION novelty_follows_split();
