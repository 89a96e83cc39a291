// Package account keeps users and the ways in which they sign in: passwords, sessions, one-time links and single sign-on.
// It also keeps each user's schedule and preferences, and the admins' settings.
package account

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/mail"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
)

// UserID identifies a user.
type UserID int64

// A User is someone with an account.
type User struct {
	ID        UserID
	Email     string
	Admin     bool
	Confirmed bool
	Disabled  bool
	// Bounce is what the mail server said when it refused the address, which pauses its digests.
	Bounce string
	// TakesMail says whether digests may be sent to the user.
	TakesMail bool
	Schedule
	NextDigestAt     time.Time
	UnsubscribeToken string
	CreatedAt        time.Time
}

const userColumns = `users.id, users.email, admin, confirmed, disabled, bounce, takes_mail, cadence, digest_hour AS hour, digest_weekday AS weekday,
	time_zone, next_digest_at, unsubscribe_token, users.created_at`

// maxEmailBytes is SMTP's limit.
const maxEmailBytes = 254

// defaultDigestHour has the digest there before the working day. It is also the default of users.digest_hour.
const defaultDigestHour = 7

// ParseEmail returns an address in the one spelling that accounts use.
func ParseEmail(typed string) (string, error) {
	address, err := mail.ParseAddress(strings.TrimSpace(typed))
	if err != nil || len(address.Address) > maxEmailBytes || strings.ContainsAny(address.Address, ` "(),:;<>\`) {
		return "", invalid.Input("“%s” is not an email address. Write it as name@example.org.", typed)
	}
	return strings.ToLower(address.Address), nil
}

// A NewUser is an account to create. It starts with a daily digest.
type NewUser struct {
	Email            string
	Admin, Confirmed bool
	// TimeZone is a guess, such as the browser's, and is ignored if it is not a known zone.
	TimeZone string
}

// Create adds an account that has no password yet, and ends the invitations to its address.
func Create(ctx context.Context, db postgres.DB, n NewUser) (User, error) {
	email, err := ParseEmail(n.Email)
	if err != nil {
		return User{}, err
	}
	schedule := Schedule{Cadence: Daily, Hour: defaultDigestHour, Weekday: time.Monday, TimeZone: n.TimeZone}
	zoneKnown := schedule.Check() == nil
	if !zoneKnown {
		schedule.TimeZone = "UTC"
	}
	user, err := postgres.One[User](ctx, db, `
		WITH invitations AS (DELETE FROM links WHERE email = $1 AND `+isInvitation+`)
		INSERT INTO users (email, admin, confirmed, time_zone, next_digest_at, unsubscribe_token, time_zone_known)
		VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING `+userColumns,
		email, n.Admin, n.Confirmed, schedule.TimeZone, schedule.Next(time.Now()), rand.Text(), zoneKnown)
	return user, explainTaken(err, email)
}

func explainTaken(err error, email string) error {
	if postgres.IsDuplicate(err) {
		return invalid.Input("%s already has an account.", email)
	}
	return err
}

// Get returns a user.
func Get(ctx context.Context, db postgres.DB, id UserID) (User, error) {
	return postgres.One[User](ctx, db, `SELECT `+userColumns+` FROM users WHERE id = $1`, id)
}

// ByEmail returns the user with an address.
func ByEmail(ctx context.Context, db postgres.DB, typed string) (User, error) {
	email, err := ParseEmail(typed)
	if err != nil {
		return User{}, err
	}
	user, err := postgres.One[User](ctx, db, `SELECT `+userColumns+` FROM users WHERE email = $1`, email)
	if err != nil {
		return User{}, fmt.Errorf("find the account of %s: %w", email, err)
	}
	return user, nil
}

// List returns the users whose address contains part, at most limit of them. Those whose mail bounces come first.
func List(ctx context.Context, db postgres.DB, part string, offset, limit int) ([]User, error) {
	return postgres.All[User](ctx, db, `SELECT `+userColumns+` FROM users WHERE strpos(email, $1) > 0 ORDER BY bounce = '', email LIMIT $2 OFFSET $3`,
		strings.ToLower(strings.TrimSpace(part)), limit, offset)
}

// Delete removes an account, and with it every row that is the user's. It is the last step of userdata.Delete.
func Delete(ctx context.Context, tx pgx.Tx, user User) error {
	// The user's rows refer to each other, and the cascades delete them in no particular order.
	if err := postgres.Exec(ctx, tx, `SET CONSTRAINTS ALL DEFERRED`); err != nil {
		return err
	}
	if err := forgetAttempts(ctx, tx, user); err != nil {
		return fmt.Errorf("forget a user's attempts: %w", err)
	}
	return postgres.Change(ctx, tx, `WITH links AS (DELETE FROM links WHERE email = $2) DELETE FROM users WHERE id = $1`, user.ID, user.Email)
}

// HasAdmin reports whether the installation has been set up.
func HasAdmin(ctx context.Context, db postgres.DB) (bool, error) {
	return postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM users WHERE admin)`)
}
