package topic_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"citewatch/domain/format"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/profile/topic"
	"citewatch/testdata/sharedtest"
	"citewatch/testdata/slowtest"
)

// realSubjects returns 60 papers on each of four subjects of one field. A third have an abstract.
func realSubjects(t *testing.T) (subjects [4][]library.Gist) {
	t.Helper()
	file, err := os.Open(sharedtest.Path(t, "corpus/arxiv-cs/papers.jsonl.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	work := library.WorkID(0)
	for r, err := range format.Read(file) {
		at := slices.IndexFunc([]string{"object detection", "jailbreak", "gaussian splatting", "translation"}, func(phrase string) bool {
			return strings.Contains(strings.ToLower(r.Title), phrase)
		})
		if err != nil || at < 0 || len(subjects[at]) == 60 {
			continue
		}
		if work++; work%3 != 0 {
			r.Abstract = ""
		}
		subjects[at] = append(subjects[at], library.Gist{ID: library.PaperID(work), WorkID: work, Title: r.Title, Abstract: r.Abstract})
	}
	return subjects
}

func TestRealPapersJoinTheirEarlierProfilesAndANewSubjectDoesNot(t *testing.T) {
	slowtest.Mark(t)
	subjects := realSubjects(t)
	var earlier []profile.Imported
	var old, more []library.Gist
	filings, seeds, homes := map[library.WorkID]topic.Filing{}, map[library.WorkID]library.Gist{}, map[library.WorkID]profile.ID{}
	for i, papers := range subjects[:3] {
		imported := profile.Imported{ID: profile.ID(i + 1)}
		for _, p := range papers[8:] {
			imported.Works, filings[p.WorkID], seeds[p.WorkID] = append(imported.Works, p.WorkID), topic.Filing{Placed: true, ImportedBefore: true}, p
		}
		for _, p := range papers[:8] {
			homes[p.WorkID] = imported.ID
		}
		earlier, old, more = append(earlier, imported), append(old, papers[8:]...), append(more, papers[:8]...)
	}
	unrelated := subjects[3][:20]
	for name, c := range map[string]struct {
		file      []library.Gist
		newTopics bool
	}{
		"the same file with more":     {slices.Concat(old, more), false},
		"only the new papers":         {more, false},
		"with a new subject":          {slices.Concat(old, more, unrelated), true},
		"the new ones, and a subject": {slices.Concat(more, unrelated), true},
		"only a new subject":          {unrelated, true},
	} {
		right, all, newTopics := 0, 0, false
		for _, found := range topic.Sort(c.file, filings, earlier, seeds) {
			t.Log(name, found.Name, found.Home, len(found.Works))
			newTopics = newTopics || found.Home == 0
			for _, work := range found.Works {
				if all++; homes[work] == found.Home {
					right++
				}
			}
		}
		if right*10 < all*9 || all == 0 || newTopics != c.newTopics {
			t.Errorf("%s: %d of %d papers are where they belong; new topics: %v", name, right, all, newTopics)
		}
	}
}
