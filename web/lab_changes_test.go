package web_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"citewatch/domain/account"
	"citewatch/domain/account/userdata"
	"citewatch/domain/delivery"
	"citewatch/domain/inbox"
	"citewatch/domain/lab"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

// The tests of this file change things around a lab: accounts, works, and the members' other profiles.

// newSlowGroup is newGroup for a test that a short run leaves out.
func newSlowGroup(t *testing.T) group {
	slowtest.Mark(t)
	return newGroup(t)
}

// following returns the profile by which a member follows the shared one.
func (g group) following(m member) profile.ID {
	g.t.Helper()
	id, err := postgres.Value[profile.ID](g.t.Context(), g.Pool, `SELECT id FROM profiles WHERE user_id = $1 AND follows_id IS NOT NULL`, m.ID)
	g.Must(err)
	return id
}

func (g group) asker(m member) asker { return asker{g.Site, m.Visitor, g.t, m.User, 0} }

// undo presses the button in a page's toast.
func (m member) undo(page webtest.Page) webtest.Page {
	return m.Post(page.Find("#toast form").AttrOr("action", ""))
}

func TestAFollowerCanOnlyPauseTheProfileThatTheyFollowBy(t *testing.T) {
	g := newGroup(t)
	id := g.following(g.bo)
	own := g.Profile(g.bo.User, profile.Document{Name: "Mine", Keywords: []string{"eel"}})
	form := []string{"name", "Taken", "on", "yes", "details", "yes", "quiet", "yes", "amount", "5", "method", "default", "appetite", "balanced", "feature", "eel", "label", "eel",
		"typed", "10.5555/invented.1", "into", fmt.Sprint(own), "work", lastPart(g.workOfBackground()), "lab", lastPart(g.lab)}
	for _, r := range g.routes() {
		action, isOfProfile := strings.CutPrefix(r.Path, "/profiles/:id")
		if !isOfProfile || r.Method != http.MethodPost || action == "/pause" || action == "/resume" {
			continue
		}
		if page := g.bo.Post(route.Profile(id)+action, form...); page.Status != http.StatusNotFound || page.Path != route.Profile(id)+action {
			t.Errorf("%s answers %d at %s", r.Path, page.Status, page.Path)
		}
	}
	g.bo.Post("/track", "kind", "keywords", "value", "eel", "profile", fmt.Sprint(id))
	if g.Count("interests WHERE profile_id = $1", id) > 0 || g.Count("profiles WHERE id = $1 AND feed_token IS NULL AND NOT details_are_news AND NOT reports_quiet", id) == 0 {
		t.Error("the profile has been changed")
	}
}

func TestAFollowedProfileGivesWayToAnOwnOfItsName(t *testing.T) {
	g := newSlowGroup(t)
	own := g.Profile(g.bo.User, profile.Document{Name: "Coast", Keywords: []string{"gannet"}})
	says(t, g.bo.Get("/profiles").Prose(), "Coast (The Vale lab)")
	exported, _, err := profile.Export(t.Context(), g.Pool, g.bo.ID)
	if g.Must(err); len(exported) != 1 || fmt.Sprint(exported[0].Keywords) != "[gannet]" {
		t.Errorf("these are exported: %v", exported)
	}
	says(t, g.bo.Post(route.Profile(own)+"/rename", "name", "coast (the Vale lab)").Prose(), "The profile is renamed")
	g.Must(profile.Rename(t.Context(), g.Pool, g.bo.ID, own, "Shore"))
	g.Must(profile.Rename(t.Context(), g.Pool, g.ida.ID, g.coast, "Shore"))
	says(t, g.bo.Get("/profiles").Prose(), "Shore (The Vale lab)", "!Coast")
}

// feedOf serves a feed whose items have no identifiers.
func (g group) feedOf(titles ...string) string {
	items := ""
	for _, title := range titles {
		items += fmt.Sprintf(`<item><guid>%s</guid><title>%[1]s</title></item>`, title)
	}
	return g.Internet.Put("/feed", `<rss version="2.0"><channel><title>Marsh notes</title>`+items+`</channel></rss>`)
}

func TestAWatchedFeedGoesOnForALabWhoseOwnerLeaves(t *testing.T) {
	const old, first, second = "Wrens nest in the reeds of a salt marsh", "Herons wade through tidal creeks at dusk and dawn", "Curlews probe the mud"
	g := newSlowGroup(t)
	g.Profile(g.ida.User, profile.Document{Name: "Coast", URLs: []string{g.feedOf(old)}})
	g.mail()
	g.feedOf(first, old)
	says(t, g.mail()[g.bo.Email].Prose(), first, "which the lab watches", "!"+old)
	g.rowan.Post(g.shared + "/follow")

	g.ida.Post(g.lab + "/leave")
	g.feedOf(second, first, old)
	mail := g.mail()
	for _, m := range []member{g.ida, g.bo, g.rowan} {
		says(t, mail[m.Email].Prose(), second, "!"+first, "!"+old)
	}
}

func TestAFollowerKeepsWhatAFeedFoundBeforeItMoved(t *testing.T) {
	const old, fresh = "Wrens nest in the reeds of a salt marsh", "Herons wade through tidal creeks at dusk and dawn"
	g := newSlowGroup(t)
	address := g.feedOf(old)
	g.Profile(g.ida.User, profile.Document{Name: "Coast", URLs: []string{address}})
	g.Exec(`UPDATE users SET cadence = 'off' WHERE id = $1`, g.bo.ID)
	g.mail()
	g.feedOf(fresh, old)
	g.mail()
	g.ida.Post("/interests/"+g.interest(address), "value", address+"?moved")
	g.Run()
	says(t, g.bo.Get("/").Prose(), fresh, "!"+old)
	g.ida.Post("/interests/" + g.interest(address+"?moved") + "/remove")
	g.Run()
	says(t, g.bo.Get("/").Prose(), "!"+fresh)
}

func TestLeavingTakesItsLocksInOrder(t *testing.T) {
	g := newSlowGroup(t)
	g.Profile(g.ida.User, profile.Document{Name: "Coast", URLs: []string{g.feedOf("Wrens nest in the reeds")}})
	g.mail()
	g.feedOf("Herons wade through tidal creeks")
	g.mail()
	// This follower is yet to get a copy of what the feed says.
	g.rowan.Post(g.shared + "/follow")
	g.Exec(`UPDATE profiles SET created_at = created_at - interval '1 hour' WHERE user_id = $1`, g.rowan.ID)
	g.Exec(`INSERT INTO relays (profile_id, work_id) SELECT $1, work_id FROM reasons WHERE profile_id = $2`, g.following(g.rowan), g.coast)

	tx, err := g.Pool.Begin(t.Context())
	g.Must(err)
	defer func() { _ = tx.Rollback(t.Context()) }()
	g.Must(library.LockIdentity(t.Context(), tx))
	left := make(chan error, 1)
	go func() { left <- lab.Leave(t.Context(), g.Pool, g.ida.ID, g.labID()) }()
	jobstest.Eventually(t, "leaving waits", func() bool {
		return g.Count(`pg_stat_activity WHERE $1 = ANY (pg_blocking_pids(pid))`, tx.Conn().PgConn().PID()) > 0
	})
	if _, err := tx.Exec(t.Context(), `SELECT FROM users FOR NO KEY UPDATE NOWAIT`); err != nil {
		t.Errorf("the members are locked while it waits for the identity lock: %v", err)
	}
	g.Must(tx.Rollback(t.Context()))
	g.Must(<-left)
}

func (g group) labID() (id lab.ID) {
	_, err := fmt.Sscan(lastPart(g.lab), &id)
	g.Must(err)
	return id
}

func TestMembersCanLeaveAtOnce(t *testing.T) {
	g := newSlowGroup(t)
	ann := g.member("ann")
	g.invite(ann)
	g.rowan.Post(g.shared + "/follow")
	var all sync.WaitGroup
	failures := make([]error, 3)
	all.Go(func() { failures[0] = lab.Leave(t.Context(), g.Pool, g.ida.ID, g.labID()) })
	all.Go(func() { failures[1] = lab.Leave(t.Context(), g.Pool, g.bo.ID, g.labID()) })
	all.Go(func() { failures[2] = userdata.Delete(t.Context(), g.Pool, g.rowan.User) })
	all.Wait()
	g.Must(errors.Join(failures...))
	says(t, ann.Get(g.shared).Prose(), "yours", "puffin")
	says(t, ann.Get(g.lab).Prose(), "ann@example.org Manager")
}

func TestFollowersHearOfCitationsAndNamesakes(t *testing.T) {
	g := newSlowGroup(t)
	g.Profile(g.ida.User, profile.Document{Name: "Coast", Citations: []string{"10.5555/invented.3"}, Authors: []string{"Quilla Tarn"}})
	g.Exec(`UPDATE users SET disabled = true WHERE id = $1`, g.ida.ID) // which silences only her own mail
	g.News(puffinBurrows)
	says(t, g.mail()[g.bo.Email].Prose(), puffinBurrows.Title)
	citing := puffinBurrows
	citing.References = []paper.Reference{{DOI: "10.5555/invented.3"}}
	byName := paper.Record{Title: "Glass frogs hide their blood", DOI: "10.5555/frogs", Authors: []string{"Q. Tarn"}}
	g.News(citing, byName)
	says(t, g.mail()[g.bo.Email].Prose(), "turns out to cite", byName.Title, "the lab follows", "!you follow")
	says(t, g.bo.Get("/").Body, byName.Title, "!/person")

	g.Exec(`UPDATE users SET disabled = false`)
	g.ida.Post(g.work(byName)+"/person", "name", "Quilla Tarn", "theirs", string(profile.NotTheirs))
	says(t, g.bo.Get(g.shared).Prose(), puffinBurrows.Title, "!"+byName.Title)
}

func TestARepeatIsHeldForAFollowerAsTheProfileIsSet(t *testing.T) {
	for _, detailsAreNews := range []bool{false, true} {
		t.Run(fmt.Sprint(detailsAreNews), func(t *testing.T) {
			g := newSlowGroup(t)
			g.Must(profile.SetDetailsAreNews(t.Context(), g.Pool, g.ida.ID, g.coast, detailsAreNews))
			g.News(returningOtters)
			g.mail()
			retold := ottersRetold
			retold.Abstract = strings.Replace(returningOtters.Abstract, "a bay", "Sitka Sound in 2019, a bay", 1)
			g.News(retold)
			mail := g.mail()
			for _, m := range []member{g.ida, g.bo} {
				if emailed := mail[m.Email].To != ""; emailed != detailsAreNews {
					t.Errorf("%s is emailed it: %v", m.Email, emailed)
				}
			}
		})
	}
}

func TestTakingBackAPaperLeavesARepeatHeld(t *testing.T) {
	g := newSlowGroup(t)
	g.News(returningOtters)
	g.mail()
	g.News(ottersRetold)
	g.mail()
	says(t, g.ida.undo(g.ida.Post(g.work(ottersRetold)+"/send", "to", fmt.Sprint(g.bo.ID))).Prose(), "taken back")
	says(t, g.bo.Get("/held").Prose(), ottersRetold.Title)
	says(t, g.mail()[g.bo.Email].Prose(), "!"+ottersRetold.Title)
}

func TestASentPaperNamesItsSenderAsTheyAreNow(t *testing.T) {
	g := newSlowGroup(t)
	g.History(puffinBurrows, sankeyWidths)
	g.ida.Post(g.work(puffinBurrows)+"/send", "to", fmt.Sprint(g.rowan.ID), "note", "Figure 2")
	mistaken := g.ida.Post(g.work(sankeyWidths)+"/send", "to", fmt.Sprint(g.rowan.ID))
	g.Exec(`UPDATE users SET email = 'mork@example.org' WHERE id = $1`, g.ida.ID)
	says(t, g.ida.undo(mistaken).Prose(), "taken back")
	says(t, g.rowan.Get("/").Prose(), "Sent to you by mork@example.org", "!"+sankeyWidths.Title)

	g.Must(userdata.Delete(t.Context(), g.Pool, g.ida.User))
	says(t, g.rowan.Get("/").Prose(), "Sent to you by a former member", "Figure 2")
	says(t, g.mail()[g.rowan.Email].Prose(), "Sent to you by a former member", "Figure 2")
	says(t, allData(g.Site, g.rowan.Visitor), "Figure 2", "!ida@", "!mork@")

	sent := g.bo.Post(g.work(sankeyWidths)+"/send", "to", fmt.Sprint(g.rowan.ID))
	g.Must(userdata.Delete(t.Context(), g.Pool, g.rowan.User))
	says(t, g.bo.undo(sent).Prose(), "no longer in a lab with you")
}

func TestWhatALabHasOfAWorkFollowsAMergeAndItsUndoing(t *testing.T) {
	g := newSlowGroup(t)
	g.History(sankeyWidths, uncertainFlows)
	list := g.bo.Post(g.lab+"/lists", "list", "Journal club").Path
	for note, r := range map[string]paper.Record{"On widths": sankeyWidths, "On flows": uncertainFlows} {
		g.ida.Post(g.work(r)+"/send", "to", fmt.Sprint(g.rowan.ID), "note", note)
		g.ida.Post(g.work(r)+"/list", "list", lastPart(list), "list_note", note)
	}
	joint, err := library.Merge(t.Context(), g.Pool, g.WorkOf(0, sankeyWidths.DOI), g.WorkOf(0, uncertainFlows.DOI))
	g.Must(err)
	says(t, g.bo.Get(list).Prose(), "1 paper", "On widths", "On flows")
	merges, err := library.AdminMerges(t.Context(), g.Pool, joint)
	g.Must(err)
	_, err = library.UndoMerge(t.Context(), g.Pool, merges[0].ID)
	g.Must(err)
	for _, page := range []string{g.bo.Get(list).Prose(), g.mail()[g.rowan.Email].Prose()} {
		if says(t, page, sankeyWidths.Title, uncertainFlows.Title); strings.Count(page, "On widths") != 1 || strings.Count(page, "On flows") != 1 {
			t.Errorf("the notes are not there once each:\n%s", page)
		}
	}

	// This one is merged while it waits to be relayed.
	g.asker(g.ida).wait(puffinBurrows)
	_, err = library.Merge(t.Context(), g.Pool, g.WorkOf(0, "10.5555/invented.20"), g.WorkOf(0, puffinBurrows.DOI))
	g.Must(err)
	says(t, g.mail()[g.bo.Email].Prose(), "1 new paper")
}

func TestAnInterestBringsNoOldPapersIntoALab(t *testing.T) {
	g := newSlowGroup(t)
	private := g.Profile(g.ida.User, profile.Document{Name: "Diagrams", Keywords: []string{"sankey"}})
	g.News(sankeyWidths)
	g.mail()
	says(t, g.ida.Post(route.Profile(private)+"/merge", "into", fmt.Sprint(g.coast)).Prose(), "“Coast” is shared with The Vale lab")
	says(t, g.ida.Post(route.Profile(g.coast)+"/merge", "into", fmt.Sprint(private)).Prose(), "Stop sharing it first")
	says(t, g.ida.Get(route.Profile(private)+"/move").Prose(), "Coast (shared with The Vale lab)")

	g.ida.Post(route.Profile(private)+"/move", "into", fmt.Sprint(g.coast), "interest", g.interest("sankey"))
	fresh := paper.Record{Title: "A sankey of glacier melt", DOI: "10.5555/glacier"}
	g.News(fresh)
	says(t, g.mail()[g.bo.Email].Prose(), fresh.Title, "!"+sankeyWidths.Title)
	says(t, g.bo.Get(g.shared).Prose(), sankeyWidths.Title)
}

func TestUndoingAnImportReachesFollowers(t *testing.T) {
	g := newSlowGroup(t)
	report := g.ida.Post("/import", "purpose", "seeds", "pasted", draftEntry).Path
	g.Run()
	seed, err := postgres.One[struct{ ID, ProfileID int64 }](t.Context(), g.Pool, `SELECT id, profile_id FROM interests WHERE upload_id IS NOT NULL`)
	g.Must(err)
	g.ida.Post(route.Profile(profile.ID(seed.ProfileID))+"/move", "into", fmt.Sprint(g.coast), "interest", fmt.Sprint(seed.ID))
	g.Exec(`UPDATE users SET cadence = 'off'`)
	g.News(migratingEels, puffinBurrows)
	g.Run()
	says(t, g.bo.Get("/").Prose(), migratingEels.Title)
	g.ida.Post(report + "/undo")
	g.Run()
	says(t, g.bo.Get("/").Prose(), puffinBurrows.Title, "!"+migratingEels.Title)
	says(t, g.asker(g.bo).ask(migratingEels.DOI, "the lab changed its profile").Body, "!Zygote")
}

func TestADownloadHasAMembersOwnPartInALab(t *testing.T) {
	g := newSlowGroup(t)
	g.History(puffinBurrows, sankeyWidths)
	list := g.ida.Post(g.lab+"/lists", "list", "Journal club").Path
	g.ida.Post(g.work(puffinBurrows)+"/list", "list", lastPart(list), "list_note", "Her note")
	g.bo.Post(g.work(sankeyWidths)+"/list", "list", lastPart(list), "list_note", "His note")
	feed := g.bo.Post(list+"/feed", "on", "yes").Find("#feed input[readonly]").AttrOr("value", "")
	// What waits to be relayed may be a hit that the lab will not be told of.
	g.Exec(`INSERT INTO relays (profile_id, work_id) VALUES ($1, 987654321)`, g.following(g.bo))
	says(t, allData(g.Site, g.bo.Visitor), "His note", sankeyWidths.Title, `"manager": false`, "!Her note", "!ida@", "!rowan@", "!puffin", "!"+lastPart(feed), "!987654321")
}

func TestAnOwnerIsNotToldThatTheyGaveAnothersRating(t *testing.T) {
	g := newSlowGroup(t)
	liked := sankeyWidths
	alike := paper.Record{Title: "Widths in Sankey diagrams, once more", DOI: "10.5555/alike", Abstract: liked.Abstract}
	g.News(liked, alike)
	g.mail()
	g.bo.Post(g.work(liked)+"/rate", "profile", fmt.Sprint(g.following(g.bo)), "rating", "more")
	g.Run()
	pages := g.asker(g.ida).ask(liked.DOI, "The lab asked for more like it").Prose() + g.asker(g.ida).ask(alike.DOI, "a paper that the lab liked").Prose() +
		g.ida.Get(route.NearMisses(g.coast)).Prose() + g.ida.Get(route.Learned(g.coast)).Prose()
	says(t, pages, "1 rating", "followers' ratings count too", "!You asked", "!you liked", "!you rated")

	// A paper that is rated before it becomes news is not suggested.
	g.History(returningOtters)
	g.bo.Post(g.work(returningOtters)+"/rate", "profile", fmt.Sprint(g.following(g.bo)), "rating", "less")
	g.Exec(`INSERT INTO alerts (user_id, work_id, state, cause, listed) VALUES ($1, $2, $3, $4, false)`, g.ida.ID, g.WorkOf(0, returningOtters.DOI), inbox.StateSkipped, inbox.Disliked)
	g.asker(g.ida).ask(returningOtters.DOI, "It had been rated in the lab", "!you had pressed")
}

func TestUndoTakesANoteOffAListWithItsPaper(t *testing.T) {
	g := newSlowGroup(t)
	g.History(puffinBurrows)
	list := g.bo.Post(g.lab+"/lists", "list", "Journal club").Path
	add := func(m member, note string) webtest.Page {
		return m.Post(g.work(puffinBurrows)+"/list", "list", lastPart(list), "list_note", note)
	}
	g.ida.undo(add(g.ida, "Meant for another list"))
	says(t, g.bo.Get(list).Prose(), "No paper is on it")
	add(g.bo, "For Tuesday")
	afterthought := add(g.bo, "Or Friday")
	says(t, g.bo.Get(list).Prose(), "bo@example.org added it", "bo@example.org For Tuesday Or Friday", "!Meant for")
	g.ida.undo(afterthought) // which is not hers to undo
	says(t, g.bo.Get(list).Prose(), "Or Friday")
	g.bo.undo(afterthought)
	says(t, g.bo.Get(list).Prose(), "1 paper", "For Tuesday", "!Or Friday")
}

func TestALabsChatGoesOnWhileItsOwnerIsDisabled(t *testing.T) {
	g := newSlowGroup(t)
	older := g.Channel(g.ida.User, g.coast, delivery.Discord)
	g.Exec(`UPDATE channels SET created_at = created_at - interval '1 day'`) // from before the profile was shared
	labs, program := g.Channel(g.ida.User, g.coast, delivery.Slack), g.Channel(g.ida.User, g.coast, delivery.SignedJSON)
	g.Must(account.ChangeAccess(t.Context(), g.Pool, g.ida.ID, account.Disable))
	g.News(puffinBurrows)
	g.Run()
	says(t, labs.TakeText(), puffinBurrows.Title)
	says(t, older.TakeText()+program.TakeText(), "!"+puffinBurrows.Title)
}

func TestWhatWasPolledButNotMatchedReachesALabWhoseOwnerLeaves(t *testing.T) {
	g := newSlowGroup(t)
	g.rowan.Post(g.shared + "/follow")
	page := g.Internet.List("/lab")
	g.Profile(g.ida.User, profile.Document{Name: "Coast", URLs: []string{page, g.feedOf()}})
	g.History(sankeyWidths)
	g.mail()
	g.StopWork()

	const draft, item = "Herons wade through tidal creeks at dusk and dawn", "Curlews probe"
	g.Internet.List("/lab", g.Internet.Landing("/draft", paper.Record{Title: draft}), "Draft", "https://doi.org/"+sankeyWidths.DOI, "Widths")
	g.feedOf(item)
	g.Exec(`UPDATE polls SET next_at = now()`)
	polled, err := postgres.Column[profile.InterestID](t.Context(), g.Pool, `SELECT interest_id FROM polls`)
	g.Must(err)
	for _, interest := range polled {
		g.Must(g.Crawler.Poll(t.Context(), interest))
	}
	if unmatched := g.Count(`sightings WHERE news AND work_id NOT IN (SELECT work_id FROM alerts)`); unmatched != 3 {
		t.Fatalf("%d papers wait to be matched", unmatched)
	}

	g.ida.Post(g.lab + "/leave")
	mail := g.mail()
	for _, m := range []member{g.ida, g.bo, g.rowan} {
		says(t, mail[m.Email].Prose(), "3 new papers", draft, item, sankeyWidths.Title)
	}
	if again := g.mail(); len(again) > 0 {
		t.Errorf("a second cycle sends %v", again)
	}
}
