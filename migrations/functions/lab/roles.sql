-- The members of each lab. While all its managers' accounts are disabled, the member who has been there longest stands in for them.
CREATE OR REPLACE VIEW lab_roles AS
SELECT m.lab_id, m.user_id, m.manager OR m.user_id = (
    SELECT user_id FROM lab_members JOIN users u ON u.id = user_id WHERE lab_id = m.lab_id
    ORDER BY disabled, NOT manager, joined_at LIMIT 1) AS manager
FROM lab_members m;
