package account

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"citewatch/domain/invalid"
)

// SignOn is the operator's choice of single sign-on. The zero value is none.
type SignOn struct {
	Issuer string
	// Name is what pages call the provider, in the middle of a sentence.
	Name string
	// Domains, if there are any, are those in which a person must have a verified address. They come from ParseDomains.
	Domains []string
	// Only is set if passwords sign nobody in.
	Only bool
}

// Enabled reports whether the installation has single sign-on.
func (o SignOn) Enabled() bool { return o.Issuer != "" }

// ErrSignOnOnly refuses a password where single sign-on is the only way in.
var ErrSignOnOnly = invalid.Input("This site takes no passwords. Use single sign-on.")

var domainPattern = regexp.MustCompile(`^(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)+$`)

// ParseDomains reads domains such as example.org. *.example.org stands for all that are under that one.
func ParseDomains(typed []string) ([]string, error) {
	var domains []string
	for _, item := range typed {
		domain := strings.ToLower(strings.TrimPrefix(item, "@"))
		if !domainPattern.MatchString(domain) {
			return nil, fmt.Errorf("%q is not a domain such as example.org or *.example.org", item)
		}
		domains = append(domains, domain)
	}
	return domains, nil
}

// A SignOnIdentity is what the provider says of the person who has just signed in there.
type SignOnIdentity struct {
	// Subject is the provider's lasting name for the person. Unlike an address, it is never given to anyone else.
	Subject       string
	Email         string
	EmailVerified bool
	// SignedInAt is when the provider last asked them who they are. It is zero if the provider does not say.
	SignedInAt time.Time
}

// verifiedEmail returns the address that the provider vouches for, as accounts spell it, or "".
func (i SignOnIdentity) verifiedEmail() string {
	email, err := ParseEmail(i.Email)
	// Parsing drops a display name and folds the Kelvin sign into a k. The provider has not vouched for what is left.
	if !i.EmailVerified || err != nil || email != strings.Map(lowerASCII, i.Email) {
		return ""
	}
	return email
}

func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

// checkDomain refuses a verified address, or the lack of one, that the operator's domains leave out.
func (o SignOn) checkDomain(email string) error {
	if len(o.Domains) == 0 {
		return nil
	}
	if email == "" {
		return o.errNoVerifiedEmail()
	}
	domain := email[strings.LastIndexByte(email, '@')+1:]
	if slices.ContainsFunc(o.Domains, func(allowed string) bool {
		ending, isWildcard := strings.CutPrefix(allowed, "*")
		return domain == allowed || isWildcard && strings.HasSuffix(domain, ending)
	}) {
		return nil
	}
	return invalid.Input("You signed in as %s, and addresses at %s cannot sign in here that way.", email, domain)
}

func (o SignOn) errNoVerifiedEmail() error {
	return invalid.Input("citewatch needs a verified email address from %s, and did not get one. "+
		"Verify yours there and try again, or ask an admin.", o.Name)
}
