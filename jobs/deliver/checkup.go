package deliver

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/wneessen/go-mail"

	"citewatch/domain/checkup"
	"citewatch/domain/postgres"
)

var errSenderRefused = errors.New("the sender was refused")

// CheckUp goes through all that sending a message takes, up to naming its recipient, and sends nothing.
// Without a recipient it names the sender.
func (m *Mailer) CheckUp(ctx context.Context, recipient string) checkup.Finding {
	finding := checkup.Finding{Subject: "Mail server"}
	if m.folder != "" {
		finding.Verdict = checkup.NeedsALook
		finding.Detail = "None is set, so messages are only written to " + m.folder + ". Set CITEWATCH_SMTP_URL and CITEWATCH_MAIL_FROM."
		return finding
	}
	recipient = cmp.Or(recipient, m.from.Address)
	if failure := m.withClient(ctx, func(client *mail.Client) error { return m.offer(ctx, client, recipient) }); failure != nil {
		finding.Verdict, finding.Detail = checkup.Fails, postgres.Storable(explain(failure))+"."
		return finding
	}
	finding.Verdict = checkup.Works
	finding.Detail = fmt.Sprintf("%s would take a message from %s to %s.", m.server.Hostname(), m.from.Address, recipient)
	return finding
}

func (m *Mailer) offer(ctx context.Context, client *mail.Client, recipient string) error {
	session, err := client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = client.CloseWithSMTPClient(session) }() // the server has said all that matters by then
	if err := session.Mail("<" + m.from.Address + ">"); err != nil {
		return fmt.Errorf("%w: %w", errSenderRefused, err)
	}
	return session.Rcpt("<" + recipient + ">")
}
