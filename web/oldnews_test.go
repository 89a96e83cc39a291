package web_test

import (
	"fmt"
	"testing"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/views/route"
)

func TestWhatAUserAlreadyHasIsNotEmailed(t *testing.T) {
	for name, c := range map[string]struct {
		path, do, undo []string
		now, then      string
	}{
		"dismissed": {[]string{"/mark", "/mark"}, []string{"mark", "dismissed"}, []string{"unmark", "dismissed"}, "You dismissed it", "You had dismissed it"},
		"read":      {[]string{"/mark", "/mark"}, []string{"mark", "read"}, []string{"unmark", "read"}, "You marked it as read", "You had marked it as read"},
		"known":     {[]string{"/knew", "/new"}, nil, nil, "You said that you knew it", "It is waiting for your next digest"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAsker(t)
			regretted, other := paper.Record{Title: "Puffins by mistake", DOI: "10.5555/mistake"}, paper.Record{Title: "Other puffins", DOI: "10.5555/other"}
			a.wait(puffinBurrows, regretted, other)
			work, mistake := route.Work(a.WorkOf(0, puffinBurrows.DOI)), route.Work(a.WorkOf(0, regretted.DOI))
			a.Post(work+c.path[0], c.do...)
			a.Post(mistake+c.path[0], c.do...)
			a.Post(mistake+c.path[1], c.undo...)
			says(t, a.digest(), other.Title, regretted.Title, "!"+puffinBurrows.Title)
			a.ask(puffinBurrows.DOI, c.now)
			a.Post(work+c.path[1], c.undo...)
			a.ask(puffinBurrows.DOI, c.then)
		})
	}
}

func TestNoSmallChangeSendsOldNews(t *testing.T) {
	a := newAsker(t)
	uploader := a.As(a.User("uploader@example.org"))
	a.Run()
	// The paper falls short when it comes, and would pass now.
	a.Exec(`UPDATE models SET threshold = 9`)
	a.wait(returningOtters)
	a.Exec(`UPDATE arrivals SET arrived_at = arrived_at - interval '200 days'; UPDATE interests SET created_at = created_at - interval '300 days', since = since - interval '300 days'`)
	a.Post(route.Profile(a.profile)+"/suggestions", "method", "default", "appetite", "balanced", "amount", "50")

	uploader.Post("/import", "purpose", "read", "pasted", fmt.Sprintf("@article{k, title={%s}, doi={%s}, pages={1--9}}",
		returningOtters.Title, returningOtters.DOI))
	a.Run()
	a.Mail.None()
	paged := returningOtters
	paged.Pages = "1-9"
	a.News(paged)
	a.Run()
	a.Mail.None()
	a.ask(returningOtters.DOI, "It fits now, but did not when it came")
}

func TestALookUpForOneUserSuggestsNoOldNewsToAnother(t *testing.T) {
	for days, suggested := range map[int]bool{200: false, 20: true} {
		t.Run(fmt.Sprint(days, " days old"), func(t *testing.T) {
			a := newAsker(t)
			uploader := a.As(a.User("uploader@example.org"))
			bare := paper.Record{Title: "A bay transformed", DOI: "10.5555/bay"}
			a.wait(bare)
			a.Exec(`UPDATE arrivals SET arrived_at = arrived_at - $1 * interval '1 day'`, days)
			a.Exec(`UPDATE interests SET created_at = created_at - interval '300 days', since = since - interval '300 days'`)
			a.Internet.Put("/services/crossref/works/"+bare.DOI, fmt.Sprintf(
				`{"status": "ok", "message-type": "work", "message": {"type": "journal-article", "DOI": %q, "title": [%q], "abstract": %q}}`,
				bare.DOI, bare.Title, returningOtters.Abstract))
			uploader.Post("/import", "purpose", "read", "pasted", fmt.Sprintf("@article{k, title={%s}, doi={%s}, pages={1--9}}", bare.Title, bare.DOI))
			a.Run()
			a.Run()
			a.ask(bare.DOI, map[bool]string{true: "It was sent", false: "It fits now, but did not when it came"}[suggested])
		})
	}
}

func TestAnAbstractThatComesByAMergeIsScored(t *testing.T) {
	for _, newsSurvives := range []bool{true, false} {
		t.Run(fmt.Sprint("the news survives: ", newsSurvives), func(t *testing.T) {
			a := newAsker(t)
			a.History(returningOtters)
			a.wait(paper.Record{Title: "A bay transformed", DOI: "10.5555/bay"})
			survivor, loser := a.WorkOf(0, returningOtters.DOI), a.WorkOf(0, "10.5555/bay")
			if newsSurvives {
				survivor, loser = loser, survivor
			}
			_, err := library.Merge(t.Context(), a.Pool, survivor, loser)
			a.Must(err)
			says(t, a.digest(), "1 new paper", "your seed")
		})
	}
}

func TestWhoeverHasReadAPaperHearsOfItsRetraction(t *testing.T) {
	for name, before := range map[string]func(asker){
		"before it is matched": func(asker) {},
		"before its digest":    func(a asker) { a.match() },
		"much later":           func(a asker) { a.Run() },
	} {
		t.Run(name, func(t *testing.T) {
			a := newAsker(t)
			a.News(puffinBurrows)
			a.Post(route.Work(a.WorkOf(0, puffinBurrows.DOI))+"/mark", "mark", "read")
			before(a)
			a.History(paper.Record{Title: "Retraction notice", DOI: "10.5555/notice",
				Updates: []paper.Update{{Kind: "retraction", Of: paper.ParseID(puffinBurrows.DOI)}}})
			says(t, a.digest(), "“"+puffinBurrows.Title+"” has been retracted", "No new papers")
		})
	}
}
