-- Each event with the works that it is about today: the one that its own has merged into, and any split off since.
CREATE OR REPLACE VIEW work_events AS
SELECT e.id, about.work_id, e.owner_id, e.cause, e.earlier_facts
FROM events e LEFT JOIN work_redirects r ON r.old_id = e.work_id, LATERAL (
    SELECT coalesce(r.work_id, e.work_id)
    UNION
    SELECT coalesce((SELECT work_id FROM work_redirects WHERE old_id = later.work_id), later.work_id) FROM events later
    WHERE later.cause = 'split' AND later.other_id IN (e.work_id, r.work_id) AND later.id > e.id
) about (work_id);
