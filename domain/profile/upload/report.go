package upload

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// An Outcome says what became of an entry.
type Outcome string

// The outcomes. A Warning is no entry of its own: it is about the entry after it.
const (
	Added        Outcome = "added"
	AlreadyThere Outcome = "already there"
	TitleOnly    Outcome = "title only"
	Unreadable   Outcome = "unreadable"
	Warning      Outcome = "warning"
)

// An Entry is one line of the report.
type Entry struct {
	Outcome Outcome
	WorkID  library.WorkID // 0 for what is unreadable or a warning
	// Remark names the file, the line and the reason.
	Remark      string
	Collections []string
	// RecordKey names the record that it stored, if it stored one.
	RecordKey string
}

// AddEntries adds entries to the report from a position in a file on, and marks their works as the user's.
// An entry with a work gets its outcome here. The caller holds the identity lock or has pinned the works.
func (u Upload) AddEntries(ctx context.Context, tx pgx.Tx, file int64, position int, entries []Entry) error {
	works, err := postgres.Column[library.WorkID](ctx, tx, `
		WITH stepped AS (UPDATE uploads SET stepped_at = now() WHERE id = @upload),
		entry AS (
			SELECT *, row_number() OVER (PARTITION BY "WorkID" ORDER BY ordinality) > 1 AS repeated
			FROM ROWS FROM (jsonb_to_recordset(@entries) AS (
				"Outcome" text, "WorkID" bigint, "Remark" text, "Collections" text[], "RecordKey" text)) WITH ORDINALITY),
		added AS (
			INSERT INTO upload_entries (upload_id, file_id, position, outcome, work_id, remark, collections, record_key, read_before)
			SELECT @upload, @file, @position + ordinality, CASE
				WHEN "WorkID" = 0 THEN "Outcome"
				WHEN repeated OR earlier.stands THEN 'already there'
				ELSE 'added' END, nullif("WorkID", 0), "Remark", coalesce("Collections", '{}'), "RecordKey",
				coalesce(earlier.read_before, (SELECT read FROM marks WHERE user_id = @user AND work_id = "WorkID"), false)
			FROM entry, LATERAL (
				-- A paper whose topic was dropped is not there any more.
				SELECT bool_or(read_before) AS read_before,
				       bool_or(@kind = '' OR finished_at IS NULL
				       OR EXISTS (SELECT FROM interests WHERE user_id = @user AND work_id = "WorkID" AND kind = @kind)) AS stands
				FROM imported_works WHERE user_id = @user AND work_id = "WorkID" AND purpose = @purpose) earlier
			RETURNING work_id)
		SELECT work_id FROM added WHERE work_id IS NOT NULL`,
		pgx.StrictNamedArgs{"upload": u.ID, "file": file, "position": position, "entries": append([]Entry{}, entries...),
			"user": u.UserID, "purpose": u.Purpose, "kind": u.Purpose.kind()})
	if err != nil {
		return fmt.Errorf("report on an import: %w", err)
	}
	return inbox.MarkImported(ctx, tx, u.UserID, works, u.Purpose == Read)
}

// titleOnly holds for an entry e of user $2 until its abstract is found.
const titleOnly = `outcome = 'added' AND NOT EXISTS (SELECT FROM visible_papers($2) p WHERE p.work_id = e.work_id AND p.abstract <> '')`

// report is an upload's entries as they stand now.
const report = `(
	SELECT file_id, position, coalesce(work_id, 0) AS work_id, remark, collections, outcome AS stored,
	       CASE WHEN ` + titleOnly + ` THEN 'title only' ELSE outcome END AS outcome
	FROM upload_entries e WHERE upload_id = $1 AND NOT withdrawn) report`

// Counts returns how many entries have each outcome.
func (u Upload) Counts(ctx context.Context, db postgres.DB) (map[Outcome]int, error) {
	// Counted apart, those that are title only are found by one join. Grouping the report would read the whole library.
	return postgres.Value[map[Outcome]int](ctx, db, `
		WITH stored AS (SELECT outcome, count(*) FROM upload_entries WHERE upload_id = $1 AND NOT withdrawn GROUP BY outcome),
		bare AS (SELECT count(*) FROM upload_entries e WHERE upload_id = $1 AND NOT withdrawn AND `+titleOnly+`)
		SELECT coalesce(json_object_agg(outcome, count), '{}') FROM (
			SELECT outcome, sum(count) AS count FROM (
				TABLE stored UNION ALL SELECT 'title only', count FROM bare UNION ALL SELECT 'added', -count FROM bare) parts
			GROUP BY outcome) counts
		WHERE count > 0`, u.ID, u.UserID)
}

// Entries returns a page of the entries with any of the outcomes, in the order of the files. A page of size 0 is the whole list.
func (u Upload) Entries(ctx context.Context, db postgres.DB, page library.Page, outcomes ...Outcome) ([]Entry, error) {
	// Naming the outcomes as they are stored lets an index find the few remarks among many papers.
	stored := slices.Clone(outcomes)
	if slices.Contains(outcomes, TitleOnly) {
		stored = append(stored, Added)
	}
	return postgres.All[Entry](ctx, db, `
		SELECT outcome, work_id, remark, collections FROM `+report+` WHERE outcome = ANY ($3) AND stored = ANY ($6)
		ORDER BY file_id, position LIMIT nullif($4, 0) OFFSET $5`,
		u.ID, u.UserID, outcomes, page.Size, page.Offset, stored)
}
