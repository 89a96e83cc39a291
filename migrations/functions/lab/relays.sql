-- Whatever a shared profile finds or drops is noted for its followers, in the same transaction.
CREATE OR REPLACE FUNCTION relay_reasons() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM shared_profiles) THEN
        INSERT INTO relays (profile_id, work_id) SELECT DISTINCT f.id, a.work_id FROM added a JOIN profiles f ON f.follows_id = a.profile_id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER lab_follows AFTER INSERT ON reasons REFERENCING NEW TABLE AS added EXECUTE FUNCTION relay_reasons();
CREATE OR REPLACE TRIGGER lab_follows AFTER INSERT ON dropped_reasons REFERENCING NEW TABLE AS added EXECUTE FUNCTION relay_reasons();

-- A reason that rested on the owner's private record can be passed on once public records bear it out. The owner gains no new reason then.
CREATE OR REPLACE FUNCTION relay_events() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM shared_profiles) THEN
        INSERT INTO relays (profile_id, work_id)
        SELECT DISTINCT f.id, e.work_id FROM added e JOIN alerts USING (work_id) JOIN reasons r USING (user_id, work_id)
        JOIN profiles f ON f.follows_id = r.profile_id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER lab_follows AFTER INSERT ON events REFERENCING NEW TABLE AS added EXECUTE FUNCTION relay_events();

-- The work 0 says that the profile's interests may have changed.
CREATE OR REPLACE FUNCTION relay_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO relays (profile_id, work_id) SELECT id, 0 FROM profiles WHERE follows_id = NEW.id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER lab_follows_change AFTER UPDATE OF revision ON profiles FOR EACH ROW EXECUTE FUNCTION relay_change();

CREATE OR REPLACE FUNCTION lab_forgets_profiles() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM relays WHERE profile_id IN (SELECT id FROM deleted);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER lab_follows AFTER DELETE ON profiles REFERENCING OLD TABLE AS deleted EXECUTE FUNCTION lab_forgets_profiles();
