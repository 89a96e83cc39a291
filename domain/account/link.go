package account

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
)

// A Purpose says what a one-time link does.
type Purpose string

// The purposes of links.
const (
	SetUp   Purpose = "set-up"  // creates the first admin
	Invite  Purpose = "invite"  // creates an account for the link's address
	SignUp  Purpose = "sign-up" // the same, for someone who asked for it while sign-up is open
	Reset   Purpose = "reset"   // sets a user's password
	Confirm Purpose = "confirm" // makes the link's address the user's confirmed one
	SignIn  Purpose = "sign-in"
)

// Life returns how long a link of this purpose works.
func (p Purpose) Life() time.Duration {
	if p == Invite || p == SignUp || p == Confirm {
		return 7 * 24 * time.Hour
	}
	return 24 * time.Hour
}

// IsInvitation reports whether a link of this purpose opens an account for the address that it was sent to.
func (p Purpose) IsInvitation() bool { return p == Invite || p == SignUp }

// A Link lets whoever holds its token do one thing, once.
type Link struct {
	Purpose Purpose
	UserID  UserID // 0 if the account does not exist yet
	Email   string
	Inviter UserID // the admin who sent an invitation
	// AccountEmail is the address that the user has now. A stored link is always read with it.
	AccountEmail string
}

// ChangesAddress reports whether the link gives its user a new address, rather than confirming the one that they have.
func (l Link) ChangesAddress() bool {
	return l.Purpose == Confirm && l.AccountEmail != "" && l.AccountEmail != l.Email
}

// ErrNeedsSession refuses a change of address to anyone who is not signed in to its account.
var ErrNeedsSession = errors.New("only the account's own session can change its address")

// CheckHolder returns ErrNeedsSession if holding the link is not enough. A new address may be mistyped, and so be a stranger's.
func (l Link) CheckHolder(signedIn UserID) error {
	if l.ChangesAddress() && signedIn != l.UserID {
		return ErrNeedsSession
	}
	return nil
}

// A LinkID names a link without giving its token away.
type LinkID []byte

const linkPath = "/link/"

// LinkIDOf returns the id of the link that Issue gave a path for. The path's token alone will do.
func LinkIDOf(path string) LinkID { return TokenHash(strings.TrimPrefix(path, linkPath)) }

// Issue stores the link and returns its path. Only the path's holder can use it.
func (l Link) Issue(ctx context.Context, db postgres.DB) (string, error) {
	token := rand.Text()
	return linkPath + token, postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if l.Purpose == Confirm {
			if err := l.endEarlierConfirmations(ctx, tx); err != nil {
				return fmt.Errorf("end the earlier links to confirm an address: %w", err)
			}
		}
		return postgres.Exec(ctx, tx, `
			INSERT INTO links (token_hash, purpose, user_id, email, expires_at, inviter_id) VALUES ($1, $2, nullif($3, 0), $4, now() + $5, nullif($6, 0))`,
			TokenHash(token), l.Purpose, l.UserID, l.Email, l.Purpose.Life(), l.Inviter)
	})
}

// endEarlierConfirmations lets only a user's last request count. Asking again to confirm the present address
// ends no link to it, since the first message may only be late.
func (l Link) endEarlierConfirmations(ctx context.Context, tx pgx.Tx) error {
	if err := Lock(ctx, tx, l.UserID); err != nil {
		return err
	}
	return postgres.Exec(ctx, tx, `
		DELETE FROM links USING users u
		WHERE u.id = $1 AND user_id = u.id AND purpose = 'confirm' AND NOT (links.email = u.email AND u.email = $2)`, l.UserID, l.Email)
}

const (
	linkColumns = `purpose, coalesce(user_id, 0) AS user_id, email, coalesce(inviter_id, 0) AS inviter,
		coalesce((SELECT u.email FROM users u WHERE u.id = links.user_id), '') AS account_email`
	usableLink = `token_hash = $1 AND expires_at > now() AND (purpose <> 'set-up' OR NOT EXISTS (SELECT FROM users WHERE admin))
		AND (purpose <> 'sign-up' OR (SELECT open_signup FROM settings))`
)

// FindLink returns the link behind a token without using it up, since mail scanners open every link.
func FindLink(ctx context.Context, db postgres.DB, token string) (Link, error) {
	return postgres.One[Link](ctx, db, `SELECT `+linkColumns+` FROM links WHERE `+usableLink, TokenHash(token))
}

// Answers are what a link's page asks for. Each purpose reads only those that it needs.
type Answers struct {
	Email, Password, TimeZone string
	// SignOnOnly is set where single sign-on is the only way in. No link then sets a password,
	// one that would do so only signs in, and an invitation can be accepted only by signing on.
	SignOnOnly bool
	// SignedIn is the user whose browser it is, or 0.
	SignedIn UserID
}

// UseLink does what a link is for, and returns the user concerned. If it fails, the link still works.
func UseLink(ctx context.Context, db postgres.DB, token string, answers Answers) (User, error) {
	return postgres.Transact(ctx, db, func(tx pgx.Tx) (User, error) {
		link, err := postgres.One[Link](ctx, tx, `DELETE FROM links WHERE `+usableLink+` RETURNING `+linkColumns, TokenHash(token))
		if err != nil {
			return User{}, err
		}
		if err := link.CheckHolder(answers.SignedIn); err != nil {
			return User{}, err
		}
		id, err := link.apply(ctx, tx, answers)
		if err != nil {
			return User{}, err
		}
		return Get(ctx, tx, id)
	})
}

func (l Link) apply(ctx context.Context, tx pgx.Tx, answers Answers) (UserID, error) {
	switch l.Purpose {
	case SetUp, Invite, SignUp:
		if answers.SignOnOnly && l.Purpose.IsInvitation() {
			return 0, ErrSignOnOnly
		}
		// An invitation reached its address. The first admin only typed theirs.
		n := NewUser{Email: l.Email, Confirmed: true, TimeZone: answers.TimeZone}
		if l.Purpose == SetUp {
			n = NewUser{Email: answers.Email, Admin: true, TimeZone: answers.TimeZone}
		}
		user, err := Create(ctx, tx, n)
		if err != nil || answers.SignOnOnly {
			return user.ID, err
		}
		return user.ID, SetPassword(ctx, tx, user.ID, answers.Password)
	case Reset:
		if answers.SignOnOnly {
			return l.UserID, nil
		}
		if err := SetPassword(ctx, tx, l.UserID, answers.Password); err != nil {
			return 0, err
		}
		return l.UserID, liftSignInLock(ctx, tx, l.Email)
	case Confirm:
		return l.UserID, setConfirmedAddress(ctx, tx, l.UserID, l.Email)
	case SignIn:
		return l.UserID, nil
	}
	return 0, fmt.Errorf("use a link: unknown purpose %q", l.Purpose)
}

// setConfirmedAddress also ends the links that went to the former address, and the invitations to the new one.
func setConfirmedAddress(ctx context.Context, tx pgx.Tx, id UserID, email string) error {
	return explainTaken(postgres.Change(ctx, tx, `
		WITH links AS (DELETE FROM links WHERE user_id = $1 OR email = $2 AND `+isInvitation+`)
		UPDATE users SET email = $2, confirmed = true, bounce = '' WHERE id = $1`, id, email), email)
}
