package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"citewatch/domain/postgres"
)

// SessionLife is how long a sign-in lasts.
const SessionLife = 90 * 24 * time.Hour

// TokenHash is all that is stored of a token, so that a copy of the database signs nobody in.
// A token has 130 random bits, so a slow hash would add nothing.
func TokenHash(token string) []byte {
	hash := sha256.Sum256([]byte(token))
	return hash[:]
}

// StartSession signs a user in and returns the token for their cookie.
func StartSession(ctx context.Context, db postgres.DB, id UserID) (string, error) {
	token := rand.Text()
	return token, postgres.Exec(ctx, db, `
		INSERT INTO sessions (token_hash, user_id, expires_at) VALUES ($1, $2, now() + $3)`, TokenHash(token), id, SessionLife)
}

// BySession returns the user whom a token signs in.
func BySession(ctx context.Context, db postgres.DB, token string) (User, error) {
	return postgres.One[User](ctx, db, `
		SELECT `+userColumns+` FROM sessions JOIN users ON users.id = user_id
		WHERE token_hash = $1 AND expires_at > now() AND NOT disabled`, TokenHash(token))
}

// EndSession signs out.
func EndSession(ctx context.Context, db postgres.DB, token string) error {
	return postgres.Exec(ctx, db, `DELETE FROM sessions WHERE token_hash = $1`, TokenHash(token))
}

// Prune deletes the sessions, links, sign-on requests and counts of attempts that have expired.
func Prune(ctx context.Context, db postgres.DB) error {
	return postgres.Exec(ctx, db, `
		WITH sessions AS (DELETE FROM sessions WHERE expires_at < now()), links AS (DELETE FROM links WHERE expires_at < now()),
		     sign_ons AS (DELETE FROM sign_on_requests WHERE started_at < now() - $1::interval)
		DELETE FROM attempts WHERE expires_at < now()`, SignOnLife)
}
