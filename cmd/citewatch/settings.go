package main

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"citewatch/domain/textmodel"
	"citewatch/jobs/crawl"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/deliver"
	"citewatch/jobs/proxy"
)

// settings are usually given in the environment, which keeps passwords out of the list of processes.
type settings struct {
	DataDir        string   `env:"CITEWATCH_DATA_DIR" placeholder:"DIR" help:"Where the private Postgres and unsent mail are kept."`
	ModelDir       string   `env:"CITEWATCH_MODEL_DIR" placeholder:"DIR" help:"The text model's folder, in place of the one in the user's cache."`
	DatabaseURL    string   `env:"DATABASE_URL" placeholder:"URL" help:"An outside Postgres, in place of the private one."`
	Listen         string   `env:"CITEWATCH_LISTEN" placeholder:"HOST:PORT" help:"The address to serve on (127.0.0.1:8080)."`
	BaseURL        string   `env:"CITEWATCH_BASE_URL" placeholder:"URL" help:"The site's address in links."`
	TrustedProxies []string `env:"CITEWATCH_TRUSTED_PROXIES" placeholder:"CIDR" help:"Proxies whose X-Forwarded-For is believed."`
	SMTPURL        string   `name:"smtp-url" env:"CITEWATCH_SMTP_URL" placeholder:"URL" help:"The mail server. Without one, mail is saved as files."`
	EHLOName       string   `name:"smtp-ehlo-name" env:"CITEWATCH_SMTP_EHLO_NAME" placeholder:"NAME" help:"The name to greet the mail server with."`
	OAuthTokenURL  string   `name:"smtp-oauth-token-url" env:"CITEWATCH_SMTP_OAUTH_TOKEN_URL" placeholder:"URL" help:"Where to get tokens for Microsoft 365."`
	OAuthClientID  string   `name:"smtp-oauth-client-id" env:"CITEWATCH_SMTP_OAUTH_CLIENT_ID" placeholder:"ID" help:"The application that is registered there."`
	OAuthSecret    string   `name:"smtp-oauth-client-secret" env:"CITEWATCH_SMTP_OAUTH_CLIENT_SECRET" placeholder:"SECRET" help:"That application's secret."`
	MailFrom       string   `env:"CITEWATCH_MAIL_FROM" placeholder:"ADDRESS" help:"The sender of all mail."`
	DKIMSelector   string   `name:"dkim-selector" env:"CITEWATCH_DKIM_SELECTOR" placeholder:"NAME" help:"The selector to sign mail under."`
	DKIMKeyFile    string   `name:"dkim-key-file" env:"CITEWATCH_DKIM_KEY_FILE" placeholder:"FILE" help:"The private key to sign mail with."`
	MetricsListen  string   `env:"CITEWATCH_METRICS_LISTEN" placeholder:"HOST:PORT" help:"A second address, on which to serve Prometheus metrics."`
	AllowNetworks  []string `env:"CITEWATCH_ALLOW_NETWORKS" placeholder:"CIDR" help:"Networks that the crawler may reach although they are not public."`
	Offline        bool     `env:"CITEWATCH_OFFLINE" help:"Let the crawler reach only the allowed networks."`
	ServiceURLs    []string `name:"service-urls" env:"CITEWATCH_SERVICE_URLS" placeholder:"NAME=URL" help:"Mirrors or test servers for the scholarly services."`
	OpenAlexKey    string   `name:"openalex-key" env:"CITEWATCH_OPENALEX_KEY" placeholder:"KEY" help:"Raises OpenAlex's daily allowance tenfold."`
	NCBIKey        string   `name:"ncbi-key" env:"CITEWATCH_NCBI_KEY" placeholder:"KEY" help:"Raises PubMed's rate."`

	OIDCIssuer       string   `name:"oidc-issuer" env:"CITEWATCH_OIDC_ISSUER" placeholder:"URL" help:"The OpenID Connect provider for single sign-on."`
	OIDCClientID     string   `name:"oidc-client-id" env:"CITEWATCH_OIDC_CLIENT_ID" placeholder:"ID" help:"The client that is registered there."`
	OIDCClientSecret string   `name:"oidc-client-secret" env:"CITEWATCH_OIDC_CLIENT_SECRET" placeholder:"SECRET" help:"That client's secret."`
	OIDCName         string   `name:"oidc-name" env:"CITEWATCH_OIDC_NAME" placeholder:"NAME" help:"What the pages call the provider (your institution)."`
	OIDCDomains      []string `name:"oidc-domains" env:"CITEWATCH_OIDC_DOMAINS" placeholder:"DOMAIN" help:"Let only addresses in these domains sign on."`
	OIDCOnly         bool     `name:"oidc-only" env:"CITEWATCH_OIDC_ONLY" help:"Make single sign-on the only way in."`
	OIDCTrustEmail   bool     `name:"oidc-trust-email" env:"CITEWATCH_OIDC_TRUST_EMAIL" help:"Count an address as verified if the provider does not say whether it is."`

	ProxyRefusesPrivate bool `env:"CITEWATCH_PROXY_REFUSES_PRIVATE" help:"The outgoing proxy refuses private addresses, so it may be given names that this machine cannot look up."`
}

func (s settings) listen() string { return cmp.Or(s.Listen, "127.0.0.1:8080") }

func (s settings) modelDir() string { return cmp.Or(s.ModelDir, textmodel.DefaultDir()) }

func (s settings) dataDir() (string, error) {
	switch {
	case s.DataDir != "":
		return filepath.Abs(s.DataDir)
	case os.Geteuid() == 0:
		return "/var/lib/citewatch", nil // Postgres runs as another user, who cannot reach root's home
	case os.Getenv("XDG_DATA_HOME") != "":
		return filepath.Join(os.Getenv("XDG_DATA_HOME"), "citewatch"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("find the data folder; set CITEWATCH_DATA_DIR: %w", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "citewatch"), nil
	}
	return filepath.Join(home, ".local", "share", "citewatch"), nil
}

func (s settings) baseURL() (*url.URL, error) {
	if s.BaseURL == "" {
		host, port, err := net.SplitHostPort(s.listen())
		if err != nil {
			return nil, fmt.Errorf("CITEWATCH_LISTEN should look like 127.0.0.1:8080: %w", err)
		}
		if host == "" || net.ParseIP(host).IsUnspecified() {
			host = "localhost"
		}
		return &url.URL{Scheme: "http", Host: net.JoinHostPort(host, port)}, nil
	}
	address, err := fetch.ParseAddress(strings.TrimSuffix(s.BaseURL, "/"))
	if err != nil || address.Path != "" || address.RawQuery != "" {
		return nil, fmt.Errorf("CITEWATCH_BASE_URL should look like https://papers.example.org, with no path, and not %q", s.BaseURL)
	}
	return address, nil
}

func (s settings) mailer(folder string) (*deliver.Mailer, error) {
	through, err := proxy.Read(os.Getenv)
	if err != nil {
		return nil, err
	}
	mailer, err := deliver.NewMailer(s.SMTPURL, s.MailFrom, folder)
	if err == nil && s.EHLOName != "" {
		err = mailer.GreetAs(s.EHLOName)
	}
	oauth := deliver.OAuth{TokenURL: s.OAuthTokenURL, ClientID: s.OAuthClientID, ClientSecret: s.OAuthSecret}
	if err == nil && oauth != (deliver.OAuth{}) {
		err = mailer.UseOAuth(oauth, through)
	}
	if err == nil && s.DKIMSelector+s.DKIMKeyFile != "" {
		err = mailer.SignWith(s.DKIMSelector, s.DKIMKeyFile)
	}
	return mailer, err
}

// splitList reads a list that may be separated by spaces as well as commas.
func splitList(list []string) []string { return strings.Fields(strings.Join(list, " ")) }

func parseNetworks(name string, list []string) ([]netip.Prefix, error) {
	var networks []netip.Prefix
	for _, item := range splitList(list) {
		network, err := netip.ParsePrefix(item)
		if address, addressErr := netip.ParseAddr(item); addressErr == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %q is not a network such as 10.0.0.0/8", name, item)
		}
		networks = append(networks, network)
	}
	return networks, nil
}

func (s settings) crawlOptions() (crawl.Options, error) {
	allowed, err := parseNetworks("CITEWATCH_ALLOW_NETWORKS", s.AllowNetworks)
	if err != nil {
		return crawl.Options{}, err
	}
	services := map[string]*url.URL{}
	for _, pair := range splitList(s.ServiceURLs) {
		name, address, _ := strings.Cut(pair, "=")
		name = strings.ToLower(name)
		if services[name], err = fetch.ParseAddress(address); err != nil || !slices.Contains(crawl.Services, name) {
			return crawl.Options{}, fmt.Errorf("CITEWATCH_SERVICE_URLS: %q should be NAME=URL, where NAME is one of %s",
				pair, strings.Join(crawl.Services, ", "))
		}
	}
	through, err := proxy.Read(os.Getenv)
	if err != nil {
		return crawl.Options{}, err
	}
	fetching := fetch.Options{Allow: allowed, Offline: s.Offline, Proxy: through, ProxyRefusesPrivate: s.ProxyRefusesPrivate, ServiceURLs: services}
	return crawl.Options{Fetch: fetching, OpenAlexKey: s.OpenAlexKey, NCBIKey: s.NCBIKey}, nil
}
