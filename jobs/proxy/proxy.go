// Package proxy sends requests through the proxy that the usual variables name. Its errors never hold the proxy's password.
package proxy

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// Settings say which requests go through which proxy. The zero value sends none through any.
type Settings struct {
	servers []*url.URL
	choose  func(*url.URL) (*url.URL, error)
}

var defaultPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}

// Read takes HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY, in capitals or not, from getenv.
func Read(getenv func(string) string) (Settings, error) {
	variable := func(name string) string {
		return strings.TrimSpace(cmp.Or(getenv(name), getenv(strings.ToLower(name))))
	}
	var s Settings
	config := httpproxy.Config{NoProxy: variable("NO_PROXY")}
	for name, setting := range map[string]*string{"HTTP_PROXY": &config.HTTPProxy, "HTTPS_PROXY": &config.HTTPSProxy} {
		if variable(name) == "" {
			name = "ALL_PROXY"
		}
		if variable(name) == "" {
			continue
		}
		// The library would pass over an address that it cannot read, or take a part of its password for the host.
		server, ok := parseServer(variable(name))
		if !ok {
			return Settings{}, fmt.Errorf("%s should look like http://user:password@proxy.example.org:3128; "+
				"in a password, write # as %%23, / as %%2F, ? as %%3F and %% as %%25", name)
		}
		s.servers = append(s.servers, server)
		*setting = server.String()
	}
	s.choose = config.ProxyFunc()
	return s, nil
}

func parseServer(address string) (*url.URL, bool) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	server, err := url.Parse(strings.TrimSuffix(address, "/"))
	if err != nil || server.Hostname() == "" || defaultPorts[server.Scheme] == "" || server.Path+server.RawQuery+server.Fragment != "" {
		return nil, false
	}
	server.Host = net.JoinHostPort(strings.ToLower(server.Hostname()), Port(server))
	return server, true
}

// Port returns the port of an address, or the usual one of its scheme.
func Port(address *url.URL) string { return cmp.Or(address.Port(), defaultPorts[address.Scheme]) }

// For returns the proxy for an address, or nil if it is reached directly, as loopback always is.
func (s Settings) For(address *url.URL) *url.URL {
	if s.choose == nil {
		return nil
	}
	server, _ := s.choose(address) // it fails only under CGI
	return server
}

// Servers returns the proxies' own addresses.
func (s Settings) Servers() []*url.URL { return s.servers }
