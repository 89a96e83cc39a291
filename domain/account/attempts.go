package account

import (
	"context"
	"errors"
	"fmt"
	"time"

	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
)

// ErrTooManyAttempts is in the chain of the error for a refused attempt.
var ErrTooManyAttempts = errors.New("too many attempts")

const attemptWindow = 15 * time.Minute

// How many attempts are allowed in one attemptWindow. A client is a network address, and may be a whole campus.
const (
	// The limit for one address from one client is the tightest, so that a stranger's guesses do not easily lock out the owner.
	maxSignInsForAddressFromClient = 10
	maxSignInsForAddress           = 100
	maxSignInsFromClient           = 200
	maxSignOnsFromClient           = 1000
	maxMailsToAddress              = 5
	maxMailsFromClient             = 100
	maxLabInvitationsToAddress     = 5
	maxLabInvitationsFromUser      = 400 // enough to fill two labs
	maxPapersSentByUser            = 500
)

// A limit is how many attempts may be counted under a key.
type limit struct {
	key     string
	allowed int
}

func signInLimits(email, client string) []limit {
	return []limit{
		{"sign-in " + email + " from " + client, maxSignInsForAddressFromClient},
		{"sign-in from " + client, maxSignInsFromClient},
		{"sign-in " + email, maxSignInsForAddress},
	}
}

func signOnLimits(client string) []limit {
	return []limit{{"sign-on from " + client, maxSignOnsFromClient}}
}

// CountMailRequest counts a request that sends a link to an address, and refuses it beyond the limits.
func CountMailRequest(ctx context.Context, db postgres.DB, email, client string) error {
	return countAttempt(ctx, db, []limit{{"mail to " + email, maxMailsToAddress}, {"mail from " + client, maxMailsFromClient}})
}

// CountInvitations counts a user's invitations to labs, and refuses them beyond the limits. An address counts whether or not it has an account.
func CountInvitations(ctx context.Context, db postgres.DB, user UserID, addresses []string) error {
	var limits []limit
	for _, address := range addresses {
		limits = append(limits,
			limit{fmt.Sprint("invitations from user ", user), maxLabInvitationsFromUser},
			limit{fmt.Sprint("invitations to ", address, " from user ", user), maxLabInvitationsToAddress})
	}
	return countAttempt(ctx, db, limits)
}

// CountSentPaper counts a paper that a user sends to one colleague, and refuses it beyond the limit.
func CountSentPaper(ctx context.Context, db postgres.DB, user UserID) error {
	return countAttempt(ctx, db, []limit{{fmt.Sprint("papers from user ", user), maxPapersSentByUser}})
}

// countAttempt refuses an attempt that exceeds a limit. It comes before the attempt is judged, so that parallel guesses all count.
func countAttempt(ctx context.Context, db postgres.DB, limits []limit) error {
	for _, l := range limits {
		count, err := postgres.Value[int](ctx, db, `
			INSERT INTO attempts AS a (key, count, expires_at) VALUES ($1, 1, now() + $2)
			ON CONFLICT (key) DO UPDATE SET
				count = CASE WHEN a.expires_at > now() THEN a.count + 1 ELSE 1 END,
				expires_at = CASE WHEN a.expires_at > now() THEN a.expires_at ELSE excluded.expires_at END
			RETURNING count`, l.key, attemptWindow)
		if err != nil {
			return fmt.Errorf("count an attempt: %w", err)
		}
		if count > l.allowed {
			return invalid.Input("There have been %w. Try again in %.0f minutes.", ErrTooManyAttempts, attemptWindow.Minutes())
		}
	}
	return nil
}

// uncountAttempt takes back an attempt that has succeeded, since only failures are limited.
func uncountAttempt(ctx context.Context, db postgres.DB, limits []limit) error {
	for _, l := range limits {
		if err := postgres.Exec(ctx, db, `UPDATE attempts SET count = count - 1 WHERE key = $1`, l.key); err != nil {
			return fmt.Errorf("take back an attempt: %w", err)
		}
	}
	return nil
}

// liftSignInLock forgets the guesses at an address's password. The limits of the clients that made them stay.
func liftSignInLock(ctx context.Context, db postgres.DB, email string) error {
	return postgres.Exec(ctx, db, `DELETE FROM attempts WHERE key = $1 OR starts_with(key, $1 || ' from ')`, "sign-in "+email)
}

// forgetAttempts deletes the counts that name a user's address, or one that they were changing to. An address is one word of a key.
func forgetAttempts(ctx context.Context, db postgres.DB, user User) error {
	return postgres.Exec(ctx, db, `
		DELETE FROM attempts WHERE string_to_array(key, ' ') && (ARRAY(SELECT email FROM links WHERE user_id = $1) || $2::text)`, user.ID, user.Email)
}
