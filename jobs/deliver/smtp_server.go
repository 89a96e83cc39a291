package deliver

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"
)

// The schemes of a mail server's URL.
const (
	startTLS    = "smtp"
	implicitTLS = "smtps"
	plainRelay  = "smtp+plain"
)

func parseServer(address string) (*url.URL, error) {
	server, err := url.Parse(address)
	// A / ? or # in the password ends the host, so that the user's name may be taken for it.
	cutShort := err == nil && strings.Contains(server.Path+server.RawQuery+server.Fragment, "@")
	if cutShort || err != nil && strings.Contains(address, "@") {
		return nil, errors.New("CITEWATCH_SMTP_URL should look like smtp://user:password@host:587. " +
			"In the user name and password, write / as %2F, # as %23, ? as %3F, % as %25 and a space as %20")
	}
	if err != nil || server.Hostname() == "" || !slices.Contains([]string{startTLS, implicitTLS, plainRelay}, server.Scheme) {
		// The parser's own message would repeat the password.
		return nil, errors.New("CITEWATCH_SMTP_URL should look like smtp://user:password@host:587, smtps://user:password@host:465 or smtp+plain://host:25")
	}
	if server.Scheme == plainRelay && server.User != nil {
		return nil, errors.New("CITEWATCH_SMTP_URL: smtp+plain:// is not encrypted, so it takes no user name or password; use smtp:// or smtps://")
	}
	return server, nil
}

func isLoopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	return address.IsLoopback() || host == "localhost"
}

func smtpOptions(server *url.URL) []mail.Option {
	port, security, method := 587, mail.WithTLSPolicy(mail.TLSMandatory), mail.SMTPAuthAutoDiscover
	switch {
	case server.Scheme == implicitTLS:
		port, security = 465, mail.WithSSL()
	case server.Scheme == plainRelay, isLoopback(server.Hostname()):
		// A local relay rarely has a certificate that could be checked, and nothing leaves the machine.
		port, security = 25, mail.WithTLSPolicy(mail.NoTLS)
		method = mail.SMTPAuthPlain // discovery offers only challenge methods without TLS
	}
	if given, err := strconv.Atoi(server.Port()); err == nil {
		port = given
	}
	options := []mail.Option{security, mail.WithPort(port), mail.WithTimeout(time.Minute)}
	if password, _ := server.User.Password(); server.User != nil {
		options = append(options, mail.WithSMTPAuth(method), mail.WithUsername(server.User.Username()), mail.WithPassword(password))
	}
	return options
}

// ehloName is a host's name, or its address in brackets.
var ehloName = regexp.MustCompile(`^(?:[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*|\[(?:IPv6:)?[0-9A-Fa-f:.]+\])$`)

// GreetAs sets the name by which the mailer introduces itself, in place of the machine's.
func (m *Mailer) GreetAs(name string) error {
	if !ehloName.MatchString(name) {
		return fmt.Errorf("CITEWATCH_SMTP_EHLO_NAME should look like papers.example.org, and not %q", name)
	}
	m.options = append(m.options, mail.WithHELO(name))
	return nil
}
