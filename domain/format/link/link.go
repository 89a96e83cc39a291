// Package link reads web addresses: which of them are the same, and which paper one names.
package link

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/paper"
)

// tracking matches the parameters that say how a reader came, and not what they came for.
var tracking = regexp.MustCompile(`(?i)^(?:utm_\w+|mc_[ce]id|pk_\w+|mtm_\w+|_hs\w+|_ga|_gl|fbclid|gclid|dclid|msclkid|igshid|mkt_tok|` +
	`wt\.\w+|casa_token|dgcid|via(?:%3D\w+)?|ref|referrer|rss|af|fromrss|sessionid|phpsessid|jsessionid)(?:=|$)`)

// Resolve returns the web address that href means on the page at base, which may be nil,
// without its fragment and tracking parameters. It returns nil if href is no web address.
func Resolve(base *url.URL, href string) *url.URL {
	address, err := url.Parse(strings.TrimSpace(href))
	if err != nil {
		return nil
	}
	if base != nil {
		address = base.ResolveReference(address)
	}
	if address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil
	}
	address.Host, address.User = strings.ToLower(address.Host), nil
	address.Fragment, address.ForceQuery = "", false
	kept := slices.DeleteFunc(strings.Split(address.RawQuery, "&"), tracking.MatchString)
	address.RawQuery = strings.ReplaceAll(strings.Join(kept, "&"), " ", "%20")
	return address
}

// IsOn reports whether address is on one of the domains, or on a subdomain of one.
func IsOn(address *url.URL, domains ...string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool { return strings.HasSuffix("."+address.Hostname(), "."+domain) })
}

var (
	doiInAddress  = regexp.MustCompile(`(?:^|[/:])(10\.\d{4,9}/.+)`)
	natureArticle = regexp.MustCompile(`^/articles/([a-z]+\d[\w-]*)(?:\.pdf)?$`)
)

// ID returns the identifier in an address of a resolver, arXiv, PubMed or a publisher, or the empty ID.
func ID(address *url.URL) paper.ID {
	if id := paper.ParseID(address.String()); id != "" {
		return id
	}
	if match := natureArticle.FindStringSubmatch(address.Path); match != nil && IsOn(address, "nature.com") {
		return paper.ParseID("10.1038/" + match[1])
	}
	query := address.Query()
	for _, part := range []string{query.Get("doi"), query.Get("id"), query.Get("url"), query.Get("qurl"), address.Path} {
		if match := doiInAddress.FindStringSubmatch(part); match != nil {
			return paper.ParseID(paper.WithoutView(match[1]))
		}
	}
	return ""
}
