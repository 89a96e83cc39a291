package web_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"citewatch/domain/inbox"
	"citewatch/domain/profile"
	"citewatch/views"
	"citewatch/web/webtest"
)

const ottersDescribed = "I am interested in how sea otters change kelp forests"

func TestASentenceStartsAProfile(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Background()
	user := site.User("reader@example.org")
	b := site.Browser()
	b.SignIn(user)
	b.Visit("/profiles")
	b.Fill("Name of a new profile", "Coast")
	b.Fill("What it is about, if you like", ottersDescribed)
	b.Audit("profiles")
	b.Press("Create")
	b.See("The closest recent papers", "Mentions “")
	b.Audit("described")

	site.News(returningOtters, puffinBurrows)
	site.Run()
	says(t, site.Mail.Next().Prose(), returningOtters.Title, "your description “"+ottersDescribed, "sea otters", "!Puffin")

	alerts := slices.Collect(maps.Values(site.Alerts(user)))
	shared, err := inbox.ForFeed(t.Context(), site.Pool, alerts, user.ID, alerts[0].Reasons[0].ProfileID)
	site.Must(err)
	_, inFeed := views.FeedText(shared[0])
	says(t, inFeed, "to your description", "!I am interested")

	b.Tap("Use as a seed", "")
	b.Press("Add the ticked papers as seeds")
	b.See("Added:", "Taken for a seed")
	b.Press("Learned")
	b.See("From 1 description and 1 seed")

	documents, _, err := profile.Export(t.Context(), site.Pool, user.ID)
	site.Must(err)
	exported, err := json.Marshal(documents[0])
	site.Must(err)
	says(t, string(exported), `"description":"`+ottersDescribed+`"`)
	if again, err := profile.ReadDocuments(exported); err != nil || again[0].Description[0] != ottersDescribed {
		t.Errorf("the export reads as %+v, %v", again, err)
	}
}

func TestADescriptionThatIsRefusedMakesNoProfileAndLosesNothing(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.User("reader@example.org")
	visitor := site.As(user)
	for typed, want := range map[string]string{"about all of it": "Say what the papers should be about",
		"I am interested in":          "Say what the papers should be about",
		strings.Repeat("otter ", 300): "the limit is 1500"} {
		page := visitor.Post("/profiles", "name", "Coast", "description", typed)
		if says(t, page.Prose(), want); strings.TrimSpace(page.Find("[name=description]").AttrOr("value", "")) != strings.TrimSpace(typed) {
			t.Errorf("the form has lost %q", typed)
		}
	}
	if profiles, err := profile.List(t.Context(), site.Pool, user.ID); err != nil || len(profiles) > 0 {
		t.Errorf("there are %d profiles: %v", len(profiles), err)
	}
	site.Background()
	id := site.Profile(user, profile.Document{Name: "Coast", Description: profile.Sentences{ottersDescribed}})
	says(t, visitor.Post(fmt.Sprint("/profiles/", id, "/seeds"), "interest", "1").Prose(), "at least one paper")
	says(t, visitor.Get(fmt.Sprint("/profiles/", id, "/learned")).Prose(), "From 1 description")
	visitor.Post(fmt.Sprint("/profiles/", id, "/suggestions"), "amount", "3", "appetite", "best", "method", "classic")
	says(t, visitor.Get(fmt.Sprint("/profiles/", id)).Prose(), "goes by seeds alone")
}
