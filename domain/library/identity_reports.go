package library

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/text"
)

// Limits of what a user reports.
const (
	maxOpenReports = 50
	MaxReportNote  = 500 // characters
)

// ReportIdentity tells the admins that a public work is two papers or, if other is not 0, that the two works are one.
// Reporting the same again replaces the note. A merge or a split settles it.
func ReportIdentity(ctx context.Context, db postgres.DB, user account.UserID, work, other WorkID, note string) error {
	note = text.Tidy(note)
	if len([]rune(note)) > MaxReportNote {
		return invalid.Input("The note is longer than %d characters.", MaxReportNote)
	}
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		works, err := Pin(ctx, tx, []WorkID{work, other})
		if err != nil {
			return err
		}
		if works[0] == works[1] {
			return invalid.Input("That is this very paper. Give the address of the other one.")
		}
		for _, named := range works {
			if _, err := publicWork(ctx, tx, named); err != nil && named != 0 {
				return err
			}
		}
		added, err := tx.Exec(ctx, `
			INSERT INTO identity_reports (user_id, work_id, other_id, note) SELECT $1, $2, nullif($3::bigint, 0), $4
			WHERE (SELECT count(*) FROM identity_reports WHERE user_id = $1 AND (work_id, coalesce(other_id, 0)) <> ($2, $3)) < $5
			ON CONFLICT (user_id, work_id, other_id) DO UPDATE SET note = excluded.note`, user, works[0], works[1], note, maxOpenReports)
		if err == nil && added.RowsAffected() == 0 {
			return invalid.Input("You have %d reports that no admin has looked at yet. Wait for those first.", maxOpenReports)
		}
		return err
	})
}

// A IdentityQuestion is what one or more users have reported: that Work is two papers or, with an Other, that the two are one.
type IdentityQuestion struct {
	WorkID, OtherID WorkID
	Work, Other     Paper `db:"-"`
	Reporters       int
	Notes           []string
	Since           time.Time
}

// IdentityQuestions returns a page of the open ones, the most reported first.
func IdentityQuestions(ctx context.Context, db postgres.DB, page Page) ([]IdentityQuestion, error) {
	questions, err := postgres.All[IdentityQuestion](ctx, db, `
		SELECT least(work_id, other_id) AS work_id, CASE WHEN other_id IS NULL THEN 0 ELSE greatest(work_id, other_id) END AS other_id,
		       count(DISTINCT user_id) AS reporters, array_remove(array_agg(note ORDER BY id), '') AS notes, min(created_at) AS since
		FROM identity_reports GROUP BY 1, 2 ORDER BY reporters DESC, since, 1, 2 LIMIT $1 OFFSET $2`, page.Size, page.Offset)
	if err != nil {
		return nil, fmt.Errorf("list what users have reported: %w", err)
	}
	var works []WorkID
	for _, q := range questions {
		works = append(works, q.WorkID, q.OtherID)
	}
	papers, err := Papers(ctx, db, Public, works)
	for i, q := range questions {
		questions[i].Work, questions[i].Other = papers[q.WorkID], papers[q.OtherID]
	}
	return questions, err
}

// CountIdentityQuestions returns how many are open.
func CountIdentityQuestions(ctx context.Context, db postgres.DB) (int, error) {
	return postgres.Value[int](ctx, db, `SELECT count(DISTINCT (least(work_id, other_id), greatest(work_id, other_id))) FROM identity_reports`)
}

// DismissIdentityQuestion closes a question and changes nothing.
func DismissIdentityQuestion(ctx context.Context, db postgres.DB, work, other WorkID) error {
	return postgres.Exec(ctx, db, `DELETE FROM identity_reports WHERE (work_id, coalesce(other_id, 0)) IN (($1, $2), ($2, $1))`, work, other)
}
