package library_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/novelty"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/relevance"
)

// All papers here are invented.

func (l *testLibrary) undoMerge(work library.WorkID, place int) library.WorkID {
	l.Helper()
	merges, err := library.AdminMerges(l.Context(), l.db, work)
	l.check(err)
	part, err := library.UndoMerge(l.Context(), l.db, merges[place].ID)
	l.check(err)
	return part
}

func (l *testLibrary) citingNews(id string, references ...paper.Reference) library.WorkID {
	l.Helper()
	return l.deliver("test", library.Public, paper.Record{ID: id, Title: "Remark " + id, DOI: "10.5555/" + id, References: references})[0].Work
}

func TestEitherSideOfASplitGetsItsAddressBack(t *testing.T) {
	l := newTestLibrary(t)
	outcomes := l.deliver("test", library.Public, mossArticle, pollenArticle)
	for _, leaving := range []paper.Record{mossArticle, pollenArticle} {
		l.merge(mossArticle, pollenArticle)
		l.split(leaving)
		l.want("the addresses", []library.WorkID{l.workOf(mossArticle), l.workOf(pollenArticle)}, outcomes[0].Work, outcomes[1].Work)
		l.want("the redirects", l.works(`SELECT old_id FROM work_redirects`))
	}
}

func TestATrackerIsLeftWithThePaperThatTheyTracked(t *testing.T) {
	l := newTestLibrary(t)
	ida := l.user("ida@example.org")
	outcomes := l.deliver("test", library.Public, mossArticle, pollenArticle)
	moss, pollen := outcomes[0].Work, outcomes[1].Work
	l.interest(ida, profile.Draft{Kind: profile.Citation, WorkID: pollen})
	ofMoss := l.citingNews("a", paper.Reference{DOI: mossArticle.DOI})
	l.merge(mossArticle, pollenArticle)
	l.want("the digest while they are one", l.mail(ida), ofMoss)
	l.citingNews("b", paper.Reference{DOI: mossArticle.DOI})
	ofPollen := l.citingNews("c", paper.Reference{DOI: pollenArticle.DOI})
	l.match()

	l.split(mossArticle)
	l.citingNews("d", paper.Reference{DOI: mossArticle.DOI})
	l.want("the digest after the split", l.mail(ida), ofPollen)
	l.want("the tracked works", l.works(`SELECT work_id FROM interests`), pollen)
	l.want("the papers said to cite it", l.works(`SELECT work_id FROM reasons`), ofPollen)
	l.want("what cites the other", l.works(`SELECT count(*) FROM citations WHERE cited_id = $1`, moss), 3)
}

func TestAMergeWithACitedWorkIsUndone(t *testing.T) {
	l := newTestLibrary(t)
	moss := l.store(library.Public, mossArticle)
	cited := l.cite(library.Public, paper.Reference{Title: "Rope and its uses at sea", Authors: []string{"Ansa Reed"}, Year: 1901})
	rope := cited()[0]
	for _, works := range [][2]library.WorkID{{moss, rope}, {rope, moss}} {
		_, err := library.Merge(t.Context(), l.db, works[0], works[1])
		l.check(err)
		l.want("the merged citation", cited(), works[0])
		l.want("the part", []library.WorkID{l.undoMerge(works[0], 0)}, works[1])
		l.want("the citation and the paper", append(cited(), l.workOf(mossArticle)), rope, moss)
	}
}

func TestASplitLeavesOtherMerges(t *testing.T) {
	l := newTestLibrary(t)
	l.deliver("test", library.Public, mossArticle, lichenArticle, pollenArticle)
	l.merge(mossArticle, lichenArticle)
	l.merge(mossArticle, pollenArticle)
	l.split(pollenArticle)
	l.wantWorks("jx+jx2 pollen")
	work := l.merge(mossArticle, pollenArticle)
	l.undoMerge(work, 1)
	l.reindex()
	l.wantWorks("jx+pollen jx2")
}

func TestWhatIsDoneToAMergedWorkGoesToThePaperThatWasShown(t *testing.T) {
	l := newTestLibrary(t)
	ida := l.user("ida@example.org")
	outcomes := l.deliver("test", library.Public, mossArticle, pollenArticle)
	moss, pollen := outcomes[0].Work, outcomes[1].Work
	mark := func(work library.WorkID, mark inbox.Mark, on bool) {
		_, _, err := inbox.SetMarks(t.Context(), l.db, ida, []library.WorkID{work}, mark, on)
		l.check(err)
	}
	mark(moss, inbox.Read, true)
	l.merge(mossArticle, pollenArticle)
	mark(moss, inbox.Saved, true)
	l.interest(ida, profile.Draft{Kind: profile.Seed, WorkID: moss})

	l.undoMerge(moss, 0)
	l.want("what is read", l.works(`SELECT work_id FROM marks WHERE read`), moss)
	l.want("what is saved", l.works(`SELECT work_id FROM marks WHERE saved`), pollen)
	l.want("the seed", l.works(`SELECT work_id FROM interests`), pollen)
}

func TestRecordsOfOnePublicationAreSplit(t *testing.T) {
	l := newTestLibrary(t)
	copied := mossArticle
	copied.ID = "copy"
	work := l.deliver("test", library.Public, mossArticle, copied)[0].Work
	records := l.publications(library.Public, work)[0].PublicRecords()
	_, err := library.Split(t.Context(), l.db, work, records[:1])
	l.check(err)
	copied.Abstract = "Now with an abstract."
	l.deliver("test", library.Public, copied)
	l.wantWorks("copy jx")
}

func TestAReindexDeliversThePaperThatOldRulesHid(t *testing.T) {
	survey := func(id, country string) paper.Record {
		return paper.Record{ID: id, Title: "Prevalence of hookworm among schoolchildren in " + country, Authors: mossTeam, Date: "2031",
			DOI: "10.5555/" + id, Venue: "Letters from " + country}
	}
	for _, asOldReleaseStored := range []bool{false, true} {
		t.Run(fmt.Sprint(asOldReleaseStored), func(t *testing.T) {
			l := newTestLibrary(t)
			ida := l.user("ida@example.org")
			l.interest(ida, profile.Draft{Kind: profile.Keywords, Value: "hookworm OR moss"})
			zambia, gambia := survey("z", "Zambia"), survey("g", "Gambia")
			outcomes := l.deliver("test", library.Public, zambia, mossPreprint, mossArticle)
			l.mail(ida)

			// Today's rules would not join them, so the second comes in the first's name and is then rewritten.
			disguised := zambia
			disguised.ID = gambia.ID
			l.deliver("test", library.Public, disguised)
			l.check(postgres.Exec(t.Context(), l.db, `UPDATE records SET head = $1 WHERE key = 'g'`, gambia))
			l.check(postgres.Exec(t.Context(), l.db, `INSERT INTO work_keys VALUES ('doi:10.5555/g', NULL, $1)`, outcomes[0].Work))
			l.check(postgres.Exec(t.Context(), l.db, `UPDATE records SET came_at = NULL, as_news = NULL WHERE $1`, asOldReleaseStored))
			l.want("the digest while it is hidden", l.mail(ida))

			l.reindex()
			l.wantWorks("g jx+pre z")
			l.want("the first address", []library.WorkID{l.workOf(zambia)}, outcomes[0].Work)
			l.want("the digest after a reindex", l.mail(ida), l.workOf(gambia))
			l.reindex()
			l.want("the digest after another", l.mail(ida))
		})
	}
}

// state describes all that users can see of works.
func (l *testLibrary) state() (rows []string) {
	l.Helper()
	for _, sql := range []string{
		`SELECT 'work', id, vouched FROM works`, `SELECT 'address', old_id, work_id FROM work_redirects`, `SELECT 'record', key, work_id FROM records`,
		`SELECT 'key', key, work_id FROM work_keys`, `SELECT 'paper', work_id, title FROM papers`, `SELECT 'citation', paper_id, cited_id FROM citations`,
		`SELECT 'arrival', * FROM arrivals`, `SELECT 'size', papers FROM library_size`, `SELECT 'interest', * FROM interests`, `SELECT 'poll', interest_id FROM polls`,
		`SELECT 'rating', * FROM ratings`, `SELECT 'strike', * FROM strikes`, `SELECT 'mark', * FROM marks`, `SELECT 'verdict', * FROM novelty_verdicts`,
		`SELECT 'alert', user_id, work_id, status, digest_id FROM listed_alerts`, `SELECT 'unsent', * FROM sendable_alerts`, `SELECT 'notice', user_id, work_id, kind FROM notices`,
		`SELECT 'reason', user_id, work_id, interest_id, kind FROM reasons`,
	} {
		some, err := postgres.Column[string](l.Context(), l.db, `SELECT row::text FROM (`+sql+`) row`)
		l.check(err)
		rows = append(rows, some...)
	}
	return rows
}

// furnish brings papers, works that are only cited, and users who have done all sorts of things with them.
func (l *testLibrary) furnish(r *rand.Rand) (works []library.WorkID) {
	l.Helper()
	subjects := []string{"Otters", "Glaciers", "Pollen", "Violins", "Beetles"}
	users := []account.UserID{l.user("ida@example.org"), l.user("per@example.org")}
	for _, user := range users {
		l.interest(user, profile.Draft{Kind: profile.Keywords, Value: subjects[r.IntN(2)] + " OR " + subjects[2+r.IntN(3)]})
	}
	var references []paper.Reference
	for i, subject := range subjects {
		record := paper.Record{ID: subject, Title: subject + " of the far north", Authors: []string{"Al " + subject + "son"}, DOI: fmt.Sprint("10.5555/n.", i),
			Date: "2031", Type: []string{paper.Preprint, ""}[i%2], Venue: subject + " Weekly"}
		outcomes, err := library.Store(l.Context(), l.db, library.Batch{Origin: "test", Items: []library.Item{{Record: record, News: r.IntN(4) > 0}}}, nil)
		l.check(err)
		works = append(works, outcomes[0].Work)
		references = append(references, paper.Reference{DOI: record.DOI}, paper.Reference{Title: record.Title, Authors: record.Authors, Year: 2031})
	}
	unheld := []paper.Reference{{DOI: "10.5555/unheld"}, {Title: "Rope and its uses at sea", Authors: []string{"Ansa Reed"}, Year: 1901}}
	works, references = append(works, l.cite(library.Public, unheld...)()...), append(references, unheld...)
	l.mail(users[0])

	for range 14 {
		user, work := users[r.IntN(len(users))], works[r.IntN(len(works))]
		id, err := profile.FindOrCreate(l.Context(), l.db, user, "Walls")
		l.check(err)
		switch r.IntN(7) {
		case 0:
			_, _, err = inbox.SetMarks(l.Context(), l.db, user, []library.WorkID{work}, []inbox.Mark{inbox.Saved, inbox.Read, inbox.Dismissed}[r.IntN(3)], true)
		case 1:
			err = relevance.Rate(l.Context(), l.db, user, id, works[r.IntN(len(subjects))], relevance.Ratings[r.IntN(2)])
		case 2:
			err = postgres.InTx(l.Context(), l.db, func(tx pgx.Tx) error {
				return novelty.Judge(l.Context(), tx, user, work, novelty.Score{}, r.IntN(2) == 0)
			})
		case 3:
			err = postgres.Exec(l.Context(), l.db, `INSERT INTO strikes VALUES ($1, '#' || $2::bigint, 'a paper') ON CONFLICT DO NOTHING`, id, work)
		default:
			err = edit.AddWorks(l.Context(), l.db, user, id, profile.Citation, []library.WorkID{work})
		}
		l.check(err)
	}
	for i := range 5 {
		l.citingNews(fmt.Sprint("c", i), references[r.IntN(len(references))], references[r.IntN(len(references))])
		if l.match(); i == 2 {
			l.mail(users[r.IntN(len(users))])
		}
	}
	return works
}

func TestMergingAndSplittingAtRandomEndsWhereItBegan(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			l, r := newTestLibrary(t), rand.New(rand.NewPCG(seed, 14))
			works := l.furnish(r)
			before := l.state()
			for step := 0; step < 8 || len(l.works(`SELECT id FROM merges WHERE undoable`)) > 0; step++ {
				l.mergeOrSplit(r, works, step < 8 && r.IntN(4) > 0)
				if r.IntN(2) == 0 {
					l.match()
				}
			}
			l.match()
			after := l.state()
			for _, row := range slices.Concat(before, after) {
				if was := slices.Contains(before, row); was != slices.Contains(after, row) {
					t.Errorf("%s %s", map[bool]string{true: "lost", false: "gained"}[was], row)
				}
			}
		})
	}
}

func (l *testLibrary) mergeOrSplit(r *rand.Rand, works []library.WorkID, merging bool) {
	l.Helper()
	if merging {
		a, b := works[r.IntN(len(works))], works[r.IntN(len(works))]
		l.Logf("merge %d into %d", b, a)
		_, err := library.Merge(l.Context(), l.db, a, b)
		l.check(err)
		return
	}
	merged := l.works(`SELECT w.id FROM works w JOIN merges ON survivor_id = w.id WHERE undoable ORDER BY 1`)
	if len(merged) == 0 {
		return
	}
	work := merged[r.IntN(len(merged))]
	if versions := l.publications(library.Public, work); len(versions) > 1 && r.IntN(2) == 0 {
		leaving := versions[r.IntN(len(versions))]
		l.Logf("split %s from %d", leaving.Record.Title, work)
		_, err := library.Split(l.Context(), l.db, work, leaving.PublicRecords())
		l.check(err)
		return
	}
	merges, err := library.AdminMerges(l.Context(), l.db, work)
	l.check(err)
	l.Logf("undo the merge of %d", l.undoMerge(work, r.IntN(len(merges))))
}

func TestALaterMergeByRuleStaysWithThePaperThatItMeant(t *testing.T) {
	l := newTestLibrary(t)
	l.deliver("test", library.Public, pollenArticle, mossArticle)
	l.cite(library.Public, paper.Reference{DOI: mossPreprint.DOI})
	l.merge(pollenArticle, mossArticle)
	l.deliver("test", library.Public, mossPreprint)
	l.undoMerge(l.workOf(mossArticle), 0)
	l.wantWorks("jx+pre pollen")
}

func TestAnUndoneMergePassesOnNoSeparationAndNoRemovedMark(t *testing.T) {
	l := newTestLibrary(t)
	ida := l.user("ida@example.org")
	outcomes := l.deliver("test", library.Public, mossArticle, pollenArticle, lichenArticle)
	moss, pollen := outcomes[0].Work, outcomes[1].Work
	l.undoMerge(l.merge(mossArticle, lichenArticle), 0)
	for _, on := range []bool{true, false} {
		_, _, err := inbox.SetMarks(t.Context(), l.db, ida, []library.WorkID{moss}, inbox.Read, on)
		l.check(err)
		l.merge(mossArticle, pollenArticle)
	}
	l.undoMerge(moss, 0)
	l.want("what the part is kept from", l.works(`SELECT other_id FROM separations WHERE work_id = $1`, pollen), moss)
	l.want("what is read", l.works(`SELECT work_id FROM marks WHERE read`))
}

func TestCitersFollowWhatBecomesKnownOfTheCitedWork(t *testing.T) {
	l := newTestLibrary(t)
	ida := l.user("ida@example.org")
	l.interest(ida, profile.Draft{Kind: profile.Citers, Value: pollenArticle.Authors[0]})
	early := l.citingNews("a", paper.Reference{DOI: pollenArticle.DOI})
	l.want("the digest while the authors are unknown", l.mail(ida))
	l.deliver("test", library.Public, mossArticle, pollenArticle)
	l.want("the digest once they are known", l.mail(ida), early)

	work := l.merge(mossArticle, pollenArticle)
	l.citingNews("b", paper.Reference{DOI: mossArticle.DOI})
	l.match()
	l.undoMerge(work, 0)
	l.want("the digest after a wrong merge", l.mail(ida))
	l.want("the listed papers", l.works(`SELECT work_id FROM listed_alerts`), early)
}

func TestAMergeOfTheFirstReleaseIsSplitAndLosesNothing(t *testing.T) {
	l := newTestLibrary(t)
	ida := l.user("ida@example.org")
	l.interest(ida, profile.Draft{Kind: profile.Keywords, Value: "moss OR pollen"})
	outcomes := l.deliver("test", library.Public, mossArticle, pollenArticle)
	moss, pollen := outcomes[0].Work, outcomes[1].Work
	l.interest(ida, profile.Draft{Kind: profile.Citation, WorkID: moss})
	l.mail(ida)
	l.merge(pollenArticle, mossArticle)
	l.check(postgres.Exec(t.Context(), l.db, `DELETE FROM merges`))

	l.split(pollenArticle)
	l.want("the addresses", []library.WorkID{l.workOf(mossArticle), l.workOf(pollenArticle)}, moss, pollen)
	l.want("the tracked works", l.works(`SELECT work_id FROM interests WHERE kind = 'citation' ORDER BY 1`), moss, pollen)
	l.want("the next digest", l.mail(ida))
}
