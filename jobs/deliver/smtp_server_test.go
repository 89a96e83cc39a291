package deliver

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/wneessen/go-mail"

	"citewatch/domain/delivery"
	"citewatch/jobs/proxy"
	"citewatch/jobs/proxy/proxytest"
)

// All names, secrets and replies here are invented.
const (
	relayName = "mail.citewatch.test"
	sender    = "alerts@citewatch.test"
)

var letter = delivery.Delivery{
	Message:   delivery.Message{Recipient: "reader@citewatch.test", Subject: "Ålar på land", Text: "Eels\n.\ncross fields. ", HTML: "<p>Eels</p>"},
	MessageID: "one", CreatedAt: time.Date(2031, 9, 1, 7, 0, 0, 0, time.UTC),
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func failsWith(t *testing.T, err error, advice string) {
	t.Helper()
	if err == nil {
		t.Fatalf("expected a failure that says %q", advice)
	}
	if said := explain(err).Error(); !strings.Contains(said, advice) || strings.Contains(said, "letmein") {
		t.Errorf("expected %q, and no secret, in: %s", advice, said)
	}
}

func newCertificate(t *testing.T) tls.Certificate {
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{DNSNames: []string{relayName}, NotAfter: time.Now().AddDate(1, 0, 0)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	leaf, err := x509.ParseCertificate(der)
	must(t, err)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private, Leaf: leaf}
}

// mailerFor returns a mailer that takes the server at a loopback address for another machine, and trusts its certificate if it has one.
func mailerFor(t *testing.T, scheme, from, address string, certificate *x509.Certificate) *Mailer {
	m, err := NewMailer(scheme+"://"+relayName, from, "")
	must(t, err)
	roots := x509.NewCertPool()
	if certificate != nil {
		roots.AddCert(certificate)
	}
	m.options = append(m.options, mail.WithTLSConfig(&tls.Config{ServerName: relayName, RootCAs: roots}),
		mail.WithDialContextFunc(func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, address)
		}))
	return m
}

// A relay is an SMTP server that wants a full name in EHLO and, once it has a token, that token.
type relay struct {
	address  string
	token    atomic.Pointer[string]
	received atomic.Int32
}

func newRelay(t *testing.T, security *tls.Config) *relay {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	r := &relay{address: listener.Addr().String()}
	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) { return &session{relay: r, conn: c}, nil }))
	server.TLSConfig = security
	go func() { _ = server.Serve(listener) }() // it ends when the server is closed
	t.Cleanup(func() { _ = server.Close() })
	return r
}

type session struct {
	relay    *relay
	conn     *smtp.Conn
	signedIn bool
}

func (*session) Reset()                               {}
func (*session) Logout() error                        { return nil }
func (*session) Mail(string, *smtp.MailOptions) error { return nil }
func (*session) AuthMechanisms() []string             { return []string{"LOGIN", "XOAUTH2"} }
func (s *session) Auth(string) (sasl.Server, error)   { return s, nil }

func (s *session) Next(response []byte) ([]byte, bool, error) {
	if s.signedIn = string(response) == "user="+sender+"\x01auth=Bearer "+*s.relay.token.Load()+"\x01\x01"; !s.signedIn {
		return nil, true, &smtp.SMTPError{Code: 535, EnhancedCode: smtp.EnhancedCode{5, 7, 3}, Message: "Authentication unsuccessful"}
	}
	return nil, true, nil
}

func (s *session) Rcpt(string, *smtp.RcptOptions) error {
	if s.conn.Hostname() != "papers.citewatch.test" {
		return &smtp.SMTPError{Code: 504, EnhancedCode: smtp.EnhancedCode{5, 5, 2}, Message: "Helo command rejected: need fully-qualified hostname"}
	}
	if s.relay.token.Load() != nil && !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Data(r io.Reader) error {
	s.relay.received.Add(1)
	_, err := io.Copy(io.Discard, r)
	return err
}

func TestMailGoesUnencryptedOnlyByChoice(t *testing.T) {
	t.Parallel()
	r := newRelay(t, nil)
	failsWith(t, mailerFor(t, startTLS, sender, r.address, nil).send(t.Context(), letter), "smtp+plain://")
	m := mailerFor(t, plainRelay, sender, r.address, nil)
	failsWith(t, m.send(t.Context(), letter), "CITEWATCH_SMTP_EHLO_NAME")
	must(t, m.GreetAs("papers.citewatch.test"))
	must(t, m.send(t.Context(), letter))
	if got := r.received.Load(); got != 1 {
		t.Errorf("%d messages arrived", got)
	}
}

func TestUnsafeOrIncompleteSettingsAreRefused(t *testing.T) {
	t.Parallel()
	_, err := NewMailer("smtp+plain://someone:letmein@"+relayName, sender, "")
	failsWith(t, err, "takes no user name or password")
	whole := OAuth{TokenURL: "https://login.citewatch.test/token", ClientID: "app", ClientSecret: "letmein"}
	for _, c := range []struct {
		server string
		oauth  OAuth
		advice string
	}{
		{"", whole, "needs all of"},
		{"smtp://" + relayName, OAuth{ClientID: "app"}, "needs all of"},
		{"smtp+plain://" + relayName, whole, "not encrypted"},
		{"smtp://someone:letmein@" + relayName, whole, "leave the password out"},
		{"smtp://" + relayName, OAuth{TokenURL: "http://login.citewatch.test/token", ClientID: "app", ClientSecret: "letmein"}, "https://"},
	} {
		m, err := NewMailer(c.server, sender, "")
		must(t, err)
		failsWith(t, m.UseOAuth(c.oauth, proxy.Settings{}), c.advice)
	}
	for _, name := range []string{"two words", "papers\r\nQUIT", "https://papers.citewatch.test"} {
		failsWith(t, new(Mailer).GreetAs(name), "should look like")
	}
}

func TestATokenIsKeptUntilItExpiresOrIsRefused(t *testing.T) {
	t.Parallel()
	certificate := newCertificate(t)
	r := newRelay(t, &tls.Config{Certificates: []tls.Certificate{certificate}})
	var issued atomic.Int32
	login := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		asked := request.PostFormValue
		if asked("grant_type") != "client_credentials" || asked("scope") != "https://outlook.office365.com/.default" || asked("client_id") != "app" || asked("client_secret") != "letmein" {
			http.Error(w, `{"error": "invalid_client", "error_description": "The secret has expired."}`, http.StatusUnauthorized)
			return
		}
		token := fmt.Sprint("letmein-", issued.Add(1))
		r.token.Store(&token)
		_, _ = fmt.Fprintf(w, `{"token_type": "Bearer", "expires_in": 3599, "access_token": %q}`, token)
	}))
	defer login.Close()
	m := mailerFor(t, startTLS, sender, r.address, certificate.Leaf)
	must(t, m.GreetAs("papers.citewatch.test"))
	sendsWith := func(tokens int32) {
		t.Helper()
		must(t, m.send(t.Context(), letter))
		if got := issued.Load(); got != tokens {
			t.Fatalf("%d tokens were issued, and not %d", got, tokens)
		}
	}

	must(t, m.UseOAuth(OAuth{TokenURL: login.URL, ClientID: "app", ClientSecret: "letmein-old"}, proxy.Settings{}))
	failsWith(t, m.send(t.Context(), letter), "No OAuth token")
	must(t, m.UseOAuth(OAuth{TokenURL: login.URL, ClientID: "app", ClientSecret: "letmein"}, proxy.Settings{}))
	sendsWith(1)
	sendsWith(1)
	m.tokens.token.Expiry = time.Unix(1, 0)
	sendsWith(2)
	r.token.Store(new("revoked"))
	failsWith(t, m.send(t.Context(), letter), "SMTP.SendAsApp")
	sendsWith(3)
}

func TestATokenIsAskedForThroughTheProxy(t *testing.T) {
	t.Parallel()
	campus := proxytest.New(t, nil)
	m := mailerFor(t, startTLS, sender, newRelay(t, nil).address, nil)
	must(t, m.UseOAuth(OAuth{TokenURL: "https://login.invalid/token", ClientID: "app", ClientSecret: "letmein"}, campus.Settings(t, "letmein", nil)))
	failsWith(t, m.send(t.Context(), letter), "the proxy wants a user name and password")
	if asked := campus.Asked(); len(asked) != 1 || asked[0] != "CONNECT login.invalid:443" {
		t.Errorf("the proxy was asked %q", asked)
	}
}

func TestAPasswordThatBreaksTheAddressIsExplained(t *testing.T) {
	t.Parallel()
	for _, password := range []string{"letmein/x", "letmein#x", "25/letmein", "#letmein", "?letmein", "letmein%"} {
		_, err := NewMailer("smtp://someone:"+password+"@"+relayName+":587", sender, "")
		failsWith(t, err, "write / as %2F, # as %23")
	}
	_, err := NewMailer("smtp://someone@example.org:letmein%2F%23@"+relayName+":587/", sender, "")
	must(t, err)
}

func TestAServerWithoutSignInIsNotSaidToRefuseThePassword(t *testing.T) {
	t.Parallel()
	// Without TLS the relay offers no AUTH.
	m, err := NewMailer("smtp://someone:letmein@"+newRelay(t, nil).address, sender, "")
	must(t, err)
	failsWith(t, m.send(t.Context(), letter), "offers no sign-in")
}
