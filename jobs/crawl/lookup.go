package crawl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/format/biorxiv"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/upload"
	"citewatch/domain/source/fulltext"
	"citewatch/domain/source/lookup"
	"citewatch/domain/source/poll"
	"citewatch/jobs/crawl/harvest"
)

// A lookupService is a service that can be asked for one paper. Its name is also the origin of the records that it gives.
type lookupService struct {
	name string
	find func(context.Context, paper.ID) (paper.Record, error)
}

// servicesFor returns the services that may know an identifier, the one that issued it first.
func (c *Crawler) servicesFor(id paper.ID) []lookupService {
	openAlex := lookupService{openAlexOrigin, c.openalex.Lookup}
	switch id.Scheme() {
	case paper.ArXiv:
		return []lookupService{{"arXiv", c.arxiv.Lookup}, openAlex}
	case paper.PMID:
		return []lookupService{{pubMedOrigin, c.pubmed.Lookup}, openAlex}
	case paper.DOI:
		services := []lookupService{{"Crossref", c.crossref.Lookup}, openAlex}
		if biorxiv.IsDOI(id.Value()) {
			services = append(services, lookupService{"bioRxiv", c.biorxiv.Lookup})
		}
		return services
	}
	return []lookupService{openAlex}
}

// A lookupResult is what the services had on a paper.
type lookupResult struct {
	work     library.WorkID // 0 if none had it
	first    paper.Record   // what the first service that had it said
	complete bool
	// unanswered is why some service that might have had more could not be asked.
	unanswered error
}

// ask stores what one service says of a paper.
func (r resolver) ask(ctx context.Context, service lookupService, id paper.ID) (paper.Record, library.WorkID, error) {
	if failure := r.whyDown(service.name); failure != nil {
		return paper.Record{}, 0, failure
	}
	record, err := service.find(ctx, id)
	r.noteReply(service.name, err)
	if err != nil {
		return record, 0, err
	}
	if !slices.Contains(record.Clean().IDs(), id) {
		record.Versions = append(record.Versions, id) // the service knows it by another name now
	}
	works, err := r.storeHistory(ctx, service.name, library.Public, []paper.Record{record})
	if err != nil {
		return record, 0, err
	}
	return record, works[0], nil
}

// resolve asks the services about a paper in turn, until together they have said enough.
func (r resolver) resolve(ctx context.Context, id paper.ID, enough func(paper.Record) bool) (a lookupResult, err error) {
	var found []paper.Record
	for _, service := range r.servicesFor(id) {
		record, work, failure := r.ask(ctx, service, id)
		if failure != nil && !errors.Is(failure, harvest.ErrUnknownPaper) && a.unanswered == nil {
			a.unanswered = fmt.Errorf("%s could not be asked: %w", service.name, failure)
		}
		if work != 0 {
			found = append(found, record)
			a.work, a.first = work, found[0].Clean()
			a.complete = enough(paper.Combine(found))
			if a.complete {
				break
			}
		}
	}
	return a, ctx.Err()
}

// lookupsAtOnce is small, so that someone who has just asked does not wait behind a long list.
const lookupsAtOnce = 5

// LookUp works through the look-ups that are due.
func (c *Crawler) LookUp(ctx context.Context) error {
	return postgres.AloneOrSkip(ctx, c.pool, "look-ups", func() error {
		r := c.newResolver()
		for {
			due, err := lookup.Due(ctx, c.pool, lookupsAtOnce)
			if err != nil {
				return fmt.Errorf("list the look-ups that are due: %w", err)
			}
			if len(due) == 0 {
				// An import may have been waiting for these.
				return postgres.InTx(ctx, c.pool, func(tx pgx.Tx) error { return upload.EnqueueDue(ctx, tx, false) })
			}
			for _, l := range due {
				if err := r.lookUp(ctx, l); err != nil {
					return fmt.Errorf("work on look-up %d: %w", l.ID, err)
				}
			}
		}
	})
}

func (r resolver) lookUp(ctx context.Context, l lookup.Lookup) error {
	if l.Key.Scheme() == paper.Page {
		return r.lookUpPage(ctx, l)
	}
	answered, err := lookup.Answered(ctx, r.pool, l)
	if err != nil {
		return err
	}
	if answered {
		return lookup.Finish(ctx, r.pool, l)
	}
	a, err := r.resolve(ctx, l.Key, lookup.Complete)
	if err != nil {
		return err
	}
	// The references that a user's paper lacks may be in its open copy.
	if a.work != 0 && !a.complete && l.User != library.Public {
		if err := fulltext.Want(ctx, r.pool, fulltext.Copy{Head: a.first, Work: a.work}); err != nil {
			return err
		}
	}
	switch {
	case a.complete:
		return lookup.Finish(ctx, r.pool, l)
	case a.work != 0:
		return lookup.AskAgainLater(ctx, r.pool, l, nil)
	case a.unanswered != nil:
		return lookup.Postpone(ctx, r.pool, l, a.unanswered, postponedUntil(a.unanswered))
	}
	var names []string
	for _, service := range r.servicesFor(l.Key) {
		names = append(names, service.name)
	}
	return lookup.AskAgainLater(ctx, r.pool, l,
		fmt.Errorf("%s is not known to %s; check it for a typing mistake", l.Key.Label(), strings.Join(names, " or ")))
}

// lookUpPage reads a paper's own page, for the user who gave its address.
func (r resolver) lookUpPage(ctx context.Context, l lookup.Lookup) error {
	record, failure := r.readPaper(ctx, l.Key.Value())
	if failure != nil {
		return recordFailure(ctx, failure, func() error { return lookup.AskAgainLater(ctx, r.pool, l, failure) })
	}
	works, err := r.storeHistory(ctx, poll.PageOrigin, l.User, []paper.Record{record})
	if err != nil {
		return err
	}
	if works[0] == 0 {
		return lookup.AskAgainLater(ctx, r.pool, l, errNotAPaper)
	}
	if err := library.MergeReserved(ctx, r.pool, l.User, l.Key, works[0]); err != nil {
		return err
	}
	return postgres.InTx(ctx, r.pool, func(tx pgx.Tx) error {
		return errors.Join(lookup.Finish(ctx, tx, l), lookup.Ask(ctx, tx, l.User, firstID(record)))
	})
}

// firstID returns the identifier to look a record up by, if it has any.
func firstID(r paper.Record) []paper.ID {
	ids := r.Clean().IDs()
	return ids[:min(len(ids), 1)]
}
