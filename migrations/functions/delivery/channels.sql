-- The reasons for the works that a channel is owed: the public news that its profile lists, and that is not in channel_works.
-- A date cannot tell old from new here, since a reason that is dropped and comes back keeps the date of its alert.
-- Before they are posted, inbox.Publish leaves out the works that match only the user's own copies.
CREATE OR REPLACE VIEW unposted_reasons AS
SELECT c.id AS channel_id, r.work_id, r.strength, r.created_at
FROM channels c JOIN profiles p ON p.id = c.profile_id JOIN reasons r ON (r.profile_id, r.user_id) = (p.id, p.user_id)
WHERE NOT EXISTS (SELECT FROM channel_works w WHERE (w.channel_id, w.work_id) = (c.id, r.work_id))
  AND EXISTS (SELECT FROM alerts a WHERE (a.user_id, a.work_id) = (r.user_id, r.work_id)
              AND a.listed AND NOT (a.state = 'held' AND a.digest_id IS NULL))
  AND EXISTS (SELECT FROM papers WHERE id = r.work_id AND owner_id IS NULL)
  AND EXISTS (SELECT FROM arrivals WHERE work_id = r.work_id);

-- The rows are kept under no user, since a channel may pass to another.
CREATE OR REPLACE FUNCTION keep_channel_rows(m merges, after_merge boolean) RETURNS void LANGUAGE sql AS $$
    SELECT keep_row(m, after_merge, NULL, 'channel_works', to_jsonb(w))
    FROM channel_works w WHERE work_id IN (m.loser_id, m.survivor_id) AND m.undoable
$$;

CREATE OR REPLACE FUNCTION delivery_follows_merge() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM keep_channel_rows(NEW, false);
    WITH moved AS (DELETE FROM channel_works WHERE work_id = NEW.loser_id RETURNING *)
    INSERT INTO channel_works SELECT channel_id, NEW.survivor_id, posted, noted_at FROM moved ON CONFLICT DO NOTHING;
    PERFORM keep_channel_rows(NEW, true);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER delivery_follows AFTER INSERT ON merges FOR EACH ROW EXECUTE FUNCTION delivery_follows_merge();

-- When two merged works are parted, a post counts only for the one whose title it showed, so the other is still owed.
-- If they were passed over while they were merged, both stay passed over.
CREATE OR REPLACE FUNCTION delivery_follows_parting() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    WITH joint AS (DELETE FROM channel_works WHERE work_id = NEW.rest_id RETURNING *)
    INSERT INTO channel_works
    SELECT parted.* FROM joint j,
        parted_rows(NEW, 'channel_works', NULL, to_jsonb(j), jsonb_build_object('channel_id', j.channel_id), j.noted_at) content,
        jsonb_populate_record(NULL::channel_works, content) parted
    UNION ALL
    SELECT channel_id, side, posted, noted_at FROM joint, unnest(ARRAY[NEW.rest_id, NEW.part_id]) side
    WHERE NOT posted AND noted_at >= NEW.together_since
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER delivery_follows AFTER INSERT ON partings FOR EACH ROW EXECUTE FUNCTION delivery_follows_parting();
