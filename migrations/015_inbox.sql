-- +goose Up
-- From here on, functions, views and triggers are in the folder "functions". These change their shape, or go.
DROP VIEW lessons, examples, seeds, novelty_history;
DROP FUNCTION merge_works, split_work;

-- The library's log. Rows are added under the identity lock, so they commit in the order of their ids.
CREATE TABLE events (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- As it was called then. It is read through work_redirects.
    work_id bigint NOT NULL,
    -- The one user whom it concerns, or null for everyone.
    owner_id bigint REFERENCES users ON DELETE CASCADE,
    cause text NOT NULL CHECK (cause IN ('arrived', 'text added', 'references added', 'revised', 'new fact', 'merged', 'split')),
    -- The work that was merged into this one, or that this one was split from.
    other_id bigint,
    -- For a new fact, those that the work had before.
    earlier_facts text[],
    at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON events (work_id);
CREATE INDEX ON events (other_id) WHERE cause = 'split';
CREATE INDEX ON events (owner_id) WHERE owner_id IS NOT NULL;
INSERT INTO events (work_id, owner_id, cause) SELECT work_id, owner_id, 'arrived' FROM arrivals WHERE NOT matched ORDER BY arrived_at, work_id;
INSERT INTO events (work_id, cause) SELECT work_id, 'new fact' FROM changed_works;
ALTER TABLE arrivals DROP matched;
DROP TABLE changed_works;

-- The owners of the other tables follow these two by triggers.
CREATE TABLE merges (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    loser_id bigint NOT NULL,
    survivor_id bigint NOT NULL,
    merged_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE TABLE splits (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    rest_id bigint NOT NULL,
    part_id bigint NOT NULL,
    split_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- Users' rows as they were before a merge moved them or folded two into one. Each names the work that it was about.
CREATE TABLE merged_rows (
    merge_id bigint NOT NULL REFERENCES merges ON DELETE CASCADE,
    user_id bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    table_name text NOT NULL,
    content jsonb NOT NULL
);
CREATE INDEX ON merged_rows (merge_id);
CREATE INDEX ON merged_rows (user_id);

-- Private works that were made without the identity lock, and that no writer has compared with the public ones yet.
CREATE TABLE reservations (
    work_id bigint PRIMARY KEY REFERENCES works ON DELETE CASCADE
);

-- Papers whose references are still to be linked, from some position on.
CREATE TABLE unlinked_references (
    paper_id bigint PRIMARY KEY REFERENCES papers ON DELETE CASCADE,
    position int NOT NULL,
    -- How many works the paper cited before it changed. Null if it is only being rebuilt, which is no event.
    cited_before int
);

-- How far each share of the readers has followed the log. A share is the users whose id leaves the remainder.
-- One with an interest is that interest alone, catching up with the time when it was removed.
CREATE TABLE shares (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    modulus int NOT NULL,
    remainder int NOT NULL,
    interest_id bigint REFERENCES interests ON DELETE CASCADE,
    last_event_id bigint NOT NULL
);
INSERT INTO shares (modulus, remainder, last_event_id) VALUES (2, 0, 0), (2, 1, 0);

-- It counts the changes to a profile's interests, so that a matcher can tell that it has read old ones.
ALTER TABLE profiles ADD revision bigint NOT NULL DEFAULT 0;

-- The row of an interest is its present version, which has held from "since" on.
ALTER TABLE interests ADD version int NOT NULL DEFAULT 1, ADD since timestamptz, ADD removed_at timestamptz,
    -- For a removed one, the last event that it was matched against.
    ADD last_event_id bigint,
    -- Set while its query cannot be read.
    ADD unreadable_since timestamptz;
UPDATE interests SET since = created_at;
ALTER TABLE interests ALTER since SET NOT NULL, ALTER since SET DEFAULT clock_timestamp();
DROP INDEX interests_profile_id_kind_coalesce_idx;
CREATE UNIQUE INDEX one_such_interest_a_profile ON interests (profile_id, kind, coalesce(work_id::text, md5(value))) WHERE removed_at IS NULL;
CREATE INDEX ON interests (profile_id) WHERE removed_at IS NOT NULL;
CREATE INDEX ON interests (profile_id, kind);
CREATE INDEX ON interests (user_id) WHERE unreadable_since IS NOT NULL;

-- What a poll has seen belongs to one version of its interest.
ALTER TABLE sightings ADD version int NOT NULL DEFAULT 1, DROP CONSTRAINT sightings_pkey, ADD PRIMARY KEY (interest_id, version, work_id);

CREATE TABLE earlier_versions (
    interest_id bigint NOT NULL REFERENCES interests ON DELETE CASCADE,
    version int NOT NULL,
    value text NOT NULL,
    label text NOT NULL,
    work_id bigint REFERENCES works DEFERRABLE,
    since timestamptz NOT NULL,
    until timestamptz NOT NULL,
    PRIMARY KEY (interest_id, version)
);
CREATE INDEX ON earlier_versions (work_id) WHERE work_id IS NOT NULL;

ALTER TABLE profile_runs DROP last_reason_id;

-- A batch of news writes a hundred thousand alerts and reasons, and checking their keys row by row would take longer
-- than all the rest. The inbox locks their users and works once for each commit instead, and clears up by triggers.
ALTER TABLE alerts DROP CONSTRAINT alerts_user_id_fkey, DROP CONSTRAINT alerts_work_id_fkey,
    DROP CONSTRAINT alerts_repeats_id_fkey, DROP CONSTRAINT alerts_digest_id_fkey, DROP CONSTRAINT alerts_status_check;
ALTER TABLE reasons DROP CONSTRAINT reasons_user_id_fkey, DROP CONSTRAINT reasons_work_id_fkey,
    DROP CONSTRAINT reasons_profile_id_fkey, DROP CONSTRAINT reasons_interest_id_fkey;

-- An alert is all that has become of one work for one user. One that has a digest stays pending: the digest says whether it was sent.
DROP INDEX alerts_user_id_idx;
ALTER TABLE alerts RENAME status TO state;
ALTER TABLE alerts ADD cause text NOT NULL DEFAULT 'found', ADD changed_at timestamptz,
    -- It has at least one reason.
    ADD listed boolean NOT NULL DEFAULT true;
UPDATE alerts SET changed_at = created_at, cause = CASE state WHEN 'held' THEN 'repeat' ELSE cause END,
    state = CASE state WHEN 'sent' THEN 'pending' ELSE state END,
    listed = EXISTS (SELECT FROM reasons r WHERE (r.user_id, r.work_id) = (alerts.user_id, alerts.work_id));
INSERT INTO alerts (user_id, work_id, state, cause, created_at, changed_at)
SELECT user_id, work_id, 'skipped', 'unrecorded', min(created_at), min(created_at) FROM reasons GROUP BY user_id, work_id
ON CONFLICT DO NOTHING;
ALTER TABLE alerts ALTER changed_at SET NOT NULL, ALTER changed_at SET DEFAULT clock_timestamp(), ALTER created_at SET DEFAULT statement_timestamp(),
    ADD CHECK (state IN ('pending', 'held', 'skipped'));
CREATE INDEX waiting_alerts ON alerts (user_id) WHERE state = 'pending' AND digest_id IS NULL AND listed;

DROP INDEX reasons_work_id_user_id_idx, reasons_user_id_idx, one_suggestion_a_profile;
ALTER TABLE reasons DROP id, DROP CONSTRAINT reasons_interest_id_work_id_key, ALTER detail TYPE json, ALTER created_at SET DEFAULT statement_timestamp();
-- A profile suggests a work once, and an interest hits it once.
CREATE UNIQUE INDEX one_such_reason ON reasons (user_id, work_id, profile_id, (CASE kind WHEN 'seed' THEN 0 ELSE interest_id END));
CREATE INDEX ON reasons (profile_id, created_at);

-- The reasons that went when an interest was changed, which come back if the change is undone.
CREATE TABLE dropped_reasons (
    user_id bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    work_id bigint NOT NULL REFERENCES works DEFERRABLE,
    -- These two may be gone. The names are as they were.
    profile_id bigint NOT NULL,
    interest_id bigint NOT NULL,
    profile_name text NOT NULL,
    interest_name text NOT NULL,
    cause text NOT NULL CHECK (cause IN ('edited', 'removed', 'profile deleted')),
    dropped_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (user_id, work_id, profile_id, interest_id)
);
CREATE INDEX ON dropped_reasons (work_id);
CREATE INDEX ON dropped_reasons (profile_id, dropped_at);

-- A delivery is one message on one channel. A digest's is written anew at each attempt, and stays once it is accepted.
-- Account mail is stored whole, and is deleted with its one-time link.
ALTER TABLE outbox RENAME TO deliveries;
ALTER TABLE deliveries DROP unsubscribe_url,
    ADD channel text NOT NULL DEFAULT 'email',
    -- The process that is handing it over.
    ADD sender text NOT NULL DEFAULT '',
    ADD accepted_at timestamptz;
UPDATE deliveries SET subject = '', text = '', html = '' WHERE digest_id IS NOT NULL;
CREATE INDEX ON deliveries (next_at) WHERE accepted_at IS NULL;

-- Deleting an account deletes its private works and what points at them in no set order.
ALTER TABLE interests ALTER CONSTRAINT interests_work_id_fkey DEFERRABLE;
ALTER TABLE sightings ALTER CONSTRAINT sightings_work_id_fkey DEFERRABLE;
ALTER TABLE notices ALTER CONSTRAINT notices_work_id_fkey DEFERRABLE;
ALTER TABLE marks ALTER CONSTRAINT marks_work_id_fkey DEFERRABLE;
ALTER TABLE upload_entries ALTER CONSTRAINT upload_entries_work_id_fkey DEFERRABLE;
