// Package deliver writes digests and hands the outbox to the mail server.
package deliver

import (
	"cmp"
	"context"
	"crypto"
	"errors"
	"fmt"
	netmail "net/mail"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"

	"citewatch/domain/delivery"
)

// A Mailer sends messages through an SMTP server or, without one, writes them to a folder.
type Mailer struct {
	from    *netmail.Address
	host    string
	options []mail.Option
	folder  string
	// selector and key are set for DKIM.
	selector string
	key      crypto.Signer
}

// NewMailer checks the mail settings. folder is used only if smtpURL is empty.
func NewMailer(smtpURL, from, folder string) (*Mailer, error) {
	if smtpURL != "" && from == "" {
		return nil, errors.New("CITEWATCH_SMTP_URL needs CITEWATCH_MAIL_FROM, such as: citewatch <alerts@example.org>")
	}
	sender, err := netmail.ParseAddress(cmp.Or(from, "citewatch@localhost"))
	if err != nil {
		return nil, fmt.Errorf("CITEWATCH_MAIL_FROM is not an email address: %w", err)
	}
	sender.Name = cmp.Or(sender.Name, "citewatch")
	if smtpURL == "" {
		return &Mailer{from: sender, folder: folder}, nil
	}
	server, err := url.Parse(smtpURL)
	if err != nil || server.Hostname() == "" || server.Scheme != "smtp" && server.Scheme != "smtps" {
		// The parser's own message would repeat the password.
		return nil, errors.New("CITEWATCH_SMTP_URL should look like smtp://user:password@host:587 or smtps://user:password@host:465")
	}
	return &Mailer{from: sender, host: server.Hostname(), options: smtpOptions(server)}, nil
}

func smtpOptions(server *url.URL) []mail.Option {
	port, security := 587, mail.WithTLSPolicy(mail.TLSMandatory)
	address, _ := netip.ParseAddr(server.Hostname())
	switch {
	case server.Scheme == "smtps":
		port, security = 465, mail.WithSSL()
	case address.IsLoopback() || server.Hostname() == "localhost":
		// A local relay rarely has a certificate that could be checked, and nothing leaves the machine.
		port, security = 25, mail.WithTLSPolicy(mail.NoTLS)
	}
	if given, err := strconv.Atoi(server.Port()); err == nil {
		port = given
	}
	options := []mail.Option{security, mail.WithPort(port), mail.WithTimeout(time.Minute)}
	if password, _ := server.User.Password(); server.User != nil {
		method := mail.SMTPAuthAutoDiscover
		if server.Scheme == "smtp" && (address.IsLoopback() || server.Hostname() == "localhost") {
			method = mail.SMTPAuthPlain // discovery offers only challenge methods without TLS
		}
		options = append(options, mail.WithSMTPAuth(method), mail.WithUsername(server.User.Username()), mail.WithPassword(password))
	}
	return options
}

// Folder returns where messages are written, or "" if they go to an SMTP server.
func (m *Mailer) Folder() string { return m.folder }

func (m *Mailer) send(ctx context.Context, d delivery.Delivery) error {
	message, err := m.compose(d)
	if err != nil {
		return err
	}
	if m.folder != "" {
		// Messages hold sign-in links, so the folder is private.
		if err := os.MkdirAll(m.folder, 0o700); err != nil {
			return err
		}
		return message.WriteToFile(filepath.Join(m.folder, fmt.Sprintf("%s-%06d.eml", d.CreatedAt.UTC().Format("20060102-150405"), d.ID)))
	}
	client, err := mail.NewClient(m.host, m.options...)
	if err != nil {
		return err
	}
	// Once the server has said 250 the message is sent, even if the goodbye fails.
	if err := client.DialAndSendWithContext(ctx, message); err != nil && !message.IsDelivered() {
		return err
	}
	return nil
}

func (m *Mailer) compose(d delivery.Delivery) (*mail.Msg, error) {
	message := mail.NewMsg(mail.WithNoDefaultUserAgent())
	message.FromMailAddress(m.from)
	if err := message.To(d.Recipient); err != nil {
		return nil, err
	}
	message.Subject(d.Subject)
	message.SetDateWithValue(d.CreatedAt)
	message.SetMessageIDWithValue(d.MessageID + "@" + m.domain())
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	if d.UnsubscribeURL != "" {
		message.SetGenHeaderPreformatted(mail.HeaderListUnsubscribe, "<"+d.UnsubscribeURL+">")
		message.SetGenHeader(mail.HeaderListUnsubscribePost, "List-Unsubscribe=One-Click")
	}
	message.SetBodyString(mail.TypeTextPlain, d.Text)
	message.AddAlternativeString(mail.TypeTextHTML, d.HTML)
	if m.key != nil {
		m.sign(message, d.UnsubscribeURL != "")
	}
	return message, nil
}

func (m *Mailer) domain() string { return m.from.Address[strings.LastIndex(m.from.Address, "@")+1:] }
