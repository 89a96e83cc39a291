package crawl

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"citewatch/jobs/crawl/harvest"
)

// firstSpanDays reaches over a weekend, on which some services add nothing.
const firstSpanDays = 4

// A span is some whole days, both ends included.
type span struct{ from, until time.Time }

// spansOf divides a window, the newest days first. Each span is twice as long as the one before, so that ten years make only ten spans.
func spansOf(from, until time.Time) []span {
	var spans []span
	for days := firstSpanDays; ; days *= 2 {
		first := until.AddDate(0, 0, 1-days)
		if restIsShort := first.AddDate(0, 0, -days).Before(from); restIsShort {
			return append(spans, span{from, until})
		}
		spans = append(spans, span{first, until})
		until = first.AddDate(0, 0, -1)
	}
}

// spanMark starts a cursor that has the number of a span, a space, and the cursor within that span.
const spanMark = "span "

// newestFirst reads a backfill span by span, so that whoever added the source sees this
// week's papers while the older ones are still coming.
func newestFirst(read pager) pager {
	return func(ctx context.Context, request harvest.Request) (harvest.Page, error) {
		spans, at := spansOf(request.From, request.Until), 0
		place, inSpans := strings.CutPrefix(request.Cursor, spanMark)
		// A run that began on the whole window, under an earlier release, goes on that way.
		if begunWhole := request.Cursor != "" && !inSpans; begunWhole || len(spans) == 1 {
			return read(ctx, request)
		}
		if inSpans {
			var number string
			var err error
			number, request.Cursor, _ = strings.Cut(place, " ")
			if at, err = strconv.Atoi(number); err != nil || at < 0 || at >= len(spans) {
				return harvest.Page{}, harvest.ErrCursorExpired
			}
		}
		request.From = spans[at].from
		request.Until = spans[at].until
		request.EndsEarly = at > 0
		page, err := read(ctx, request)
		if err != nil {
			return page, err
		}
		page.Total = 0 // only the span's is known
		if page.Next == "" {
			at++
		}
		if at < len(spans) {
			page.Next = fmt.Sprintf("%s%d %s", spanMark, at, page.Next)
		}
		return page, nil
	}
}
