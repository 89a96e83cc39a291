package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/upload"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
)

// An uploader is an installation in which an import waits. Its file is invented, and takes a process of its own and several batches.
type uploader struct {
	*installation
	*jobstest.World
	user account.User
	id   upload.ID
}

const uploadedPapers = 1200

func newUploader(t *testing.T) uploader {
	t.Parallel()
	w := jobstest.New(t)
	u := uploader{installation: install(t, "DATABASE_URL="+w.Pool.Config().ConnString()), World: w, user: w.User("reader@example.org")}
	var file bytes.Buffer
	packer := gzip.NewWriter(&file)
	for number := range uploadedPapers {
		fmt.Fprintf(packer, `{"title": "Moss %d", "doi": "10.5555/moss.%[1]d"}%s`+"\n", number, strings.Repeat(" ", 500))
	}
	w.Must(packer.Close())
	var err error
	u.id, err = upload.Start(t.Context(), w.Pool, u.user.ID, upload.Read, []upload.File{{Name: "moss.gz", Content: &file}})
	w.Must(err)
	// Each process gets stuck at the same entry, until the test lets them by.
	w.Exec(`
		CREATE TABLE gate ();
		CREATE FUNCTION pass_gate() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO gate DEFAULT VALUES; RETURN NEW; END';
		CREATE TRIGGER gate BEFORE INSERT ON upload_entries FOR EACH ROW WHEN (NEW.position = 1100) EXECUTE FUNCTION pass_gate()`)
	return u
}

// serveUntil ends a server with a signal, in the middle of the file.
func (u uploader) serveUntil(signal syscall.Signal) error {
	resume := u.Stall("gate")
	server := u.start("serve", "--tick=1s")
	u.AwaitStalled("gate")
	err := errors.Join(server.command.Process.Signal(signal), server.wait())
	resume()
	jobstest.Eventually(u.t, "its connections are gone", func() bool {
		return u.Count(`pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend' AND application_name <> $1`, postgres.NameOf(u.Pool)) == 0
	})
	return err
}

func (u uploader) checkFinished() {
	u.t.Helper()
	jobstest.Eventually(u.t, "the file is read", func() bool { return u.Count(`uploads WHERE stage <> 'reading'`) == 1 })
	if entries, works := u.Count(`upload_entries`), u.Count(`(SELECT DISTINCT work_id FROM upload_entries WHERE outcome = 'added') added`); entries != uploadedPapers || works != uploadedPapers {
		u.t.Errorf("the report has %d entries and %d works", entries, works)
	}
}

func TestAnUploadGoesOnWhereAServerWasStoppedOrKilled(t *testing.T) {
	slowtest.Mark(t)
	u := newUploader(t)
	u.Must(u.serveUntil(syscall.SIGTERM))
	if read := u.Count(`upload_entries`); read == 0 || read >= uploadedPapers {
		t.Fatalf("it stopped after %d entries", read)
	}
	u.Must(u.serveUntil(syscall.SIGTERM))
	_ = u.serveUntil(syscall.SIGKILL) // it cannot end well
	u.start("serve", "--tick=1s")
	u.checkFinished()
}

func TestAnUploadThatKillsTwoServersLeavesTheThirdAlone(t *testing.T) {
	slowtest.Mark(t)
	u := newUploader(t)
	for range 2 {
		_ = u.serveUntil(syscall.SIGKILL) // it cannot end well
	}
	resume := u.Stall("gate")
	u.start("serve", "--tick=1s").printed("is set aside")
	run := u.start("run", "--no-crawl")
	u.Must(run.wait())
	says(t, run.stdout.String()+run.stderr.String(), "is set aside")
	resume()
	u.Must(upload.Retry(t.Context(), u.Pool, u.user.ID, u.id))
	u.checkFinished()
}
