package library_test

import (
	"errors"
	"slices"
	"testing"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
)

func (l *testLibrary) merge(a, b paper.Record) library.WorkID {
	l.Helper()
	work, err := library.Merge(l.Context(), l.db, l.workOf(a), l.workOf(b))
	l.check(err)
	return work
}

func (l *testLibrary) split(r paper.Record) library.WorkID {
	l.Helper()
	publications := l.publications(library.Public, l.workOf(r))
	at := slices.IndexFunc(publications, func(p library.Publication) bool { return p.Record.DOI == r.DOI })
	part, err := library.Split(l.Context(), l.db, l.workOf(r), publications[at].PublicRecords())
	l.check(err)
	return part
}

// serveAgain reindexes, and delivers the records changed, from another origin, and without their identifiers.
func (l *testLibrary) serveAgain(records ...paper.Record) {
	l.Helper()
	l.reindex()
	for _, r := range records {
		r.Abstract = "Now with an abstract."
		l.deliver("test", library.Public, r)
		l.deliver("mirror", library.Public, r)
		r.DOI = ""
		l.deliver("list", library.Public, r)
	}
}

func (l *testLibrary) interest(user account.UserID, d profile.Draft) {
	l.Helper()
	id, err := profile.FindOrCreate(l.Context(), l.db, user, "Walls")
	l.check(err)
	_, err = edit.Add(l.Context(), l.db, user, id, d)
	l.check(err)
}

func (l *testLibrary) works(sql string, args ...any) []library.WorkID {
	l.Helper()
	works, err := postgres.Column[library.WorkID](l.Context(), l.db, sql, args...)
	l.check(err)
	return works
}

func (l *testLibrary) match() { l.Helper(); l.check(match.All(l.Context(), l.db, nil)) }

// mail matches the news, returns the works that wait to be told of, and puts them in a digest.
func (l *testLibrary) mail(user account.UserID) []library.WorkID {
	l.Helper()
	l.match()
	named := l.works(`SELECT work_id FROM sendable_alerts WHERE user_id = $1
		UNION ALL SELECT work_id FROM notices WHERE user_id = $1 AND digest_id IS NULL ORDER BY 1`, user)
	l.check(postgres.Exec(l.Context(), l.db, `UPDATE users SET confirmed = true`))
	l.check(delivery.OpenDigest(l.Context(), l.db, user, true))
	return named
}

func TestAMergeLastsAndSendsNothingTwice(t *testing.T) {
	l := newTestLibrary(t)
	ida := l.user("ida@example.org")
	l.interest(ida, profile.Draft{Kind: profile.Keywords, Value: "moss OR pollen"})
	first := l.deliver("test", library.Public, mossArticle)[0].Work
	l.want("the first digest", l.mail(ida), first)
	second := l.deliver("test", library.Public, pollenArticle)[0].Work
	l.match()
	l.interest(ida, profile.Draft{Kind: profile.Citation, WorkID: second})
	cited := l.cite(library.Public, paper.Reference{DOI: pollenArticle.DOI})

	work := l.merge(mossArticle, pollenArticle)
	l.serveAgain(mossArticle, pollenArticle)
	l.wantWorks("jx+pollen")
	l.want("the next digest", l.mail(ida))
	l.want("the citation", cited(), work)
	l.want("the interest", l.works(`SELECT work_id FROM interests WHERE kind = 'citation'`), work)
	if again, err := library.Merge(t.Context(), l.db, second, first); again != work || err != nil {
		t.Errorf("merging under the old ids gave %d, %v", again, err)
	}
}

func TestAnAdminsMergeIsNoGuess(t *testing.T) {
	l := newTestLibrary(t)
	l.deliver("test", library.Public, mossPreprint, lichenArticle)
	l.split(lichenArticle)
	l.merge(mossPreprint, lichenArticle)
	l.deliver("test", library.Public, lichenPreprint)
	l.wantWorks("jx2+pre pre2")
}

func TestASplitLasts(t *testing.T) {
	declaring := mossPreprint
	declaring.Versions = mossArticle.IDs()
	for _, leaving := range []paper.Record{declaring, mossArticle} {
		t.Run(leaving.ID, func(t *testing.T) {
			l := newTestLibrary(t)
			l.deliver("test", library.Public, declaring, mossArticle, pollenArticle)
			l.want("the part", []library.WorkID{l.split(leaving)}, l.workOf(leaving))
			l.serveAgain(declaring, mossArticle)
			l.wantWorks("jx pollen pre")

			l.merge(pollenArticle, mossArticle)
			l.deliver("late", library.Public, declaring)
			l.wantWorks("jx+pollen pre")
			l.merge(mossArticle, mossPreprint)
			l.wantWorks("jx+pollen+pre")
		})
	}
}

func TestASplitGivesEachWorkItsOwn(t *testing.T) {
	l := newTestLibrary(t)
	ida, per := l.user("ida@example.org"), l.user("per@example.org")
	outcomes := l.deliver("test", library.Public, mossArticle, pollenArticle)
	l.interest(per, profile.Draft{Kind: profile.Citation, Value: "doi:" + mossArticle.DOI})
	l.interest(per, profile.Draft{Kind: profile.Citation, Value: "doi:" + pollenArticle.DOI})
	moss := l.merge(mossArticle, pollenArticle)
	l.interest(ida, profile.Draft{Kind: profile.Seed, Value: "doi:" + pollenArticle.DOI})
	l.deliver("upload", ida, paper.Record{Title: pollenArticle.Title, Authors: pollenArticle.Authors})
	byDOI := l.cite(library.Public, paper.Reference{DOI: mossArticle.DOI}, paper.Reference{DOI: pollenArticle.DOI})
	byTitle := l.cite(library.Public, paper.Reference{Title: pollenArticle.Title, Authors: pollenArticle.Authors})
	l.want("the merged citation", byTitle(), moss)

	pollen := l.split(pollenArticle)
	l.want("citations by DOI", byDOI(), moss, pollen)
	l.want("a citation by title", byTitle(), pollen)
	l.want("the seed", l.works(`SELECT work_id FROM interests WHERE user_id = $1`, ida), pollen)
	l.want("the tracked works", l.works(`SELECT work_id FROM interests JOIN polls ON interest_id = id WHERE user_id = $1 ORDER BY 1`, per), moss, pollen)
	l.want("the upload", l.works(`SELECT work_id FROM records WHERE owner_id = $1`, ida), pollen)
	addresses, err := library.CurrentIDs(t.Context(), l.db, []library.WorkID{outcomes[0].Work, outcomes[1].Work})
	l.check(err)
	l.want("the old addresses", addresses, moss, pollen)
}

func TestASplitSendsOnlyWhatTheMergeHadHidden(t *testing.T) {
	l := newTestLibrary(t)
	ida, per := l.user("ida@example.org"), l.user("per@example.org")
	l.interest(ida, profile.Draft{Kind: profile.Keywords, Value: "walls"})
	work := l.deliver("test", library.Public, mossPreprint)[0].Work
	l.want("the first digest", l.mail(ida), work)
	l.interest(per, profile.Draft{Kind: profile.Keywords, Value: "walls"})
	l.deliver("test", library.Public, lichenArticle)
	l.match()
	l.want("the notice that waits", l.works(`SELECT work_id FROM notices`), work)

	l.split(mossPreprint)
	l.want("the first address", []library.WorkID{l.workOf(mossPreprint)}, work)
	l.want("the digest after the split", l.mail(ida), l.workOf(lichenArticle))
	l.want("the digest of a user who came between the two", l.mail(per), l.workOf(lichenArticle))
	l.deliver("mirror", library.Public, mossPreprint, lichenArticle)
	l.want("the digest after both came again", l.mail(ida))

	l.deliver("test", library.Public, mossArticle)
	l.want("the notice of the true article", l.mail(ida), l.workOf(mossPreprint))
}

func TestOnlyPublicWorksMergeAndSplit(t *testing.T) {
	l := newTestLibrary(t)
	ida := l.user("ida@example.org")
	public, private := l.store(library.Public, mossArticle), l.store(ida, pollenArticle)
	for _, works := range [][2]library.WorkID{{public, private}, {private, public}, {public, 9999}} {
		if _, err := library.Merge(t.Context(), l.db, works[0], works[1]); !errors.Is(err, postgres.ErrNotFound) {
			t.Errorf("merging %v: got %v", works, err)
		}
	}
	for _, work := range []library.WorkID{public, private} {
		if _, err := library.Split(t.Context(), l.db, work, []library.RecordID{l.publications(ida, private)[0].Records[0].ID}); !errors.Is(err, postgres.ErrNotFound) {
			t.Errorf("splitting a private publication from %d: got %v", work, err)
		}
	}
	_, err := library.Split(t.Context(), l.db, public, l.publications(ida, public)[0].PublicRecords())
	if _, explained := invalid.Message(err); !explained {
		t.Errorf("splitting the only version: got %v", err)
	}
}

func TestAReportsNoteCanBeReplacedEvenAtTheLimit(t *testing.T) {
	l := newTestLibrary(t)
	ida := l.user("ida@example.org")
	works := l.works(`INSERT INTO works SELECT nextval('work_ids') FROM generate_series(1, 51) RETURNING id`)
	for _, work := range works[:50] {
		l.check(library.ReportIdentity(t.Context(), l.db, ida, work, 0, "Two papers."))
	}
	if _, refused := invalid.Message(library.ReportIdentity(t.Context(), l.db, ida, works[50], 0, "")); !refused {
		t.Error("a report beyond the limit was taken")
	}
	l.check(library.ReportIdentity(t.Context(), l.db, ida, works[0], 0, "Three papers."))
	l.want("the new note", l.works(`SELECT work_id FROM identity_reports WHERE note = 'Three papers.'`), works[0])
}
