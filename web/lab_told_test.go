package web_test

import (
	"fmt"
	"testing"

	"citewatch/domain/account/userdata"
)

// told runs a cycle, and checks that only one member is told of changes, and in which words.
func (g group) told(m member, phrases ...string) {
	g.t.Helper()
	messages := g.changes()
	if says(g.t, messages[m.Email].Subject+" "+messages[m.Email].Prose(), phrases...); len(messages) != 1 {
		g.t.Errorf("%d members were told", len(messages))
	}
}

func TestMembersAreToldOnceOfWhatOthersTakeFromThem(t *testing.T) {
	g := newGroup(t)
	g.ida.Post(g.shared + "/stop")
	g.ida.Post(g.shared + "/stop")
	g.told(g.bo, "“Coast” is no longer shared", "The Vale lab")

	question := g.ida.Get(g.lab).Find(`form[action$="/remove"]`).Parent().Text()
	says(t, question, "bo@example.org loses", "Yes, remove from the lab", "!ida@")
	says(t, g.ida.Post(g.lab+"/remove", "member", fmt.Sprint(g.bo.ID)).Prose(), "bo@example.org is no longer in the lab")
	g.rowan.Post(g.lab + "/leave")
	g.told(g.bo, "You are no longer in The Vale lab")
	if again := g.changes(); len(again) > 0 {
		t.Errorf("told again: %v", again)
	}
}

func TestAMemberIsToldOfWhatTheyTakeOver(t *testing.T) {
	g := newGroup(t)
	g.Must(userdata.Delete(t.Context(), g.Pool, g.ida.User))
	g.told(g.bo, "2 changes in The Vale lab", "shared “Coast” has left", "you now own it", "you now invite and remove", "!paused", "!ida@")
	g.bo.Post(g.lab + "/leave")
	g.told(g.rowan, "you now own it", "It is paused for you")
}

func TestAnOwnerIsToldOfAnEditorsChangesUnlessTheyAreUndone(t *testing.T) {
	g := newGroup(t)
	g.ida.Post(g.shared+"/editors", "editor", fmt.Sprint(g.bo.ID))
	puffin := g.interest("puffin")
	for _, m := range []member{g.ida, g.bo} {
		m.Post(g.shared+"/remove", "interest", puffin)
		m.Post(g.shared+"/restore", "interest", puffin)
	}
	if told := g.changes(); len(told) > 0 {
		t.Errorf("told of a removal that was undone: %v", told)
	}
	g.bo.Post(g.shared+"/reword", "interest", puffin, "version", "1", "value", "gannet")
	g.bo.Post(g.shared+"/remove", "interest", puffin)
	g.told(g.ida, "2 changes", "bo@example.org has changed “puffin”", "bo@example.org has removed “gannet” from your profile “Coast”")
}

func TestANoteThatPutsAPaperBackSaysSo(t *testing.T) {
	g := newGroup(t)
	list, work := g.ida.Post(g.lab+"/lists", "list", "Journal club").Path, g.workOfBackground()
	g.ida.Post(work+"/list", "list", lastPart(list))
	write := func() string { return g.bo.Post(list+"/note", "work", lastPart(work), "note", "See figure 2").Body }
	g.ida.Post(list+"/remove", "work", lastPart(work))
	says(t, write(), "Your note is saved", "had been taken off the list")
	says(t, write(), "Your note is saved", "!had been taken off the list")
}
