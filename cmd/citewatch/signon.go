package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"citewatch/domain/account"
	"citewatch/domain/text"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/openid"
	"citewatch/views/route"
)

// signOnRules refuses settings that are half there, since a site that was meant to be closed would otherwise take passwords.
func (s settings) signOnRules() (account.SignOn, error) {
	anyIsSet := s.OIDCIssuer+s.OIDCClientID+s.OIDCClientSecret+s.OIDCName != "" ||
		len(splitList(s.OIDCDomains)) > 0 || s.OIDCOnly || s.OIDCTrustEmail
	if !anyIsSet {
		return account.SignOn{}, nil
	}
	if s.OIDCIssuer == "" || s.OIDCClientID == "" || s.OIDCClientSecret == "" {
		return account.SignOn{}, errors.New("single sign-on needs all of CITEWATCH_OIDC_ISSUER, CITEWATCH_OIDC_CLIENT_ID and CITEWATCH_OIDC_CLIENT_SECRET")
	}
	domains, err := account.ParseDomains(splitList(s.OIDCDomains))
	if err != nil {
		return account.SignOn{}, fmt.Errorf("CITEWATCH_OIDC_DOMAINS: %w", err)
	}
	name := cmp.Or(text.Tidy(s.OIDCName), "your institution")
	return account.SignOn{Issuer: strings.TrimSpace(s.OIDCIssuer), Name: name, Domains: domains, Only: s.OIDCOnly}, nil
}

// signOnProvider returns nil if there is no single sign-on.
func (s settings) signOnProvider(rules account.SignOn, site *url.URL, crawling fetch.Options) (*openid.Provider, error) {
	if !rules.Enabled() {
		return nil, nil
	}
	return openid.New(openid.Config{Issuer: rules.Issuer, ClientID: s.OIDCClientID, ClientSecret: s.OIDCClientSecret,
		RedirectURL: site.String() + route.SignOnCallback, TrustEmail: s.OIDCTrustEmail, Transport: operatorsTransport(crawling)})
}

// operatorsTransport holds an offline installation to the crawler's networks. Any other may use
// a proxy or reach a private address, since that address is the operator's choice and not a user's.
func operatorsTransport(crawling fetch.Options) http.RoundTripper {
	if crawling.Offline {
		return crawling.DirectTransport()
	}
	return crawling.Proxy.Transport()
}
