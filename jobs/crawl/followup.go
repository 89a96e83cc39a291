package crawl

import (
	"context"
	"errors"
	"fmt"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/source"
	"citewatch/jobs/crawl/harvest"
)

// publicationLagDays is how long the preprint servers may take to link a preprint to its article. 51 days have been seen.
const publicationLagDays = 90

// FollowUp asks which papers have been retracted or published, so that their readers can be told.
func (c *Crawler) FollowUp(ctx context.Context) error {
	followUps, err := source.TakeFollowUps(ctx, c.pool)
	if err != nil {
		return fmt.Errorf("take the follow-ups that are due: %w", err)
	}
	for _, f := range followUps {
		err = errors.Join(err, c.followUp(ctx, f))
	}
	return err
}

func (c *Crawler) followUp(ctx context.Context, f source.FollowUp) error {
	request := harvest.Request{From: f.From(), Until: source.Today(), TakesGaps: f.HasBeenRetried()}
	store := c.storeRetractions
	if f.Name != source.Retractions {
		store = c.storePublications
		request.From = request.From.AddDate(0, 0, -publicationLagDays)
	}
	failure := readAll(ctx, c.pagerOfFollowUp(f), request, store)
	if failure == nil {
		return f.Succeed(ctx, c.pool, request.Until)
	}
	return recordFailure(ctx, failure, func() error { return f.Fail(ctx, c.pool, failure, retryAfter(failure, f.Health)) })
}

func (c *Crawler) pagerOfFollowUp(f source.FollowUp) pager {
	switch f.Name {
	case source.BioRxivPublications:
		return c.biorxiv.Published
	case source.MedRxivPublications:
		return c.medrxiv.Published
	}
	return c.crossref.Retractions
}

func (c *Crawler) storeRetractions(ctx context.Context, notices []paper.Record) error {
	var updates []paper.Update
	for _, notice := range notices {
		updates = append(updates, notice.Updates...)
	}
	return library.StoreUpdates(ctx, c.pool, updates)
}

// storePublications adds the journal DOI to those of the preprints that the library has.
func (c *Crawler) storePublications(ctx context.Context, preprints []paper.Record) error {
	var known []paper.Record
	for _, preprint := range preprints {
		_, err := library.Find(ctx, c.pool, library.Public, paper.ParseID(preprint.DOI))
		if err == nil {
			known = append(known, preprint)
		} else if !errors.Is(err, postgres.ErrNotFound) {
			return err
		}
	}
	_, err := c.storeHistory(ctx, publishedOrigin, library.Public, known)
	return err
}
