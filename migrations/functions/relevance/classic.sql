-- A stem weighs (0.5 + 0.5 tf/tfmax) ln(N/n), over the vector's length.
-- A stem that only private papers have counts as being in one paper.
CREATE OR REPLACE FUNCTION tfidf_vectors(ids bigint[])
RETURNS TABLE (paper_id bigint, stem text, weight float8) LANGUAGE sql STABLE AS $$
    SELECT p.paper_id, v.stem, v.weight
    FROM paper_terms p, LATERAL (
        SELECT stem, raw / sqrt(sum(raw * raw) OVER ()) AS weight
        FROM (
            SELECT t.stem, (0.5::float8 + 0.5::float8 * t.count / p.counts[1]) * ln(
                (SELECT greatest(papers, 1)::float8 FROM library_size)
                / greatest((SELECT papers FROM terms WHERE terms.stem = t.stem), 1)) AS raw
            FROM unnest(p.stems, p.counts) t (stem, count) OFFSET 0
        ) weighed
        WHERE raw > 0
    ) v
    WHERE p.paper_id = ANY (ids)
$$;

-- The dot product of each seed with each paper. Pairs that score 0 are left out.
CREATE OR REPLACE FUNCTION tfidf_scores(seeds bigint[], papers bigint[])
RETURNS TABLE (seed_id bigint, paper_id bigint, score float8) LANGUAGE sql STABLE
-- The planner cannot know how long the vectors are, and would compare them term by term.
SET enable_mergejoin = off SET enable_sort = off AS $$
    WITH seed AS MATERIALIZED (SELECT * FROM tfidf_vectors(seeds)),
         paper AS MATERIALIZED (SELECT * FROM tfidf_vectors(papers))
    SELECT seed.paper_id, paper.paper_id, sum(seed.weight * paper.weight)
    FROM seed JOIN paper USING (stem)
    GROUP BY seed.paper_id, paper.paper_id
$$;

-- Each work that both papers cite adds 1/n, where n public papers cite it.
-- A private paper is not counted, but n is never less than the two being compared.
CREATE OR REPLACE FUNCTION ccidf_scores(seeds bigint[], papers bigint[])
RETURNS TABLE (seed_id bigint, paper_id bigint, score float8) LANGUAGE sql STABLE AS $$
    WITH seed AS MATERIALIZED (
        SELECT c.paper_id, c.cited_id,
               1::float8 / greatest((SELECT count(*) FROM citations n WHERE n.cited_id = c.cited_id AND n.public), 2) AS weight
        FROM citations c WHERE c.paper_id = ANY (seeds))
    SELECT seed.paper_id, paper.paper_id, sum(seed.weight)
    FROM seed JOIN citations paper USING (cited_id)
    WHERE paper.paper_id = ANY (papers)
    GROUP BY seed.paper_id, paper.paper_id
$$;

CREATE OR REPLACE FUNCTION seed_scores(seeds bigint[], papers bigint[])
RETURNS TABLE (seed_id bigint, paper_id bigint, tfidf float8, ccidf float8) LANGUAGE sql STABLE AS $$
    SELECT seed_id, paper_id, coalesce(t.score, 0), coalesce(c.score, 0)
    FROM tfidf_scores(seeds, papers) t FULL JOIN ccidf_scores(seeds, papers) c USING (seed_id, paper_id)
$$;

-- For psql: SELECT tfidf(12, 34), ccidf(12, 34), with the numbers in the papers' addresses.
CREATE OR REPLACE FUNCTION tfidf(a bigint, b bigint) RETURNS float8 LANGUAGE sql STABLE AS $$
    SELECT coalesce(sum(score), 0) FROM tfidf_scores(ARRAY[a], ARRAY[b])
$$;

CREATE OR REPLACE FUNCTION ccidf(a bigint, b bigint) RETURNS float8 LANGUAGE sql STABLE AS $$
    SELECT coalesce(sum(score), 0) FROM ccidf_scores(ARRAY[a], ARRAY[b])
$$;
