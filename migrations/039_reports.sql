-- +goose Up
-- News was still waiting to be matched for its user when it was opened, so it cannot say that a profile found nothing.
ALTER TABLE digests ADD matching_behind boolean NOT NULL DEFAULT false;

-- Set for a message that tells a member of changes in their labs. It is written from these when it is sent.
ALTER TABLE deliveries ADD lab_changes jsonb;
CREATE INDEX ON deliveries (recipient) WHERE lab_changes IS NOT NULL;
