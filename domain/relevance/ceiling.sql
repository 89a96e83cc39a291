-- What each of the profiles $1 has suggested since the background's week began.
-- The week stands for all those, up to $2, since the news before it. The run that began it may have brought its news some hours earlier.
WITH week AS MATERIALIZED (
    SELECT taken_at AS began, least(greatest(round(extract(epoch FROM now() - (
        SELECT max(arrived_at) FROM arrivals WHERE owner_id IS NULL AND arrived_at < taken_at - interval '12 hours'
    )) / extract(epoch FROM interval '7 days')), 1), $2::int)::float8 AS weeks
    -- A reindex that has just ended leaves no date, and the next match begins a new week.
    FROM (SELECT CASE WHEN isfinite(taken_at) THEN taken_at ELSE now() END AS taken_at FROM background) b)
SELECT p.id AS profile_id, p.amount, weeks, scores
FROM week, profiles p, LATERAL (
    SELECT array_agg(coalesce((detail->>'score')::real, 0)) AS scores
    FROM reasons WHERE profile_id = p.id AND kind = 'seed' AND created_at >= began) suggested
WHERE p.id = ANY ($1) ORDER BY p.id
