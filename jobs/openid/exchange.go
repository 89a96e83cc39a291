package openid

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/oauth2"
)

// The refusals of RFC 6749, section 5.2, that mean something here.
const (
	invalidGrant       = "invalid_grant"
	invalidClient      = "invalid_client"
	unauthorizedClient = "unauthorized_client"
)

var standardRefusals = []string{invalidGrant, invalidClient, unauthorizedClient, "invalid_request", "unsupported_grant_type", "invalid_scope"}

// A refusal is all that is kept of the token endpoint's error.
type refusal struct {
	status int
	// code is one of standardRefusals, or "".
	code string
}

func (r refusal) blamesClient() bool { return r.code == invalidClient || r.code == unauthorizedClient }

func (r refusal) Error() string {
	switch {
	case r.blamesClient():
		return fmt.Sprintf("the provider does not accept CITEWATCH_OIDC_CLIENT_ID with CITEWATCH_OIDC_CLIENT_SECRET, which may have expired (%s)", r.code)
	case r.code != "":
		return fmt.Sprintf("the provider answered HTTP %d (%s)", r.status, r.code)
	}
	return fmt.Sprintf("the provider answered HTTP %d", r.status)
}

// exchange tries both ways to send the client secret, since a provider may list both and take only the one that was registered.
// The library can do that too, but reports the second refusal even where only the first says what is wrong.
func (p *Provider) exchange(ctx context.Context, d *discovery, code, verifier string) (*oauth2.Token, error) {
	styles := []oauth2.AuthStyle{oauth2.AuthStyleInHeader, oauth2.AuthStyleInParams}
	if p.secretInForm.Load() {
		slices.Reverse(styles)
	}
	var clearest refusal
	for _, style := range styles {
		config := p.oauth(d)
		config.Endpoint.AuthStyle = style
		tokens, err := config.Exchange(ctx, code, oauth2.VerifierOption(verifier))
		if err == nil {
			p.secretInForm.Store(style == oauth2.AuthStyleInParams)
			return tokens, nil
		}
		answer, answered := errors.AsType[*oauth2.RetrieveError](err)
		if !answered {
			return nil, err
		}
		refused := refusal{status: answer.Response.StatusCode}
		if slices.Contains(standardRefusals, answer.ErrorCode) {
			refused.code = answer.ErrorCode
		}
		if refused.code == invalidGrant {
			return nil, refused
		}
		if !clearest.blamesClient() {
			clearest = refused
		}
	}
	return nil, clearest
}
