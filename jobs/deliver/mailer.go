// Package deliver sends what is in the outbox: emails to the mail server, and posts to the webhooks of chats.
package deliver

import (
	"cmp"
	"context"
	"crypto"
	"errors"
	"fmt"
	netmail "net/mail"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wneessen/go-mail"

	"citewatch/domain/delivery"
)

// A Mailer sends messages through an SMTP server or, without one, writes them to a folder.
type Mailer struct {
	from    *netmail.Address
	server  *url.URL
	options []mail.Option
	folder  string
	// tokens is set for OAuth.
	tokens *tokenCache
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
	server, err := parseServer(smtpURL)
	if err != nil {
		return nil, err
	}
	return &Mailer{from: sender, server: server, options: smtpOptions(server)}, nil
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
			return fmt.Errorf("make the mail folder: %w", err)
		}
		return message.WriteToFile(filepath.Join(m.folder, fmt.Sprintf("%s-%06d.eml", d.CreatedAt.UTC().Format("20060102-150405"), d.ID)))
	}
	return m.withClient(ctx, func(client *mail.Client) error {
		// Once the server has said 250 the message is sent, even if the goodbye fails.
		if err := client.DialAndSendWithContext(ctx, message); err != nil && !message.IsDelivered() {
			return err
		}
		return nil
	})
}

// withClient gives use a client that is ready to sign in, and has not dialled yet.
func (m *Mailer) withClient(ctx context.Context, use func(*mail.Client) error) error {
	options := slices.Clone(m.options)
	if m.tokens != nil {
		token, err := m.tokens.get(ctx)
		if err != nil {
			return err
		}
		options = append(options, mail.WithPassword(token))
	}
	client, err := mail.NewClient(m.server.Hostname(), options...)
	if err != nil {
		return err
	}
	if err = use(client); m.tokens != nil && refusesSignIn(err) {
		m.tokens.forget()
		return fmt.Errorf("%w: %w", errTokenRefused, err)
	}
	return err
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
