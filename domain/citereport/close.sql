-- The papers of a period that are very close to one of some earlier papers and cite none of the subject's works, each with its closest.
-- Only those that share most of a paper's heaviest stems are scored.
-- A common stem is passed over, so the cost does not grow with the library.
WITH heavy AS MATERIALIZED (
    SELECT * FROM (
        SELECT v.paper_id AS own_id, stem, weight, row_number() OVER (PARTITION BY v.paper_id ORDER BY weight DESC, stem) AS place
        FROM tfidf_vectors(@own::bigint[]) v JOIN terms USING (stem)
        WHERE terms.papers <= @commonest AND (terms.papers > 1 OR NOT EXISTS (SELECT FROM works WHERE id = v.paper_id))) ranked
    WHERE place <= @stems
), having_stem AS MATERIALIZED (
    SELECT stem, w.* FROM (SELECT DISTINCT stem FROM heavy) s, LATERAL (
        SELECT paper_id, work_id, date FROM paper_words
        WHERE lexemes @@ format('%L | %L', 'T' || stem, 'A' || stem)::tsquery AND coalesce(owner_id, @viewer) = @viewer OFFSET 0) w
    WHERE date <> '' AND left(date || '-01-01', 10) BETWEEN @from AND @until AND work_id NOT IN (SELECT unnest(@works::bigint[]))
), pairs AS MATERIALIZED (
    SELECT own_id, paper_id FROM (
        SELECT own_id, paper_id, row_number() OVER (PARTITION BY own_id ORDER BY sum(weight * weight) DESC, paper_id) AS place
        FROM heavy JOIN having_stem h USING (stem)
        WHERE h.date > (SELECT date FROM papers WHERE id = own_id) GROUP BY own_id, paper_id) ranked
    WHERE place <= @candidates
      AND NOT EXISTS (SELECT FROM citations c WHERE c.paper_id = ranked.paper_id AND c.cited_id IN (SELECT unnest(@works::bigint[])))
), closest AS (
    SELECT DISTINCT ON (paper_id) own_id, paper_id, score
    FROM tfidf_scores(ARRAY (SELECT DISTINCT own_id FROM pairs), ARRAY (SELECT DISTINCT paper_id FROM pairs)) s (own_id, paper_id, score)
    JOIN pairs USING (own_id, paper_id) WHERE score >= @floor ORDER BY paper_id, score DESC, own_id
)
SELECT p.work_id, p.authors, own.work_id AS own_work, score,
       (SELECT count(*) FROM citations a JOIN citations b USING (cited_id) WHERE a.paper_id = p.id AND b.paper_id = own.id) AS shared_references,
       -- A list of OpenAlex's ids can name only a work whose id is known.
       EXISTS (SELECT FROM citations WHERE paper_id = p.id) AND NOT EXISTS (SELECT FROM unlinked_references WHERE paper_id = p.id)
       AND (EXISTS (SELECT FROM work_keys WHERE work_id = own.work_id AND starts_with(key, 'openalex:'))
            OR EXISTS (SELECT FROM citations WHERE paper_id = p.id AND reference->>'openalex' IS NULL)) AS references_known
FROM closest JOIN visible_papers(@viewer) p ON p.id = paper_id JOIN papers own ON own.id = own_id
ORDER BY score DESC, p.id
