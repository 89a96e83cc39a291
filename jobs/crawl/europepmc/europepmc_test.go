package europepmc_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"citewatch/domain/format/reply/replytest"
	"citewatch/jobs/crawl/europepmc"
	"citewatch/jobs/crawl/fetch/fetchtest"
	"citewatch/jobs/crawl/harvest"
	"citewatch/jobs/crawl/listing/listingtest"
)

// All papers in this file are invented, but for the recorded replies.

type answer = listingtest.Reply

var bare = answer{Body: `{"version":"6.9"}`}

func serve(t *testing.T, handler http.HandlerFunc) (*europepmc.Client, *fetchtest.Pacer) {
	client, pacer := listingtest.Serve(t, "europepmc", handler)
	return europepmc.New(client), pacer
}

func results(first, end, total int) answer {
	list := listingtest.Join(first, end, func(n int) string {
		return fmt.Sprintf(`{"source":"MED","id":"90000%d","title":"Reeds","firstIndexDate":"2031-03-02"}`, n)
	})
	return answer{Body: fmt.Sprintf(`{"hitCount":%d,"nextCursorMark":"at+%d=","resultList":{"result":[%s]}}`, total, end, list)}
}

func TestSearch(t *testing.T) {
	client, pacer := serve(t, func(w http.ResponseWriter, r *http.Request) {
		replytest.Equal(t, r.URL.Path, "/search")
		listingtest.Require(t, r, map[string]string{
			"query": "(otter OR mink) AND FIRST_IDATE:[2031-03-01 TO 2031-03-07]", "format": "json", "resultType": "core",
		})
		map[string]answer{"*": results(0, 2, 3), "at+2=": results(2, 3, 3), "at+3=": results(3, 3, 3)}[r.URL.Query().Get("cursorMark")].Send(w)
	})
	run := listingtest.Walk(t, client.Page, listingtest.Window("otter OR mink", 7))
	listingtest.Is(t, run.Err, nil)
	run.Served(t, 3)
	replytest.Equal(t, run.Items[0].Served, listingtest.Day(2))
	replytest.Equal(t, pacer.Rests("europepmc"), []time.Duration{time.Second, time.Second, time.Second})
}

func TestFailuresThatComeWith200(t *testing.T) {
	for cause, failure := range map[string][]answer{
		"after 2 of the 5":               {results(2, 2, 5)},
		"Bad query":                      {{Body: `{"errCode":404,"errMsg":"Bad query"}`}},
		harvest.ErrCursorExpired.Error(): {bare, bare, bare},
	} {
		replies := append([]answer{bare, results(0, 2, 5)}, failure...)
		client, _ := serve(t, listingtest.Script(t, append(replies, results(2, 4, 5), results(4, 5, 5), results(5, 5, 5))...))
		run := listingtest.Walk(t, client.Page, listingtest.Window("otter", 7))
		run.Served(t, 5)
		replytest.Fails(t, run.Err, cause)
	}
}

func TestParse(t *testing.T) {
	parse := europepmc.New(nil).Kind().Parse
	target, _ := parse("https://europepmc.org/search?query=otter%20AND%20%28SRC%3APPR%29&page=2")
	replytest.Equal(t, target.Value, "otter AND (SRC:PPR)")
	_, err := parse("(otter")
	replytest.Fails(t, err, "parenthesis")
}

func TestRecorded(t *testing.T) {
	recorded := func(name string) answer {
		return listingtest.Recorded(t, http.StatusOK, "europepmc/search-"+name+".json")
	}
	client, _ := serve(t, listingtest.Script(t, recorded("only-page"), recorded("empty"), recorded("core")))
	request := listingtest.Window("cancer", 7)
	listingtest.Walk(t, client.Page, request).Served(t, 6)
	listingtest.Walk(t, client.Page, request).Served(t, 0)
	if page, err := client.Page(t.Context(), request); err != nil || len(page.Items) != 25 || page.Next == "" {
		t.Errorf("got %d items, the cursor %q and %v", len(page.Items), page.Next, err)
	}
}
