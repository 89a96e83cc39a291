-- Queues new papers for the text model. A paper that is written again keeps its vector if its title and abstract are the same.
CREATE OR REPLACE FUNCTION queue_for_encoding() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- A switch to another model cannot see the papers that are being written, so this lock makes one wait for the other.
    PERFORM FROM text_model FOR KEY SHARE;
    DELETE FROM paper_meanings WHERE paper_id = ANY (ARRAY (
        SELECT id FROM added p WHERE (SELECT text_hash FROM paper_meanings WHERE paper_id = p.id) <> md5(encoded_text(title, abstract))::uuid));
    INSERT INTO unencoded_papers SELECT id, date FROM added p WHERE (SELECT paper_id FROM meanings WHERE paper_id = p.id) IS NULL;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER meaning_follows AFTER INSERT ON papers REFERENCING NEW TABLE AS added EXECUTE FUNCTION queue_for_encoding();

-- Deletes a deleted paper's vector. A paper is rewritten by deleting and inserting it, so this waits until the commit.
CREATE OR REPLACE FUNCTION drop_meaning() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM paper_meanings WHERE paper_id = OLD.id AND NOT EXISTS (SELECT FROM papers WHERE id = OLD.id);
    RETURN NULL;
END $$;

DROP TRIGGER IF EXISTS meaning_ends ON papers;
CREATE CONSTRAINT TRIGGER meaning_ends AFTER DELETE ON papers DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION drop_meaning();
