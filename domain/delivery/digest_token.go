package delivery

import (
	"context"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// ByDigestToken returns the alert for a work, and its user, if the digest with this token carried it.
func ByDigestToken(ctx context.Context, db postgres.DB, token string, work library.WorkID) (account.User, inbox.Alert, error) {
	current, err := library.CurrentIDs(ctx, db, []library.WorkID{work})
	if err != nil {
		return account.User{}, inbox.Alert{}, err
	}
	// A merge keeps only one of a user's two alerts, which may be another digest's.
	id, err := postgres.Value[account.UserID](ctx, db, `
		SELECT d.user_id FROM digests d JOIN alerts a USING (user_id)
		WHERE d.rating_token = $1 AND a.work_id = $2 AND (a.digest_id = d.id OR $3 AND a.digest_id IS NOT NULL)`, token, current[0], current[0] != work)
	if err != nil {
		return account.User{}, inbox.Alert{}, err
	}
	user, err := account.Get(ctx, db, id)
	if err != nil {
		return user, inbox.Alert{}, err
	}
	alerts, _, err := inbox.List(ctx, db, user, inbox.Filter{Work: current[0]}, library.Page{})
	if err != nil {
		return user, inbox.Alert{}, err
	}
	if len(alerts) == 0 {
		return user, inbox.Alert{}, postgres.ErrNotFound
	}
	return user, alerts[0], nil
}
