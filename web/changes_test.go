package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/source/poll"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
)

// These papers are invented.
var (
	uncertainFlows = paper.Record{Title: "Uncertainty in flow diagrams", DOI: "10.5555/flows"}
	sankeyWidths   = paper.Record{Title: "Sankey widths mislead", DOI: "10.5555/sankey"}
)

// interest returns the asker's latest interest with a value, or with a DOI.
func (a asker) interest(value string) profile.InterestID {
	a.t.Helper()
	id, err := postgres.Value[profile.InterestID](a.t.Context(), a.Pool, `
		SELECT id FROM interests WHERE user_id = $1 AND value IN ($2, 'doi:' || $2) ORDER BY id DESC`, a.user.ID, value)
	a.Must(err)
	return id
}

func (a asker) track(kind, value string) {
	a.t.Helper()
	a.Post("/track", "kind", kind, "value", value, "profile", fmt.Sprint(a.profile))
}

// wait has news matched, and left waiting for a digest.
func (a asker) wait(records ...paper.Record) {
	a.t.Helper()
	a.News(records...)
	a.match()
}

func (a asker) match() {
	a.t.Helper()
	a.Must(match.All(a.t.Context(), a.Pool, nil))
}

func (a asker) digest() string {
	a.t.Helper()
	a.Run()
	return a.Mail.Next().Prose()
}

func TestCorrectingAQueryKeepsItsHits(t *testing.T) {
	const typo, right = "uncertainty OR sankye", "uncertainty OR sankey"
	add := func(a asker) { a.track("keywords", right) }
	remove := func(a asker) { a.Post(route.Interest(a.interest(typo)) + "/remove") }
	for name, steps := range map[string][]func(asker){
		"add and remove": {add, remove},
		"remove and add": {remove, add},
		"edit":           {func(a asker) { a.Post(route.Interest(a.interest(typo)), "value", right) }},
	} {
		for _, matched := range []bool{true, false} {
			t.Run(fmt.Sprint(name, ", matched before: ", matched), func(t *testing.T) {
				a := newAsker(t)
				a.track("keywords", typo)
				if a.News(uncertainFlows, sankeyWidths); matched {
					a.match()
				}
				for _, step := range steps {
					step(a)
				}
				says(t, a.digest(), uncertainFlows.Title, "!"+sankeyWidths.Title)
				if reasons := a.Alerts(a.user)[uncertainFlows.Title].Reasons; len(reasons) != 1 || reasons[0].Query != right {
					t.Errorf("the reasons are %+v", reasons)
				}
			})
		}
	}
}

func TestRemovingASeedKeepsWhatTheOthersWant(t *testing.T) {
	a := newAsker(t)
	a.track("seed", "10.5555/invented.1")
	a.track("seed", "10.5555/invented.3")
	glaciers := paper.Record{Title: "Lichens on moraines date a glacier's retreat", DOI: "10.5555/lichens",
		Abstract: "The diameter of lichen on moraine boulders tells when the ice of a glacier began its retreat from a valley."}
	a.wait(returningOtters, glaciers)
	before := a.Alerts(a.user)
	if len(before) != 2 {
		t.Fatalf("the seeds suggest %v", before)
	}
	for _, r := range []paper.Record{returningOtters, glaciers} {
		nearest, err := profile.InterestsIn(t.Context(), a.Pool, a.user.ID, before[r.Title].Reasons[0].Work)
		a.Must(err)
		a.Post(route.Interest(nearest[0].ID) + "/remove")
	}
	a.ask(glaciers.DOI, "It was dropped when an interest was removed", "Dating glacier retreat", "!did not when it came", "!not close enough to your profiles")
	says(t, a.digest(), returningOtters.Title, "!"+glaciers.Title, "!"+before[returningOtters.Title].Reasons[0].Title)
}

func TestAnInterestKeepsItsVersions(t *testing.T) {
	a := newAsker(t)
	page := route.Interest(a.interest("puffin"))
	a.wait(puffinBurrows)
	says(t, a.Post(page, "value", "gannet").Prose(), "Saved.", "Version 2", "Version 1")
	says(t, a.Post(page, "value", " gannet ", "shown_version", "1").Prose(), "nothing has changed", "Version 2", "!Version 3", "!It replaces")
	says(t, a.Get("/").Prose(), "!"+puffinBurrows.Title)
	a.ask(puffinBurrows.DOI, "It was dropped when an interest was changed", "because of puffin")

	refused := a.Post(page, "value", "gannet AND (")
	if refused.Status != http.StatusUnprocessableEntity || refused.Find("textarea[name=value]").Text() != "gannet AND (" {
		t.Errorf("a query that cannot be read answers %d:\n%s", refused.Status, refused.Prose())
	}
	a.track("keywords", "skua")
	says(t, a.Post(page, "value", "skua").Prose(), "already has that interest")

	a.Exec(`UPDATE dropped_reasons SET dropped_at = dropped_at - interval '3 days'`)
	says(t, a.press(a.Get(page), "Go back to this").Prose(), "Version 3")
	says(t, a.Mail.Next().Prose(), puffinBurrows.Title)
	says(t, a.Post(page, "value", "auk", "shown_version", "2").Prose(), "It replaces version 3", "Version 4")
	says(t, a.Post(page, "value", "auklet", "shown_version", "4").Prose(), "Saved.", "!It replaces")
}

func TestLateTextIsMatchedAgainstTheVersionOfItsTime(t *testing.T) {
	a := newAsker(t)
	early, other := paper.Record{Title: "A cliff colony", DOI: "10.5555/cliff"}, paper.Record{Title: "A stack colony", DOI: "10.5555/stack"}
	a.wait(early, other)
	a.Post(route.Interest(a.interest("puffin")), "value", "puffin OR gannet")
	early.Abstract, other.Abstract = "Puffins nest here.", "Gannets nest here."
	a.History(early, other)
	says(t, a.digest(), early.Title, "!"+other.Title)
}

func TestEditingAWatchedAddressSendsNothingOfTheNewPagesPast(t *testing.T) {
	a := newAsker(t)
	old := a.Internet.List("/old", "https://doi.org/10.5555/invented.20", "First")
	a.track("url", old)
	a.Run()
	moved := a.Internet.List("/new", "https://doi.org/10.5555/invented.20", "First", "https://doi.org/10.5555/invented.21", "Second")
	a.Post(route.Interest(a.interest(old)), "value", moved)
	a.Run()
	a.Mail.None()
	a.Internet.List("/new", "https://doi.org/10.5555/invented.22", "Third")
	a.Run()
	if sent := a.DigestAlerts(a.user, a.Mail.Next()); len(sent) != 1 || sent[0].DOI != "10.5555/invented.22" {
		t.Errorf("the digest has %+v", sent)
	}
}

func TestARemovalCanBeUndone(t *testing.T) {
	a := newAsker(t)
	page := route.Interest(a.interest("puffin"))
	a.wait(puffinBurrows)
	a.Post(page + "/remove")
	removed := a.Post(page + "/remove")
	says(t, removed.Prose(), "Removed: puffin", "Recently removed")
	meanwhile := paper.Record{Title: "Puffins while nobody looked", DOI: "10.5555/meanwhile"}
	a.News(meanwhile)
	a.Run()
	a.Mail.None()

	says(t, a.press(removed, "Undo").Prose(), "The interest is back", "!Recently removed")
	says(t, a.Mail.Next().Prose(), puffinBurrows.Title, meanwhile.Title)
	a.press(removed, "Undo")
	a.Mail.None()

	a.Post(page + "/remove")
	a.Exec(`UPDATE interests SET removed_at = removed_at - interval '31 days'`)
	says(t, a.Get(page).Prose(), "You removed this on", "!Undo")
	says(t, a.Post(page+"/restore").Prose(), "too long ago")
}

func TestWhatIsHeldBehindADroppedPaperIsReleased(t *testing.T) {
	a := newAsker(t)
	other := a.Profile(a.user, profile.Document{Name: "Abalone", Keywords: []string{"abalone"}})
	a.Post(route.Interest(a.interest("10.5555/invented.2")) + "/remove")
	a.wait(ottersRetold)
	a.track("seed", "10.5555/invented.2")
	a.wait(returningOtters)
	a.ask(returningOtters.DOI, "It was held back as a repeat")
	a.Post(route.Profile(other) + "/delete")
	a.ask(ottersRetold.DOI, "It was dropped with its profile", "Abalone")
	says(t, a.digest(), returningOtters.Title, "!repeats")
}

func TestAQueryThatCannotBeReadStopsNoOther(t *testing.T) {
	a := newAsker(t)
	owner := a.Reader("owner@example.org", profile.Document{Name: "Broken", Keywords: []string{"gannet", "puffin"}})
	broken, err := postgres.Value[profile.InterestID](t.Context(), a.Pool, `UPDATE interests SET value = 'gannet AND (' WHERE value = 'gannet' RETURNING id`)
	a.Must(err)
	a.News(puffinBurrows)
	a.Run()
	messages := a.Mail.Take()
	if len(messages) != 2 {
		t.Fatalf("%d readers were told", len(messages))
	}
	own := messages[slices.IndexFunc(messages, func(m jobstest.Message) bool { return m.To == owner.Email })]
	says(t, own.Prose(), puffinBurrows.Title, "Your query “gannet AND (” cannot be read")
	a.Run()
	a.Mail.None()

	visitor := a.As(owner)
	says(t, visitor.Get("/").Prose(), "cannot be read", "Correct it")
	says(t, visitor.Get(route.Interest(broken)).Prose(), "Cannot be read")
	says(t, visitor.Get(route.AskWhy(puffinBurrows.DOI)).Prose(), "It was sent")
	visitor.Post(route.Interest(broken), "value", "gannet")
	says(t, visitor.Get("/").Prose(), "!cannot be read")
}

func TestChangingInterestsInABrowser(t *testing.T) {
	slowtest.Mark(t)
	a := newAsker(t)
	a.wait(puffinBurrows)
	b := a.Browser()
	b.SignIn(a.user)
	b.Visit(route.Interest(a.interest("puffin")))
	b.Fill("Words to look for", "gannet")
	b.Press("Save the change")
	b.See("Version 2")
	b.Audit("interest-versions")
	b.Press("Remove from Coast")
	b.See("Removed: gannet")
	b.Audit("interest-removed")
	b.Press("Undo")
	b.See("The interest is back")
	b.Visit(route.AskWhy(puffinBurrows.DOI))
	b.See("It was dropped when an interest was changed")
	b.Audit("why-dropped")
}

func TestAnUndoSendsAPaperThatMergedWithAPausedProfilesMeanwhile(t *testing.T) {
	a := newAsker(t)
	a.Post(route.Profile(a.Profile(a.user, profile.Document{Name: "Resting", Keywords: []string{"dig"}})) + "/pause")
	later := paper.Record{Title: "Where puffins dig", DOI: "10.5555/dig"}
	a.wait(puffinBurrows)
	interest := route.Interest(a.interest("puffin"))
	a.Post(interest + "/remove")
	a.wait(later)
	_, err := library.Merge(t.Context(), a.Pool, a.WorkOf(0, later.DOI), a.WorkOf(0, puffinBurrows.DOI))
	a.Must(err)
	a.Post(interest + "/restore")
	says(t, a.digest(), "1 new paper", "Coast")
}

// matchedOrNot runs a test with its news matched before the user acts, and again with the matcher behind.
func matchedOrNot(t *testing.T, test func(t *testing.T, a asker, arrive func(...paper.Record))) {
	t.Run("matched", func(t *testing.T) { a := newAsker(t); test(t, a, a.wait) })
	t.Run("not matched", func(t *testing.T) { a := newAsker(t); test(t, a, a.News) })
}

func TestUndoingASeedsRemovalBringsItsSuggestions(t *testing.T) {
	matchedOrNot(t, func(t *testing.T, a asker, arrive func(...paper.Record)) {
		seed := route.Interest(a.interest("10.5555/invented.2"))
		arrive(returningOtters)
		a.Post(seed + "/remove")
		a.match()
		a.Post(seed + "/restore")
		says(t, a.digest(), returningOtters.Title)
	})
}

func TestEditingASeedKeepsWhatTheNewOneWants(t *testing.T) {
	matchedOrNot(t, func(t *testing.T, a asker, arrive func(...paper.Record)) {
		a.Exec(`UPDATE users SET novelty_level = 'off'`)
		a.History(ottersRetold)
		arrive(returningOtters)
		a.Post(route.Interest(a.interest("10.5555/invented.2")), "value", ottersRetold.DOI)
		says(t, a.digest(), returningOtters.Title, ottersRetold.Title)
	})
}

func TestGoingBackBringsWhatOnlyAPollFound(t *testing.T) {
	for _, matched := range []bool{true, false} {
		t.Run(fmt.Sprint("matched before: ", matched), func(t *testing.T) {
			a := newAsker(t)
			a.track("citation", "10.5555/invented.5")
			tracked, err := profile.GetInterest(t.Context(), a.Pool, a.user.ID, a.interest("10.5555/invented.5"))
			a.Must(err)
			a.History(moraines)
			a.Must(postgres.InTx(t.Context(), a.Pool, func(tx pgx.Tx) error {
				return poll.AddSightings(t.Context(), tx, tracked, []library.WorkID{a.WorkOf(0, moraines.DOI)}, true)
			}))
			if matched {
				a.match()
			}
			a.Post(route.Interest(tracked.ID), "value", "10.5555/invented.6")
			a.match()
			a.ask(moraines.DOI, "It was dropped when an interest was changed")
			a.Post(route.Interest(tracked.ID), "version", "1")
			says(t, a.digest(), moraines.Title)
		})
	}
}

func TestARemovedQuerysHitStaysOnlyForATrueReason(t *testing.T) {
	a := newAsker(t)
	a.Post(route.Filters+"/languages", "language", "eng")
	a.track("keywords", "Seeigel")
	a.wait(puffinBurrows, germanOtters)
	a.Post(route.Work(a.WorkOf(0, puffinBurrows.DOI))+"/mark", "mark", "saved")
	a.Post(route.Interest(a.interest("Seeigel")) + "/remove")
	a.Post(route.Interest(a.interest("puffin")) + "/remove")
	a.match()
	says(t, a.Get("/?show=all").Prose(), puffinBurrows.Title, "You saved this one", "!your seed", "!"+germanOtters.Title)
}
