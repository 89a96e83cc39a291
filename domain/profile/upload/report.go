package upload

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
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
}

// Account adds entries to the report from a position in a file on, and marks their works as the user's.
// An entry with a work gets its outcome here. The caller holds the identity lock or has pinned the works.
func (u Upload) Account(ctx context.Context, tx pgx.Tx, file int64, position int, entries []Entry) error {
	works, err := postgres.Column[library.WorkID](ctx, tx, `
		WITH stepped AS (UPDATE uploads SET stepped_at = now() WHERE id = $1),
		entry AS (
			SELECT *, row_number() OVER (PARTITION BY "WorkID" ORDER BY ordinality) > 1 AS repeated
			FROM ROWS FROM (jsonb_to_recordset($4) AS ("Outcome" text, "WorkID" bigint, "Remark" text, "Collections" text[])) WITH ORDINALITY),
		added AS (
			INSERT INTO upload_entries
			SELECT $1, $2, $3 + ordinality, CASE
				WHEN "WorkID" = 0 THEN "Outcome"
				WHEN repeated OR EXISTS (SELECT FROM upload_entries e JOIN uploads u ON u.id = e.upload_id
				                         WHERE e.work_id = "WorkID" AND u.user_id = $5 AND u.purpose = $6) THEN 'already there'
				ELSE 'added' END, nullif("WorkID", 0), "Remark", coalesce("Collections", '{}')
			FROM entry RETURNING work_id)
		SELECT work_id FROM added WHERE work_id IS NOT NULL`, u.ID, file, position, append([]Entry{}, entries...), u.UserID, u.Purpose)
	if err != nil {
		return fmt.Errorf("report on an import: %w", err)
	}
	return inbox.MarkImported(ctx, tx, u.UserID, works, u.Purpose == Read)
}

// report is an upload's entries as they stand now: one that is title only stops being so when its abstract is found.
const report = `(
	SELECT file_id, position, coalesce(work_id, 0) AS work_id, remark, collections, CASE
		WHEN outcome = 'added' AND NOT EXISTS (SELECT FROM visible_papers($2) p WHERE p.work_id = e.work_id AND p.abstract <> '') THEN 'title only'
		ELSE outcome END AS outcome
	FROM upload_entries e WHERE upload_id = $1) report`

// Counts returns how many entries have each outcome.
func (u Upload) Counts(ctx context.Context, db postgres.DB) (map[Outcome]int, error) {
	return postgres.Value[map[Outcome]int](ctx, db, `
		SELECT coalesce(json_object_agg(outcome, count), '{}') FROM (SELECT outcome, count(*) FROM `+report+` GROUP BY outcome) counts`, u.ID, u.UserID)
}

// Entries returns a page of the entries with any of the outcomes, in the order of the files. A page of size 0 is the whole list.
func (u Upload) Entries(ctx context.Context, db postgres.DB, page library.Page, outcomes ...Outcome) ([]Entry, error) {
	return postgres.All[Entry](ctx, db, `
		SELECT outcome, work_id, remark, collections FROM `+report+` WHERE outcome = ANY ($3) ORDER BY file_id, position LIMIT nullif($4, 0) OFFSET $5`,
		u.ID, u.UserID, outcomes, page.Size, page.Offset)
}

// DropTopic takes the seeds that the upload added out of a profile, and deletes the profile if nothing else is in it.
func (u Upload) DropTopic(ctx context.Context, tx pgx.Tx, id profile.ID) error {
	interests, err := profile.Interests(ctx, tx, u.UserID, id)
	if err != nil {
		return err
	}
	added, err := postgres.Value[map[library.WorkID]bool](ctx, tx, `
		SELECT coalesce(json_object_agg(work_id, true), '{}') FROM upload_entries WHERE upload_id = $1 AND outcome = $2`, u.ID, Added)
	if err != nil {
		return fmt.Errorf("list what an import added: %w", err)
	}
	seeds := slices.DeleteFunc(slices.Clone(interests), func(i profile.Interest) bool {
		return i.Kind != profile.Seed || !added[i.WorkID] || i.Since.Before(u.CreatedAt)
	})
	if len(seeds) == len(interests) {
		return edit.DeleteProfile(ctx, tx, u.UserID, id)
	}
	return edit.Remove(ctx, tx, u.UserID, seeds...)
}
