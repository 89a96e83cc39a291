package library_test

import (
	"testing"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

func TestAPrivateNoticeRetractsNoPublicPaper(t *testing.T) {
	l := newTestLibrary(t)
	work := l.store(library.Public, mossArticle)
	notice := paper.Record{Title: "Retraction notice", Updates: []paper.Update{{Kind: paper.Retraction, Of: mossArticle.IDs()[0]}}}
	const retracted = `SELECT work_id FROM papers WHERE 'retraction' = ANY (facts)`

	l.store(l.user("ida@example.org"), notice)
	l.want("what a user's notice retracts", l.works(retracted))
	l.store(library.Public, notice)
	l.want("what a public notice retracts", l.works(retracted), work)
}

func TestOneUsersRequestDoesNotHaveOldNewsSuggestedAgain(t *testing.T) {
	l := newTestLibrary(t)
	outcomes := l.deliver("test", library.Public, mossArticle, pollenArticle)
	old, recent := outcomes[0].Work, outcomes[1].Work
	l.check(postgres.Exec(t.Context(), l.db, `UPDATE arrivals SET arrived_at = now() - interval '100 days' WHERE work_id = $1`, old))

	lookedUp := library.Batch{Origin: "look-up", OnRequest: true}
	for _, r := range []paper.Record{mossArticle, pollenArticle} {
		r.Abstract = "We sampled forty sites along three rivers, and weighed whatever grew there in spring, summer and autumn."
		lookedUp.Items = append(lookedUp.Items, library.Item{Record: r})
	}
	_, err := library.Store(t.Context(), l.db, lookedUp, nil)
	l.check(err)
	l.want("what is matched again in full", l.works(`SELECT work_id FROM events WHERE cause = 'text added'`), recent)
}
