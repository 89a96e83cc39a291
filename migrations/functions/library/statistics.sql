-- The statistics count public papers only. These triggers keep them exact.
CREATE OR REPLACE FUNCTION count_terms() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    step int := CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END;
BEGIN
    IF EXISTS (SELECT FROM changed WHERE public) THEN
        INSERT INTO terms (stem, papers)
        SELECT stem, step * count(*) FROM changed, unnest(stems) stem WHERE public GROUP BY stem
        ON CONFLICT (stem) DO UPDATE SET papers = terms.papers + excluded.papers;
        UPDATE library_size SET papers = papers + step * (SELECT count(*) FROM changed WHERE public);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER count_added AFTER INSERT ON paper_terms
    REFERENCING NEW TABLE AS changed EXECUTE FUNCTION count_terms();
CREATE OR REPLACE TRIGGER count_removed AFTER DELETE ON paper_terms
    REFERENCING OLD TABLE AS changed EXECUTE FUNCTION count_terms();
