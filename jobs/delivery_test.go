package jobs_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/jackc/pgx/v5"

	"citewatch/domain/delivery"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/postgres/pgtest"
	"citewatch/domain/profile"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
)

func TestAMessageAcceptedAsTheDiskFillsIsSentOnce(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	disk := pgtest.NewDisk(t, w.Pool)
	// Only the disk under the mail's own tables fills, so the workers can go on trying.
	w.Exec(`DROP TRIGGER full_disk ON river_job`)
	user := w.Reader(reader, keywords("eel"))
	w.News(eels)
	w.Mail.OnNext(func() { w.Must(disk.SetFull(t.Context(), true)) })
	w.Work()
	w.WorkElsewhere()
	jobstest.Eventually(t, "the paper is matched", func() bool { return len(w.Alerts(user)) == 1 })
	w.Exec(`UPDATE users SET next_digest_at = now()`)
	t.Cleanup(w.Schedule(t.Context(), time.Second))
	w.Mail.Next()

	// Both processes see a message that is due, and no sign that it was sent.
	jobstest.Eventually(t, "it has been tried many times more", func() bool {
		w.Must(postgres.InTx(t.Context(), w.Pool, func(tx pgx.Tx) error { return delivery.EnqueueOutbox(t.Context(), tx, true) }))
		return w.Count(`river_job WHERE kind = 'send' AND attempted_at IS NOT NULL`) >= 8
	})
	w.Must(disk.SetFull(t.Context(), false))
	jobstest.Eventually(t, "it is noted as sent", func() bool { return w.Alerts(user)[eels.Title].Status == inbox.Sent })
	w.Mail.None()
}

func TestAnAcceptedMessageIsNotedWhileAnImportRuns(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user := w.Reader(reader, keywords("eel"))
	w.News(eels)
	accepted, importing := make(chan bool), make(chan bool)
	w.Mail.OnNext(func() { accepted <- true; <-importing })
	w.Work()
	jobstest.Eventually(t, "the paper is matched", func() bool { return len(w.Alerts(user)) == 1 })
	w.Exec(`UPDATE users SET next_digest_at = now()`)
	w.Schedule(t.Context(), time.Hour)()
	<-accepted
	finish := w.StallImport(paper.Record{Title: "A long import", DOI: "10.5555/long"})
	close(importing)
	jobstest.Eventually(t, "it is noted as sent", func() bool { return w.Alerts(user)[eels.Title].Status == inbox.Sent })
	finish()
}

func TestTheMessageOfADeadProcessIsTakenOver(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w := jobstest.New(t)
	w.Reader(reader, keywords("eel"))
	w.News(eels)
	w.Mail.RefuseNext(451, smtp.EnhancedCode{4, 3, 0})
	w.Run()
	w.Exec(`UPDATE deliveries SET sender = 'a process that was killed'`)
	w.Run()
	says(t, w.Mail.Next().Text, eels.Title)
}

func TestAPaperDismissedWhileItsDigestWaitsIsLeftOut(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user := w.Reader(reader, keywords("eel"))
	more := paper.Record{Title: "More eels", DOI: "10.5555/more"}
	dismiss := func(r paper.Record) {
		_, _, err := inbox.SetMarks(t.Context(), w.Pool, user.ID, []library.WorkID{w.WorkOf(user.ID, r.DOI)}, inbox.Dismissed, true)
		w.Must(err)
	}
	w.News(eels, more)
	w.Mail.RefuseNext(451, smtp.EnhancedCode{4, 3, 0})
	w.Run()
	dismiss(eels)
	w.Run()
	says(t, w.Mail.Next().Text, more.Title, "!"+eels.Title)

	last := paper.Record{Title: "The last eels", DOI: "10.5555/last"}
	w.News(last)
	w.Mail.RefuseNext(451, smtp.EnhancedCode{4, 3, 0})
	w.Run()
	dismiss(last)
	w.Run()
	w.Mail.None()
	if digests := w.Count(`digests`); digests != 1 {
		t.Errorf("%d digests are kept, though only one had anything to say", digests)
	}
}

func TestAPausedProfileIsNotNamedBesideAnActiveOne(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user := w.Reader(reader, profile.Document{Name: "Active", Keywords: []string{"field"}})
	resting := w.Profile(user, profile.Document{Name: "Resting", Authors: []string{"Bo Tarn"}})
	w.Must(profile.SetPaused(t.Context(), w.Pool, user.ID, resting, true))
	w.News(paper.Record{Title: "Wet fields", Authors: []string{"Bo Tarn"}, DOI: "10.5555/wet"}, paper.Record{Title: "Dry fields", DOI: "10.5555/dry"})
	w.Run()
	digest := w.Mail.Next()
	says(t, digest.Subject, "2 new papers for Active", "!Resting")
	says(t, digest.Prose(), "!Resting", "!whom you follow")
}

func TestASlowPageTiesUpNoOtherPoll(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	var slow atomic.Bool
	answer := make(chan bool)
	w.Internet.Handle("/slow", func(rw http.ResponseWriter, _ *http.Request) {
		if slow.Load() {
			<-answer
		}
		_, _ = fmt.Fprint(rw, "<rss><channel></channel></rss>")
	})
	w.Reader("slow@example.org", profile.Document{Name: "Slow", URLs: []string{w.Internet.URL + "/slow"}})
	user := w.Reader(reader, profile.Document{Name: "Quick", URLs: []string{w.Internet.Put("/quick", "<rss><channel></channel></rss>")}})
	w.Run()
	slow.Store(true)
	t.Cleanup(func() { close(answer) })
	const moreThanTheWorkers = 8
	for range moreThanTheWorkers {
		w.Exec(`UPDATE polls SET next_at = now() WHERE interest_id = 1`)
		w.Schedule(t.Context(), time.Hour)()
		jobstest.Eventually(t, "the poll is taken up", func() bool {
			return w.Count(`river_job WHERE kind = 'poll' AND state = 'available'`) == 0 || w.Count(`river_job WHERE kind = 'poll' AND state = 'running'`) >= 6
		})
	}
	w.Internet.Put("/quick", "<rss><channel><item><guid>quick-item-1</guid><title>Eels at last</title></item></channel></rss>")
	w.Exec(`UPDATE polls SET next_at = now() WHERE interest_id = 2`)
	w.Schedule(t.Context(), time.Hour)()
	jobstest.Eventually(t, "the other page's paper is found", func() bool { return len(w.Alerts(user)) == 1 })
}
