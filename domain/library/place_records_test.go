package library_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"citewatch/domain/format/tex"
	"citewatch/domain/library"
	"citewatch/domain/paper"
)

// All papers here are invented.
var (
	mossTeam     = []string{"Ida Mörk", "Rhea Vale", "Jan van Dyk"}
	mossPreprint = paper.Record{ID: "pre", Title: "Shade and salt spray govern moss cover on coastal stone walls", Authors: mossTeam,
		Date: "2031-01-05", Type: paper.Preprint, DOI: "10.5555/pre.8"}
	mossArticle = paper.Record{ID: "jx", Title: mossPreprint.Title, Authors: mossTeam, Date: "2031-09", Venue: "Wall Ecology", DOI: "10.5555/jx.31"}
	// The team's other paper is near enough to pass for a retitled version of the first.
	lichenPreprint = paper.Record{ID: "pre2", Title: "Lichen diversity on coastal stone walls after storms", Authors: mossTeam,
		Date: "2031-02-10", Type: paper.Preprint, DOI: "10.5555/pre.9"}
	lichenArticle = paper.Record{ID: "jx2", Title: lichenPreprint.Title, Authors: mossTeam, Date: "2031-11", Venue: "Wall Ecology", DOI: "10.5555/jx.32"}
	pollenArticle = paper.Record{ID: "pollen", Title: "Pollen counts date the clearing of upland forest", Authors: []string{"Per Annen"},
		Date: "2031-10", Venue: "Lake Mud", DOI: "10.5555/mud.4"}
)

func TestWhichRecordsAreOneWork(t *testing.T) {
	l := newTestLibrary(t)
	column := func(id, volume string) paper.Record {
		return paper.Record{ID: id, Title: "News from the moss survey", Authors: mossTeam, Venue: "Wall Ecology", Volume: volume}
	}
	for _, c := range []struct {
		name, want string
		records    []paper.Record
	}{
		{"one page under two addresses", "a+b", []paper.Record{
			{ID: "a", Title: mossArticle.Title, URL: "https://journal.example/p/7?via=a"},
			{ID: "b", Title: mossArticle.Title, URL: "https://journal.example/p/7?via=b"}}},
		{"two spellings of a DOI", "a+b", []paper.Record{
			{ID: "a", Title: "Ferns", DOI: "10.5555/FERN.12"}, {ID: "b", Title: "Ferns", DOI: "https://doi.org/10.5555/fern.12"}}},
		{"chapters with their book's DOI", "a b+c", []paper.Record{
			{ID: "a", Title: "Soil Cores", Authors: mossTeam, DOI: "10.5555/book"},
			{ID: "b", Title: "Pollen Counts", Authors: mossTeam, DOI: "10.5555/book"}, {ID: "c", Title: "Pollen counts.", DOI: "10.5555/book"}}},
		{"TeX and Unicode", "a+b", []paper.Record{
			{ID: "a", Title: "Ice--a survey", Authors: []string{tex.Text(`M{\"o}rk, Ida`)}}, {ID: "b", Title: "Ice—A Survey", Authors: []string{"Ida Mörk"}}}},
		{"a declared version", "a+pollen", []paper.Record{
			{ID: "a", Title: "Mud", ArXiv: "3101.00042", Versions: []paper.ID{"doi:10.5555/mud.4"}}, pollenArticle}},
		{"a record with both identifiers", "a+b+c", []paper.Record{
			{ID: "a", Title: "Ferns", DOI: "10.5555/fern.12"}, {ID: "b", Title: "Farne", PMID: "7"}, {ID: "c", Title: "Ferns", DOI: "10.5555/fern.12", PMID: "7"}}},
		{"a paper and the notices about it", "a b c jx", []paper.Record{mossArticle,
			{ID: "a", Title: "Correction: " + mossArticle.Title, Authors: mossTeam, Date: "2031"},
			{ID: "b", Title: "Expression of concern: " + mossArticle.Title, Authors: mossTeam, Date: "2031"},
			{ID: "c", Title: "Retraction: " + mossArticle.Title, Authors: mossTeam, Date: "2031"}}},
		{"two papers by one team", "jx+pre jx2+pre2", []paper.Record{mossPreprint, lichenArticle, lichenPreprint, mossArticle}},
		{"two issues of a column", "a b", []paper.Record{column("a", "1"), column("b", "2")}},
	} {
		random := rand.New(rand.NewPCG(20, 31))
		for round := range 2 * len(c.records) {
			t.Run(fmt.Sprint(c.name, " ", round), func(t *testing.T) {
				l := &testLibrary{T: t, db: l.db}
				l.empty()
				for batch := range slices.Chunk(c.records, []int{1, len(c.records)}[round%2]) {
					l.deliver("test", library.Public, batch...)
				}
				l.wantWorks(c.want)
			})
			random.Shuffle(len(c.records), func(i, j int) { c.records[i], c.records[j] = c.records[j], c.records[i] })
		}
	}
}

func TestAVagueRecordDoesNotTieTwoPapersTogether(t *testing.T) {
	l := newTestLibrary(t)
	vague := paper.Record{ID: "a", Title: mossArticle.Title, Authors: mossTeam}
	nextYear := mossArticle
	nextYear.ID, nextYear.DOI, nextYear.Date = "next", "10.5555/jx.99", "2032"
	for _, order := range [][]paper.Record{{vague, mossArticle, nextYear}, {mossArticle, nextYear, vague}} {
		l.empty()
		l.deliver("test", library.Public, order...)
		if l.workOf(mossArticle) == l.workOf(nextYear) {
			t.Errorf("joined when %q came first", order[0].ID)
		}
	}
}

func TestARevisionOrANewLinkIsNotNews(t *testing.T) {
	l := newTestLibrary(t)
	for _, versions := range [][2]paper.Record{
		{{ID: "v1", Title: "Moss on walls", ArXiv: "3101.00042v1"}, {ID: "v2", Title: "Shade governs bryophytes", ArXiv: "3101.00042v2"}},
		{{ID: "guid", Title: "Reed beds", URL: "https://journal.example/a"}, {ID: "guid", Title: "Reed beds", URL: "https://journal.example/b"}},
	} {
		first, second := l.deliver("test", library.Public, versions[0])[0], l.deliver("test", library.Public, versions[1])[0]
		if !first.News || second.News || second.Work != first.Work {
			t.Errorf("got %+v and then %+v", first, second)
		}
	}
}

func TestItemsWithoutAnIDOfTheirOwnAreKnownByTheirContent(t *testing.T) {
	l := newTestLibrary(t)
	items := []paper.Record{{Title: "Reed beds"}, {Title: "Soil cores"}, {Title: "Pollen counts"}}
	for _, want := range []library.Change{library.Added, library.Unchanged} {
		for _, outcome := range l.deliver("feed", library.Public, items...) {
			if outcome.Change != want {
				t.Errorf("got %+v, want change %d", outcome, want)
			}
		}
	}
}

func TestAWorkListsItsVersionsAndPoolsTheirCitations(t *testing.T) {
	l := newTestLibrary(t)
	l.cite(library.Public, paper.Reference{DOI: mossPreprint.DOI})
	l.cite(library.Public, paper.Reference{DOI: mossArticle.DOI})
	l.deliver("server", library.Public, mossPreprint)
	l.deliver("journal", library.Public, mossArticle)
	work := l.deliver("index", library.Public, paper.Record{Title: mossArticle.Title, DOI: mossArticle.DOI, Pages: "1-9", Venue: mossArticle.Venue})[0].Work

	versions := l.publications(library.Public, work)
	if len(versions) != 2 || versions[0].Record.DOI != mossPreprint.DOI || versions[1].Record.Pages != "1-9" ||
		!slices.Equal(versions[1].Origins, []string{"index", "journal"}) {
		t.Errorf("got the versions %+v", versions)
	}
	p, err := library.Get(t.Context(), l.db, library.Public, work)
	if err != nil || p.CitedBy != 2 || !p.Has(library.Published) {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestAGuessIsNewsAndGivesWayToADeclaration(t *testing.T) {
	l := newTestLibrary(t)
	l.deliver("test", library.Public, mossPreprint)
	if outcome := l.deliver("test", library.Public, lichenArticle)[0]; !outcome.News {
		t.Error("a guess kept the article from being news")
	}
	l.wantWorks("jx2+pre")
	l.deliver("test", library.Public, paper.Record{ID: "true", Title: "Storms", DOI: "10.5555/pre.10", Type: paper.Preprint, Versions: lichenArticle.IDs()})
	l.wantWorks("jx2+true pre")
}

func TestAPrivateRecordAttachesButNeverMerges(t *testing.T) {
	l := newTestLibrary(t)
	ida, per := l.user("ida@example.org"), l.user("per@example.org")
	l.deliver("test", library.Public, mossPreprint, pollenArticle)
	bridge := paper.Record{Title: mossPreprint.Title, Authors: mossTeam, Venue: "My Notes", Versions: pollenArticle.IDs()}
	work := l.deliver("upload", ida, bridge)[0].Work

	l.wantWorks("pollen pre")
	if own := l.publications(ida, work); len(own) != 2 || !own[0].Private || own[1].Private {
		t.Errorf("the owner sees %+v", own)
	}
	if others := l.publications(per, work); len(others) != 1 || len(others[0].Records) != 1 {
		t.Errorf("another user sees %+v", others)
	}
}

func TestPrivateWorksJoinThePublicOneAndNotEachOther(t *testing.T) {
	l := newTestLibrary(t)
	ida, per := l.user("ida@example.org"), l.user("per@example.org")
	upload := paper.Record{Title: mossArticle.Title + ".", Authors: []string{"Mörk I", "Vale R"}}
	uploads := []library.WorkID{l.deliver("upload", ida, upload)[0].Work, l.deliver("upload", per, upload)[0].Work}
	if uploads[0] == uploads[1] || len(l.publications(per, uploads[0])) > 0 {
		t.Fatal("one user's upload is known to another")
	}
	outcome := l.deliver("test", library.Public, mossArticle)[0]
	current, err := library.CurrentIDs(t.Context(), l.db, uploads)
	l.check(err)
	l.want("the uploads", current, outcome.Work, outcome.Work)
	if outcome.Change != library.Added || !outcome.News {
		t.Errorf("the uploads changed the public outcome to %+v", outcome)
	}
	if guessed := l.deliver("upload", ida, lichenPreprint)[0].Work; guessed == outcome.Work {
		t.Error("an upload joined a work on a guess")
	}
}
