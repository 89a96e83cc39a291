package web_test

import (
	"fmt"
	"net/http"
	"testing"

	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
)

func (m importer) papersOf(id profile.ID) string { return m.Get(route.ProfilePapers(id)).Prose() }

func TestMergingProfilesLosesNothingAndSendsNothingTwice(t *testing.T) {
	slowtest.Mark(t)
	m := newImporter(t)
	old := []string{m.Internet.Landing("/old", paper.Record{Title: "An old page of the lab", Authors: []string{"Bo Tarn"}}), "Old"}
	lab := m.Internet.List("/lab", old...)
	from := m.Profile(m.user, profile.Document{Name: "From", Seeds: []string{"10.5555/invented.2"},
		Keywords: []string{"puffin", "ganet", "tern"}, URLs: []string{lab}})
	into := m.Profile(m.user, profile.Document{Name: "Into", Keywords: []string{"puffin"}})
	other := m.Reader("other@example.org", profile.Document{Name: "Theirs", Keywords: []string{"narwhal"}})
	m.Run()
	m.News(returningOtters, puffinBurrows)
	says(t, m.digest(), "Returning otters", "Puffin burrows")
	m.Post(route.Work(m.WorkOf(0, returningOtters.DOI))+"/rate", "rating", "more")
	edited, removed := m.interest("ganet"), m.interest("tern")
	m.Post(route.Interest(edited), "value", "gannet")
	m.wait(paper.Record{Title: "A gannet waits", DOI: "10.5555/g"}, paper.Record{Title: "A puffin waits", DOI: "10.5555/p"},
		paper.Record{Title: "A tern was dropped", DOI: "10.5555/t"})
	m.Post(route.Interest(removed) + "/remove")

	theirs := m.beside(other).named("Theirs")
	if page := m.Post(route.Profile(from)+"/merge", "into", fmt.Sprint(theirs)); page.Status != http.StatusNotFound {
		t.Errorf("merging into another user's profile answers %d", page.Status)
	}
	says(t, m.Post(route.Profile(from)+"/merge", "into", fmt.Sprint(from)).Prose(), "Choose another profile")
	says(t, m.Post(route.Profile(from)+"/merge", "into", fmt.Sprint(into)).Prose(), "The profiles are merged")
	m.has(map[string]int{"Into": 4})
	says(t, m.papersOf(into), "Returning otters", "Puffin burrows", "A gannet waits", "A puffin waits", "!A tern")
	says(t, m.Get(route.Interest(edited)).Prose(), "Version 2", "ganet")
	alerts := m.Alerts(m.user)
	if alerts[returningOtters.Title].Rating != "more" || len(alerts["A puffin waits"].Reasons) != 1 {
		t.Errorf("the alerts are %+v", alerts)
	}

	m.Post(route.Interest(removed) + "/restore")
	m.Internet.List("/lab", append(old, m.Internet.Landing("/new", paper.Record{Title: "A fresh draft on knots", Authors: []string{"Ansa Reed"}}), "New")...)
	says(t, m.digest(), "A gannet waits", "A puffin waits", "A tern was dropped", "A fresh draft", "!An old page", "!Puffin burrows")
	m.Run()
	m.Mail.None()
	m.beside(other).has(map[string]int{"Theirs": 1})
}

func TestMovedInterestsTakeTheirPapersAlong(t *testing.T) {
	matchedOrNot(t, func(t *testing.T, a asker, arrive func(...paper.Record)) {
		m := importer{asker: a}
		arrive(returningOtters, puffinBurrows)
		address, puffin := route.Profile(m.profile)+"/move", fmt.Sprint(m.interest("puffin"))
		says(t, m.Post(address, "new_profile", "Birds").Prose(), "Tick the interests")
		m.has(map[string]int{"Coast": 2})

		says(t, m.Post(address, "interest", puffin, "new_profile", "Birds", "into", fmt.Sprint(m.profile)).Prose(), "but not both")
		says(t, m.Post(address, "interest", puffin, "new_profile", "Birds").Prose(), "The interests are moved")
		says(t, m.Post(address, "interest", puffin, "new_profile", "Birds").Prose(), "in another profile by now")
		m.has(map[string]int{"Coast": 1, "Birds": 1})
		says(t, m.digest(), "Returning otters", "Puffin burrows")
		birds := m.named("Birds")
		says(t, m.papersOf(birds), "Puffin burrows", "!Returning otters")
		says(t, m.papersOf(m.profile), "Returning otters", "!Puffin burrows")

		// Moving it back is the undoing, and takes the rating along.
		m.Post(route.Work(m.WorkOf(0, puffinBurrows.DOI))+"/rate", "rating", "more")
		m.Post(route.Profile(birds)+"/move", "interest", puffin, "into", fmt.Sprint(m.profile))
		says(t, m.papersOf(m.profile), "Returning otters", "Puffin burrows")
		if rated := m.value(`SELECT sum(profile_id)::int FROM ratings`); rated != int(m.profile) {
			t.Errorf("the rating is in profile %d", rated)
		}
		m.Run()
		m.Mail.None()
	})
}

func TestAMoveIsRefusedIfItWouldSilenceAnInterestOrTakeAnotherUsers(t *testing.T) {
	m := newImporter(t)
	from, paused := m.Profile(m.user, profile.Document{Name: "Birds", Keywords: []string{"puffin"}}), m.Profile(m.user, profile.Document{Name: "Resting"})
	m.Post(route.Profile(paused) + "/pause")
	page := m.Post(route.Profile(from)+"/move", "interest", fmt.Sprint(m.interest("puffin")), "into", fmt.Sprint(paused))
	says(t, page.Prose(), "“Resting” is paused")
	says(t, page.Find("label:has([checked]), option[selected]").Text(), "puffin", "Resting")

	other := m.beside(m.Reader("other@example.org", profile.Document{Name: "Theirs", Keywords: []string{"narwhal"}}))
	if page := m.Post(route.Profile(from)+"/move", "interest", fmt.Sprint(other.interest("narwhal")), "new_profile", "Stolen"); page.Status != http.StatusNotFound {
		t.Errorf("moving another user's interest answers %d", page.Status)
	}
	m.has(map[string]int{"Birds": 1, "Resting": 0})
	other.has(map[string]int{"Theirs": 1})
}
