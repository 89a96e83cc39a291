package jobs_test

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"log/slog"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-msgauth/dkim"
	"github.com/emersion/go-smtp"
	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/jobs/deliver"
	"citewatch/jobs/jobstest"
)

var eels = paper.Record{Title: "Eels cross wet fields", DOI: "10.5555/eels"}

func TestARefusedDigestIsSentOnceUnderOneMessageID(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user := w.Reader(reader, keywords("eel"))
	w.News(eels)
	w.Mail.RefuseNext(451, smtp.EnhancedCode{4, 3, 0})
	w.Run()
	if status := w.Alerts(user)[eels.Title].Status; status != inbox.Pending {
		t.Fatalf("before the server accepted it, the alert is %s", status)
	}

	w.Run()
	accepted, refused := w.Mail.Next(), w.Mail.Refused()[0]
	if id := accepted.Header.Get("Message-ID"); id == "" || id != refused.Header.Get("Message-ID") {
		t.Errorf("the Message-ID changed from %q to %q", refused.Header.Get("Message-ID"), id)
	}
	if status := w.Alerts(user)[eels.Title].Status; status != inbox.Sent {
		t.Errorf("after the server accepted it, the alert is %s", status)
	}
	w.Run()
	w.Mail.None()
}

func TestADigestInTheOutboxIsNotSentAfterUnsubscribing(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user := w.Reader(reader, keywords("eel"))
	w.News(eels)
	w.Mail.RefuseNext(451, smtp.EnhancedCode{4, 3, 0})
	w.Run()
	off := user.Schedule
	off.Cadence = account.Off
	w.Must(account.SetSchedule(t.Context(), w.Pool, user.ID, off))
	w.Run()
	w.Mail.None()

	w.Must(account.SetSchedule(t.Context(), w.Pool, user.ID, user.Schedule))
	w.Run()
	says(t, w.Mail.Next().Text, eels.Title)
}

func TestNoDigestGoesToAnUnconfirmedAddress(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user, err := account.Create(t.Context(), w.Pool, account.NewUser{Email: reader})
	w.Must(err)
	w.Profile(user, keywords("eel"))
	w.News(eels)
	w.Run()
	w.Mail.None()
}

func TestTheSchedulerKeepsToEachCadence(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	daily, eager := w.Reader("daily@example.org", keywords("eel")), w.Reader("eager@example.org", keywords("eel"))
	w.Exec(`UPDATE users SET next_digest_at = now() + interval '5 hours'`)
	w.Must(account.SetSchedule(t.Context(), w.Pool, eager.ID, account.Schedule{Cadence: account.Immediate, TimeZone: "UTC"}))
	w.Work()
	t.Cleanup(w.Schedule(t.Context(), time.Second))
	w.News(eels)
	if to := w.Mail.Next().To; to != eager.Email {
		t.Fatalf("the first email went to %s", to)
	}

	// Within the hour the eager reader gets no more. The daily one, after a week of downtime, gets one.
	w.News(paper.Record{Title: "Eels again", DOI: "10.5555/again"})
	jobstest.Eventually(t, "the second paper is matched", func() bool { return len(w.Alerts(daily)) == 2 })
	w.Exec(`UPDATE users SET next_digest_at = now() - interval '7 days' WHERE id = $1`, daily.ID)
	if digest := w.Mail.Next(); digest.To != daily.Email || !strings.HasPrefix(digest.Subject, "2 new papers") {
		t.Errorf("got %q for %s", digest.Subject, digest.To)
	}
	if after, err := account.Get(t.Context(), w.Pool, daily.ID); err != nil || !after.NextDigestAt.After(time.Now()) {
		t.Errorf("the next daily digest is at %v (%v)", after.NextDigestAt, err)
	}
	if status := w.Alerts(eager)["Eels again"].Status; status != inbox.Pending {
		t.Errorf("the second immediate alert is %s within the hour", status)
	}
}

func TestATitleStaysTextInAnEmail(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Reader(reader, keywords("eel"))
	w.News(paper.Record{Title: "Eels =SUM(1) {<script>\r\nBcc: spy@example.org", DOI: "10.5555/odd"})
	w.Run()

	digest := w.Mail.Next()
	says(t, digest.Subject, "Bcc: spy@example.org")
	says(t, digest.HTML, "!<script>", "https://doi.org/10.5555/odd")
	if digest.Header.Get("Bcc") != "" || digest.Header.Get("List-Unsubscribe-Post") != "List-Unsubscribe=One-Click" {
		t.Errorf("the headers are wrong: %v", digest.Header)
	}
}

func TestOnlyARefusalOfTheRecipientPausesAnAddress(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user := w.Reader(reader, keywords("eel"))
	w.News(eels)
	state := func() (bounce string, waiting []delivery.Delivery) {
		w.Run()
		now, err := account.Get(t.Context(), w.Pool, user.ID)
		w.Must(err)
		waiting, err = delivery.Outbox(t.Context(), w.Pool, library.Page{})
		w.Must(err)
		return now.Bounce, waiting
	}
	for _, code := range []smtp.EnhancedCode{{5, 7, 1}, {5, 1, 8}} {
		w.Mail.RefuseNext(550, code)
		if bounce, waiting := state(); bounce != "" || len(waiting) != 1 || !strings.Contains(waiting[0].Error, "may not relay") {
			t.Fatalf("after %v the bounce is %q and the outbox %+v", code, bounce, waiting)
		}
	}
	w.Mail.RefuseNext(550, smtp.EnhancedCode{5, 1, 1})
	if bounce, waiting := state(); !strings.Contains(bounce, "5.1.1") || len(waiting) != 0 {
		t.Fatalf("after 5.1.1 the bounce is %q and the outbox %+v", bounce, waiting)
	}
	w.Run()
	w.Mail.None()

	w.Must(account.ResumeMail(t.Context(), w.Pool, user.ID))
	w.Run()
	says(t, w.Mail.Next().Text, eels.Title)
}

// The replies are invented, in the manner of Postfix, Exchange, Gmail and sendmail.
func TestARefusalThatMayBeOfTheSenderPausesNobody(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	const address = "sender@example.org"
	user := w.User(address)
	for _, c := range []struct {
		code   smtp.EnhancedCode
		text   string
		pauses bool
	}{
		{smtp.EnhancedCode{5, 1, 0}, "<alerts@citewatch.test>: Sender address rejected: User unknown in virtual mailbox table", false},
		{smtp.EnhancedCode{5, 1, 0}, "Address rejected", false},
		{smtp.EnhancedCode{5, 1, 1}, "Sender address rejected", false},
		{smtp.EnhancedCode{5, 1, 1}, "<Alerts@citewatch.test>... User unknown", false},
		{smtp.EnhancedCode{5, 1, 2}, "<box>: Helo command rejected: Host not found", false},
		{smtp.EnhancedCode{5, 7, 1}, "Relaying denied, and not 550 5.1.1", false},
		{smtp.EnhancedCode{4, 1, 1}, "<sender@example.org>: Recipient address rejected: unverified address", false},
		{smtp.EnhancedCode{5, 1, 1}, "<sender@example.org>: Recipient address rejected: User unknown", true},
		{smtp.EnhancedCode{5, 1, 1}, "That account does not exist.\nCheck its spelling.", true},
		{smtp.EnhancedCode{5, 1, 10}, "RESOLVER.ADR.RecipientNotFound; Recipient not found", true},
	} {
		w.Must(account.ResumeMail(t.Context(), w.Pool, user.ID))
		w.Exec(`DELETE FROM deliveries`)
		w.Must(pgx.BeginFunc(t.Context(), w.Pool, func(tx pgx.Tx) error {
			return delivery.AddAccountMail(t.Context(), tx, delivery.Message{Recipient: address})
		}))
		waiting, err := delivery.Outbox(t.Context(), w.Pool, library.Page{})
		w.Must(err)
		w.Mail.RefuseRecipients(c.code[0]*100+50, c.code, c.text)
		w.Must((&deliver.Sender{Pool: w.Pool, Log: w.Log, Mailer: w.Mailer}).Send(t.Context(), waiting[0].ID))
		if paused, kept := w.Count(`users WHERE bounce LIKE '550 %5.1.%'`) == 1, w.Count(`outbox`) == 1; paused != c.pauses || kept == c.pauses {
			t.Errorf("after %v %q: paused is %t, and kept is %t", c.code, c.text, paused, kept)
		}
	}
}

func TestMistakenMailSettingsAreExplained(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	untrusted.StartTLS()
	defer untrusted.Close()
	closed := httptest.NewServer(nil)
	closed.Close()
	w.Must(pgx.BeginFunc(t.Context(), w.Pool, func(tx pgx.Tx) error {
		return delivery.AddAccountMail(t.Context(), tx, delivery.Message{Recipient: reader})
	}))

	for address, advice := range map[string]string{
		strings.Replace(w.Mail.URL, "smtp:", "smtps:", 1):          "use smtp:// rather than smtps://",
		strings.Replace(untrusted.URL, "https:", "smtps:", 1):      "certificate is not valid",
		strings.Replace(closed.URL, "http:", "smtp:", 1):           "Nothing answers",
		strings.Replace(w.Mail.URL, "//", "//someone:letmein@", 1): "user name and password",
	} {
		mailer, err := deliver.NewMailer(address, "alerts@citewatch.test", "")
		w.Must(err)
		w.Must((&deliver.Sender{Pool: w.Pool, Log: w.Log, Mailer: mailer}).Send(t.Context(), 1))
		waiting, err := delivery.Outbox(t.Context(), w.Pool, library.Page{})
		w.Must(err)
		says(t, waiting[0].Error, advice, "!letmein")
	}
}

func TestDKIMCoversTheUnsubscribeHeaders(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	public, private, err := ed25519.GenerateKey(nil)
	w.Must(err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	w.Must(err)
	file := filepath.Join(t.TempDir(), "dkim.pem")
	w.Must(os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	w.Must(w.Mailer.SignWith("papers", file))
	w.Reader(reader, keywords("eel"))
	w.News(eels)
	w.Run()

	signatures, err := dkim.VerifyWithOptions(bytes.NewReader(w.Mail.Next().Raw), &dkim.VerifyOptions{LookupTXT: func(name string) ([]string, error) {
		says(t, name, "papers._domainkey.citewatch.test")
		return []string{"v=DKIM1; k=ed25519; p=" + base64.StdEncoding.EncodeToString(public)}, nil
	}})
	w.Must(err)
	if len(signatures) != 1 || signatures[0].Err != nil {
		t.Fatalf("of %d signatures, the first is %+v", len(signatures), append(signatures, nil)[0])
	}
	says(t, strings.ToLower(strings.Join(signatures[0].HeaderKeys, " ")), "list-unsubscribe ", "list-unsubscribe-post")
}
