-- alerts.cleared follows the last change to a mark or a rating. Without it, finding what is unread would look up every alert that a user has ever had.
-- It may be false for an alert that has been dealt with, but is never true for one that has not.

-- The latest time at which an alert can have come and still count as dealt with by a mark. It is null if the mark deals with none.
CREATE OR REPLACE FUNCTION clears_through(m marks) RETURNS timestamptz LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN m.read OR m.dismissed OR m.imported THEN 'infinity' WHEN m.saved THEN m.saved_at END
$$;

-- Sets an alert's flag from such a time. A flag that is wrongly false does no harm, so setting it passes over a row that is locked.
CREATE OR REPLACE FUNCTION note_clearing(reader bigint, work bigint, through timestamptz) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE alerts SET cleared = false WHERE (user_id, work_id) = (reader, work) AND cleared AND (created_at <= through) IS NOT TRUE;
    UPDATE alerts SET cleared = true WHERE user_id = reader AND work_id = (
        SELECT work_id FROM alerts WHERE (user_id, work_id) = (reader, work) AND NOT cleared AND created_at <= through FOR NO KEY UPDATE SKIP LOCKED);
END $$;

CREATE OR REPLACE FUNCTION inbox_follows_mark() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM note_clearing(coalesce(NEW.user_id, OLD.user_id), coalesce(NEW.work_id, OLD.work_id), clears_through(NEW));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER inbox_follows AFTER INSERT OR UPDATE OR DELETE ON marks FOR EACH ROW EXECUTE FUNCTION inbox_follows_mark();

CREATE OR REPLACE FUNCTION inbox_follows_rating() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM note_clearing(user_id, coalesce(NEW.work_id, OLD.work_id), NEW.rated_at) FROM profiles WHERE id = coalesce(NEW.profile_id, OLD.profile_id);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER inbox_follows AFTER INSERT OR UPDATE OR DELETE ON ratings FOR EACH ROW EXECUTE FUNCTION inbox_follows_rating();

-- By the time that a deleted profile's ratings go, they no longer lead to their user.
CREATE OR REPLACE FUNCTION inbox_forgets_ratings() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM note_clearing(OLD.user_id, work_id, NULL) FROM ratings WHERE profile_id = OLD.id;
    RETURN OLD;
END $$;

CREATE OR REPLACE TRIGGER inbox_forgets_ratings BEFORE DELETE ON profiles FOR EACH ROW EXECUTE FUNCTION inbox_forgets_ratings();
