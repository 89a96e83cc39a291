package web_test

import (
	"encoding/xml"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

const mostPageBytes = 500_000

// walk follows the links to the next page of a list, which has no name if it is the main one, and returns the text of its items.
func walk(t *testing.T, v webtest.Visitor, address, list, selector string) (items []string) {
	t.Helper()
	label := strings.TrimSuffix("Pages of "+list, " of ")
	for more := true; more; {
		page := v.Get(address)
		if page.Status != http.StatusOK || len(page.Body) >= mostPageBytes {
			t.Fatalf("%s answers %d with %d bytes", address, page.Status, len(page.Body))
		}
		page.Find(selector).Each(func(_ int, item *goquery.Selection) {
			items = append(items, strings.Join(strings.Fields(item.Text()), " "))
		})
		address, more = page.Find(`nav[aria-label="` + label + `"] a[rel=next]`).Attr("href")
	}
	return items
}

// isWhole walks a list, and fails the test unless it takes several pages that have some number of items between them, each once.
func isWhole(t *testing.T, v webtest.Visitor, address, list, selector string, want int) {
	t.Helper()
	items := walk(t, v, address, list, selector)
	if different := len(slices.Compact(slices.Sorted(slices.Values(items)))); len(items) != want || different != want {
		t.Errorf("%s %s has %d items, %d of them different, want %d", address, list, len(items), different, want)
	}
	if v.Get(address).Find(selector).Length() >= want {
		t.Errorf("%s %s has all on its first page", address, list)
	}
}

// manyPapers are invented, and too unlike to be taken for one another.
func manyPapers(subject string, count int) (records []paper.Record, dois profile.Entries) {
	for i := range count {
		doi := fmt.Sprintf("10.5555/%s.%d", subject, i)
		records, dois = append(records, paper.Record{Title: fmt.Sprintf("%s survey %d", subject, i), DOI: doi,
			Authors: []string{fmt.Sprintf("Ida %s%c%c", subject, 'a'+i%26, 'a'+i/26)}}), append(dois, doi)
	}
	return records, dois
}

func TestEveryAlertOfALongListIsReachedOnce(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	const otters, godwits = 230, 30
	site := webtest.New(t)
	user := site.User("ida@example.org")
	busy := site.Profile(user, profile.Document{Name: "Otters", Keywords: profile.Entries{"otter"}})
	quiet := site.Profile(user, profile.Document{Name: "Godwits", Keywords: profile.Entries{"godwit"}})
	first, _ := manyPapers("otter", otters)
	second, _ := manyPapers("godwit", godwits)
	site.News(append(first, second...)...)
	site.Run()
	v, digest := site.As(user), "/digests/1"
	site.Exec(`INSERT INTO notices (user_id, work_id, kind, digest_id) SELECT user_id, work_id, 'correction', digest_id FROM alerts LIMIT 45`)
	site.Exec(`INSERT INTO marks (user_id, work_id, saved) SELECT user_id, work_id, true FROM alerts LIMIT 60`)

	isWhole(t, v, digest, "", "article h3", otters+godwits)
	isWhole(t, v, digest, "notices", "#notices + ul li", 45)
	isWhole(t, v, "/", "notices", "#notices li", 45)
	isWhole(t, v, "/saved?list=saved", "", "article h3", 60)
	says(t, v.Get("/?page=99").Prose(), "Go to its first page", "!Nothing new yet")
	says(t, v.Get("/saved?page=99").Prose(), "Previous", "!Nothing here yet")

	// Pages cut through days, the reader's days are not UTC's, and on one of them the clocks go back.
	site.Exec(`UPDATE users SET time_zone = 'America/Havana'`)
	site.Exec(`UPDATE alerts SET created_at = timestamptz '2025-10-29 00:30Z' + work_id * 37 % 190 * interval '1 hour'`)
	site.Exec(`UPDATE reasons SET strength = work_id % 7`)
	user, err := account.Get(t.Context(), site.Pool, user.ID)
	site.Must(err)
	for address, id := range map[string]profile.ID{"/?show=all": 0, route.ProfilePapers(busy): busy, route.ProfilePapers(quiet): quiet} {
		want, err := postgres.Column[string](t.Context(), site.Pool, `
			SELECT title FROM alerts a JOIN reasons USING (work_id) JOIN papers USING (work_id) WHERE $1::bigint IN (0, profile_id)
			ORDER BY (a.created_at AT TIME ZONE 'America/Havana')::date DESC, strength DESC, work_id`, id)
		site.Must(err)
		if got := walk(t, v, address, "", "article h3"); len(want) < godwits || !slices.Equal(got, want) {
			t.Errorf("%s lists %q, want %q", address, got, want)
		}
	}
	if works, total, err := inbox.Works(t.Context(), site.Pool, user, inbox.Filter{}, library.Page{Offset: 500, Size: 25}); len(works) != 0 || total != otters+godwits {
		t.Errorf("beyond the end there are %d of %d alerts: %v", len(works), total, err)
	}

	// A feed and an export are whole, though they are read in batches.
	address := makeFeed(v, busy)
	var feed struct {
		IDs []string `xml:"entry>id"`
	}
	site.Must(xml.Unmarshal([]byte(v.Get(address).Body), &feed))
	if different := len(slices.Compact(slices.Sorted(slices.Values(feed.IDs)))); len(feed.IDs) != otters || different != otters {
		t.Errorf("the feed has %d entries, %d of them different", len(feed.IDs), different)
	}
	if got := strings.Count(v.Get("/export?list=alerts&format=ris").Body, "\nTI  - "); got != otters+godwits {
		t.Errorf("the export has %d papers", got)
	}
}

func TestNextPageSkipsAndRepeatsNothingWhileAListChanges(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	const otters = 70
	for _, list := range []struct{ address, action, mark string }{{"/", "mark", "dismissed"}, {"/saved", "unmark", "saved"}} {
		site := webtest.New(t)
		user := site.Reader("ida@example.org", profile.Document{Name: "Otters", Keywords: profile.Entries{"otter"}})
		papers, _ := manyPapers("otter", otters+3)
		site.News(papers[:otters]...)
		site.Run()
		const saveAll = `INSERT INTO marks (user_id, work_id, saved) SELECT user_id, work_id, true FROM alerts WHERE $1 ON CONFLICT DO NOTHING`
		site.Exec(saveAll, list.mark == "saved")
		site.Exec(`UPDATE alerts SET created_at = created_at - interval '2 days'`)
		v, seen := site.As(user), map[string]int{}
		// The reader clears all of the first page and some of the second, and then more papers come.
		address := list.address
		for i, cleared := range []int{25, 10, 0} {
			page := v.Get(address)
			page.Find("form:has([data-key=s]):not(#selection)").Each(func(at int, form *goquery.Selection) {
				action := form.AttrOr("action", "")
				if seen[action]++; at < cleared {
					v.Post(action, list.action, list.mark)
				}
			})
			if i == 1 {
				site.News(papers[otters:]...)
				site.Run()
				site.Exec(saveAll, list.mark == "saved")
			}
			address = page.Find("a[rel=next]").AttrOr("href", "")
		}
		if most := slices.Max(slices.Collect(maps.Values(seen))); len(seen) != otters || most != 1 || address != "" {
			t.Errorf("%s showed %d papers, one of them %d times, and goes on at %q", list.address, len(seen), most, address)
		}
	}
}

func TestAPageOfNamesakesIsSavedWithoutTouchingTheOthers(t *testing.T) {
	t.Parallel()
	const many = 90
	site := webtest.New(t)
	papers, _ := manyPapers("kelp", many)
	for i := range papers {
		papers[i].Authors = append(papers[i].Authors, "Wei Wang")
	}
	site.History(papers...)
	v := site.As(site.Reader("ida@example.org", profile.Document{Name: "Wang", Authors: profile.Entries{"Wei Wang"}}))
	const first = "/interests/1/people"
	isWhole(t, v, first, "", "fieldset legend", many)
	for _, address := range []string{first, first + "?page=2"} {
		page := v.Get(address)
		saved := v.Post(first, page.Find("fieldset input").AttrOr("name", ""), string(profile.Theirs), "back", page.Find("main [name=back]").AttrOr("value", ""))
		if saved.Path != address {
			t.Errorf("saving %s leads to %s", address, saved.Path)
		}
	}
	if got := walk(t, v, first, "", `input[checked][value="`+string(profile.Theirs)+`"]`); len(got) != 2 {
		t.Errorf("%d of 2 answers are kept", len(got))
	}
}

func TestEveryItemOfTheOtherLongListsIsReachedOnce(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	const many = 130
	site := webtest.New(t)
	admin := site.Admin("ida@example.org")
	cited, dois := manyPapers("kelp", many)
	site.History(cited...)
	id := site.Profile(admin, profile.Document{Name: "Kelp", Citations: dois, Seeds: dois[:60], Keywords: profile.Entries{"holdfast"}})
	review := paper.Record{Title: "A review of everything", DOI: "10.5555/review"}
	for i, doi := range dois {
		review.References = append(review.References, paper.Reference{DOI: doi})
		for j := range 5 {
			review.Authors = append(review.Authors, fmt.Sprintf("Member %d-%d", i, j))
		}
	}
	site.News(review)
	site.Exec(`DELETE FROM polls`)
	site.Run()
	v, work := site.As(admin), route.Work(site.WorkOf(library.Public, review.DOI))

	isWhole(t, v, work, "authors", "#authors li", 5*many)
	isWhole(t, v, work, "references", "#references + ol li", many)
	isWhole(t, v, work, "reasons", `#reasons li:matches(^\s*Cites)`, many) // a seed's reason may also say "cites"
	if got, _ := v.Get("/").Find(".why li:last-child > a").Attr("href"); got != work+"#reasons" {
		t.Errorf("the rest of the reasons are said to be at %q", got)
	}
	all, _ := v.Get(route.Profile(id)).Find("#citation > p > a").Attr("href")
	isWhole(t, v, all, "", ".rows li a", many)
	if got := walk(t, v, route.Profile(id)+"/move", "", "label.check"); len(got) != many+60+1 {
		t.Errorf("%d interests can be moved", len(got))
	}
	isWhole(t, v, route.Profile(id)+"/methods", "papers", "#papers li", many+60)

	site.Exec(`UPDATE interests SET removed_at = now() WHERE kind = 'seed'`)
	site.Exec(`INSERT INTO strikes SELECT $1, 'word' || n, 'word' || n FROM generate_series(1, 60) n`, id)
	site.Exec(`DELETE FROM profile_runs`)
	site.Exec(`
		INSERT INTO profile_runs (profile_id, ran_at, interests, interests_hash, examined, found, new, failing)
		SELECT $1, now() + n * interval '1 day', CASE n WHEN 1 THEN ARRAY['keywords: holdfast'] END, '', n, 0, 0, '{}' FROM generate_series(1, 60) n`, id)
	site.Exec(`INSERT INTO uploads (user_id, name, purpose, author, stage) SELECT $1, n || '.ris', 'read', '', 'done' FROM generate_series(1, 60) n`, admin.ID)
	site.Exec(`
		INSERT INTO upload_entries (upload_id, file_id, position, outcome, work_id, remark, collections)
		SELECT 1, 1, id, 'added', id, '', '{}'::text[] FROM papers UNION ALL SELECT 1, 2, n, 'unreadable', NULL, 'line ' || n, '{}' FROM generate_series(1, 60) n`)
	site.Exec(`INSERT INTO identity_reports (user_id, work_id, note) SELECT $1, id, '' FROM papers`, admin.ID)
	site.Exec(`
		INSERT INTO deliveries (message_id, recipient, subject, text, html, next_at)
		SELECT n, n || '@example.org', 'Hello', '', '', now() + interval '1 day' FROM generate_series(1, 60) n`)
	for i := range 60 {
		site.User(fmt.Sprintf("member%d@lab.example", i))
		site.Source("feed", fmt.Sprint(site.Internet.URL, "/feed", i))
		site.Link(account.Invite, account.User{Email: fmt.Sprintf("guest%d@example.org", i)})
	}
	isWhole(t, v, route.Profile(id), "restorable", "#restorable + details li a", 60)
	isWhole(t, v, route.Learned(id), "struck", "#struck button", 60)
	isWhole(t, v, route.Profile(id)+"/log", "", "tbody tr:not(.remark)", 60)
	if got := strings.Count(v.Get(route.Profile(id)+"/log?format=csv").Body, "keywords: holdfast"); got != 60 {
		t.Errorf("%d lines of the log's CSV name the interest", got)
	}
	isWhole(t, v, "/import", "earlier", "#earlier + ul a", 60)
	isWhole(t, v, "/imports/1", "remarks", "#remarks li", 60)
	isWhole(t, v, "/imports/1?list=title+only", "", ".rows li", many+1)
	isWhole(t, v, "/admin/users?q=lab.example", "", "form[role=search] + ul li", 60)
	isWhole(t, v, "/admin/users", "invitations", "#invitations + ul li", 60)
	isWhole(t, v, "/admin/reports", "", ".rows .title", many+1)
	isWhole(t, v, "/admin/mail", "", "#outbox li", 60)
	if got := walk(t, v, "/coverage", "", ".rows li"); len(got) != 60 {
		t.Errorf("%d sources are listed", len(got))
	}
	site.Exec(`UPDATE sources SET name = 'Feed ' || id`)
	isWhole(t, v, "/admin", "", "#sources .title", 60)
	site.Exec(`
		INSERT INTO checkups (findings) SELECT json_agg(json_build_object('subject', 'Feed ' || n, 'verdict', CASE n WHEN 60 THEN 'fails' ELSE 'works' END))
		FROM generate_series(1, 60) n`)
	isWhole(t, v, "/admin/doctor", "", "#checkup li", 60)
	says(t, v.Get("/admin/doctor").Find("#checkup li").First().Text(), "Feed 60", "Fails")
	if page := site.As(site.User("other@example.org")).Get(all); page.Status != http.StatusNotFound {
		t.Errorf("another user's interests answer %d", page.Status)
	}
	// A refused form shows its page again, whose links must not lead to where the form was sent.
	next, _ := v.Post(route.AddTo(id), "typed", "").Find("#restorable + details a[rel=next]").Attr("href")
	if page := v.Get(next); !strings.HasPrefix(next, route.Profile(id)+"?") || page.Find("#restorable + details li a").Length() != 25 {
		t.Errorf("%s answers %d without the rest of the list", next, page.Status)
	}
}

func TestOversizeFieldsGiveSmallPagesAndLoseNoHit(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	user := site.Admin("ida@example.org")
	id := site.Profile(user, profile.Document{Name: "Godwits", Keywords: profile.Entries{"godwit"}})
	long := strings.Repeat("Otters & $x$ dive for urchins. ", 70_000)
	huge := paper.Record{Title: "Collected abstracts", DOI: "10.5555/huge", Abstract: long + "At last a godwit.", Venue: long[:600_000],
		URL: "https://example.org/" + strings.Repeat("a", 600_000), Volume: long[:600_000], Authors: []string{long[:600_000]},
		References: []paper.Reference{{Raw: long[:600_000]}, {Title: "Kelp", DOI: "10.5555/kelp", Contexts: []string{long[:600_000]}}}}
	for i := range 15_000 {
		huge.Authors = append(huge.Authors, fmt.Sprint("Ida Member", i))
	}
	site.News(huge)
	site.Run()
	if sent := site.Mail.Take(); len(sent) != 1 || len(sent[0].HTML)+len(sent[0].Text) > 100_000 {
		t.Fatalf("want one small email, got %d", len(sent))
	}
	v, work := site.As(user), route.Work(site.WorkOf(library.Public, huge.DOI))
	feed := makeFeed(v, id)
	for _, address := range []string{"/", "/digests/1", "/search", "/search?q=godwit", "/most-cited", work, work + "/why", feed,
		route.Work(site.WorkOf(library.Public, "10.5555/kelp")), "/admin" + work + "/merge?other=10.5555/kelp"} {
		if page := v.Get(address); page.Status != http.StatusOK || len(page.Body) >= mostPageBytes || address != "/most-cited" && !strings.Contains(page.Body, huge.Title) {
			t.Errorf("%s answers %d with %d bytes", address, page.Status, len(page.Body))
		}
	}
	says(t, v.Get("/").Find(".why").Text(), "At last a godwit")
	says(t, v.Get(work).Prose(), "too long to show whole")
	if !strings.Contains(v.Get("/export?list=alerts&format=ris").Body, huge.Abstract) {
		t.Error("the export lacks the whole abstract")
	}
	if judged, err := postgres.Value[int](t.Context(), site.Pool, `SELECT sum(length(text)) FROM paper_sentences`); judged == 0 || judged > library.MaxAbstract {
		t.Errorf("novelty reads %d characters: %v", judged, err)
	}
}
