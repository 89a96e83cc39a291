package jobs_test

import (
	"testing"

	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/jobs/jobstest"
)

// unencodedIn runs a cycle on one new paper, and counts the papers that the text model had yet to read when it was matched and mailed.
func unencodedIn(w *jobstest.World, seed string) (matched, mailed int) {
	w.Reader(reader, profile.Document{Name: "Eels", Keywords: []string{"eel"}, Seeds: []string{seed}})
	w.News(paper.Record{Title: "An eel at night", DOI: "10.5555/eel"})
	w.Exec(`
		CREATE TABLE unencoded_when (moment text, paper_id bigint, UNIQUE (moment, paper_id));
		CREATE FUNCTION note_unencoded() RETURNS trigger LANGUAGE plpgsql AS $$
		BEGIN INSERT INTO unencoded_when SELECT TG_ARGV[0], paper_id FROM unencoded_papers ON CONFLICT DO NOTHING; RETURN NULL; END $$;
		CREATE TRIGGER note_unencoded AFTER INSERT ON reasons FOR EACH ROW EXECUTE FUNCTION note_unencoded('matched');
		CREATE TRIGGER note_unencoded AFTER UPDATE OF sent_at ON digests FOR EACH ROW EXECUTE FUNCTION note_unencoded('mailed')`)
	w.Run()
	w.Mail.Next()
	return w.Count(`unencoded_when WHERE moment = 'matched'`), w.Count(`unencoded_when WHERE moment = 'mailed'`)
}

func TestASmallLibraryIsEncodedBeforeItsFirstNewsIsMatched(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Background()
	w.InstallModel()
	if matched, _ := unencodedIn(w, "10.5555/invented.2"); matched != 0 {
		t.Errorf("%d papers were not encoded", matched)
	}
}

func TestACycleEncodesANewSeedBeforeItMatchesAndOtherOldPapersAfterItMails(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Background()
	w.InstallModel()
	w.Must(w.Encoder.Backlog(t.Context(), w.Pool, 100))
	w.History(paper.Record{Title: "Lampreys of the Baltic", DOI: "10.5555/seed"}, paper.Record{Title: "Hagfish slime", DOI: "10.5555/other"})
	matched, mailed := unencodedIn(w, "10.5555/seed")
	if left := w.Count("unencoded_papers"); matched != 1 || mailed != 1 || left != 0 {
		t.Errorf("%d papers were not encoded at the match, %d at the mail and %d at the end", matched, mailed, left)
	}
}
