package web_test

import (
	"slices"
	"testing"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

func TestADownloadThatFailsBreaksOff(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.User("ida@example.org")
	id := site.Profile(user, profile.Document{Name: "Otters", Keywords: profile.Entries{"otter"}})
	papers, _ := manyPapers("otter", 3)
	site.News(papers...)
	site.Run()
	v := site.As(user)
	feed := makeFeed(v, id)
	addresses := []string{feed, "/export?list=alerts&format=ris", "/settings/data", route.Profile(id) + "/log?format=csv"}
	for _, address := range addresses {
		if file, err := v.Download(address); err != nil || len(file) == 0 {
			t.Errorf("%s gives %d bytes: %v", address, len(file), err)
		}
	}
	// These are first read once the answer has begun.
	site.Exec(`ALTER TABLE work_redirects RENAME TO gone; ALTER TABLE profile_runs RENAME TO also_gone`)
	for _, address := range addresses {
		if file, err := v.Download(address); err == nil {
			t.Errorf("%s ends as if it were whole: %.200s", address, file)
		}
	}
}

func TestAPaperThatMergesDuringADownloadIsStillInIt(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.Reader("ida@example.org", profile.Document{Name: "Otters", Keywords: profile.Entries{"otter"}})
	other, _ := manyPapers("kelp", 1)
	found, _ := manyPapers("otter", 1)
	site.History(other...)
	site.News(found...)
	site.Run()
	listed := []library.WorkID{site.WorkOf(library.Public, found[0].DOI)}
	_, err := library.Merge(t.Context(), site.Pool, site.WorkOf(library.Public, other[0].DOI), listed[0])
	site.Must(err)
	site.Run()
	if slices.Contains(listed, site.WorkOf(library.Public, found[0].DOI)) {
		t.Fatal("the listed work survived the merge")
	}
	entries, records := 0, 0
	for alerts, err := range inbox.Batches(t.Context(), site.Pool, user.ID, listed) {
		site.Must(err)
		entries += len(alerts)
	}
	for _, err := range library.EachOfBibliography(t.Context(), site.Pool, user.ID, listed) {
		site.Must(err)
		records++
	}
	if entries != 1 || records != 1 {
		t.Errorf("the feed has %d papers and the export %d", entries, records)
	}
}
