package fetch

import (
	"errors"
	"net/netip"
	"net/url"
	"testing"
	"time"
)

// The check is a pure function: nothing here is dialled.
func TestGuardCheck(t *testing.T) {
	campus := []netip.Prefix{netip.MustParsePrefix("10.20.0.0/16")}
	for _, c := range []struct {
		guard   guard
		address string
		want    error
	}{
		{guard{}, "93.184.216.34:443", nil},
		{guard{}, "[2606:2800:220:1::1]:80", nil},
		{guard{}, "93.184.216.34:8080", ErrNotPublic},
		{guard{}, "127.0.0.1:80", ErrNotPublic},
		{guard{}, "0.0.0.0:80", ErrNotPublic},
		{guard{}, "192.168.1.1:443", ErrNotPublic},
		{guard{}, "169.254.10.10:80", ErrNotPublic},
		{guard{}, "100.64.0.1:80", ErrNotPublic},
		{guard{}, "[::1]:80", ErrNotPublic},
		{guard{}, "[::ffff:127.0.0.1]:80", ErrNotPublic},
		{guard{}, "[fe80::1%eth0]:80", ErrNotPublic},
		{guard{allow: campus}, "10.20.3.4:8080", nil},
		{guard{allow: campus}, "10.21.3.4:80", ErrNotPublic},
		{guard{allow: campus, offline: true}, "10.20.3.4:8080", nil},
		{guard{allow: campus, offline: true}, "93.184.216.34:443", ErrOffline},
	} {
		if got := c.guard.check(c.address); !errors.Is(got, c.want) {
			t.Errorf("%+v on %s: got %v, want %v", c.guard, c.address, got, c.want)
		}
	}
}

func TestArXivPagesShareTheRateOfItsService(t *testing.T) {
	for host, want := range map[string]string{"rss.arxiv.org": "arxiv", "arXiv.org": "arxiv", "notarxiv.org": "notarxiv.org"} {
		key, rest := Service{}.paceOf(&url.URL{Host: host})
		if key != want || (rest == 3*time.Second) != (want == "arxiv") {
			t.Errorf("%s waits under %q for %v", host, key, rest)
		}
	}
}
