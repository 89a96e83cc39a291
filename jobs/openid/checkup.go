package openid

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"citewatch/domain/checkup"
	"citewatch/domain/postgres"
	"citewatch/jobs/crawl/fetch"
)

// CheckUp reads the provider's configuration and keys, and tries the client secret. It signs nobody in.
func (p *Provider) CheckUp(ctx context.Context) checkup.Finding {
	ctx, cancel := context.WithTimeout(oidc.ClientContext(ctx, p.client), timeout)
	defer cancel()
	finding := checkup.Finding{Subject: "Single sign-on", Verdict: checkup.Works,
		Detail: "The provider answers, and does not refuse the client id and secret."}
	d, err := p.discover(ctx)
	if err == nil {
		err = p.checkKeys(ctx, d)
	}
	if err == nil {
		err = p.checkClient(ctx, d)
	}
	refused, isRefusal := errors.AsType[refusal](err)
	isInconclusive := isRefusal && !refused.blamesClient() && refused.status < http.StatusInternalServerError
	switch {
	case isInconclusive:
		finding.Verdict = checkup.NeedsALook
		finding.Detail = "The provider answers, but does not show whether it accepts the client id and secret. Try signing in."
	case err != nil:
		finding.Verdict, finding.Detail = checkup.Fails, "Could not "+postgres.Storable(err)+"."+adviceOn(err)
		return finding
	case len(d.PKCEMethods) > 0 && !slices.Contains(d.PKCEMethods, "S256"):
		finding.Verdict = checkup.NeedsALook
		finding.Detail = "The provider does not list PKCE with S256, which citewatch always uses."
	}
	finding.Detail += " It must allow the redirect address " + p.config.RedirectURL + "."
	return finding
}

func (p *Provider) checkKeys(ctx context.Context, d *discovery) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.KeysURL, nil)
	if err != nil {
		return fmt.Errorf("ask for the provider's keys: %w", err)
	}
	reply, err := p.client.Do(request)
	if err != nil {
		return fmt.Errorf("ask for the provider's keys: %w", err)
	}
	defer reply.Body.Close()
	var set struct{ Keys []json.RawMessage }
	if json.NewDecoder(reply.Body).Decode(&set) != nil || len(set.Keys) == 0 {
		return fmt.Errorf("find any of the provider's keys at %s", d.KeysURL)
	}
	return nil
}

// checkClient offers a code that was never issued. A provider that accepts the client goes on to refuse the code.
func (p *Provider) checkClient(ctx context.Context, d *discovery) error {
	_, err := p.exchange(ctx, d, rand.Text(), oauth2.GenerateVerifier())
	if refused, ok := errors.AsType[refusal](err); err == nil || ok && refused.code == invalidGrant {
		return nil
	}
	return fmt.Errorf("use the client secret: %w", err)
}

func adviceOn(failure error) string {
	if mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](failure); ok {
		return fmt.Sprintf(" If that is the right provider, set CITEWATCH_OIDC_ISSUER to exactly %q.", mismatch.Discovered)
	}
	switch {
	case errors.Is(failure, fetch.ErrOffline):
		return " With CITEWATCH_OFFLINE, the provider must have a numeric address within CITEWATCH_ALLOW_NETWORKS."
	case errors.As(failure, new(refusal)):
		return ""
	}
	return " Check CITEWATCH_OIDC_ISSUER, and that this machine can reach it. If that needs a proxy, set HTTPS_PROXY."
}
