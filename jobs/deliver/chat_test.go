package deliver_test

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/account/userdata"
	"citewatch/domain/delivery"
	"citewatch/domain/inbox"
	"citewatch/domain/lab"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/postgres/pgtest"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/jobs/crawl"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/deliver"
	"citewatch/jobs/deliver/chattest"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
	"citewatch/views/chat"
	"citewatch/views/route"
)

// All papers in these tests are invented.

// A coast is an installation with one reader, whose profile looks for eels. Its steps run without the workers, which is quicker.
type coast struct {
	*jobstest.World
	t       *testing.T
	user    account.User
	profile profile.ID
	sender  *deliver.Sender
}

func newCoast(t *testing.T) *coast {
	t.Helper()
	c := &coast{World: jobstest.New(t), t: t}
	c.user = c.User("ida@example.org")
	c.profile = c.Profile(c.user, profile.Document{Name: "Coast", Keywords: []string{"eel"}})
	c.sender = &deliver.Sender{Pool: c.Pool, Log: c.Log, BaseURL: c.BaseURL}
	return c
}

func slowTest(t *testing.T) {
	t.Helper()
	slowtest.Mark(t)
	t.Parallel()
}

func titled(title string) paper.Record {
	return paper.Record{Title: title, DOI: "10.5555/" + strings.ToLower(strings.ReplaceAll(title, " ", "."))}
}

func manyEels(count int) (records []paper.Record) {
	for i := range count {
		records = append(records, paper.Record{Title: fmt.Sprintf("Eel census %03d", i), DOI: fmt.Sprint("10.5555/census.", i)})
	}
	return records
}

func (c *coast) find(records ...paper.Record) {
	c.t.Helper()
	c.News(records...)
	c.match()
}

func (c *coast) match() {
	c.t.Helper()
	c.Must(library.FinishIndexing(c.t.Context(), c.Pool))
	c.Must(match.All(c.t.Context(), c.Pool, c.Encoder))
}

// tick does what the scheduler and the workers do for chats. With everything set, it is the last step of a cycle.
func (c *coast) tick(everything bool) {
	c.t.Helper()
	ctx := c.t.Context()
	c.Exec(`DELETE FROM river_job`)
	c.Must(postgres.InTx(ctx, c.Pool, func(tx pgx.Tx) error { return delivery.EnqueueChannels(ctx, tx, everything) }))
	due, err := postgres.Column[delivery.ChannelID](ctx, c.Pool, `SELECT (args->'channel_id')::bigint FROM river_job WHERE kind = 'post'`)
	c.Must(err)
	for _, id := range due {
		c.Must(c.sender.Post(ctx, c.Crawler, id))
	}
}

// posts fails the test unless a cycle posts just these titles to a channel for signed JSON.
func (c *coast) posts(channel jobstest.Channel, titles ...string) {
	c.t.Helper()
	c.tick(true)
	var posted []string
	for _, p := range channel.TakePapers() {
		posted = append(posted, p.Title)
	}
	if slices.Sort(posted); !slices.Equal(posted, slices.Sorted(slices.Values(titles))) {
		c.t.Errorf("posted %q, and not %q", posted, titles)
	}
}

func (c *coast) state(channel jobstest.Channel) delivery.ChannelState {
	c.t.Helper()
	all, err := delivery.Channels(c.t.Context(), c.Pool, c.user.ID, c.profile)
	c.Must(err)
	return all[slices.IndexFunc(all, func(s delivery.ChannelState) bool { return s.ID == channel.ID })]
}

func (c *coast) change(channel jobstest.Channel, address string, cadence account.Cadence) {
	c.t.Helper()
	c.Must(delivery.ChangeChannel(c.t.Context(), c.Pool, c.user.ID, channel.ID,
		delivery.ChannelSettings{Address: address, Schedule: account.Schedule{Cadence: cadence, Hour: 8, TimeZone: "UTC"}}))
}

func (c *coast) troubles() []delivery.Trouble {
	c.t.Helper()
	troubles, err := delivery.Troubles(c.t.Context(), c.Pool, c.user.ID)
	c.Must(err)
	return troubles
}

func (c *coast) everyService() map[delivery.Service]jobstest.Channel {
	channels := map[delivery.Service]jobstest.Channel{}
	for _, service := range delivery.Services {
		channels[service] = c.Channel(c.user, c.profile, service)
	}
	return channels
}

func TestEachServiceIsPostedTheNewsOnce(t *testing.T) {
	t.Parallel()
	c := newCoast(t)
	c.find(titled("Eels before the channel"))
	channels := c.everyService()
	c.History(titled("Eels in history"))
	const title = "@channel <!everyone> @here *eels* [at](https://dusk.test) :smile:"
	c.News(paper.Record{Title: title, Authors: []string{"Ida Mörk", "Bo Tarn"}, Venue: "Coastal Letters", DOI: "10.5555/dusk", Abstract: "We show that they leave the weir at dusk."})
	c.Must(account.StopDigests(t.Context(), c.Pool, c.user.ID))
	_, _, err := inbox.SetMarks(t.Context(), c.Pool, c.user.ID, []library.WorkID{c.WorkOf(0, "10.5555/dusk")}, inbox.Read, true)
	c.Must(err)
	c.Run()
	c.tick(true)
	for service, channel := range channels {
		messages := channel.Take()
		if len(messages) != 1 || len(messages[0].Effects) > 0 || !slices.Equal(messages[0].Links, []string{"https://doi.org/10.5555/dusk"}) {
			t.Fatalf("%s got %+v", service, messages)
		}
		jobstest.Says(t, messages[0].Text, "Coast", title, "We show that they leave the weir at dusk.", "Has “eels” in the title", "!before the channel", "!history")
		jobstest.Says(t, messages[0].Body, "Ida Mörk", "Coastal Letters")
		if state := c.state(channel); state.PostedAt == nil || state.Waiting != 0 || state.Message != nil {
			t.Errorf("%s is left as %+v", service, state)
		}
	}
}

func TestOnlyThePartThatFailedIsSentAgain(t *testing.T) {
	t.Parallel()
	c := newCoast(t)
	discord, signed := c.Channel(c.user, c.profile, delivery.Discord), c.Channel(c.user, c.profile, delivery.SignedJSON)
	c.find(manyEels(20)...)
	discord.Next(nil, chattest.Status(http.StatusBadGateway))
	signed.Next(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	c.tick(true)
	c.tick(false)
	first := discord.TakeText()
	if state := c.state(discord); state.Waiting != 10 || len(discord.Attempts()) != 2 || len(c.troubles()) > 0 {
		t.Fatalf("after %d attempts it is %+v", len(discord.Attempts()), state)
	}
	c.Exec(`UPDATE deliveries SET failing_since = failing_since - interval '2 hours'`)
	if troubles := c.troubles(); len(troubles) != 2 || troubles[0].Profile != c.profile {
		t.Errorf("after two hours the troubles are %+v", troubles)
	}
	c.Exec(`UPDATE deliveries SET next_at = now()`)
	c.tick(false)
	second := discord.TakeText()
	jobstest.Says(t, first, "20 new papers for “Coast”", "census 000", "census 009", "!census 010", "!more")
	jobstest.Says(t, second, "“Coast”, continued", "census 010", "census 014", "and 5 more", "!census 009", "!census 015")
	if tried := signed.Attempts(); len(tried) != 2 || tried[0].ID != tried[1].ID || tried[0].Body != tried[1].Body || len(signed.TakePapers()) != 20 {
		t.Errorf("signed JSON was tried as %+v", tried)
	}
	if c.tick(true); len(discord.Take())+len(signed.Take())+len(c.troubles()) > 0 {
		t.Error("something is left")
	}
}

func TestAServiceThatAsksForAWaitGetsIt(t *testing.T) {
	t.Parallel()
	c := newCoast(t)
	channels := c.everyService()
	for _, channel := range channels {
		channel.Next(channel.Limited(7200))
	}
	// This one says it only in the body.
	channels["Discord, behind a relay"] = c.Channel(c.user, c.profile, delivery.Discord)
	channels["Discord, behind a relay"].Next(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"retry_after": 7199.5}`, http.StatusTooManyRequests)
	})
	c.find(titled("Eels at dusk"))
	c.tick(true)
	for _, channel := range channels {
		c.Must(delivery.RetryChannel(t.Context(), c.Pool, c.user.ID, channel.ID))
		c.Must(delivery.TestChannel(t.Context(), c.Pool, c.user.ID, channel.ID, chat.Test))
	}
	c.Exec(`UPDATE deliveries SET busy_until = busy_until - interval '119 minutes'`)
	c.tick(true)
	for service, channel := range channels {
		if len(channel.Attempts()) != 1 {
			t.Errorf("%s was asked %d times", service, len(channel.Attempts()))
		}
	}
	c.Exec(`UPDATE deliveries SET busy_until = busy_until - interval '1 minute'`)
	c.tick(false)
	for service, channel := range channels {
		if got := channel.Take(); len(got) != 2 || !strings.Contains(got[0].Body, "test") || !strings.Contains(got[1].Text, "Eels at dusk") {
			t.Errorf("%s got %+v", service, got)
		}
	}
}

func TestAWebhookThatIsGoneLosesNothingAndTellsNoSecret(t *testing.T) {
	t.Parallel()
	c := newCoast(t)
	var written bytes.Buffer
	c.sender.Log = slog.New(slog.NewTextHandler(&written, nil))
	channels := c.everyService()
	c.find(titled("Eels at dusk"))
	for _, channel := range channels {
		channel.Next(chattest.Status(http.StatusBadRequest))
		channel.SetDeleted(true)
	}
	c.tick(true)
	c.tick(true)
	c.find(titled("Counting young eels in weirs"))
	c.tick(true)
	if troubles := c.troubles(); len(troubles) != len(channels) || !strings.Contains(troubles[0].Error, "has been deleted") {
		t.Errorf("the troubles are %+v", troubles)
	}

	tables, err := userdata.Tables(t.Context(), c.Pool)
	c.Must(err)
	for _, table := range tables {
		c.Must(table.Write(t.Context(), c.Pool, c.user.ID, &written))
	}
	stored, err := postgres.Value[string](t.Context(), c.Pool, `SELECT concat((SELECT json_agg(d) FROM deliveries d), (SELECT json_agg(j) FROM river_job j))`)
	c.Must(err)
	jobstest.Says(t, written.String()+stored, "did not accept", `"service": "slack"`, "!127.0.0.1", "!whsec_")

	for service, channel := range channels {
		jobstest.Says(t, written.String()+stored, "!"+channel.Token)
		if state := c.state(channel); len(channel.Attempts()) != 2 || state.Waiting != 2 || !state.Message.Stopped {
			t.Errorf("%s was asked %d times, and is %+v", service, len(channel.Attempts()), state)
		}
		// A test that gets through starts it again, and so does a new address.
		mended := channel.Server
		if service == delivery.SignedJSON || service == delivery.Teams {
			channel.SetDeleted(false)
			c.Must(delivery.TestChannel(t.Context(), c.Pool, c.user.ID, channel.ID, chat.Test))
		} else {
			mended = chattest.New(t, service)
			c.change(channel, mended.Address, account.Daily)
		}
		c.tick(false)
		if text := mended.TakeText(); strings.Count(text, "Eels at dusk") != 1 || strings.Count(text, "young eels") != 1 {
			t.Errorf("%s then got:\n%s", service, text)
		}
	}
	if troubles := c.troubles(); len(troubles) > 0 {
		t.Errorf("the troubles are still %+v", troubles)
	}
}

func TestWhatIsNoWebhookIsNotTakenForOne(t *testing.T) {
	slowTest(t)
	c := newCoast(t)
	channel, elsewhere := c.Channel(c.user, c.profile, delivery.Mattermost), chattest.New(t, delivery.Mattermost)
	fails := func(phrase string) {
		t.Helper()
		c.Must(delivery.TestChannel(t.Context(), c.Pool, c.user.ID, channel.ID, chat.Test))
		c.tick(false)
		jobstest.Says(t, c.state(channel).Test.Error, phrase, "!"+channel.Token, "!127.0.0.1")
	}
	channel.Next(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere.Address, http.StatusTemporaryRedirect)
	})
	fails("redirects")
	channel.Next(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html><title>Sign in</title>")
	})
	fails("web page")
	// The test's own server is on a network that these do not allow.
	c.UseCrawler(crawl.Options{})
	fails(fetch.ErrNotPublic.Error())
	c.UseCrawler(crawl.Options{Fetch: fetch.Options{Offline: true}})
	fails(fetch.ErrOffline.Error())
	if c.tick(true); len(channel.Attempts()) != 2 || len(elsewhere.Attempts()) > 0 {
		t.Errorf("there were %d requests, and %d after a redirect", len(channel.Attempts()), len(elsewhere.Attempts()))
	}
}

func TestAChannelKeepsItsOwnSchedule(t *testing.T) {
	slowTest(t)
	c := newCoast(t)
	channel := c.Channel(c.user, c.profile, delivery.Slack)
	posted := func(passed string, phrases ...string) {
		t.Helper()
		c.Exec(`UPDATE channels SET next_turn_at = next_turn_at - $1::text::interval`, passed)
		c.tick(false)
		jobstest.Says(t, channel.TakeText(), phrases...)
	}
	c.find(titled("Eels at dusk"))
	posted("0", "!Eels")
	posted("1 day", "Eels at dusk")
	c.change(channel, "", account.Immediate)
	posted("0", "!paper")
	c.find(titled("Counting young eels in weirs"))
	posted("3 minutes", "young eels")
	c.find(titled("The longest eel"))
	posted("50 minutes", "!longest")
	c.change(channel, "", account.Off)
	posted("8 days", "!longest")
	c.change(channel, "", account.Weekly)
	c.Exec(`UPDATE users SET disabled = true`)
	posted("8 days", "!longest")
	c.Exec(`UPDATE users SET disabled = false`)
	posted("0", "longest")
}

func TestAWorkIsPostedOnceThroughMergesAndSplits(t *testing.T) {
	t.Parallel()
	c := newCoast(t)
	old, older, dusk, weirs, longest := titled("Old eel traps"), titled("An eel in amber"), titled("Eels at dusk"), titled("Counting young eels in weirs"), titled("The longest eel")
	merge := func(a, b paper.Record) (undo func()) {
		survivor, err := library.Merge(t.Context(), c.Pool, c.WorkOf(0, a.DOI), c.WorkOf(0, b.DOI))
		c.Must(err)
		c.match()
		merges, err := library.AdminMerges(t.Context(), c.Pool, survivor)
		c.Must(err)
		return func() {
			_, err := library.UndoMerge(t.Context(), c.Pool, merges[0].ID)
			c.Must(err)
			c.match()
		}
	}
	c.find(old, older)
	undo := merge(old, older)
	channel := c.Channel(c.user, c.profile, delivery.SignedJSON)
	undo()
	c.find(dusk)
	c.posts(channel, dusk.Title)

	c.find(weirs)
	undo = merge(weirs, dusk)
	c.posts(channel)
	undo()
	c.posts(channel, weirs.Title)

	glass := titled("Where glass eels go")
	c.find(longest, glass)
	undo = merge(longest, glass)
	c.tick(true)
	shown := channel.TakePapers()
	if len(shown) != 1 {
		t.Fatalf("the two were posted as %v", shown)
	}
	undo()
	c.posts(channel, slices.DeleteFunc([]string{longest.Title, glass.Title}, func(title string) bool { return title == shown[0].Title })...)
}

func TestAWorkIsPostedOnceThroughChangesToItsProfile(t *testing.T) {
	t.Parallel()
	c, ctx := newCoast(t), t.Context()
	interest, err := postgres.Value[profile.InterestID](ctx, c.Pool, `SELECT id FROM interests`)
	c.Must(err)
	eel, err := profile.LastVersions(ctx, c.Pool, c.user.ID, []profile.InterestID{interest})
	c.Must(err)
	c.find(titled("Old eel traps"))
	c.Must(edit.Remove(ctx, c.Pool, c.user.ID, eel...))
	channel := c.Channel(c.user, c.profile, delivery.SignedJSON)
	c.Must(edit.Restore(ctx, c.Pool, c.user.ID, interest))
	c.find(titled("Eels at dusk"))
	c.Must(edit.Remove(ctx, c.Pool, c.user.ID, eel...))
	c.posts(channel)
	c.Must(edit.Restore(ctx, c.Pool, c.user.ID, interest))
	c.posts(channel, "Eels at dusk")

	c.Must(profile.SetPaused(ctx, c.Pool, c.user.ID, c.profile, true))
	c.find(titled("The longest eel"))
	c.posts(channel)
	c.Must(profile.SetPaused(ctx, c.Pool, c.user.ID, c.profile, false))
	c.posts(channel, "The longest eel")

	// Each channel is still owed its own, and neither gets the other's old papers.
	river := c.Profile(c.user, profile.Document{Name: "River", Keywords: []string{"otter"}})
	riverChannel := c.Channel(c.user, river, delivery.SignedJSON)
	c.find(titled("Otters at play"), titled("An otter eats an eel"))
	c.posts(channel, "An otter eats an eel")
	c.posts(riverChannel, "An otter eats an eel", "Otters at play")
	c.find(titled("Where glass eels go"))
	c.Must(edit.Merge(ctx, c.Pool, c.user.ID, c.profile, river))
	c.match()
	c.posts(channel, "Where glass eels go")
	c.posts(riverChannel, "Where glass eels go")

	c.find(titled("A holt of otters"))
	c.Must(edit.DeleteProfile(ctx, c.Pool, c.user.ID, river))
	c.posts(channel)
	if left := c.Count(`channels`) + c.Count(`channel_works`) + c.Count(`deliveries`); left > 0 {
		t.Errorf("%d rows outlive the profile", left)
	}
}

func TestWhatIsHeldBackIsPostedWhenItIsReleased(t *testing.T) {
	slowTest(t)
	c := newCoast(t)
	channel, dusk := c.Channel(c.user, c.profile, delivery.SignedJSON), titled("Eels at dusk")
	c.find(dusk)
	c.Exec(`UPDATE alerts SET state = 'held', cause = 'repeat'`)
	c.posts(channel)
	_, err := inbox.JudgeNovelty(t.Context(), c.Pool, c.user.ID, c.WorkOf(0, dusk.DOI), false)
	c.Must(err)
	c.posts(channel, dusk.Title)
}

func TestTwoChannelsToOneChatBecomeOne(t *testing.T) {
	slowTest(t)
	c := newCoast(t)
	channel := c.Channel(c.user, c.profile, delivery.Slack)
	river := c.Profile(c.user, profile.Document{Name: "River", Keywords: []string{"otter"}})
	_, _, err := delivery.AddChannel(t.Context(), c.Pool, c.user.ID, river, delivery.Slack, delivery.ChannelSettings{Address: channel.Address, Schedule: c.user.Schedule})
	c.Must(err)
	c.find(titled("Eels at dusk"))
	channel.Next(chattest.Status(http.StatusServiceUnavailable))
	c.tick(true)
	c.find(titled("The longest eel"), titled("Otters at play"))
	c.Exec(`UPDATE channels SET next_turn_at = now() WHERE profile_id = $1`, river)
	c.tick(false)
	c.Must(edit.Merge(t.Context(), c.Pool, c.user.ID, c.profile, river))
	c.tick(true)
	text := channel.TakeText()
	for _, title := range []string{"Eels at dusk", "The longest eel", "Otters at play"} {
		if strings.Count(text, title) != 1 || c.Count(`channels`) != 1 {
			t.Errorf("“%s” is not there once in:\n%s", title, text)
		}
	}
}

func TestAYoungerChannelThatTakesOverPostsWhatTheOlderWasOwed(t *testing.T) {
	slowTest(t)
	c := newCoast(t)
	river := c.Profile(c.user, profile.Document{Name: "River", Keywords: []string{"eel OR otter"}})
	c.find(titled("Old eel traps"))
	channel := c.Channel(c.user, c.profile, delivery.Slack)
	c.find(titled("Eels at dusk"), titled("Otters at play"))
	_, _, err := delivery.AddChannel(t.Context(), c.Pool, c.user.ID, river, delivery.Slack, delivery.ChannelSettings{Address: channel.Address, Schedule: c.user.Schedule})
	c.Must(err)
	c.Must(edit.Merge(t.Context(), c.Pool, c.user.ID, c.profile, river))
	c.tick(true)
	jobstest.Says(t, channel.TakeText(), "Eels at dusk", "!Old eel traps", "!Otters at play")
}

func TestAChannelPassesToAnotherUser(t *testing.T) {
	t.Parallel()
	c, ctx := newCoast(t), t.Context()
	heir := c.User("bo@example.org")
	theirs := c.Profile(heir, profile.Document{Name: "Shore", Keywords: []string{"eel", "otter"}})
	c.find(titled("Old eel traps"))
	channel := c.Channel(c.user, c.profile, delivery.SignedJSON)
	c.find(titled("Eels at dusk"), titled("Otters at play"))
	c.posts(channel, "Eels at dusk")
	c.find(titled("The longest eel"))
	channel.Next(chattest.Status(http.StatusServiceUnavailable))
	c.posts(channel)
	c.find(titled("Where glass eels go"))
	c.Must(postgres.InTx(ctx, c.Pool, func(tx pgx.Tx) error { return delivery.MoveChannels(ctx, tx, c.profile, theirs) }))
	c.Must(userdata.Delete(ctx, c.Pool, c.user))
	c.posts(channel, "The longest eel", "Where glass eels go")
}

func TestAPostTellsOfNothingPrivate(t *testing.T) {
	slowTest(t)
	c := newCoast(t)
	c.History(paper.Record{Title: "A public paper on weirs", DOI: "10.5555/weirs"})
	c.Internet.List("/lab")
	c.Profile(c.user, profile.Document{Name: "Coast", URLs: []string{c.Internet.URL + "/lab?key=Zygote"}})
	c.Run()
	channels := c.everyService()
	c.Internet.List("/lab", c.Internet.Landing("/draft", paper.Record{Title: "Zygote manuscript on eels", Authors: []string{"Ida Mörk"}}), "Draft",
		c.Internet.Landing("/weirs", paper.Record{Title: "A public paper on weirs", DOI: "10.5555/weirs", Abstract: "Zygote notes."}), "Weirs")
	c.Run()
	if alerts := c.Alerts(c.user); len(alerts) != 2 {
		t.Fatalf("the profile found %v", alerts)
	}
	for service, channel := range channels {
		messages := channel.Take()
		if len(messages) != 1 {
			t.Fatalf("%s got %+v", service, messages)
		}
		jobstest.Says(t, messages[0].Body, "A public paper on weirs", "New on a watched page", "!Zygote", "!Vale lab", "!127.0.0.1", "!2 new")
	}
}

func TestAProgramGetsEveryPaperOfALongList(t *testing.T) {
	slowTest(t)
	c := newCoast(t)
	channel, slack := c.Channel(c.user, c.profile, delivery.SignedJSON), c.Channel(c.user, c.profile, delivery.Slack)
	records := manyEels(320)
	c.find(records...)
	var titles []string
	for _, r := range records {
		titles = append(titles, r.Title)
	}
	c.posts(channel, titles...)
	jobstest.Says(t, slack.TakeText(), "320 new papers", "and 305 more")
}

func TestALabsChatIsLedToAPageThatItsMembersCanOpen(t *testing.T) {
	slowTest(t)
	c := newCoast(t)
	vale, err := lab.Create(t.Context(), c.Pool, c.user, "The Vale lab")
	c.Must(err)
	shared, err := lab.Share(t.Context(), c.Pool, c.user.ID, c.profile, vale)
	c.Must(err)
	slack := c.Channel(c.user, c.profile, delivery.Slack)
	c.find(manyEels(delivery.PapersInChat + 1)...)
	c.tick(true)
	jobstest.Says(t, fmt.Sprint(slack.Take()), "and 1 more", c.BaseURL+route.Shared(shared), "!"+route.ProfilePapers(c.profile))
}

func TestTwoProcessesAndAFullDiskRepeatNothing(t *testing.T) {
	slowTest(t)
	c, ctx := newCoast(t), t.Context()
	disk := pgtest.NewDisk(t, c.Pool)
	channel := c.Channel(c.user, c.profile, delivery.Discord)
	c.find(manyEels(12)...)
	pool, err := postgres.Open(ctx, c.Pool.Config().ConnString())
	c.Must(err)
	t.Cleanup(pool.Close)
	other := &deliver.Sender{Pool: pool, Log: c.Log, BaseURL: c.BaseURL}

	// The disk fills as the first part is accepted. Both processes then see a message that is due, and no sign that it was sent.
	full := make(chan bool)
	channel.Next(channel.Meanwhile(func() { c.Must(disk.SetFull(ctx, true)); close(full) }))
	c.Exec(`UPDATE channels SET next_turn_at = now()`)
	var posting sync.WaitGroup
	posting.Go(func() {
		if err := c.sender.Post(ctx, c.Crawler, channel.ID); err != nil {
			t.Error(err)
		}
	})
	<-full
	c.Must(other.Post(ctx, c.Crawler, channel.ID))
	c.Must(c.sender.Post(ctx, c.Crawler, channel.ID))
	c.Must(disk.SetFull(ctx, false))
	posting.Wait()
	if text := channel.TakeText(); len(channel.Attempts()) != 2 || strings.Count(text, "Eel census") != 12 {
		t.Errorf("%d requests posted:\n%s", len(channel.Attempts()), text)
	}

	c.find(titled("Eels at dusk"))
	channel.Next(chattest.Status(http.StatusBadGateway))
	c.tick(true)
	c.Exec(`UPDATE deliveries SET sender = 'a process that was killed' WHERE accepted_at IS NULL`)
	c.tick(true)
	jobstest.Says(t, channel.TakeText(), "Eels at dusk")
}

func TestTheOldAddressCannotStopTheNewOne(t *testing.T) {
	slowTest(t)
	c := newCoast(t)
	channel, mended := c.Channel(c.user, c.profile, delivery.Slack), chattest.New(t, delivery.Slack)
	c.find(titled("Eels at dusk"))
	channel.SetDeleted(true)
	channel.Next(channel.Meanwhile(func() { c.change(channel, mended.Address, account.Daily) }))
	c.tick(true)
	jobstest.Says(t, mended.TakeText(), "Eels at dusk")
}
