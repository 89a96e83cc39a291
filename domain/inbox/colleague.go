package inbox

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// Colleague is the kind of reason for a paper that someone has sent. It belongs to no profile.
const Colleague profile.Kind = "colleague"

// colleagueStrength sorts a paper that a person has picked before all that the matcher found.
const colleagueStrength = 1000

// Recommend puts a work into a user's inbox with a colleague's note. It reports false, and changes nothing, if the user already has the work.
func Recommend(ctx context.Context, tx pgx.Tx, user account.UserID, work library.WorkID, sender account.UserID, note string) (bool, error) {
	record, err := RecordOf(ctx, tx, user, work)
	if err != nil {
		return false, err
	}
	answered, err := postgres.Value[bool](ctx, tx, `SELECT EXISTS (SELECT FROM answered_works WHERE user_id = $1 AND work_id = $2)`, user, work)
	if err != nil {
		return false, fmt.Errorf("find out whether work %d is saved or rated: %w", work, err)
	}
	inInbox := record.Listed && record.State != StateHeld
	dealtWith := answered || record.Known != ""
	if inInbox || dealtWith || record.Digest != 0 {
		return false, nil
	}
	reason := Reason{Explanation: profile.Explanation{Kind: Colleague}, SenderID: sender, Note: note}
	return true, makePending(ctx, tx, user, work, Recommended, []Finding{{WorkID: work, Reason: reason}})
}

// Unrecommend takes back what a colleague has sent. It reports whether the paper stays because a digest has taken it.
func Unrecommend(ctx context.Context, tx pgx.Tx, user account.UserID, work library.WorkID, sender account.UserID) (stays bool, err error) {
	stays, err = postgres.Value[bool](ctx, tx, `
		WITH alert AS (SELECT digest_id IS NOT NULL AS taken FROM alerts WHERE user_id = $1 AND work_id = $2),
		withdrawn AS (DELETE FROM reasons WHERE `+sentBy+` AND NOT (TABLE alert))
		SELECT EXISTS (SELECT FROM reasons WHERE `+sentBy+` AND (TABLE alert))`, user, work, Colleague, sender)
	if err != nil {
		return false, fmt.Errorf("take back work %d: %w", work, err)
	}
	// A paper that has other reasons could be sent only because it was held back. If one of those is a hit by now, reconcile releases it.
	if err := postgres.Exec(ctx, tx, `
		UPDATE alerts SET state = $3, cause = $4, changed_at = clock_timestamp()
		WHERE (user_id, work_id, cause) = ($1, $2, $5) AND digest_id IS NULL AND repeats_id IS NOT NULL
		AND (SELECT bool_and(kind <> $6) FROM reasons WHERE user_id = $1 AND work_id = $2)`,
		user, work, StateHeld, Repeat, Recommended, Colleague); err != nil {
		return false, fmt.Errorf("hold back work %d again: %w", work, err)
	}
	return stays, reconcile(ctx, tx, user, []library.WorkID{work})
}

// sentBy picks the reasons of kind $3 that the colleague $4 gave user $1 for work $2.
const sentBy = `(user_id, work_id, kind) = ($1, $2, $3) AND (detail->>'sender_id')::bigint = $4`

// senderAddress is the present address of whoever sent the reason r, while they are in a lab with its user.
const senderAddress = `CASE r.kind WHEN '` + string(Colleague) + `' THEN (
	SELECT email FROM users u WHERE u.id = (r.detail->>'sender_id')::bigint AND EXISTS (
		SELECT FROM lab_members theirs JOIN lab_members own USING (lab_id) WHERE theirs.user_id = u.id AND own.user_id = r.user_id)) END`

// SentNotes returns what colleagues wrote when they sent the paper.
func (a Alert) SentNotes() (notes []string) {
	for _, r := range a.Reasons {
		if r.Note != "" {
			notes = append(notes, r.Note)
		}
	}
	return notes
}
