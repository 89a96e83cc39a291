package fetch

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"citewatch/jobs/proxy"
)

// ErrUnchecked reports a name that only the proxy could look up.
var ErrUnchecked = errors.New("this server cannot look its name up, so cannot tell whether it is public; " +
	"if the name is right and the proxy refuses private addresses, the admin can set CITEWATCH_PROXY_REFUSES_PRIVATE")

// lookUpTimeout is short because a campus without outside DNS may leave the question unanswered.
const lookUpTimeout = 3 * time.Second

// A Resolver gives the addresses of a name, as *net.Resolver does.
type Resolver func(ctx context.Context, network, name string) ([]netip.Addr, error)

// publicName matches an ordinary host name. It leaves out what a proxy may read as a number, such as 127.1 or
// 0x7f000001, and names without a dot, which a proxy may complete with its own domain.
var publicName = regexp.MustCompile(`^(?:[a-z0-9_-]+\.)+[a-z][a-z0-9-]*$`)

// transportFor chooses the way to an address. A proxy connects past the guard's dialler, so what is handed to it is checked here.
func (c *Client) transportFor(ctx context.Context, address *url.URL, s Service) (http.RoundTripper, error) {
	isProxy := func(server *url.URL) bool {
		return hostOf(server) == hostOf(address) && proxy.Port(server) == proxy.Port(address)
	}
	switch {
	case c.options.Offline:
		return c.direct, nil
	case slices.ContainsFunc(c.options.Proxy.Servers(), isProxy):
		return nil, ErrNotPublic
	case c.options.Proxy.For(address) == nil:
		return c.direct, nil
	}
	return c.proxied, c.checkForProxy(ctx, address, s)
}

// checkForProxy returns an error unless an address is safe to give to the proxy. A name is looked up here if it can be.
// One that cannot is passed only if it looks public, and the admin chose it or has said that the proxy refuses private addresses.
func (c *Client) checkForProxy(ctx context.Context, address *url.URL, s Service) error {
	host := hostOf(address)
	port, err := strconv.ParseUint(proxy.Port(address), 10, 16)
	if err != nil || host == "" {
		return ErrNotPublic
	}
	looksPublic := isPublicName(host) && (port == 80 || port == 443)
	chosenByAdmin := s.isAt(host)
	if looksPublic && chosenByAdmin && s.Name != "" {
		return nil // a scholarly service need not wait for a look-up at every request
	}
	targets := c.addressesOf(ctx, host)
	if len(targets) == 0 {
		switch {
		case !looksPublic:
			return ErrNotPublic
		case !chosenByAdmin && !c.options.ProxyRefusesPrivate:
			return ErrUnchecked
		}
		return nil
	}
	// The proxy may pick any of the addresses, and may itself have a public or an allowed one.
	own := c.addressesOf(ctx, hostOf(c.options.Proxy.For(address)))
	for _, target := range targets {
		if slices.Contains(own, target) || c.guard.check(netip.AddrPortFrom(target, uint16(port)).String()) != nil {
			return ErrNotPublic
		}
	}
	return nil
}

// addressesOf returns none for a name that cannot be looked up.
func (c *Client) addressesOf(ctx context.Context, host string) (addresses []netip.Addr) {
	if literal, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{literal.Unmap()}
	}
	limited, cancel := context.WithTimeout(ctx, lookUpTimeout)
	defer cancel()
	found, _ := c.options.Resolver(limited, "ip", host)
	for _, address := range found {
		addresses = append(addresses, address.Unmap())
	}
	return addresses
}

// hostOf spells a host as the proxy will be given it, since letters such as "１" are sent as ASCII. It is empty if that cannot be told.
func hostOf(address *url.URL) string {
	host := address.Hostname()
	if strings.ContainsFunc(host, func(r rune) bool { return r > '~' }) {
		var err error
		if host, err = idna.Lookup.ToASCII(host); err != nil {
			return ""
		}
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

// isPublicName reports whether a name ends in a top-level domain of the internet, unlike .local or .internal.
func isPublicName(host string) bool {
	topLevel := host[strings.LastIndex(host, ".")+1:]
	// The list has some countries only by their second level, as ac.za, and marks a host's own suffix, as github.io, as private.
	_, byTopLevel := publicsuffix.PublicSuffix("name." + topLevel)
	_, byHost := publicsuffix.PublicSuffix(host)
	return publicName.MatchString(host) && (byTopLevel || byHost) && topLevel != "arpa"
}

// isAt reports whether a host belongs to the same site as the service. No host does for a user's page, which has no service.
func (s Service) isAt(host string) bool {
	base, err := ParseAddress(s.BaseURL)
	if err != nil {
		return false
	}
	site, err := publicsuffix.EffectiveTLDPlusOne(hostOf(base))
	return err == nil && strings.HasSuffix("."+host, "."+site)
}
