package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/source"
	"citewatch/domain/source/citing"
	"citewatch/domain/source/poll"
	"citewatch/jobs/crawl/harvest"
	"citewatch/jobs/crawl/openalex"
)

const (
	// citationsAt is the time of day, in UTC, at which all citations are due together, so that they share requests.
	citationsAt = 4 * time.Hour
	// watchesAtOnce bounds a round's memory.
	watchesAtOnce = 5000
)

// PollCitations asks OpenAlex what cites the tracked works and people that are due, many works to a request.
func (c *Crawler) PollCitations(ctx context.Context) error {
	return postgres.AloneOrSkip(ctx, c.pool, "citation polls", func() error {
		r := c.newResolver()
		for {
			interests, err := poll.DueCitations(ctx, c.pool, watchesAtOnce)
			if err != nil {
				return fmt.Errorf("list the citation polls that are due: %w", err)
			}
			if len(interests) == 0 {
				return nil
			}
			polls, err := poll.ByInterest(ctx, c.pool, interests)
			if err != nil {
				return err
			}
			round := citationRound{resolver: r, counts: map[paper.ID]*int{}, gone: map[paper.ID]bool{}, failures: map[paper.ID]error{}}
			for _, interest := range interests {
				round.watches = append(round.watches, &citationWatch{watch: watch{interest, polls[interest.ID]}})
			}
			if err := round.run(ctx); err != nil {
				return err
			}
		}
	})
}

// A citationRound brings the lists of some watches up to date, and then tells each what it has not seen.
type citationRound struct {
	resolver
	watches []*citationWatch
	counts  map[paper.ID]*int // of citations, or nil where OpenAlex does not say
	gone    map[paper.ID]bool // the works that OpenAlex has merged away or removed
	// failures says why a work could not be counted, or its list be read.
	failures map[paper.ID]error
}

// openAlexLists is the resolver's name for the requests that OpenAlex charges for. It is apart from openAlexOrigin,
// because single look-ups are free and go on when the day's allowance is spent.
const openAlexLists = "OpenAlex's lists"

func (r citationRound) run(ctx context.Context) error {
	r.count(ctx, r.watches)
	// A work that OpenAlex has merged into another is looked up again by its other identifiers.
	r.count(ctx, slices.DeleteFunc(slices.Clone(r.watches), func(w *citationWatch) bool {
		return !slices.ContainsFunc(w.cited, func(id paper.ID) bool { return r.gone[id] })
	}))

	// A first poll takes all that a list holds for history, so that list must be complete.
	firstPolled := map[paper.ID]bool{}
	for _, w := range r.watches {
		for _, id := range w.cited {
			firstPolled[id] = firstPolled[id] || !w.poll.FindsNews()
		}
	}
	if err := citing.TakeCounts(ctx, r.pool, r.counts, firstPolled); err != nil {
		return err
	}
	if err := r.readLists(ctx); err != nil {
		return err
	}
	for _, w := range r.watches {
		if err := r.report(ctx, w); err != nil {
			return err
		}
	}
	return nil
}

// count finds the watches' works, and asks how often those that have not been counted yet are cited.
func (r citationRound) count(ctx context.Context, watches []*citationWatch) {
	uncounted := map[paper.ID]bool{}
	for _, w := range watches {
		r.findCited(ctx, w, r.gone)
		for _, id := range w.cited {
			if _, counted := r.counts[id]; !counted {
				uncounted[id] = true
			}
		}
	}
	for works := range slices.Chunk(slices.Sorted(maps.Keys(uncounted)), openalex.MaxWorks) {
		var counts map[paper.ID]*int
		failure := r.askForList(func() (err error) {
			counts, err = r.openalex.Counts(ctx, works)
			return err
		})
		maps.Copy(r.counts, counts)
		for _, id := range works {
			_, counted := counts[id]
			r.gone[id], r.failures[id] = failure == nil && !counted, failure
		}
	}
}

// askForList makes a request that OpenAlex charges for, unless those have stopped being answered.
func (r citationRound) askForList(request func() error) error {
	if failure := r.whyDown(openAlexLists); failure != nil {
		return failure
	}
	failure := request()
	r.noteReply(openAlexLists, failure)
	return failure
}

// readLists reads the lists of citations whose counts have changed, until all are read or OpenAlex stops answering.
func (r citationRound) readLists(ctx context.Context) error {
	works := slices.Collect(maps.Keys(r.counts))
	var failed []int64
	outage := r.whyDown(openAlexLists)
	for ; outage == nil; outage = r.whyDown(openAlexLists) {
		read, err := citing.NextRead(ctx, r.pool, works, openalex.MaxWorks, failed)
		if errors.Is(err, postgres.ErrNotFound) {
			return nil
		}
		if err != nil {
			return err
		}
		failure := r.askForList(func() error { return r.readList(ctx, read) })
		for _, id := range read.Cited {
			r.failures[id] = failure
		}
		if failure == nil || mustWait(failure) {
			continue
		}
		if err := recordFailure(ctx, failure, func() error { return read.Fail(ctx, r.pool) }); err != nil {
			return err
		}
		failed = append(failed, read.ID)
	}
	unread, err := citing.Unread(ctx, r.pool, works)
	for _, id := range unread {
		r.failures[id] = cmp.Or(r.failures[id], outage)
	}
	return err
}

func (c *Crawler) readList(ctx context.Context, read citing.Read) error {
	pageOfRead := func(ctx context.Context, request harvest.Request) (harvest.Page, error) {
		return c.openalex.Citing(ctx, read.Cited, read.From, request.Cursor)
	}
	for page, err := range pages(ctx, pageOfRead, harvest.Request{Cursor: read.Cursor}) {
		if err != nil {
			return err
		}
		wanted, err := read.WorthStoring(ctx, c.pool, page.Records())
		if err != nil {
			return err
		}
		if _, err := c.storeHistory(ctx, openAlexOrigin, library.Public, wanted); err != nil {
			return err
		}
		if err := read.Advance(ctx, c.pool, page.Records(), page.Next); err != nil {
			return err
		}
	}
	return nil
}

// report gives a watch the citing works that it has not seen, and ends its poll. After a failure it still does so,
// except at a first poll, which would take an incomplete list for the whole history.
func (r citationRound) report(ctx context.Context, w *citationWatch) error {
	for _, id := range w.cited {
		w.failure = cmp.Or(w.failure, r.failures[id])
	}
	if w.failure == nil || w.poll.FindsNews() {
		if err := r.recordCitingWorks(ctx, w); err != nil {
			return err
		}
	}
	next := source.Today().Add(citationsAt)
	if !next.After(time.Now()) {
		next = next.AddDate(0, 0, 1)
	}
	w.found.next = time.Until(next)
	return r.recordPoll(ctx, w.watch, w.found, w.failure)
}

// recordCitingWorks adds the unseen citing works to what a watch has seen, each as news or as history.
func (c *Crawler) recordCitingWorks(ctx context.Context, w *citationWatch) error {
	unseen, err := citing.Works(ctx, c.pool, w.cited, w.Interest)
	if err != nil || len(unseen) == 0 {
		return err
	}
	var history, news []library.WorkID
	for _, work := range unseen {
		appeared := w.poll.FindsNews() && work.AppearedAt != nil && work.AppearedAt.After(w.Since)
		if appeared || w.poll.CameSinceAsked(w.Interest, work.Published) {
			news = append(news, work.ID)
		} else {
			history = append(history, work.ID)
		}
	}
	return postgres.InTx(ctx, c.pool, func(tx pgx.Tx) error {
		if err := poll.AddSightings(ctx, tx, w.Interest, history, false); err != nil {
			return err
		}
		return poll.AddSightings(ctx, tx, w.Interest, news, true)
	})
}
