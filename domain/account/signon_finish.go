package account

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
)

// A SignOnChange is what a sign-on did to an account.
type SignOnChange int

// The changes that a sign-on can make.
const (
	AccountUnchanged SignOnChange = iota
	AccountCreated
	AccountConnected
	AddressChanged // to the user's new one at the provider
)

// SignedOn is the outcome of a sign-on.
type SignedOn struct {
	User   User
	Change SignOnChange
}

// clockSkew is how far the provider's clock may be behind Postgres's.
const clockSkew = 5 * time.Minute

// Finish does what a request was for, now that the provider has said who came. If it refuses, nothing is changed.
// It starts no session.
func (o SignOn) Finish(ctx context.Context, db postgres.DB, r SignOnRequest, who SignOnIdentity, client string) (SignedOn, error) {
	if err := o.checkDomain(who.verifiedEmail()); err != nil {
		return SignedOn{}, err
	}
	outcome, err := postgres.Transact(ctx, db, func(tx pgx.Tx) (SignedOn, error) {
		// Two tabs of one person must not both find that they have no account yet.
		if err := postgres.Lock(ctx, tx, "sign-on "+o.Issuer+" "+who.Subject); err != nil {
			return SignedOn{}, err
		}
		s := signingOn{o, tx, r, who, who.verifiedEmail()}
		switch r.Purpose {
		case SignOnToEnter:
			return s.enter(ctx)
		case SignOnToConnect:
			return s.connect(ctx)
		case SignOnToProve:
			return s.prove(ctx)
		}
		return SignedOn{}, fmt.Errorf("unknown purpose %q", r.Purpose)
	})
	if err != nil {
		return SignedOn{}, fmt.Errorf("finish a sign-on: %w", err)
	}
	return outcome, uncountAttempt(ctx, db, signOnLimits(client))
}

// signingOn is one call of Finish.
type signingOn struct {
	SignOn
	tx      pgx.Tx
	request SignOnRequest
	who     SignOnIdentity
	// email is the verified address, or "".
	email string
}

// errOtherPerson is in the chain of a refusal to join an account that has the right address.
var errOtherPerson = errors.New("may be someone else's")

func (s signingOn) enter(ctx context.Context) (SignedOn, error) {
	outcome, err := s.existingAccount(ctx)
	hasNone := errors.Is(err, postgres.ErrNotFound)
	switch {
	case s.request.Invitation != nil && (hasNone || errors.Is(err, errOtherPerson)):
		return s.acceptInvitation(ctx)
	case hasNone:
		return s.signUp(ctx)
	}
	return outcome, err
}

// existingAccount finds the account by subject, or else joins it by address. It returns postgres.ErrNotFound if there is none.
func (s signingOn) existingAccount(ctx context.Context) (SignedOn, error) {
	known, err := s.connectedAccount(ctx)
	switch {
	case errors.Is(err, postgres.ErrNotFound):
		return s.joinByAddress(ctx)
	case err != nil:
		return SignedOn{}, err
	case known.Disabled:
		return SignedOn{}, errDisabled
	}
	return s.followAddress(ctx, known)
}

type connectedUser struct {
	User
	SignOnEmail string
}

func (s signingOn) connectedAccount(ctx context.Context) (connectedUser, error) {
	return postgres.One[connectedUser](ctx, s.tx, `
		SELECT a.email AS sign_on_email, `+userColumns+` FROM sign_on_accounts a JOIN users ON users.id = user_id
		WHERE issuer = $1 AND subject = $2`, s.Issuer, s.who.Subject)
}

// followAddress moves an account whose address was the provider's to the provider's new one, since the old one may be given to someone else.
// The address stays if the user chose it themselves, or if the new one already has an account.
func (s signingOn) followAddress(ctx context.Context, known connectedUser) (SignedOn, error) {
	if s.email == "" || s.email == known.SignOnEmail {
		return SignedOn{User: known.User}, nil
	}
	if err := postgres.Exec(ctx, s.tx, `
		UPDATE sign_on_accounts SET email = $3 WHERE issuer = $1 AND subject = $2`, s.Issuer, s.who.Subject, s.email); err != nil {
		return SignedOn{}, err
	}
	taken, err := postgres.Value[bool](ctx, s.tx, `SELECT EXISTS (SELECT FROM users WHERE email = $1)`, s.email)
	chosenByUser := known.Email != known.SignOnEmail
	if err != nil || taken || chosenByUser {
		return SignedOn{User: known.User}, err
	}
	if err := setConfirmedAddress(ctx, s.tx, known.ID, s.email); err != nil {
		return SignedOn{}, err
	}
	user, err := Get(ctx, s.tx, known.ID)
	return SignedOn{user, AddressChanged}, err
}

func (s signingOn) joinByAddress(ctx context.Context) (SignedOn, error) {
	user, err := postgres.One[User](ctx, s.tx, `SELECT `+userColumns+` FROM users WHERE email = $1 FOR NO KEY UPDATE`, s.email)
	switch {
	case err != nil:
		return SignedOn{}, err
	case !user.Confirmed:
		// Anyone may have typed this address. They would keep their password and sessions, and so share the account with its real owner.
		return SignedOn{}, invalid.Input("An account here has the address %s but has never confirmed it, so it %w. "+
			"If it is yours, confirm the address and try again. Otherwise ask an admin.", s.email, errOtherPerson)
	}
	switch stored, err := s.storeConnection(ctx, user.ID); {
	case err != nil:
		return SignedOn{}, err
	case !stored:
		return SignedOn{}, invalid.Input("The account of %s signs in with another account at %s, so it %w. Ask an admin.", s.email, s.Name, errOtherPerson)
	case user.Disabled:
		return SignedOn{}, errDisabled
	}
	return SignedOn{user, AccountConnected}, nil
}

// storeConnection connects a user to the person at the provider. It reports false if the user already has another subject at this provider.
func (s signingOn) storeConnection(ctx context.Context, id UserID) (bool, error) {
	return postgres.Value[bool](ctx, s.tx, `
		WITH stored AS (
			INSERT INTO sign_on_accounts (issuer, subject, user_id, email) VALUES ($1, $2, $3, $4)
			ON CONFLICT (user_id, issuer) DO NOTHING RETURNING 1
		) SELECT EXISTS (TABLE stored)`, s.Issuer, s.who.Subject, id, s.email)
}

// acceptInvitation opens the account under the address that the link reached, whichever one the provider has.
func (s signingOn) acceptInvitation(ctx context.Context) (SignedOn, error) {
	email, err := postgres.Value[string](ctx, s.tx, `
		DELETE FROM links WHERE `+usableLink+` AND `+isInvitation+` RETURNING email`, []byte(s.request.Invitation))
	if errors.Is(err, postgres.ErrNotFound) {
		err = invalid.Input("That invitation has been used or withdrawn, or has expired. Ask an admin for a new one.")
	}
	if err != nil {
		return SignedOn{}, err
	}
	return s.create(ctx, email)
}

func (s signingOn) signUp(ctx context.Context) (SignedOn, error) {
	if s.email == "" {
		return SignedOn{}, s.errNoVerifiedEmail()
	}
	maySignUp, err := postgres.Value[bool](ctx, s.tx, `
		SELECT open_signup OR sign_on_signup OR EXISTS (SELECT FROM links WHERE email = $1 AND purpose = 'invite' AND expires_at > now()) FROM settings`, s.email)
	if err != nil {
		return SignedOn{}, err
	}
	if !maySignUp {
		return SignedOn{}, invalid.Input("%s has no account here yet. Ask an admin for an invitation.", s.email)
	}
	return s.create(ctx, s.email)
}

func (s signingOn) create(ctx context.Context, email string) (SignedOn, error) {
	user, err := Create(ctx, s.tx, NewUser{Email: email, Confirmed: true, TimeZone: s.request.TimeZone})
	if err == nil {
		_, err = s.storeConnection(ctx, user.ID)
	}
	return SignedOn{user, AccountCreated}, err
}

func (s signingOn) sessionUser(ctx context.Context) (User, error) {
	user, err := BySession(ctx, s.tx, s.request.Session)
	if errors.Is(err, postgres.ErrNotFound) {
		err = invalid.Input("You were signed out meanwhile, so nothing was changed.")
	}
	return user, err
}

// connect needs no address, since the user has shown that both accounts are theirs.
func (s signingOn) connect(ctx context.Context) (SignedOn, error) {
	user, err := s.sessionUser(ctx)
	if err != nil {
		return SignedOn{}, err
	}
	switch known, err := s.connectedAccount(ctx); {
	case err == nil && known.ID == user.ID:
		return SignedOn{user, AccountConnected}, nil
	case err == nil:
		return SignedOn{}, invalid.Input("That account at %s already signs in to another account here. Disconnect or delete that one first.", s.Name)
	case !errors.Is(err, postgres.ErrNotFound):
		return SignedOn{}, err
	}
	switch stored, err := s.storeConnection(ctx, user.ID); {
	case err != nil:
		return SignedOn{}, err
	case !stored:
		return SignedOn{}, invalid.Input("You are already connected to another account at %s, so nothing was changed.", s.Name)
	}
	if !user.Confirmed && user.Email == s.email {
		user.Confirmed, err = true, setConfirmedAddress(ctx, s.tx, user.ID, s.email)
	}
	return SignedOn{user, AccountConnected}, err
}

func (s signingOn) prove(ctx context.Context) (SignedOn, error) {
	user, err := s.sessionUser(ctx)
	if err != nil {
		return SignedOn{}, err
	}
	outcome, err := s.existingAccount(ctx)
	if errors.Is(err, postgres.ErrNotFound) || err == nil && outcome.User.ID != user.ID {
		err = invalid.Input("The account that you used at %s is not the one that signs in here as %s.", s.Name, user.Email)
	}
	if err != nil {
		return SignedOn{}, err
	}
	usedOldSignIn := !s.who.SignedInAt.IsZero() && s.who.SignedInAt.Before(s.request.StartedAt.Add(-clockSkew))
	if usedOldSignIn {
		return SignedOn{}, invalid.Input("You were not asked to sign in again at %s. Sign out there, and try again.", s.Name)
	}
	return outcome, MarkProved(ctx, s.tx, s.request.Session)
}
