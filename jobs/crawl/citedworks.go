package crawl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/source/poll"
	"citewatch/jobs/crawl/harvest"
)

// A citationWatch is an interest in what cites some works: the versions of a tracked work, or all by a person.
type citationWatch struct {
	watch
	// cited are OpenAlex's ids for those works.
	cited   []paper.ID
	found   pollResult
	failure error
}

// findCited sets the works whose citations a watch follows. Those in gone are no longer in OpenAlex.
func (r resolver) findCited(ctx context.Context, w *citationWatch, gone map[paper.ID]bool) {
	if w.Kind == profile.Citers {
		w.failure = r.findPersonsWorks(ctx, w)
		w.cited = slices.DeleteFunc(w.cited, func(id paper.ID) bool { return gone[id] })
		return
	}
	w.found.Note = "OpenAlex is asked each day what cites this work."
	w.cited, w.failure = r.openAlexIDs(ctx, w.watch, gone)
	if len(w.cited) == 0 {
		w.found.Note = "OpenAlex does not know this work at present, so only the crawled papers are checked for now."
	}
}

// openAlexIDs returns OpenAlex's ids for all versions of a tracked work. It asks for those that it lacks, or that are gone.
func (r resolver) openAlexIDs(ctx context.Context, w watch, gone map[paper.ID]bool) ([]paper.ID, error) {
	work, err := library.Get(ctx, r.pool, w.UserID, w.WorkID)
	if err != nil {
		return nil, err
	}
	ids, err := library.IDs(ctx, r.pool, w.UserID, work.WorkID)
	if err != nil {
		return nil, err
	}
	versions, err := library.Versions(ctx, r.pool, library.Public, work.WorkID)
	if err != nil {
		return nil, err
	}
	var found []paper.ID
	for _, id := range ids {
		covers := func(v paper.Record) bool {
			return v.OpenAlex != "" && !gone[openAlexID(v)] && slices.Contains(slices.Concat(v.IDs(), v.Versions), id)
		}
		if id.Scheme() == paper.OpenAlex && !gone[id] {
			found = append(found, id)
			continue
		}
		if at := slices.IndexFunc(versions, covers); at >= 0 {
			// ids may lack it, if a look-up has stored that version since they were read.
			found = append(found, openAlexID(versions[at]))
			continue
		}
		record, _, err := r.ask(ctx, lookupService{openAlexOrigin, r.openalex.Lookup}, id)
		if errors.Is(err, harvest.ErrUnknownPaper) {
			continue
		}
		if err != nil {
			return nil, err
		}
		versions = append(versions, record)
		found = append(found, openAlexID(record))
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

func openAlexID(r paper.Record) paper.ID { return paper.ParseAs(paper.OpenAlex, r.OpenAlex) }

// findPersonsWorks lists a person's works again when their number has changed, and once a week, since an ORCID can have several profiles.
func (r resolver) findPersonsWorks(ctx context.Context, w *citationWatch) error {
	const relistAfter = 7 * 24 * time.Hour
	if failure := r.whyDown(openAlexOrigin); failure != nil {
		return failure
	}
	author, id, err := r.author(ctx, w.AuthorID())
	r.noteReply(openAlexOrigin, err)
	if err != nil {
		return err
	}
	known := &w.poll.PersonsWorks
	if known.WorksListedAt == nil || known.WorksCount != author.Works || time.Since(*known.WorksListedAt) > relistAfter {
		works, err := r.storeWorksBy(ctx, id)
		if err != nil {
			return err
		}
		*known = poll.PersonsWorks{Works: works, WorksListedAt: new(time.Now()), WorksCount: author.Works}
		if err := poll.SetWorks(ctx, r.pool, w.Interest, works, author.Works); err != nil {
			return err
		}
	}
	w.cited, w.found.label = slices.Clone(known.Works), author.Name
	w.found.Note = fmt.Sprintf("OpenAlex is asked each day what cites any of the %d works by %s.", len(w.cited), author.Name)
	return nil
}

// storeWorksBy stores all of a person's works as history, and returns OpenAlex's ids for them, sorted.
func (c *Crawler) storeWorksBy(ctx context.Context, person paper.ID) ([]paper.ID, error) {
	var works []paper.ID
	err := readAll(ctx, c.openalex.ByAuthor, harvest.Request{Target: string(person)}, func(ctx context.Context, records []paper.Record) error {
		for _, record := range records {
			works = append(works, openAlexID(record))
		}
		_, err := c.storeHistory(ctx, openAlexOrigin, library.Public, records)
		return err
	})
	slices.Sort(works)
	return slices.Compact(works), err
}
