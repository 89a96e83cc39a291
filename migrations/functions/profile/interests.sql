-- The present version of each interest that has not been removed.
CREATE OR REPLACE VIEW active_interests AS
SELECT id, profile_id, user_id, kind, value, label, work_id, known_facts, version, since, created_at, unreadable_since, removed_at AS until,
       dialect, at_pubmed
FROM interests WHERE removed_at IS NULL;

-- Every version of every interest, removed ones included. "until" is null for those that still hold.
CREATE OR REPLACE VIEW interest_versions AS
SELECT id, profile_id, user_id, kind, value, label, work_id, version, since, created_at, removed_at AS until, removed_at IS NOT NULL AS removed,
       dialect, at_pubmed
FROM interests
UNION ALL
SELECT i.id, i.profile_id, i.user_id, i.kind, v.value, v.label, v.work_id, v.version, v.since, i.created_at, v.until, false, v.dialect, v.at_pubmed
FROM earlier_versions v JOIN interests i ON i.id = v.interest_id;
