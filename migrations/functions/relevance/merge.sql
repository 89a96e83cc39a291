CREATE OR REPLACE FUNCTION relevance_follows_merge() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    loser bigint := NEW.loser_id;
    survivor bigint := NEW.survivor_id;
BEGIN
    DELETE FROM paper_vectors WHERE paper_id IN (SELECT paper_id FROM citations WHERE cited_id = loser);

    PERFORM keep_merged_row(NEW.id, p.user_id, 'ratings', to_jsonb(r)) FROM ratings r JOIN profiles p ON p.id = r.profile_id
    WHERE r.work_id IN (loser, survivor) AND r.profile_id IN (SELECT profile_id FROM ratings WHERE work_id = loser);
    -- The later of two ratings is the user's last word.
    INSERT INTO ratings SELECT profile_id, survivor, wanted, rated_at FROM ratings WHERE work_id = loser
    ON CONFLICT (profile_id, work_id) DO UPDATE SET wanted = excluded.wanted, rated_at = excluded.rated_at
    WHERE excluded.rated_at > ratings.rated_at;

    PERFORM keep_merged_row(NEW.id, p.user_id, 'strikes', to_jsonb(s)) FROM strikes s JOIN profiles p ON p.id = s.profile_id
    WHERE s.feature IN ('#' || loser, '#' || survivor) AND s.profile_id IN (SELECT profile_id FROM strikes WHERE feature = '#' || loser);
    WITH moved AS (DELETE FROM strikes WHERE feature = '#' || loser RETURNING *)
    INSERT INTO strikes SELECT profile_id, '#' || survivor, label FROM moved ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER relevance_follows AFTER INSERT ON merges FOR EACH ROW EXECUTE FUNCTION relevance_follows_merge();

-- Which of the two a user meant is not known, so both count as rated and struck.
CREATE OR REPLACE FUNCTION relevance_follows_split() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO ratings SELECT profile_id, NEW.part_id, wanted, rated_at FROM ratings WHERE work_id = NEW.rest_id;
    INSERT INTO strikes SELECT profile_id, '#' || NEW.part_id, label FROM strikes WHERE feature = '#' || NEW.rest_id ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER relevance_follows AFTER INSERT ON splits FOR EACH ROW EXECUTE FUNCTION relevance_follows_split();
