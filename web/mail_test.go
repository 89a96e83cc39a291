package web_test

import (
	"fmt"
	"testing"

	"github.com/emersion/go-smtp"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/testdata/slowtest"
	"citewatch/web/webtest"
)

// The replies are invented, in the manner of Postfix.
func refuseRecipients(site *webtest.Site) {
	site.Mail.RefuseRecipients(550, smtp.EnhancedCode{5, 1, 1}, "Recipient address rejected: User unknown")
}

func refuseSender(site *webtest.Site) {
	site.Mail.RefuseRecipients(550, smtp.EnhancedCode{5, 1, 0}, "<alerts@citewatch.test>: Sender address rejected: User unknown")
}

func TestAWrongSenderCostsNoMail(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin := site.As(site.Admin("admin@example.org"))
	site.Reader("reader@example.org", profile.Document{Name: "Coast", Keywords: []string{"eel"}})
	refuseSender(site)
	invite(admin, "guest@example.org")
	site.Stranger().Post("/forgot", "email", "reader@example.org")
	site.News(paper.Record{Title: "Eels"})
	site.Run()
	site.Run()
	says(t, admin.Get("/admin/mail").Prose(), "check CITEWATCH_MAIL_FROM", "!paused", "!was not sent")
	site.Mail.AcceptRecipients()
	site.Run()
	if sent := len(site.Mail.Take()); sent != 3 {
		t.Errorf("%d of 3 messages were sent", sent)
	}
}

func TestAnAdminResumesAnAddress(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin := site.As(site.Admin("admin@example.org"))
	user := site.Reader("reader@example.org", profile.Document{Name: "Coast", Keywords: []string{"eel"}})
	for _, title := range []string{"Eels at dusk", "Counting young eels in weirs"} {
		refuseRecipients(site)
		site.News(paper.Record{Title: title})
		site.Run()
		says(t, admin.Get("/admin/users").Prose(), "550 5.1.1 Recipient address rejected", "Resume email", "!affected")
		site.Mail.AcceptRecipients()
		says(t, admin.Post(fmt.Sprintf("/admin/users/%d/resume", user.ID)).Prose(), user.Email, "!Resume email")
		site.Run()
		says(t, site.Mail.Next().Text, title)
	}
}

func TestWhoeverGaveARefusedAddressIsTold(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin, colleague, reader := site.As(site.Admin("admin@example.org")), site.As(site.Admin("other@example.org")), site.Stranger()
	reader.Post(site.Link(account.Reset, site.User("reader@example.org")), "password", password)
	giveAddresses := func() {
		invite(admin, "guest@example.org")
		reader.Post("/settings/email", "email", "new@example.org", "current", password)
		site.Run()
	}
	for range 2 {
		refuseRecipients(site)
		giveAddresses()
		says(t, admin.Get("/").Prose(), "Your invitation to guest@example.org was not sent", "!new@")
		says(t, reader.Get("/").Prose(), "refused new@example.org", "!paused", "!guest@")
		says(t, colleague.Get("/").Prose(), "!refused")
		site.Mail.AcceptRecipients()
		giveAddresses()
		says(t, admin.Get("/admin/users").Prose()+reader.Get("/").Prose(), "!refused")
	}
	refuseRecipients(site)
	giveAddresses()
	says(t, reader.Post("/settings/email/keep").Prose(), "stays reader@example.org", "!refused")
}

func TestTheMailPageFollowsATestMessage(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	admin, browser := site.Admin("admin@example.org"), site.Browser()
	site.Work()
	browser.SignIn(admin)
	browser.Visit("/admin/mail")
	refuseSender(site)
	browser.Press("Send me a test email")
	browser.See("has not been accepted", "check CITEWATCH_MAIL_FROM")
	browser.Audit("mail-waiting")
	site.Mail.AcceptRecipients()
	site.As(admin).Post("/admin/mail/retry")
	browser.See("was accepted by the mail server", "Nothing is waiting")

	refuseRecipients(site)
	site.As(admin).Post("/admin/mail/test")
	browser.See("was refused: 550 5.1.1")
	site.Must(account.SetPassword(t.Context(), site.Pool, admin.ID, password))
	browser.SignIn(admin)
	invite(site.As(admin), "guest@example.org")
	site.As(admin).Post("/settings/email", "email", "new@example.org", "current", password)
	site.Run()
	browser.Visit("/admin/users")
	browser.See("Your invitation to guest@example.org", "refused new@example.org")
	browser.Audit("users-refused")
}
