package web_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/jobs/jobstest"
	"citewatch/web/webtest"
)

// All papers and people in these tests are invented.

const password = "kelp holds the coast"

// The whole job, driven only from the browser and by the scheduler.
func TestFromFirstStartToDigest(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	browser := site.Browser()
	site.Background()
	site.Work()
	stopScheduler := sync.OnceFunc(site.Schedule(t.Context(), time.Second))
	t.Cleanup(stopScheduler)
	old := site.Internet.Landing("/old", paper.Record{Title: "Tide tables of Selkie Sound", Authors: []string{"Rowan Vale"}})
	page := site.Internet.List("/lab", old, "Tide tables of Selkie Sound")

	browser.Visit(site.Link(account.SetUp, account.User{}))
	browser.Audit("set-up")
	browser.Fill("Your email address", "admin@example.org")
	browser.Fill("Password", password)
	browser.Press("Create the admin account")
	browser.Press("Admin")
	browser.See("Nothing is being crawled")
	says(t, site.Mail.Next().Subject, "Confirm your address")
	browser.Press("Add a source")
	browser.Fill("Category", "q-bio.PE")
	browser.Fill("Schedule", "@every 1s")
	browser.Press("Test it first")
	browser.See("It works")
	browser.Audit("new-source")
	browser.Press("Add the source")
	browser.See("Working")
	stopScheduler() // until there is news, since a crawl each second would slow the browser
	browser.Press("Users")
	browser.Tap("Anyone who can reach", "")
	browser.Press("Save")
	browser.Press("Settings")
	browser.Press("Sign out")

	browser.Audit("sign-in")
	browser.Press("Create an account")
	browser.Fill("Email address", "Reader@example.org")
	browser.Press("Send me the link")
	browser.Visit(site.Mail.Next().Links()[0])
	browser.Fill("Password", password)
	browser.Press("Create my account")
	browser.Press("Profiles")
	browser.Fill("Name of a new profile", "Kelp")
	browser.Press("Create")

	browser.Fill("Add to this profile", "otter*")
	browser.Press("Add")
	browser.Press("More options for keywords")
	browser.Fill("Section", "title")
	browser.Press("Preview")
	browser.See("Read as “otter…” in the title", "matches 4 of the 30", "Tool use and tooth wear")
	browser.Audit("track")
	browser.Press("Start tracking")
	browser.Fill("Add to this profile", "culling urchins restores")
	browser.Press("Add")
	browser.Tap("The paper", "")
	browser.See("Wolf eels as predators")
	browser.Audit("add-questions")
	browser.Press("Add it")
	browser.See("Taken for a seed", "Wolf eels as predators")
	browser.Back()
	browser.See("What do you mean by it?")
	browser.Press("Cancel")
	browser.Tap("Add to this profile", "")
	browser.Type("https://doi.org/10.5555/INVENTED.3\r")
	browser.See("What do you want of the paper?")
	browser.Tap("Its citations", "")
	browser.See("What cites it so far")
	browser.Press("Add it")
	browser.See("Added: Dating glacier retreat", "Rockfall from thawing permafrost")
	browser.Fill("Add to this profile", page)
	browser.Press("Add")
	browser.Press("Add it")
	browser.See("Tide tables of Selkie Sound")
	browser.Audit("profile")
	browser.Press("Library")
	browser.Fill("Search the library", `"phrase search"`)
	browser.Press("Search")
	browser.Audit("search")
	browser.Press("A compact index")
	jobstest.Eventually(t, "the formula is typeset", func() bool { return browser.Count("math") > 0 })
	browser.Audit("work")
	browser.Press("Mei Quillon")
	browser.Press("Track this author")
	browser.Press("Start tracking")

	// The reader's hour comes only after everything has arrived.
	site.Internet.ArXiv(
		jobstest.Preprint{Record: paper.Record{ArXiv: jobstest.ArXivID(1), Title: "Otters sleep in $n^2$ rafts",
			Authors: []string{"Una Pell"}, Abstract: "They hold paws."}},
		jobstest.Preprint{Record: paper.Record{ArXiv: jobstest.ArXivID(2), Title: "Sorting networks for small hands",
			Authors: []string{"M. Quillon"}, Abstract: "Five comparators suffice."}},
		jobstest.Preprint{Record: paper.Record{ArXiv: jobstest.ArXivID(3), Title: "Lobsters as urchin predators after culling", Authors: []string{"Ansa Reed"},
			Abstract: "We released spiny lobsters on culled plots to learn whether these predators can make restoration last. Urchin grazing fell, and kelp recruits survived two winters on the restored seabed."}},
		jobstest.Preprint{Record: paper.Record{ArXiv: jobstest.ArXivID(4), Title: "Dialects of garden snails",
			Authors: []string{"Bo Tarn"}, Abstract: "Trails differ by hedge."}})
	site.News(paper.Record{Title: "Boulders that move at night", DOI: "10.5555/boulders", References: []paper.Reference{{DOI: "10.5555/invented.3"}}})
	fresh := site.Internet.Landing("/fresh", paper.Record{Title: "A new buoy for the outer reef", Authors: []string{"Rowan Vale"}})
	site.Internet.List("/lab", fresh, "A new buoy for the outer reef", old, "Tide tables of Selkie Sound")
	site.Exec(`UPDATE polls SET next_at = now()`)
	t.Cleanup(site.Schedule(t.Context(), time.Second))
	jobstest.Eventually(t, "five papers are found", func() bool { return site.Count(`listed_alerts`) >= 5 })
	if browser.Visit("/"); browser.Count("article") != 5 {
		t.Fatalf("the list does not have five papers:\n%s", browser.Text())
	}
	browser.Audit("for-you")
	browser.Press("Settings")
	browser.Fill("How often", "Immediately")
	browser.Audit("settings")
	browser.Press("Save")

	digest := site.Mail.Next()
	if digest.To != "reader@example.org" || digest.Subject != "5 new papers for Kelp" {
		t.Errorf("got %q for %s", digest.Subject, digest.To)
	}
	says(t, digest.Prose(), "Otters sleep in n² rafts", "Has “Otters” in the title", "https://arxiv.org/abs/"+jobstest.ArXivID(1),
		"Sorting networks", "By “M. Quillon”", "Lobsters as urchin predators", "to your seed “Culling urchins restores",
		"Boulders that move", "Cites “Dating glacier retreat", "A new buoy", "New on “The Vale lab”", "!garden snails", "!Tide tables", "!Tool use")
	if strings.Contains(digest.HTML, "<img") {
		t.Error("the email has an image, which could track its reader")
	}
	site.Run()
	site.Mail.None()

	browser.Press("For you")
	browser.Press("Past digests")
	browser.Audit("digests")
	browser.Press("5 new papers")
	browser.See("A new buoy", "Lobsters")
	browser.AuditEmail("email", digest.HTML)
}
