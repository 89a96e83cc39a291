package openid

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"citewatch/domain/account"
	"citewatch/domain/text"
)

// maxSubjectBytes is OpenID Connect's limit.
const maxSubjectBytes = 255

const googleIssuer = "https://accounts.google.com"

// A flag is a claim that is true, false or left out. Some providers give it as a string.
type flag int

const (
	unsaid flag = iota
	yes
	no
)

func (f *flag) UnmarshalJSON(value []byte) error {
	switch strings.ToLower(strings.Trim(string(value), `"`)) {
	case "null":
		*f = unsaid
	case "true", "1":
		*f = yes
	default:
		*f = no
	}
	return nil
}

// claims are what an ID token or the userinfo endpoint says.
type claims struct {
	Subject         string  `json:"sub"`
	AuthorizedParty string  `json:"azp"`
	AuthTime        float64 `json:"auth_time"`
	Email           string  `json:"email"`
	EmailVerified   flag    `json:"email_verified"`
	// DomainVerified is what Microsoft Entra gives in place of EmailVerified.
	DomainVerified flag `json:"xms_edov"`
	// HostedDomain is given by Google for an account that an organisation manages.
	HostedDomain string `json:"hd"`
}

// verify has the library check the ID token's signature, issuer, audience and expiry, and checks the rest itself.
func (p *Provider) verify(ctx context.Context, d *discovery, tokens *oauth2.Token, nonce string) (said claims, err error) {
	raw, _ := tokens.Extra("id_token").(string)
	if raw == "" {
		return said, errors.New("the provider gave none")
	}
	token, err := d.Verifier(&oidc.Config{ClientID: p.config.ClientID}).Verify(ctx, raw)
	if err == nil {
		err = token.Claims(&said)
	}
	switch {
	case err != nil:
		return said, err
	case token.Nonce != nonce:
		return said, errors.New("its nonce is that of another request")
	case said.AuthorizedParty != "" && said.AuthorizedParty != p.config.ClientID:
		return said, fmt.Errorf("it was issued to another client, %q", said.AuthorizedParty)
	case said.Subject == "" || len(said.Subject) > maxSubjectBytes || said.Subject != text.Tidy(said.Subject):
		return said, errors.New("it has no usable subject")
	}
	return said, nil
}

func (c *claims) verified() flag { return cmp.Or(c.EmailVerified, c.DomainVerified) }

// settlesAddress reports whether the claims give an address and say whether it is verified.
func (c *claims) settlesAddress() bool { return c.Email != "" && c.verified() != unsaid }

// addUserInfo takes the address and its flag together, so that a flag never vouches for another address than its own.
func (c *claims) addUserInfo(ctx context.Context, d *discovery, tokens *oauth2.Token) error {
	var more claims
	info, err := d.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err == nil {
		err = info.Claims(&more)
	}
	switch {
	case err != nil:
		return err
	case more.Subject != c.Subject:
		return errors.New("the answer is about another subject")
	case c.Email == "" || more.settlesAddress():
		denied := c.verified() == no
		c.Email, c.EmailVerified, c.DomainVerified = more.Email, more.verified(), unsaid
		if denied {
			c.EmailVerified = no
		}
	}
	return nil
}

func (c *claims) identity(config Config) account.SignOnIdentity {
	who := account.SignOnIdentity{Subject: c.Subject, Email: c.Email}
	who.EmailVerified = c.verified() == yes || (c.verified() == unsaid && config.TrustEmail)
	// Anyone can open a private Google account under a work address, and it stays "verified" after they have left.
	isHostedByGoogle := c.HostedDomain != "" || strings.HasSuffix(strings.ToLower(c.Email), "@gmail.com")
	if config.Issuer == googleIssuer && !isHostedByGoogle {
		who.EmailVerified = false
	}
	if c.AuthTime > 0 {
		who.SignedInAt = time.Unix(int64(c.AuthTime), 0)
	}
	return who
}
