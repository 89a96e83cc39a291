package account

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"time"

	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
)

// A SignOnPurpose says why a browser is sent to the provider.
type SignOnPurpose string

// The purposes of a sign-on.
const (
	SignOnToEnter   SignOnPurpose = "sign-in"
	SignOnToConnect SignOnPurpose = "connect" // ties the signed-in user's account to whoever signs in at the provider
	SignOnToProve   SignOnPurpose = "prove"   // stands in for the signed-in user's password
)

// SignOnLife is how long a person may take at the provider.
const SignOnLife = 30 * time.Minute

// maxNextBytes is as long as the addresses that reverse proxies usually let through.
const maxNextBytes = 8 << 10

// A SignOnSecret is kept by the browser that starts a sign-on, and nowhere else. The protocol's
// three random values are made from it, so no other browser can finish that sign-on.
type SignOnSecret string

// State is the value by which the provider's answer names its request.
func (s SignOnSecret) State() string { return s.derive("state") }

// Nonce is the value that the ID token must repeat.
func (s SignOnSecret) Nonce() string { return s.derive("nonce") }

// Verifier is PKCE's code verifier.
func (s SignOnSecret) Verifier() string { return s.derive("verifier") }

func (s SignOnSecret) derive(use string) string {
	return base64.RawURLEncoding.EncodeToString(TokenHash(use + " " + string(s)))
}

// A SignOnRequest is one trip to the provider and back.
type SignOnRequest struct {
	Purpose SignOnPurpose
	// Session is the token of the user who connects or proves. Only that session can finish the request.
	Session string
	// Invitation is the link from whose page the person set out, if any.
	Invitation LinkID
	// Next is the page to end on, and TimeZone is the browser's.
	Next, TimeZone string

	// Secret and StartedAt are set by StartSignOn.
	Secret    SignOnSecret
	StartedAt time.Time
}

// StartSignOn stores a request, and returns it with its secret. client is the network address that it came from.
func StartSignOn(ctx context.Context, db postgres.DB, r SignOnRequest, client string) (SignOnRequest, error) {
	if err := countAttempt(ctx, db, signOnLimits(client)); err != nil {
		return r, err
	}
	if len(r.Next) > maxNextBytes {
		r.Next = "/"
	}
	if !isTimeZone(r.TimeZone) {
		r.TimeZone = ""
	}
	var sessionHash []byte
	if r.Purpose != SignOnToEnter {
		sessionHash = TokenHash(r.Session)
	}
	r.Secret = SignOnSecret(rand.Text())
	var err error
	if r.StartedAt, err = postgres.Value[time.Time](ctx, db, `
		INSERT INTO sign_on_requests (token_hash, purpose, session_hash, invitation_hash, next, time_zone) VALUES ($1, $2, $3, $4, $5, $6)
		RETURNING started_at`, TokenHash(string(r.Secret)), r.Purpose, sessionHash, []byte(r.Invitation), r.Next, r.TimeZone); err != nil {
		return r, fmt.Errorf("start a sign-on: %w", err)
	}
	return r, nil
}

// A SignOnReturn is what a browser brings back from the provider: the state, and its own cookies.
type SignOnReturn struct {
	State   string
	Secret  SignOnSecret
	Session string
}

// TakeSignOn returns the request that a browser has come back from, and ends it, so that no answer counts twice.
func TakeSignOn(ctx context.Context, db postgres.DB, back SignOnReturn) (SignOnRequest, error) {
	unknown := invalid.Input("That sign-in has been used, has expired, or was started in another browser. Please start again. It needs cookies.")
	if back.State != back.Secret.State() {
		return SignOnRequest{}, unknown
	}
	r, err := postgres.One[SignOnRequest](ctx, db, `
		DELETE FROM sign_on_requests WHERE token_hash = $1 AND started_at > now() - $3::interval AND (session_hash IS NULL OR session_hash = $2)
		RETURNING purpose, invitation_hash AS invitation, next, time_zone, started_at`, TokenHash(string(back.Secret)), TokenHash(back.Session), SignOnLife)
	if errors.Is(err, postgres.ErrNotFound) {
		return r, unknown
	}
	if err != nil {
		return r, fmt.Errorf("find a sign-on: %w", err)
	}
	r.Secret, r.Session = back.Secret, back.Session
	return r, nil
}
