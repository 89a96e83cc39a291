package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"citewatch/domain/account"
	"citewatch/domain/inbox/why"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/jobs/jobstest"
	"citewatch/web/webtest"
)

// numbered invents papers about a bird.
func numbered(bird string, count int) (papers []paper.Record) {
	for n := 1; n <= count; n++ {
		papers = append(papers, paper.Record{Title: fmt.Sprintf("%s colony %d", bird, n), DOI: fmt.Sprintf("10.5555/%s.%d", bird, n), Date: "2026-05-01",
			Authors: []string{fmt.Sprint("Ida Mörk", string(rune('a'+n%26)))}, Abstract: fmt.Sprintf("We counted %d nests. The cliff faces north.", 100+n)})
	}
	return papers
}

// A birdInbox is that of a reader with a profile for puffins and one for terns. No digest has taken its papers.
type birdInbox struct {
	*webtest.Site
	t              *testing.T
	user           account.User
	visitor        webtest.Visitor
	puffins, terns profile.ID
}

func newBirdInbox(t *testing.T, papers ...paper.Record) birdInbox {
	t.Parallel()
	in := birdInbox{Site: webtest.New(t), t: t}
	in.user = in.User("reader@example.org")
	in.puffins = in.Profile(in.user, profile.Document{Name: "Puffins", Keywords: []string{"puffin"}})
	in.terns = in.Profile(in.user, profile.Document{Name: "Terns", Keywords: []string{"tern"}, Authors: []string{"Bo Lindqvist"}})
	in.visitor = in.As(in.user)
	in.arrive(papers...)
	return in
}

func (in birdInbox) arrive(papers ...paper.Record) {
	want := in.Count("alerts") + len(papers)
	in.News(papers...)
	in.Work()
	jobstest.Eventually(in.t, "the papers are matched", func() bool { return in.Count("alerts") == want })
}

func (in birdInbox) address(r paper.Record, action string) string {
	return fmt.Sprint("/works/", in.WorkOf(0, r.DOI), action)
}

// lists fails the test unless a page has just these papers, in any order.
func (in birdInbox) lists(page webtest.Page, papers ...paper.Record) {
	in.t.Helper()
	var want []string
	for _, r := range papers {
		want = append(want, r.Title)
	}
	if got := slices.Sorted(slices.Values(titles(page))); page.Status != http.StatusOK || !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		in.t.Errorf("%s answers %d and lists %q, not %q", page.Path, page.Status, got, want)
	}
}

// undo presses the page's Undo.
func (in birdInbox) undo(page webtest.Page) webtest.Page {
	in.t.Helper()
	address, ok := page.Find("#toast form").Attr("action")
	if !ok {
		in.t.Fatalf("nothing can be undone in:\n%s", page.Prose())
	}
	return in.visitor.Post(address, "undoing", "yes")
}

func TestEveryAnswerClearsAPaperFromTheInboxAndTheDigestUntilItIsUndone(t *testing.T) {
	papers := numbered("Puffin", 7)
	in := newBirdInbox(t, papers...)
	answers := []struct{ action, field, value, why string }{
		{"/mark", "mark", "read", "marked it as read"}, {"/mark", "mark", "saved", "saved it"}, {"/mark", "mark", "dismissed", "dismissed it"},
		{"/rate", "rating", "more", "rated it"}, {"/rate", "rating", "less", "rated it"}, {"/knew", "back", "/", "you knew it"},
	}
	for i, a := range answers {
		answered := in.visitor.Post(in.address(papers[i], a.action), a.field, a.value)
		in.lists(answered, papers[i+1:]...)
		in.lists(in.undo(answered), papers[i:]...)
		in.visitor.Post(in.address(papers[i], a.action), a.field, a.value)
		says(t, in.visitor.Get(in.address(papers[i], "/why")).Find(".card").Text(), a.why)
	}
	in.Run()
	if sent := in.DigestAlerts(in.user, in.Mail.Next()); len(sent) != 1 || sent[0].Title != papers[6].Title {
		t.Errorf("the digest has %d papers, where only the last was left", len(sent))
	}
	for i, a := range answers {
		says(t, in.visitor.Get(in.address(papers[i], "/why")).Find(".card").Text(), a.why)
	}
	in.lists(in.visitor.Get("/"), papers[6])
	in.lists(in.visitor.Get("/?show=all"), slices.Delete(slices.Clone(papers), 2, 3)...)
}

func TestAPaperThatWasSavedOrRatedBeforeItWasFoundIsStillNews(t *testing.T) {
	papers := numbered("Puffin", 2)
	in := newBirdInbox(t, numbered("Tern", 1)...)
	in.History(papers...)
	in.visitor.Post(in.address(papers[0], "/mark"), "mark", "saved")
	in.visitor.Post(in.address(papers[1], "/rate"), "rating", "less", "profile", fmt.Sprint(in.puffins))
	for _, r := range papers {
		in.visitor.Post(in.address(r, "/mend"), "remedy", string(why.Send))
		in.undo(in.visitor.Post(in.address(r, "/mark"), "mark", "read"))
	}
	in.Run()
	says(t, in.Mail.Next().Prose(), papers[0].Title, papers[1].Title)
}

func TestTheInboxIsCountedFilteredAndSearched(t *testing.T) {
	puffins, terns := numbered("Puffin", 3), numbered("Tern", 2)
	both := paper.Record{Title: "A puffin robs a tern", DOI: "10.5555/both", Authors: []string{"Bo Lindqvist"}, Abstract: "Kleptoparasitism was filmed."}
	in := newBirdInbox(t, slices.Concat(puffins, terns, []paper.Record{both})...)
	says(t, in.visitor.Get("/").Prose(), "All 6 unread", "Puffins 4 unread", "Terns 3 unread")
	in.lists(in.visitor.Get(fmt.Sprint("/?profile=", in.terns)), terns[0], terns[1], both)
	in.lists(in.visitor.Get("/?reason=authors"), both)
	in.lists(in.visitor.Get("/?q=kleptoparasitism"), both)
	says(t, titlesIn(t, in.visitor.Get("/export?list=inbox&reason=authors&format=ris").Body), both.Title, "!colony")
	in.lists(in.visitor.Get("/?q=lindqvist"), both)
	says(t, in.visitor.Get("/?q=lindqvist").Prose(), "1 paper fits.")
	says(t, in.visitor.Get("/search?q=Bo+Lindqvist").Prose(), "If you mean a person, see 1 paper by Bo Lindqvist")
	in.lists(in.visitor.Get(fmt.Sprint("/?q=nests&profile=", in.terns)), terns...)
	says(t, in.visitor.Get("/?q=albatross").Prose(), "None of your papers fits", "search the whole library")
	if page := in.visitor.Get("/?q=%22unclosed"); page.Find("[role=alert]").Length() != 1 || len(titles(page)) > 0 {
		t.Errorf("a broken query gives:\n%s", page.Prose())
	}
	if best := titles(in.visitor.Get("/?order=best")); len(best) != 6 || best[0] != both.Title {
		t.Errorf("the paper with three reasons is not the first of %q", best)
	}

	says(t, in.visitor.Post(in.address(both, "/mark"), "mark", "read").Prose(), "All 5 unread", "Puffins 3 unread", "Terns 2 unread")
	says(t, in.visitor.Get("/?reason=authors").Prose(), "No unread paper fits")
	if page := in.As(in.User("other@example.org")).Get(fmt.Sprint("/?profile=", in.terns)); page.Status != http.StatusNotFound {
		t.Errorf("another user's profile answers %d", page.Status)
	}
}

func TestMarkingAllCoversWhatWasShownAndItsUndoNothingElse(t *testing.T) {
	puffins, terns := numbered("Puffin", 4), numbered("Tern", 1)
	in := newBirdInbox(t, slices.Concat(puffins[:3], terns)...)
	in.visitor.Post(in.address(puffins[0], "/mark"), "mark", "read")
	form := in.visitor.Get(fmt.Sprint("/?profile=", in.puffins)).Find("form.all-read")
	in.arrive(puffins[3])

	press := func() webtest.Page {
		return in.visitor.Post(form.AttrOr("action", ""), "through", form.Find("[name=through]").AttrOr("value", ""))
	}
	marked := press()
	says(t, marked.Prose(), "2 papers marked as read")
	in.lists(in.visitor.Get("/"), puffins[3], terns[0])
	says(t, press().Prose(), "That changed nothing")
	in.As(in.User("other@example.org")).Post(marked.Find("#toast form").AttrOr("action", ""))
	in.lists(in.visitor.Get("/"), puffins[3], terns[0])
	in.lists(in.undo(marked), puffins[1:]...)
}

func TestPapersAboveOneOrTickedAreMarkedWithoutJavaScript(t *testing.T) {
	in := newBirdInbox(t, numbered("Puffin", 4)...)
	page := in.visitor.Get("/")
	before := titles(page)
	shown := valuesOf(page.Find("[name=shown]"))
	above := in.visitor.Post("/marks", "shown", shown[0], "shown", shown[1], "shown", shown[2], "shown", shown[3], "above", shown[2])
	if got := titles(above); !slices.Equal(got, before[2:]) {
		t.Errorf("marking all above the third of %q leaves %q", before, got)
	}
	in.undo(above)
	says(t, in.visitor.Get("/?start="+shown[2]).Prose(), "2 papers above")

	in.visitor.Post("/marks", "work", shown[0], "mark", "saved")
	ticked := in.visitor.Post("/marks", "work", shown[0], "work", shown[1], "work", shown[3], "mark", "saved")
	says(t, ticked.Prose(), "2 papers saved")
	in.undo(ticked)
	if got := titles(in.visitor.Get("/saved")); !slices.Equal(got, before[:1]) {
		t.Errorf("the undo leaves %q saved, where one was saved before", got)
	}
}

// earlierOf follows a page's link to the papers that a browser would load into it.
func earlierOf(visitor webtest.Visitor, address string) webtest.Page {
	return visitor.Get(visitor.Get(address).Find("#earlier a").AttrOr("href", "/nowhere"))
}

func TestAnInboxWithoutPapersSaysWhatToDoAndShowsEarlierOnes(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.User("reader@example.org")
	visitor := site.As(user)
	if page := visitor.Get("/"); page.Find(`.empty a.primary[href="/start"]`).Length() != 1 {
		t.Errorf("a user without a profile is not led to the start:\n%s", page.Prose())
	}
	site.Profile(user, profile.Document{Name: "Puffins", Keywords: []string{"puffin"}})
	says(t, earlierOf(visitor, "/").Prose(), "Nothing new yet")

	site.History(puffinBurrows)
	site.Profile(user, profile.Document{Name: "Burrows", Keywords: []string{"burrows"}})
	page := earlierOf(visitor, "/")
	says(t, page.Prose(), "While you wait", "not emailed")
	if got := titles(page); !slices.Equal(got, []string{puffinBurrows.Title}) {
		t.Errorf("two profiles that would have found one paper show %q", got)
	}
}

func TestAVerdictOnANameIsUndone(t *testing.T) {
	cliffs := paper.Record{Title: "Erosion of chalk cliffs", DOI: "10.5555/cliffs", Authors: []string{"Bo Lindqvist"}}
	in := newBirdInbox(t, cliffs)
	disowned := in.visitor.Post(in.visitor.Get("/").Find("form:has([name=theirs])").AttrOr("action", ""), "theirs", string(profile.NotTheirs))
	says(t, disowned.Prose(), "another Bo Lindqvist")
	if alerts := in.Alerts(in.user); len(alerts) > 0 {
		t.Errorf("a namesake's paper is still among %d alerts", len(alerts))
	}
	in.undo(disowned)
	in.Run()
	in.lists(in.visitor.Get("/"), cliffs)
}

func TestAPaperThatWasAnsweredBeforeItsDigestStillGetsItsRetraction(t *testing.T) {
	papers := numbered("Puffin", 3)
	in := newBirdInbox(t, papers...)
	in.visitor.Post(in.address(papers[0], "/mark"), "mark", "saved")
	in.visitor.Post(in.address(papers[1], "/rate"), "rating", "more")
	in.visitor.Post(in.address(papers[2], "/rate"), "rating", "less")
	in.Run()
	in.Mail.None()
	for i, r := range papers {
		in.News(paper.Record{Title: fmt.Sprint("Notice ", i), DOI: fmt.Sprint("10.5555/notice.", i),
			Updates: []paper.Update{{Kind: paper.Retraction, Of: paper.ParseID(r.DOI)}}})
	}
	in.Run()
	says(t, in.Mail.Next().Prose(), "retracted", papers[0].Title, papers[1].Title, "!"+papers[2].Title)
}

func TestAPaperIsUnreadAgainOnceTheProfileThatRatedItIsDeleted(t *testing.T) {
	both := paper.Record{Title: "A puffin robs a tern", DOI: "10.5555/both"}
	in := newBirdInbox(t, both)
	in.lists(in.visitor.Post(in.address(both, "/rate"), "rating", "less", "profile", fmt.Sprint(in.terns)))
	if in.Count("alerts WHERE cleared") != 1 {
		t.Error("the list of unread papers still has to look this one up")
	}
	in.visitor.Post(fmt.Sprint("/profiles/", in.terns, "/delete"))
	in.lists(in.visitor.Get("/"), both)
}

func TestTakingBackARatingOfAPaperThatNoProfileFoundIsUndone(t *testing.T) {
	in, auk := newBirdInbox(t, numbered("Tern", 1)...), numbered("Auk", 1)[0]
	in.History(auk)
	in.visitor.Post(in.address(auk, "/rate"), "rating", "more", "teach", fmt.Sprint(in.terns))
	if chosen := in.visitor.Get(in.address(auk, "")).Find("[name=teach] [selected]").Text(); chosen != "in Terns" {
		t.Errorf("its page offers to rate %q", chosen)
	}
	in.undo(in.visitor.Post(in.address(auk, "/rate"), "rating", "", "teach", fmt.Sprint(in.puffins)))
	if in.Count("ratings") != 1 || in.Count("ratings WHERE wanted AND profile_id = $1", in.terns) != 1 {
		t.Error("the rating is not back in its profile")
	}
}
