package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"citewatch/domain/delivery"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/jobs/deliver/chattest"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

func channelForm(fields ...string) []string {
	return slices.Concat(fields, []string{"cadence", "daily", "hour", "9", "weekday", "1", "time_zone", "Europe/Oslo"})
}

func TestAChannelsFormsRefuseMistakesAndKeepSecrets(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	user, other := site.User("ida@example.org"), site.User("bo@example.org")
	page, ida := route.Chat(site.Profile(user, profile.Document{Name: "Coast", Keywords: []string{"eel"}})), site.As(user)

	// These are refused before anything is stored, so nobody is called.
	for _, mistake := range []struct{ service, address, name, said string }{
		{"slack", "hooks.slack.com/services/T1/B1/invented", "", "whole address"},
		{"slack", "https://hooks.slack.com/triggers/T1/1/invented", "", "Workflow Builder"},
		{"slack", "http://hooks.slack.com/services/T1/B1/invented", "", "starts with https://"},
		{"slack", "https://discord.com/api/webhooks/1/invented", "", "an address of Discord"},
		{"discord", "https://discord.com/channels/1/2", "", "not the address of a Discord webhook"},
		{"teams", "https://invented.webhook.office.com/webhookb2/1", "", "Workflows app"},
		{"json", site.Internet.URL + "/" + strings.Repeat("x", 2000), "", "at most 2000"},
		{"json", site.Internet.URL, site.Internet.URL, "its own field"},
		{"pigeon", site.Internet.URL, "", "Pick a service"},
	} {
		answer := ida.Post(page, channelForm("service", mistake.service, "address", mistake.address, "name", mistake.name)...)
		says(t, answer.Find("[role=alert]").Text(), mistake.said)
		if kept, _ := answer.Find("[name=address]").Attr("value"); answer.Status != http.StatusUnprocessableEntity || kept != mistake.address {
			t.Errorf("%s answers %d, and keeps %q", mistake.address, answer.Status, kept)
		}
	}

	receiver := chattest.New(t, delivery.SignedJSON)
	form := channelForm("service", "json", "address", receiver.Address, "name", "Our <bot>")
	added := ida.Post(page, form...)
	secret, _ := added.Find("input[readonly]").Attr("value")
	id, _ := added.Find("[name=channel]").Attr("value")
	says(t, added.Header.Get("Cache-Control")+secret, "no-store", "whsec_")
	says(t, added.Prose(), "Our <bot>", "Not tried yet", "daily at 09:00 (Europe/Oslo)")
	says(t, ida.Post(page, form...).Body, "already posts to that address", "!"+receiver.Token, "!whsec_")
	says(t, ida.Post(page+"/change", channelForm("channel", id, "name", "Reader")...).Body, "Reader", "!"+receiver.Token, "!whsec_")

	// Another user gets nowhere, with their own profile in the address or not.
	bo, theirs := site.As(other), route.Chat(site.Profile(other, profile.Document{Name: "Shore"}))
	for _, verb := range []string{"/change", "/test", "/retry", "/skip", "/secret", "/remove"} {
		for _, address := range []string{page + verb, theirs + verb} {
			if status := bo.Post(address, channelForm("channel", id)...).Status; status != http.StatusNotFound {
				t.Errorf("%s answers %d to another user", address, status)
			}
		}
	}

	receiver.Trust(secret)
	renewed, _ := ida.Post(page+"/secret", "channel", id).Find("input[readonly]").Attr("value")
	says(t, ida.Post(page+"/test", "channel", id).Prose(), "The test is being sent")
	site.Run()
	says(t, ida.Get(page).Prose(), "The test failed", "another secret")
	receiver.Trust(renewed)
	ida.Post(page+"/test", "channel", id)
	ida.Post(page+"/test", "channel", id)
	site.Run()
	says(t, ida.Get(page).Prose(), "Working", "The test was accepted", "!failed")
	if got := receiver.Take(); len(got) == 0 || got[0].Type != "channel.tested" {
		t.Errorf("the receiver got %+v", got)
	}

	for i := range delivery.MaxChannels {
		added = ida.Post(page, channelForm("service", "mattermost", "address", fmt.Sprint(site.Internet.URL, "/hooks/", i))...)
	}
	says(t, added.Prose(), "can post to 10 channels")
	says(t, ida.Post(page+"/remove", "channel", id).Prose(), "Mattermost", "!Reader")
}

func TestAChannelIsAddedBreaksAndIsMended(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	user := site.Admin("ida@example.org")
	coast := site.Profile(user, profile.Document{Name: "Coast", Keywords: []string{"eel"}})
	slack, mended := chattest.New(t, delivery.Slack), chattest.New(t, delivery.Slack)
	site.Work()
	b := site.Browser()
	b.SignIn(user)
	b.Visit(route.ProfileSettings(coast))
	b.Press("Post to a chat")
	b.Audit("chat-empty")
	b.Fill("Webhook address", slack.Address)
	b.Fill("Name", "#papers")
	b.Press("Add the channel")
	b.Press("Send a test")
	b.See("The test was accepted", "Working")
	says(t, slack.TakeText(), "This is a test from citewatch")

	slack.SetDeleted(true)
	site.News(paper.Record{Title: "Eels at dusk", DOI: "10.5555/dusk"})
	site.Run()
	site.Mail.Take()
	site.News(paper.Record{Title: "The longest eel", DOI: "10.5555/longest"})
	site.Run()
	says(t, site.Mail.Next().Prose(), "chat channel “#papers”", "has been deleted", "!"+slack.Token)
	says(t, site.As(user).Get("/admin/mail").Prose(), "Posts to 1 chat channel are failing", "Nothing is waiting")
	b.Visit("/")
	b.Press("See the channel")
	b.See("Stopped", "2 papers waiting")
	b.Tap("Add another channel", "")
	b.Tap("Signed JSON", "")
	b.Fill("Webhook address", chattest.New(t, delivery.SignedJSON).Address)
	b.Press("Add the channel")
	b.See("shown only now")
	b.Tap("Change or remove", "")
	b.Audit("chat")
	b.Fill("New webhook address", mended.Address)
	b.Press("Save")
	b.See("Working", "Last posted")
	site.Run()
	says(t, mended.TakeText(), "Eels at dusk", "The longest eel")
}

func TestAMessageThatIsAlwaysRefusedCanBeGivenUp(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	user := site.User("ida@example.org")
	coast := site.Profile(user, profile.Document{Name: "Coast", Keywords: []string{"eel"}})
	channel, ida := site.Channel(user, coast, delivery.Discord), site.As(user)
	channel.Next(chattest.Status(http.StatusBadRequest))
	site.News(paper.Record{Title: "Eels at dusk", DOI: "10.5555/dusk"})
	site.Run()
	failing := ida.Get(route.Chat(coast))
	says(t, failing.Prose(), "Failing", "HTTP 400", "tries again in")
	message, _ := failing.Find("[name=message]").Attr("value")
	for _, said := range []string{"is given up", "nothing was given up"} {
		says(t, ida.Post(route.Chat(coast)+"/skip", "channel", fmt.Sprint(channel.ID), "message", message).Body, said)
	}
	site.News(paper.Record{Title: "The longest eel", DOI: "10.5555/longest"})
	site.Run()
	says(t, channel.TakeText(), "The longest eel", "!Eels at dusk")
}

func TestAChannelIsCalledWorkingOnlyWhileItsAddressIsKnownToWork(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	user := site.User("ida@example.org")
	coast := site.Profile(user, profile.Document{Name: "Coast", Keywords: []string{"eel"}})
	channel, ida := site.Channel(user, coast, delivery.Slack), site.As(user)
	page, id := route.Chat(coast), fmt.Sprint(channel.ID)
	badgeSays := func(want string) {
		t.Helper()
		site.Run()
		says(t, ida.Get(page).Find(".card .badge").Text(), want)
	}
	site.News(paper.Record{Title: "Eels at dusk", DOI: "10.5555/dusk"})
	badgeSays("Working")
	channel.SetDeleted(true)
	ida.Post(page+"/test", "channel", id)
	badgeSays("Test failed")
	ida.Post(page+"/change", channelForm("channel", id, "address", chattest.New(t, delivery.Slack).Address)...)
	badgeSays("Not tried yet")
	site.News(paper.Record{Title: "The longest eel", DOI: "10.5555/longest"})
	badgeSays("Working")
}
