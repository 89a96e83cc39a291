// Package token keeps the personal tokens that open the API, and counts the requests that are made with them.
// Replacing a user's password stops their tokens: see migrations/functions/token.
package token

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/text"
)

// ID identifies a token without giving it away.
type ID int64

// A Token is a personal API token, without its secret.
type Token struct {
	ID       ID
	UserID   account.UserID
	Name     string
	ReadOnly bool
	// Stopped is set if the user's password has been replaced since it was made. It then opens nothing.
	Stopped    bool
	CreatedAt  time.Time
	LastUsedAt *time.Time
}

// Limits for one user.
const (
	MaxTokens     = 50
	MaxNameLength = 100
)

// prefix lets a person, or a scanner of code, tell what a stray secret opens.
const prefix = "cw_"

const columns = `id, user_id, name, read_only, stopped, created_at, last_used_at`

// Create makes a token and returns its secret, which cannot be had again. It takes the place of a stopped token of the same name.
func Create(ctx context.Context, db postgres.DB, user account.UserID, name string, readOnly bool) (secret string, err error) {
	if name = text.Tidy(name); name == "" || utf8.RuneCountInString(name) > MaxNameLength {
		return "", invalid.Input("A token needs a name of at most %d characters.", MaxNameLength)
	}
	secret = prefix + rand.Text()
	err = account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		if err := postgres.Exec(ctx, tx, `DELETE FROM api_tokens WHERE user_id = $1 AND lower(name) = lower($2) AND stopped`, user, name); err != nil {
			return err
		}
		existing, err := List(ctx, tx, user)
		if err != nil {
			return err
		}
		if len(existing) >= MaxTokens {
			return invalid.Input("An account can have %d tokens. Revoke one first.", MaxTokens)
		}
		return postgres.Exec(ctx, tx, `INSERT INTO api_tokens (user_id, name, token_hash, read_only) VALUES ($1, $2, $3, $4)`,
			user, name, account.TokenHash(secret), readOnly)
	})
	switch {
	case postgres.IsDuplicate(err):
		return "", invalid.Input("There is already a token called “%s”. Choose another name, or revoke that one first.", name)
	case err != nil:
		return "", fmt.Errorf("make a token: %w", err)
	}
	return secret, nil
}

// CreateNumbered is like Create, but if the name is taken it tries "name 2", "name 3" and so on.
func CreateNumbered(ctx context.Context, db postgres.DB, user account.UserID, name string, readOnly bool) (secret string, err error) {
	err = account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		existing, err := List(ctx, tx, user)
		if err != nil {
			return err
		}
		free := name
		hasName := func(t Token) bool { return !t.Stopped && strings.EqualFold(t.Name, free) }
		for number := 2; slices.ContainsFunc(existing, hasName); number++ {
			free = fmt.Sprint(name, " ", number)
		}
		secret, err = Create(ctx, tx, user, free, readOnly)
		return err
	})
	return secret, err
}

// List returns a user's tokens, the latest first.
func List(ctx context.Context, db postgres.DB, user account.UserID) ([]Token, error) {
	tokens, err := postgres.All[Token](ctx, db, `SELECT `+columns+` FROM api_tokens WHERE user_id = $1 ORDER BY id DESC`, user)
	if err != nil {
		return nil, fmt.Errorf("list tokens: %w", err)
	}
	return tokens, nil
}

// Revoke deletes one of a user's tokens, and returns what it was.
func Revoke(ctx context.Context, db postgres.DB, user account.UserID, id ID) (Token, error) {
	revoked, err := postgres.One[Token](ctx, db, `DELETE FROM api_tokens WHERE user_id = $1 AND id = $2 RETURNING `+columns, user, id)
	if err != nil {
		return Token{}, fmt.Errorf("revoke token %d: %w", id, err)
	}
	return revoked, nil
}
