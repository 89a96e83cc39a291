package account

import (
	"context"
	"errors"
	"fmt"
	"time"

	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
)

// A Proof is how a signed-in user shows who they are, before a change that a borrowed session must not be enough for.
type Proof int

// The proofs.
const (
	ProofByPassword Proof = iota
	ProofBySignOn
	ProofGiven // within the last ProofLife
)

// ProofLife is how long a fresh sign-on stands in for a password.
const ProofLife = 10 * time.Minute

// Credentials are the ways in that a user has. The zero value is for an installation without single sign-on.
type Credentials struct {
	NoPassword bool
	Connected  bool
	// SignOnEmail is the user's address at the provider, if that has vouched for one.
	SignOnEmail string
	Proof       Proof
}

// MarkProved notes that a session's user has just shown who they are.
func MarkProved(ctx context.Context, db postgres.DB, session string) error {
	return postgres.Exec(ctx, db, `UPDATE sessions SET proved_at = now() WHERE token_hash = $1`, TokenHash(session))
}

// Credentials returns the ways in which a session's user can sign in.
func (o SignOn) Credentials(ctx context.Context, db postgres.DB, session string) (Credentials, error) {
	if !o.Enabled() {
		return Credentials{}, nil
	}
	found, err := postgres.One[struct {
		Credentials
		Proved bool
	}](ctx, db, `
		SELECT password_hash = '' AS no_password, subject IS NOT NULL AS connected, coalesce(a.email, '') AS sign_on_email,
		       coalesce(proved_at > now() - $3::interval, false) AS proved
		FROM sessions JOIN users ON users.id = sessions.user_id LEFT JOIN sign_on_accounts a ON a.user_id = users.id AND issuer = $2
		WHERE token_hash = $1`, TokenHash(session), o.Issuer, ProofLife)
	switch {
	case err != nil:
		return Credentials{}, fmt.Errorf("find how a user signs in: %w", err)
	case found.Proved:
		found.Proof = ProofGiven
	// Someone who is not connected yet needs their old password to get connected, even where it signs nobody in.
	case found.NoPassword, o.Only && found.Connected:
		found.Proof = ProofBySignOn
	}
	return found.Credentials, nil
}

// CheckProof refuses unless a session's user has shown who they are in the way that their Credentials ask for.
func (o SignOn) CheckProof(ctx context.Context, db postgres.DB, user User, session, password, client string) error {
	credentials, err := o.Credentials(ctx, db, session)
	switch {
	case err != nil, credentials.Proof == ProofGiven:
		return err
	case credentials.Proof == ProofBySignOn:
		return invalid.Input("Nothing was changed. Sign in with %s again first; that counts for %.0f minutes.", o.Name, ProofLife.Minutes())
	}
	_, err = Authenticate(ctx, db, user.Email, password, client)
	return err
}

// Connected returns those of the users who are connected to an account at the provider.
func (o SignOn) Connected(ctx context.Context, db postgres.DB, users []User) ([]UserID, error) {
	if !o.Enabled() {
		return nil, nil
	}
	ids := make([]UserID, len(users))
	for i, user := range users {
		ids[i] = user.ID
	}
	return postgres.Column[UserID](ctx, db, `SELECT user_id FROM sign_on_accounts WHERE issuer = $1 AND user_id = ANY ($2)`, o.Issuer, ids)
}

// Disconnect disconnects a user from their account at the provider. The next person to sign on with the user's address is joined to them.
func (o SignOn) Disconnect(ctx context.Context, db postgres.DB, id UserID) error {
	err := postgres.Change(ctx, db, `DELETE FROM sign_on_accounts WHERE issuer = $1 AND user_id = $2`, o.Issuer, id)
	if errors.Is(err, postgres.ErrNotFound) {
		return invalid.Input("The account is not connected to %s.", o.Name)
	}
	return err
}

// DisconnectSelf is Disconnect for a user's own account. It refuses to take away their last way in.
func (o SignOn) DisconnectSelf(ctx context.Context, db postgres.DB, user User, session string) error {
	credentials, err := o.Credentials(ctx, db, session)
	if err != nil {
		return err
	}
	if !o.CanDisconnect(credentials) {
		return invalid.Input("That would leave you no way to sign in.")
	}
	return o.Disconnect(ctx, db, user.ID)
}

// CanDisconnect reports whether a user could still sign in without the provider.
func (o SignOn) CanDisconnect(c Credentials) bool { return !o.Only && !c.NoPassword }
