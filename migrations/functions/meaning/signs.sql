-- A vector's signs are one bit for each of its numbers, set if that is positive. They are stored with every vector, to find close ones quickly.
CREATE OR REPLACE FUNCTION store_signs() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO meaning_signs VALUES (NEW.paper_id, NEW.model, array_to_string(ARRAY (SELECT (x > 0)::int FROM unnest(NEW.vector) x), '')::varbit)
    ON CONFLICT (paper_id) DO UPDATE SET model = excluded.model, signs = excluded.signs;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signs_follow AFTER INSERT OR UPDATE ON paper_meanings FOR EACH ROW EXECUTE FUNCTION store_signs();
