package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"

	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
)

// The bounds of a password's length, in characters.
const (
	MinPassword = 10
	maxPassword = 1000
)

// argon2Cost is stored with each hash, so that it can be raised without locking anyone out.
type argon2Cost struct {
	memoryKiB, passes uint32
	lanes             uint8
}

// currentCost is the least that OWASP recommends for Argon2id.
var currentCost = argon2Cost{memoryKiB: 19 * 1024, passes: 2, lanes: 1}

const costFormat = "m=%d,t=%d,p=%d"

// hashing bounds the memory that a burst of sign-ins can take.
var hashing = make(chan struct{}, 4)

func (c argon2Cost) hash(password string, salt []byte) string {
	hashing <- struct{}{}
	defer func() { <-hashing }()
	key := argon2.IDKey([]byte(password), salt, c.passes, c.memoryKiB, c.lanes, 32)
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s", argon2.Version, c.memoryKiB, c.passes, c.lanes,
		base64.RawStdEncoding.EncodeToString(salt), base64.RawStdEncoding.EncodeToString(key))
}

// passwordMatches hashes the password even if nothing is stored, so that its time does not tell which addresses have accounts.
func passwordMatches(password, stored string) bool {
	cost, salt := currentCost, make([]byte, 16)
	if parts := strings.Split(stored, "$"); len(parts) == 6 {
		_, costErr := fmt.Sscanf(parts[3], costFormat, &cost.memoryKiB, &cost.passes, &cost.lanes)
		storedSalt, saltErr := base64.RawStdEncoding.DecodeString(parts[4])
		if costErr != nil || saltErr != nil {
			return false
		}
		salt = storedSalt
	}
	return subtle.ConstantTimeCompare([]byte(cost.hash(password, salt)), []byte(stored)) == 1
}

// SetPassword changes a password, and ends the user's sessions and unused links.
func SetPassword(ctx context.Context, db postgres.DB, id UserID, password string) error {
	if length := utf8.RuneCountInString(password); length < MinPassword || length > maxPassword {
		return invalid.Input("A password needs %d to %d characters. A few unrelated words make a good one.", MinPassword, maxPassword)
	}
	hash := currentCost.hash(password, []byte(rand.Text()))
	return postgres.Change(ctx, db, `
		WITH sessions AS (DELETE FROM sessions WHERE user_id = $1), links AS (DELETE FROM links WHERE user_id = $1)
		UPDATE users SET password_hash = $2 WHERE id = $1`, id, hash)
}

var errDisabled = invalid.Input("An admin has disabled this account.")

// Authenticate returns the user with this address and password. The attempt counts
// against the limits for the address and for client, the network address that it came from.
func Authenticate(ctx context.Context, db postgres.DB, email, password, client string) (User, error) {
	email, err := ParseEmail(email)
	if err != nil {
		return User{}, err
	}
	limits := signInLimits(email, client)
	if err := countAttempt(ctx, db, limits); err != nil {
		return User{}, err
	}
	found, err := postgres.One[struct {
		User
		PasswordHash string
	}](ctx, db, `SELECT password_hash, `+userColumns+` FROM users WHERE email = $1`, email)
	if err != nil && !errors.Is(err, postgres.ErrNotFound) {
		return User{}, fmt.Errorf("find the account to sign in to: %w", err)
	}
	if !passwordMatches(password, found.PasswordHash) {
		return User{}, invalid.Input("That address and password do not go together.")
	}
	if found.Disabled {
		return User{}, errDisabled
	}
	return found.User, uncountAttempt(ctx, db, limits)
}
