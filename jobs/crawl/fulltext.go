package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"citewatch/domain/format/jats"
	"citewatch/domain/format/pdf"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/source/fulltext"
	"citewatch/jobs/crawl/arxiv"
	"citewatch/jobs/crawl/europepmc"
	"citewatch/jobs/crawl/fetch"
)

// A cycle that is run by hand waits for one job before it sends mail, so that citations from the new papers'
// references are in that mail. These limits keep the wait to a few minutes, however slow the sites are.
const (
	copiesAtOnce = 50
	// readingTime is enough for that many at arXiv's rate. After it, a job starts on no further copy.
	readingTime = 3 * time.Minute
)

// ReadFullTexts adds the text and references of open copies to their papers. The files themselves are not kept.
func (c *Crawler) ReadFullTexts(ctx context.Context, backfill bool) error {
	return postgres.Alone(ctx, c.pool, "full texts", func() error {
		copies, err := fulltext.Due(ctx, c.pool, backfill, copiesAtOnce)
		if err != nil {
			return fmt.Errorf("list the open copies to read: %w", err)
		}
		r, deadline := c.newResolver(), time.Now().Add(readingTime)
		for _, open := range copies {
			if time.Now().After(deadline) {
				break
			}
			if err := r.readCopy(ctx, open); err != nil {
				return err
			}
		}
		return nil
	})
}

// readCopy fetches an open copy and stores its text, or else records why it could not.
func (r resolver) readCopy(ctx context.Context, open fulltext.Copy) error {
	site, get := r.locateCopy(open.Head)
	if outage := r.whyDown(site); outage != nil {
		return fulltext.Postpone(ctx, r.pool, open, outage, postponedUntil(outage))
	}
	response, failure := get(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failure == nil {
		failure = response.Err()
	}
	switch {
	case isSiteWide(failure):
		r.down[site] = failure
	case mayBeOutage(failure):
		r.noteReply(site, failure)
	default:
		r.noteReply(site, nil)
	}
	switch {
	case isThrottled(failure):
		return fulltext.Postpone(ctx, r.pool, open, failure, postponedUntil(failure))
	case failure != nil:
		isFinal := errors.Is(failure, fetch.ErrRobots) || errors.Is(failure, fetch.ErrTooLarge)
		return fulltext.Fail(ctx, r.pool, open, failure, isFinal)
	}
	return r.storeCopy(ctx, open, response.Body)
}

func (c *Crawler) storeCopy(ctx context.Context, open fulltext.Copy, file []byte) error {
	text, failure := parseFullText(ctx, file)
	if failure != nil {
		_, inFile := errors.AsType[pdf.Fault](failure)
		return recordFailure(ctx, failure, func() error { return fulltext.Fail(ctx, c.pool, open, failure, inFile) })
	}

	// The header stays the service's. Only what it lacks is taken from the file.
	record := open.Head
	record.ID = open.Key()
	record.Sections = text.Sections
	record.References = text.References
	record.Abstract = cmp.Or(record.Abstract, text.Abstract)
	if len(record.Affiliations) == 0 {
		record.Affiliations = text.Affiliations
	}
	record.FromPDF = true // so that a later version's record outranks this copy of the header
	if _, err := c.storeHistory(ctx, fullTextOrigin, open.Owner, []paper.Record{record}); err != nil {
		return err
	}
	return fulltext.Finish(ctx, c.pool, open)
}

// locateCopy returns the site that has a record's open copy, and the function that fetches it.
func (c *Crawler) locateCopy(r paper.Record) (site string, get func(context.Context) (fetch.Response, error)) {
	switch {
	case r.ArXiv != "":
		return "arXiv", func(ctx context.Context) (fetch.Response, error) { return arxiv.PDF(ctx, c.client, r.ArXiv) }
	case r.PMCID != "":
		return "Europe PMC", func(ctx context.Context) (fetch.Response, error) { return europepmc.JATS(ctx, c.client, r.PMCID) }
	}
	if address, err := url.Parse(r.FullTextURL); err == nil {
		site = address.Host
	}
	return site, func(ctx context.Context) (fetch.Response, error) { return c.client.File(ctx, r.FullTextURL) }
}

func parseFullText(ctx context.Context, file []byte) (paper.Record, error) {
	if pdf.Is(file) {
		return pdf.Read(ctx, file)
	}
	records, _, err := jats.Records(file)
	if err != nil || len(records) == 0 {
		return paper.Record{}, errors.New("what came was neither a PDF nor JATS")
	}
	return records[0], nil
}
