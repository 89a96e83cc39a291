-- Copies the ratings of both works, and the strikes of them as references, to merged_rows, so that a split can put them back.
CREATE OR REPLACE FUNCTION keep_relevance_rows(m merges, after_merge boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF NOT m.undoable THEN
        RETURN;
    END IF;
    PERFORM keep_row(m, after_merge, p.user_id, 'ratings', to_jsonb(r)) FROM ratings r JOIN profiles p ON p.id = r.profile_id
    WHERE r.work_id IN (m.loser_id, m.survivor_id);
    PERFORM keep_row(m, after_merge, p.user_id, 'strikes', to_jsonb(s) - 'feature' || jsonb_build_object('work_id', work))
    FROM unnest(ARRAY[m.loser_id, m.survivor_id]) work JOIN strikes s ON s.feature = '#' || work JOIN profiles p ON p.id = s.profile_id;
END $$;

CREATE OR REPLACE FUNCTION relevance_follows_merge() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    loser bigint := NEW.loser_id;
    survivor bigint := NEW.survivor_id;
BEGIN
    DELETE FROM paper_vectors WHERE paper_id IN (SELECT paper_id FROM citations WHERE cited_id = loser);

    PERFORM keep_relevance_rows(NEW, false);
    -- The later of two ratings is the user's last word.
    INSERT INTO ratings SELECT profile_id, survivor, wanted, rated_at FROM ratings WHERE work_id = loser
    ON CONFLICT (profile_id, work_id) DO UPDATE SET wanted = excluded.wanted, rated_at = excluded.rated_at
    WHERE excluded.rated_at > ratings.rated_at;
    DELETE FROM ratings WHERE work_id = loser;
    WITH moved AS (DELETE FROM strikes WHERE feature = '#' || loser RETURNING *)
    INSERT INTO strikes SELECT profile_id, '#' || survivor, label FROM moved ON CONFLICT DO NOTHING;
    PERFORM keep_relevance_rows(NEW, true);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER relevance_follows AFTER INSERT ON merges FOR EACH ROW EXECUTE FUNCTION relevance_follows_merge();

CREATE OR REPLACE FUNCTION relevance_follows_parting() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    WITH joint AS (DELETE FROM ratings WHERE work_id = NEW.rest_id RETURNING *)
    INSERT INTO ratings SELECT parted.* FROM joint j JOIN profiles p ON p.id = j.profile_id,
        parted_rows(NEW, 'ratings', p.user_id, to_jsonb(j), jsonb_build_object('profile_id', p.id), j.rated_at) content,
        jsonb_populate_record(NULL::ratings, content) parted;

    -- A strike has no time, so one that no merge has kept counts as new.
    WITH joint AS (DELETE FROM strikes WHERE feature = '#' || NEW.rest_id RETURNING *)
    INSERT INTO strikes (profile_id, feature, label) SELECT p.id, '#' || (content->>'work_id'), content->>'label'
    FROM joint j JOIN profiles p ON p.id = j.profile_id,
        parted_rows(NEW, 'strikes', p.user_id, to_jsonb(j) || jsonb_build_object('work_id', NEW.rest_id), jsonb_build_object('profile_id', p.id), 'infinity') content
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER relevance_follows AFTER INSERT ON partings FOR EACH ROW EXECUTE FUNCTION relevance_follows_parting();
