-- A work's language if it is known, and the user has limited their suggestions to others.
CREATE OR REPLACE FUNCTION unread_language(reader bigint, work bigint) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT p.language FROM users u, visible_papers(reader) p
    WHERE u.id = reader AND u.languages <> '{}' AND p.work_id = work AND p.language <> '' AND p.language <> ALL (u.languages)
$$;
