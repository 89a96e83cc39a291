package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"citewatch/domain/account"
	"citewatch/domain/account/userdata"
	"citewatch/domain/delivery"
	"citewatch/domain/lab"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

// A member is a user at their browser.
type member struct {
	webtest.Visitor
	account.User
}

// A group is a lab in which Ida shares "Coast", with one seed and one keyword. Bo follows it, and Rowan does not.
type group struct {
	*webtest.Site
	t              *testing.T
	ida, bo, rowan member
	coast          profile.ID
	// lab and shared are addresses.
	lab, shared string
}

func newGroup(t *testing.T) group {
	t.Parallel()
	g := group{Site: webtest.New(t), t: t}
	g.Background()
	g.ida, g.bo, g.rowan = g.member("ida"), g.member("bo"), g.member("rowan")
	g.coast = g.Profile(g.ida.User, profile.Document{Name: "Coast", Seeds: []string{"10.5555/invented.2"}, Keywords: []string{"puffin"}})
	g.lab = g.ida.Post(route.Labs, "name", "The Vale lab").Path
	g.invite(g.bo, g.rowan)
	g.shared = g.ida.Post(route.ShareProfile(g.coast), "lab", lastPart(g.lab)).Path
	g.bo.Post(g.shared + "/follow")
	return g
}

func lastPart(address string) string { return address[strings.LastIndex(address, "/")+1:] }

func (g group) member(name string) member {
	user := g.User(name + "@example.org")
	return member{g.As(user), user}
}

// invite has them join, and takes their invitations out of the outbox.
func (g group) invite(members ...member) {
	g.t.Helper()
	for _, m := range members {
		g.ida.Post(g.lab+"/invite", "addresses", m.Email)
		says(g.t, m.Post(g.lab+"/accept").Prose(), "You have joined")
	}
	g.Exec(`DELETE FROM deliveries WHERE digest_id IS NULL AND channel_id IS NULL`)
}

// mail runs a cycle, and returns the digest or invitation that each address was sent.
func (g group) mail() map[string]jobstest.Message { g.t.Helper(); return g.mailOfKind(false) }

// changes is mail for the messages that tell of changes in a lab.
func (g group) changes() map[string]jobstest.Message { g.t.Helper(); return g.mailOfKind(true) }

func tellsOfChanges(m jobstest.Message) bool {
	return strings.Contains(m.Prose(), "your part in a lab")
}

func (g group) mailOfKind(ofChanges bool) map[string]jobstest.Message {
	g.t.Helper()
	g.Run()
	messages := map[string]jobstest.Message{}
	for _, m := range g.Mail.Take() {
		if tellsOfChanges(m) != ofChanges {
			continue
		}
		if messages[m.To].To != "" {
			g.t.Errorf("%s was sent two messages", m.To)
		}
		messages[m.To] = m
	}
	return messages
}

func (g group) work(r paper.Record) string { return route.Work(g.WorkOf(0, r.DOI)) }

func (g group) interest(value string) string {
	g.t.Helper()
	id, err := postgres.Value[int64](g.t.Context(), g.Pool, `SELECT max(id) FROM interests WHERE value IN ($1, 'doi:' || $1)`, value)
	g.Must(err)
	return fmt.Sprint(id)
}

func TestAnInvitationIsEmailedAndTellsNothingOfAccounts(t *testing.T) {
	g := newGroup(t)
	ann := g.member("ann")
	says(t, ann.Get("/").Body+ann.Get(g.workOfBackground()).Body, "!"+route.Labs, "!Share with the lab")
	says(t, g.ida.Post(g.lab+"/invite", "addresses", "ann@example.org, oops").Prose(), "oops", "!Invited, until")
	says(t, g.ida.Post(g.lab+"/invite", "addresses", `"Lind, Ann" <Ann@Example.org>; new@example.org, bo@example.org`).Prose(), "2 people are invited", "ann@example.org Invited", "new@example.org Invited")
	says(t, g.ida.Post(g.lab+"/invite", "addresses", "ann@example.org").Prose(), "invited already")
	mail := g.mail()
	if says(t, mail[ann.Email].Prose(), "ida@example.org invites you", "The Vale lab", route.Labs); len(mail) != 1 {
		t.Errorf("%d people were emailed", len(mail))
	}
	says(t, ann.Get("/").Prose(), "You are invited to a lab")
	says(t, ann.Post(g.lab+"/decline").Prose(), "declined", "!Join The Vale lab")
	newcomer := g.member("new")
	says(t, newcomer.Get(route.Labs).Prose(), "Join The Vale lab?")
	g.ida.Post(g.lab+"/withdraw", "email", newcomer.Email)
	for _, m := range []member{ann, newcomer} {
		if page := m.Post(g.lab + "/accept"); page.Status != http.StatusNotFound {
			t.Errorf("%s joins without an invitation: %d", m.Email, page.Status)
		}
	}
	says(t, g.bo.Post(g.lab+"/invite", "addresses", ann.Email).Prose(), "Only a manager")
	says(t, g.ida.Post(g.lab+"/manager", "member", fmt.Sprint(g.ida.ID)).Prose(), "without a manager")
}

func (g group) workOfBackground() string { return route.Work(g.WorkOf(0, "10.5555/invented.1")) }

func TestAFollowerGetsALabsPapersOnceWithTheirOwn(t *testing.T) {
	g := newGroup(t)
	g.Profile(g.bo.User, profile.Document{Name: "Burrows", Keywords: []string{"burrow", "sankey"}})
	g.News(returningOtters, puffinBurrows, sankeyWidths)
	mail := g.mail()
	says(t, mail[g.ida.Email].Prose(), returningOtters.Title, puffinBurrows.Title, "your seed", "!"+sankeyWidths.Title)
	digest := mail[g.bo.Email].Prose()
	says(t, digest, "3 new papers", "Coast", "Burrows", returningOtters.Title, sankeyWidths.Title, "the lab's seed", "!your seed")
	if strings.Count(digest, puffinBurrows.Title) != 1 || len(mail) != 2 {
		t.Errorf("%d people were emailed, and the follower got:\n%s", len(mail), digest)
	}
	says(t, g.bo.Get("/profiles").Prose(), "You follow it in The Vale lab")

	says(t, g.rowan.Post(g.shared+"/follow").Prose(), returningOtters.Title, "2 followers")
	g.bo.Post(g.shared + "/unfollow")
	g.bo.Post(g.shared + "/follow")
	if mail := g.mail(); len(mail) > 0 {
		t.Errorf("following brings what was found before: %v", mail)
	}
	a := g.asker(g.rowan)
	a.ask(sankeyWidths.DOI, "follow in a lab have not found it")
	a.press(a.ask(puffinBurrows.DOI, "It was found before you followed its profile"), "Treat it as news")
	says(t, g.Mail.Next().Prose(), puffinBurrows.Title)
}

func TestEachPausesALabsProfileForThemselves(t *testing.T) {
	g := newGroup(t)
	channel := g.Channel(g.ida.User, g.coast, delivery.SignedJSON)
	g.ida.Post(route.Profile(g.coast) + "/pause")
	g.rowan.Post(g.shared + "/follow")
	a := g.asker(g.rowan)
	says(t, a.press(g.rowan.Get(g.shared), "Pause its emails").Prose(), "Following, without email")
	g.News(puffinBurrows)
	if mail, posted := g.mail(), channel.TakePapers(); len(mail) != 1 || mail[g.bo.Email].To == "" || len(posted) != 1 {
		t.Errorf("these were emailed: %v, and these posted: %v", mail, posted)
	}
	says(t, g.rowan.Get("/").Prose(), puffinBurrows.Title)
}

func TestMembersRatingsTeachAProfileAndCanBeTakenBack(t *testing.T) {
	slowtest.Mark(t)
	g := newGroup(t)
	g.News(puffinBurrows)
	g.Run()
	g.rowan.Post(g.shared + "/follow")
	taught := func(want string) {
		t.Helper()
		kinds, err := postgres.Column[string](t.Context(), g.Pool, `SELECT kind FROM examples WHERE profile_id = $1 AND title = $2`, g.coast, puffinBurrows.Title)
		if g.Must(err); strings.Join(kinds, " ") != want {
			t.Errorf("the profile takes the paper for %q, not %q", kinds, want)
		}
	}
	rate := func(m member, rating string) {
		t.Helper()
		in := m.Get(g.shared).Find("form.rating [name=profile]").AttrOr("value", "")
		m.Post(g.work(puffinBurrows)+"/rate", "profile", in, "rating", rating)
	}
	rate(g.bo, "more")
	taught("liked")
	pressed := func(m member) int { return m.Get(g.shared).Find("form.rating [aria-pressed=true]").Length() }
	if own, others := pressed(g.bo), pressed(g.rowan); own != 1 || others != 0 {
		t.Errorf("the profile's page shows %d ratings to the member who gave one, and %d to another", own, others)
	}
	says(t, g.bo.Get(route.Ratings(0)).Prose(), "Rated in Coast")
	says(t, g.ida.Get(route.Ratings(0)).Prose(), "!"+puffinBurrows.Title)
	rate(g.ida, "less")
	taught("")
	rate(g.rowan, "less")
	taught("disliked")
	rate(g.ida, "")
	g.rowan.Post(g.lab + "/leave")
	taught("liked")

	g.Mail.Take()
	alike := paper.Record{Title: "Wet springs flood seabird burrows", DOI: "10.5555/alike", Abstract: "Burrows dug in clay collapse after rain, so nesting colonies lose chicks or fledge them late."}
	g.News(alike)
	mail := g.mail()
	says(t, mail[g.ida.Email].Prose(), alike.Title, "a paper that the lab liked", "!you liked")
	says(t, mail[g.bo.Email].Prose(), alike.Title, "a paper that the lab liked")
	rate(g.bo, "")
	taught("")
}

func TestOnlyEditorsChangeASharedProfile(t *testing.T) {
	g := newGroup(t)
	puffin := g.interest("puffin")
	for _, form := range []string{"/add", "/remove", "/restore", "/reword"} {
		says(t, g.bo.Post(g.shared+form, "typed", "10.5555/invented.1", "interest", puffin, "value", "eel").Prose(), "You cannot change “Coast”")
	}
	says(t, g.bo.Post(g.shared+"/editors", "editor", fmt.Sprint(g.bo.ID)).Prose(), "Only its owner")
	says(t, g.bo.Post(g.shared+"/stop").Prose(), "Only its owner")
	g.ida.Post(g.shared+"/editors", "editor", fmt.Sprint(g.bo.ID))

	a := g.asker(g.bo)
	const typed = `"sankey widths" OR alluvial`
	answer := g.bo.Post(g.shared+"/add", "typed", typed).Find("[type=radio][checked]")
	says(t, g.bo.Post(g.shared+"/add", "typed", typed, answer.AttrOr("name", ""), answer.AttrOr("value", "")).Prose(), "Added 1 interest", "sankey widths")
	says(t, g.bo.Post(g.shared+"/reword", "interest", puffin, "version", "1", "value", "(puffin").Prose(), "bracket")
	says(t, g.bo.Post(g.shared+"/reword", "interest", puffin, "version", "1", "value", "puffin OR auk").Prose(), "The interest is changed")
	says(t, g.ida.Post(g.shared+"/reword", "interest", puffin, "version", "1", "value", "gannet").Prose(), "Someone has changed this interest meanwhile", "gannet")

	a.wait(puffinBurrows, sankeyWidths)
	g.relay(g.bo)
	removed := g.bo.Post(g.shared+"/remove", "interest", puffin)
	g.relay(g.bo)
	a.ask(puffinBurrows.DOI, "It was dropped when the lab changed its profile")
	a.press(removed, "Undo")
	for _, m := range g.Mail.Take() {
		if tellsOfChanges(m) {
			says(t, m.Prose(), "bo@example.org has changed “puffin”", "!has removed")
		} else {
			says(t, m.Prose(), puffinBurrows.Title, sankeyWidths.Title)
		}
	}
	a.ask(puffinBurrows.DOI, "It was sent")
	says(t, g.ida.Post(route.Profile(g.coast)+"/delete").Prose(), "Stop sharing it first")
}

// relay brings a follower up to date, and sends nothing.
func (g group) relay(m member) {
	g.t.Helper()
	g.Must(lab.Relay(g.t.Context(), g.Pool, g.following(m)))
}

func TestALabKeepsAProfileWhoseOwnerGoes(t *testing.T) {
	for name, depart := range map[string]func(group){
		"leaves":                func(g group) { g.ida.Post(g.lab + "/leave") },
		"deletes their account": func(g group) { g.Must(userdata.Delete(g.t.Context(), g.Pool, g.ida.User)) },
	} {
		t.Run(name, func(t *testing.T) {
			g := newGroup(t)
			g.rowan.Post(g.shared + "/follow")
			slack, own := g.Channel(g.ida.User, g.coast, delivery.Slack), g.Channel(g.ida.User, g.coast, delivery.SignedJSON)
			list := g.ida.Post(g.lab+"/lists", "list", "Journal club").Path
			g.News(puffinBurrows)
			g.mail()
			slack.Take()
			own.Take()
			g.ida.Post(g.work(puffinBurrows)+"/list", "list", lastPart(list), "list_note", "See figure 2")
			g.News(returningOtters) // nobody has matched it yet
			depart(g)

			says(t, g.bo.Get(g.shared).Prose(), "yours", "puffin", "posts to Slack", puffinBurrows.Title, "!ida@")
			says(t, g.bo.Get(g.lab).Prose(), "bo@example.org Manager", "!ida@")
			says(t, g.rowan.Get(list).Prose(), "A former member See figure 2", "!ida@")
			g.Profile(g.bo.User, profile.Document{Name: "Coast", Keywords: []string{"sankey"}})
			g.News(sankeyWidths)
			mail := g.mail()
			for _, m := range []member{g.bo, g.rowan} {
				says(t, mail[m.Email].Prose(), returningOtters.Title, sankeyWidths.Title, "!"+puffinBurrows.Title)
			}
			says(t, fmt.Sprint(slack.Take()), returningOtters.Title, sankeyWidths.Title, "!"+puffinBurrows.Title)
			says(t, fmt.Sprint(own.Take(), mail[g.ida.Email].Text), "!"+sankeyWidths.Title)
		})
	}
}

func TestAPaperIsSentToAColleagueOnce(t *testing.T) {
	g := newGroup(t)
	g.News(puffinBurrows)
	g.History(sankeyWidths, uncertainFlows)
	g.mail()
	send := func(r paper.Record, note string, to ...member) webtest.Page {
		fields := []string{"note", note}
		for _, m := range to {
			fields = append(fields, "to", fmt.Sprint(m.ID))
		}
		return g.ida.Post(g.work(r)+"/send", fields...)
	}
	says(t, send(puffinBurrows, "Keep this").Prose(), "Tick whom", "Keep this")
	says(t, send(puffinBurrows, "", g.member("stranger")).Prose(), "no longer in a lab with you")
	says(t, send(puffinBurrows, strings.Repeat("x", lab.MaxNoteLength+1), g.rowan).Prose(), "A note can have 2000 characters")
	sent := send(puffinBurrows, "For <b>chapter</b> 2", g.bo, g.rowan)
	says(t, sent.Prose(), "Sent to rowan@example.org.", "bo@example.org has it already")
	says(t, send(puffinBurrows, "Again", g.rowan).Prose(), "rowan@example.org has it already")
	says(t, g.rowan.Get("/?reason=colleagues").Prose(), puffinBurrows.Title, "Sent to you by ida@example.org", "For <b>chapter</b> 2", "!Again", "!More like this")

	undo := func(page webtest.Page) string {
		return g.ida.Post(page.Find("#toast form").AttrOr("action", "")).Prose()
	}
	says(t, undo(send(sankeyWidths, "Wrong person", g.rowan)), "taken back")
	send(uncertainFlows, "", g.rowan)
	mail := g.mail()
	digest := mail[g.rowan.Email]
	says(t, digest.Subject+digest.Prose(), "2 new papers from colleagues", "From colleagues", "For <b>chapter</b> 2", "!"+sankeyWidths.Title, "!More like this")
	if says(t, digest.HTML, "&lt;b&gt;chapter"); len(mail) != 1 {
		t.Errorf("%d people were emailed", len(mail))
	}
	says(t, undo(sent), "too late for rowan@example.org")
}

func TestAListKeepsEveryonesNotes(t *testing.T) {
	g := newGroup(t)
	g.History(puffinBurrows, sankeyWidths)
	list := g.bo.Post(g.lab+"/lists", "list", "Journal club").Path
	says(t, g.ida.Post(g.lab+"/lists", "list", "journal CLUB").Prose(), "already has a list")
	says(t, g.bo.Get("/export?list=lab&format=ris&id="+lastPart(list)).Prose(), "no papers")
	add := func(m member, r paper.Record, note string) string {
		return m.Post(g.work(r)+"/list", "list", lastPart(list), "list_note", note).Prose()
	}
	on := func(action string) string {
		return fmt.Sprint(list, "/", action, "?work=", g.WorkOf(0, puffinBurrows.DOI))
	}
	says(t, add(g.bo, puffinBurrows, "For Tuesday"), "It is on the list")
	says(t, add(g.bo, puffinBurrows, "For Tuesday"), "already")
	add(g.ida, sankeyWidths, "Is it not sound?")
	add(g.ida, sankeyWidths, "sound")
	says(t, g.bo.Get(list).Prose(), "Is it not sound? sound")
	g.ida.Post(on("note"), "note", "The controls are thin")
	g.bo.Post(g.work(puffinBurrows)+"/notes", "note", "My private thought")
	says(t, g.ida.Get(on("note")).Prose(), "The controls are thin", "!For Tuesday")

	removed := g.rowan.Post(on("remove"))
	says(t, removed.Prose(), "1 paper", "!"+puffinBurrows.Title)
	page := g.rowan.Post(removed.Find("#toast form").AttrOr("action", "")).Prose()
	if says(t, page, "2 papers", "ida@example.org The controls are thin"); strings.Count(page, "For Tuesday") != 1 {
		t.Errorf("the list reads:\n%s", page)
	}
	feed := g.bo.Post(list+"/feed", "on", "yes").Find("#feed input[readonly]").AttrOr("value", "")
	for _, address := range []string{feed, "/export?list=lab&format=bibtex&id=" + lastPart(list)} {
		says(t, g.bo.Get(address).Body, puffinBurrows.Title, "bo@example.org: For Tuesday", "The controls are thin", "!My private thought")
	}
	says(t, g.ida.Get(list).Body, "!"+feed)
	says(t, g.bo.Post(list+"/delete").Prose(), "Only a manager")
	g.ida.Post(g.lab+"/remove", "member", fmt.Sprint(g.bo.ID))
	if page := g.Stranger().Get(feed); page.Status != http.StatusNotFound {
		t.Errorf("a former member's feed answers %d", page.Status)
	}
	says(t, g.ida.Post(list+"/delete").Prose(), "The list is deleted", "!Journal club 2")
}

func TestALabInTheBrowser(t *testing.T) {
	slowtest.Mark(t)
	g := newGroup(t)
	g.News(returningOtters, puffinBurrows)
	g.mail()
	g.Profile(g.bo.User, profile.Document{Name: "Diagrams", Keywords: []string{"sankey"}})
	g.ida.Post(g.shared+"/editors", "editor", fmt.Sprint(g.bo.ID))
	b := g.Browser()
	b.SignIn(g.bo.User)
	b.Press("Labs")
	b.Audit("labs")
	b.Press("The Vale lab")
	b.Tap("Start a list", "")
	b.Fill("Name of the list", "Journal club")
	b.Audit("lab")
	b.Press("Create")
	b.See("No paper is on it yet")

	b.Visit(g.work(puffinBurrows))
	b.Press("Share with the lab")
	b.Fill("Your note for the lab", "For Tuesday")
	b.Audit("lab-pass-on")
	b.Press("Add to the list")
	b.Visit("/lists/1")
	b.Audit("lab-list")
	b.Press("Take off the list")
	b.See("No paper is on it yet")
	b.Type("u")
	b.See("For Tuesday")

	b.Visit(g.shared)
	b.Fill("Add to this profile", "gannet")
	b.Press("Add")
	b.Press("Add it")
	b.See("Added 1 interest", "gannet")
	b.Audit("lab-profile")
	b.Visit(g.lab)
	b.Tap("Share a profile of yours", "")
	b.Press("Diagrams")
	b.Audit("lab-share")
	b.Press("Share it")
	b.See("It is shared")
}

func TestAChangeReachesAFollowerWhoIsEmailedLaterThanTheOwner(t *testing.T) {
	g := newGroup(t)
	g.Profile(g.ida.User, profile.Document{Name: "Coast", Keywords: []string{"sankey OR uncertainty"}})
	g.Exec(`UPDATE users SET cadence = 'off' WHERE id = $1`, g.bo.ID)
	g.News(puffinBurrows, sankeyWidths, uncertainFlows)
	says(t, g.mail()[g.ida.Email].Prose(), "3 new papers")
	g.ida.Post("/interests/"+g.interest("sankey OR uncertainty"), "value", "uncertainty")
	g.ida.Post("/interests/" + g.interest("puffin") + "/remove")
	g.relay(g.bo)
	says(t, g.bo.Get("/").Prose(), uncertainFlows.Title, "!"+sankeyWidths.Title, "!"+puffinBurrows.Title)
	g.ida.Post("/interests/" + g.interest("puffin") + "/restore")
	g.Exec(`UPDATE users SET cadence = 'daily' WHERE id = $1`, g.bo.ID)
	says(t, g.mail()[g.bo.Email].Prose(), "2 new papers", uncertainFlows.Title, puffinBurrows.Title)
}

func TestAMemberStandsInForADisabledManager(t *testing.T) {
	g := newGroup(t)
	remove := func(m member) string { return m.Post(g.lab+"/remove", "member", fmt.Sprint(g.ida.ID)).Prose() }
	says(t, remove(g.bo), "Only a manager")
	g.Exec(`UPDATE users SET disabled = true WHERE id = $1`, g.ida.ID)
	says(t, remove(g.rowan), "Only a manager")
	says(t, remove(g.bo), "ida@example.org is no longer in the lab", "bo@example.org Manager", "Yours")
}
