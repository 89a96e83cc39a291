package token

import (
	"context"
	"errors"
	"fmt"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
)

// RequestsPerMinute is how many requests one user may make, with all their tokens and at all processes together.
const RequestsPerMinute = 600

// The reasons for which a secret opens nothing.
var (
	ErrUnknown  = errors.New("no such token")
	ErrStopped  = errors.New("the password has been replaced since the token was made")
	ErrDisabled = errors.New("the account is disabled")
)

// A Caller is whoever has shown a token that works.
type Caller struct {
	User  account.User
	Token Token
	Usage Usage
}

// Usage is how many requests a user has made in their present minute, the last included, and how much of that minute is left.
type Usage struct {
	Requests int
	ResetsIn time.Duration
}

// Exceeded reports whether the last request was one too many.
func (u Usage) Exceeded() bool { return u.Requests > RequestsPerMinute }

// Remaining returns how many more requests may be made in this minute.
func (u Usage) Remaining() int { return max(0, RequestsPerMinute-u.Requests) }

// Use returns whom a secret stands for, and counts a request of theirs. Nothing is cached, so a token ends at once.
func Use(ctx context.Context, db postgres.DB, secret string) (caller Caller, err error) {
	caller.Token, err = postgres.One[Token](ctx, db, `SELECT `+columns+` FROM api_tokens WHERE token_hash = $1`, account.TokenHash(secret))
	if err == nil {
		caller.User, err = account.Get(ctx, db, caller.Token.UserID)
	}
	switch {
	case errors.Is(err, postgres.ErrNotFound):
		return Caller{}, ErrUnknown
	case err != nil:
		return Caller{}, fmt.Errorf("find a token: %w", err)
	case caller.User.Disabled:
		return Caller{}, ErrDisabled
	case caller.Token.Stopped:
		return Caller{}, ErrStopped
	}
	// A count that a crash loses does no harm, so the request does not wait for the disk.
	caller.Usage, err = postgres.One[Usage](ctx, db, `
		WITH used AS (UPDATE api_tokens SET last_used_at = now() WHERE id = $2 AND (last_used_at > now() - interval '1 minute') IS NOT TRUE)
		INSERT INTO api_usage AS u (user_id, requests, resets_at)
		SELECT $1, 1, now() + interval '1 minute' FROM set_config('synchronous_commit', 'off', true)
		ON CONFLICT (user_id) DO UPDATE SET
			requests = CASE WHEN u.resets_at > now() THEN u.requests + 1 ELSE 1 END,
			resets_at = CASE WHEN u.resets_at > now() THEN u.resets_at ELSE excluded.resets_at END
		RETURNING requests, least(resets_at - now(), interval '1 minute') AS resets_in`, caller.User.ID, caller.Token.ID)
	if err != nil {
		return Caller{}, fmt.Errorf("count a request: %w", err)
	}
	return caller, nil
}
