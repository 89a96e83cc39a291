package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

// An adder uses the Add box of an empty profile, over the invented library.
type adder struct {
	*webtest.Site
	webtest.Visitor
	t       *testing.T
	user    account.User
	profile profile.ID
}

func newAdder(t *testing.T) adder {
	t.Parallel()
	site := webtest.New(t)
	site.Background()
	user := site.User("reader@example.org")
	return adder{site, site.As(user), t, user, site.Profile(user, profile.Document{Name: "Coast"})}
}

func (a adder) add(typed string) webtest.Page { return a.Post(route.AddTo(a.profile), "typed", typed) }

// send submits a form as a browser would. The changes, given as name and value in turn, come first and so count.
func (a adder) send(page webtest.Page, selector string, changes ...string) webtest.Page {
	a.t.Helper()
	form := page.Find(selector).First()
	if form.Length() == 0 {
		a.t.Fatalf("there is no %s in:\n%s", selector, page.Prose())
	}
	for _, field := range form.Find("textarea, input[type=hidden], input[checked]").EachIter() {
		changes = append(changes, field.AttrOr("name", ""), field.AttrOr("value", field.Text()))
	}
	return a.Post(form.AttrOr("action", ""), changes...)
}

func (a adder) hasKinds(want ...string) {
	a.t.Helper()
	got, err := postgres.Column[string](a.t.Context(), a.Pool, `SELECT kind FROM active_interests ORDER BY id`)
	if a.Must(err); !slices.Equal(got, want) {
		a.t.Errorf("the interests are %v, want %v", got, want)
	}
}

func tickedChoice(page webtest.Page) string {
	return strings.Join(strings.Fields(page.Find(".add-box input[checked]").First().Parent().Text()), " ")
}

func TestWhatIsSureIsAddedAtOnceAndOnlyOnce(t *testing.T) {
	a := newAdder(t)
	added := a.add(ottersDescribed)
	says(t, added.Prose(), "Added: "+ottersDescribed, "Taken for a subject", "The closest recent papers")
	again := a.add(strings.ToUpper(ottersDescribed))
	if says(t, again.Prose(), "Already in this profile", "!Added:"); again.Find(".addition form[action$=undo]").Length() > 0 {
		t.Error("adding nothing can be undone")
	}
	a.hasKinds("description")
	says(t, a.send(added, "form[action$=undo]").Prose(), "Undone: 1 interest")
	says(t, a.send(added, "form[action$=undo]").Prose(), "undone already")
	a.hasKinds()
}

func TestTheLibrarySaysWhetherTwoWordsAreLikelierAPerson(t *testing.T) {
	a := newAdder(t)
	says(t, tickedChoice(a.add("Kelp Forest")), "Keywords", "It matches")
	says(t, tickedChoice(a.add("ida mörk")), "A person: their papers")
	says(t, a.add("kelp forest").Prose(), "Keywords", "!A person")
	asked := a.add("Ida Mörk")
	says(t, tickedChoice(asked), "A person: their papers")
	says(t, asked.Prose(), "What do you mean by it?", "Keywords", "Their papers so far")
	a.hasKinds()

	a.send(asked, ".add-box")
	says(t, a.add("Mörk, Ida").Prose(), "Already followed")
	says(t, a.send(a.add("Mörk, Ida"), ".add-box").Prose(), "Already in this profile: Ida Mörk")
	a.send(asked, ".add-box", asked.Find("[value=citers]").AttrOr("name", ""), "citers")
	a.hasKinds("author", "citers")

	// An answer does not pass to what is typed over its question.
	says(t, a.send(asked, ".add-box", "typed", "Rowan Vale").Prose(), "What do you mean by it?")
	a.hasKinds("author", "citers")
}

func TestATitleOrAReferenceFindsItsPaper(t *testing.T) {
	a := newAdder(t)
	a.History(paper.Record{Title: "What do grey herons eat in winter?", Authors: []string{"Una Pell"}, DOI: "10.5555/herons"})
	for _, typed := range []string{"What do grey herons eat in winter?", `"what do grey herons eat in winter"`,
		"Pell, U. (2031). What do grey herons eat in winter? Bog Letters, 4, 12-19."} {
		says(t, tickedChoice(a.add(typed)), "The paper “What do grey herons eat in winter?”", "Una Pell")
	}
	says(t, a.add("A field guide to the herons of the moon").Prose(), "No paper in the library has this title")
	a.hasKinds()
	a.send(a.add("What do grey herons eat in winter?"), ".add-box", "papers", "both")
	a.hasKinds("seed", "citation")
}

func TestAMixedListIsShownThenAddedAndNothingOfItIsLost(t *testing.T) {
	a := newAdder(t)
	a.Profile(a.user, profile.Document{Name: "Coast", Citations: []string{"10.5555/invented.3"}})
	asked := a.add("https://doi.org/10.5555/invented.3, doi:10.5555/unheard-of\n0000-0002-1825-0097\nurchin*\n10.55/typo\nwolf OR eel")
	says(t, asked.Prose(), "Dating glacier retreat", "Citations already tracked", "is looked up once you add it", "A person: their papers",
		"Not understood", "is not a whole DOI", "What do you want of the papers?")
	a.hasKinds("citation")

	asked.Find("input[type=checkbox]").Last().RemoveAttr("checked")
	added := a.send(asked, ".add-box", "papers", "both")
	says(t, added.Prose(), "Added 5 interests", "Already there", "Looking up", "!wolf OR eel")
	if left := added.Find("[name=typed]").Text(); left != "10.55/typo" {
		t.Errorf("the box holds %q", left)
	}
	a.hasKinds("citation", "seed", "seed", "citation", "author", "keywords")
	says(t, a.send(asked, ".add-box", "papers", "both").Prose(), "has all of these already")

	says(t, a.send(added, ".addition li form").Prose(), "Undone: 1 interest", "Added 4 interests")
	a.send(added, "form[action$=undo]")
	a.hasKinds("citation")
}

func TestABroadQueryIsQuestionedBeforeItIsSaved(t *testing.T) {
	a := newAdder(t)
	var papers []paper.Record
	for i := range 70 {
		papers = append(papers, paper.Record{Title: fmt.Sprint("Zygotes ", i), DOI: fmt.Sprint("10.5555/", i)})
	}
	a.History(papers...)
	asked := a.add("zygot*")
	says(t, tickedChoice(asked), "matches 70 of the 100", "narrow it")
	a.hasKinds()
	says(t, a.send(asked, ".add-box").Prose(), "Added: zygot*", "Taken for a search")
}

func TestAStrategyInTheBoxLeadsToItsReading(t *testing.T) {
	a := newAdder(t)
	page := a.add(heronStrategy)
	says(t, page.Prose(), "In the syntax of Ovid", "Run it at PubMed too", "Section")
	if picked := page.Find("[name=profile] [selected]").Text(); picked != "Coast" || page.Find("[name=value]").Text() != heronStrategy {
		t.Errorf("the form is for %q, and has %q", picked, page.Find("[name=value]").Text())
	}
	a.hasKinds()
	pubMed := a.Get(a.Get(route.Profile(a.profile)).Find(`a:contains("own language")`).AttrOr("href", ""))
	says(t, a.send(pubMed, "#track", "value", "otters[mh]").Prose(), "Added: PubMed: otters[mh]")
}

func TestAnAdditionIsOnlyItsOwnersToSeeOrUndo(t *testing.T) {
	a := newAdder(t)
	a.add("papers about zygotes")
	other := a.User("other@example.org")
	theirs, visitor := a.Profile(other, profile.Document{Name: "Theirs"}), a.As(other)
	says(t, visitor.Get(route.Addition(theirs, []profile.InterestID{1}, []profile.InterestID{1})).Body, "Theirs", "!zygotes")
	says(t, a.Get(route.Addition(a.profile, []profile.InterestID{1}, nil)).Prose(), "Added: papers about zygotes")
	visitor.Post(route.Profile(theirs)+"/undo", "added", "1")
	if page := visitor.Post(route.Profile(a.profile)+"/undo", "added", "1"); page.Status != http.StatusNotFound {
		t.Errorf("another user's undo answers %d", page.Status)
	}
	a.hasKinds("description")
}

func TestWhatIsTrackedIsNotOfferedAgain(t *testing.T) {
	a := newAdder(t)
	author, search := route.Author("Ida Mörk"), route.Search("Kelp forest")
	says(t, a.Get(author).Prose(), "Track this author", "Track what cites them")
	says(t, a.Get(search).Prose(), "Track this search")
	a.Profile(a.user, profile.Document{Name: "Coast", Authors: []string{"Mörk, Ida"}, Keywords: []string{"kelp forest", "aids"}})
	says(t, a.Get(author).Prose(), "You track this author", "!Track this author", "Track what cites them")
	says(t, a.Get(search).Prose(), "You track this search", "!Track this search")
	says(t, a.Get(route.Search("AIDS")).Prose(), "Track this search")
	says(t, a.Get("/track?kind=keywords&value=kelp+forest").Prose(), "You track this already, in Coast")
	says(t, a.As(a.User("other@example.org")).Get(author).Prose(), "Track this author")

	a.Post("/track", "kind", "citers", "value", "0000-0002-1825-0097", "profile", fmt.Sprint(a.profile))
	a.Exec(`UPDATE interests SET label = 'Ida Mörk' WHERE kind = 'citers'`)
	says(t, a.Get(author).Prose(), "You track what cites them")
}

func TestCitationsAreProposedWhereTheyAreMeant(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Background()
	user := site.User("reader@example.org")
	mine := site.Profile(user, profile.Document{Name: "Mine", Citations: []string{"10.5555/invented.1"}})
	kelp := site.Profile(user, profile.Document{Name: "Kelp", Seeds: []string{"10.5555/invented.1"}})
	visitor := site.As(user)
	for _, c := range []struct {
		into         profile.ID
		typed, first string
	}{
		{mine, "10.5555/invented.2", "citations"}, {kelp, "10.5555/invented.2", "similar"},
		{kelp, "papers citing 10.5555/invented.2", "citations"}, {kelp, "citations of Ida Mörk", "citers"},
	} {
		if ticked := visitor.Post(route.AddTo(c.into), "typed", c.typed).Find("[type=radio][checked]").Last().AttrOr("value", ""); ticked != c.first {
			t.Errorf("for %q in profile %d it ticks %q, not %q", c.typed, c.into, ticked, c.first)
		}
	}
}
