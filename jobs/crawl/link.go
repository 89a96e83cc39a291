package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/format/pdf"
	"citewatch/domain/format/webpage"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/source/fulltext"
	"citewatch/domain/source/lookup"
	"citewatch/domain/source/poll"
	"citewatch/jobs/crawl/fetch"
)

var errNotAPaper = errors.New("the address does not lead to a paper that can be read; give the paper's DOI instead")

// readPaper returns the paper that an address leads to, as its own page or as a PDF.
// A PDF that could be read only in part gives what it has, with a pdf.Fault.
func (c *Crawler) readPaper(ctx context.Context, address string) (paper.Record, error) {
	response, err := c.client.File(ctx, address)
	if err != nil {
		return paper.Record{}, err
	}
	record, err := paperIn(ctx, response)
	// What is at an address can change, so the record has no id and is known again by its content.
	record.ID, record.URL = "", cmp.Or(record.URL, address)
	return record, err
}

func paperIn(ctx context.Context, response fetch.Response) (paper.Record, error) {
	if pdf.Is(response.Body) {
		record, err := pdf.Read(ctx, response.Body)
		if err == nil && record.Abstract == "" && len(record.References) == 0 {
			return record, errNotAPaper // slides, a poster or a form
		}
		return record, err
	}
	page, err := webpage.Parse(response.Body, response.Header.Get("Content-Type"), response.URL)
	if err != nil || page.Paper == nil {
		return paper.Record{}, cmp.Or(err, errNotAPaper)
	}
	return *page.Paper, nil
}

// followLinks finds the papers behind the links of a watched page that have not been followed yet.
func (c *Crawler) followLinks(ctx context.Context, interest profile.Interest) error {
	links, err := poll.OpenLinks(ctx, c.pool, interest.ID)
	if err != nil {
		return fmt.Errorf("list the links to follow: %w", err)
	}
	r := c.newResolver()
	for _, link := range links {
		follow := r.followAddress
		if namesPaper := link.Key != link.URL; namesPaper {
			follow = r.followIdentifier
		}
		if err := follow(ctx, interest, link); err != nil {
			return fmt.Errorf("follow link %d: %w", link.ID, err)
		}
	}
	return nil
}

// workNamedBy returns the work with a link's identifier, or 0 if neither the library nor a service has it.
func (r resolver) workNamedBy(ctx context.Context, interest profile.Interest, link poll.Link) (library.WorkID, error) {
	id := paper.ID(link.Key)
	work, err := library.FindRecorded(ctx, r.pool, interest.UserID, id)
	switch {
	case !errors.Is(err, postgres.ErrNotFound):
		return work, err
	case !link.News:
		return 0, nil // looking up a long list of old papers would take minutes, for little gain
	}
	found, err := r.resolve(ctx, id, func(record paper.Record) bool { return record.Abstract != "" })
	if err != nil || found.work == 0 {
		return 0, err
	}
	return found.work, fulltext.Want(ctx, r.pool, fulltext.Copy{Head: found.first, Work: found.work})
}

// followIdentifier never leaves a link open: if no service answers, the page's own words stand in until one does.
func (r resolver) followIdentifier(ctx context.Context, interest profile.Interest, link poll.Link) error {
	work, err := r.workNamedBy(ctx, interest, link)
	if err != nil {
		return err
	}
	id := paper.ID(link.Key)
	standIn := id.Record(cmp.Or(link.Title, id.Label()))
	if work != 0 {
		err = postgres.InTx(ctx, r.pool, func(tx pgx.Tx) error { return poll.AddSightings(ctx, tx, interest, []library.WorkID{work}, link.News) })
	} else {
		err = r.storeSightings(ctx, interest, poll.PageOrigin, []paper.Record{standIn}, link.News)
	}
	if err != nil {
		return err
	}
	return r.settleLink(ctx, link, func(tx pgx.Tx) error {
		if err := lookup.FillGaps(ctx, tx, []paper.Record{standIn}); err != nil || work != 0 {
			return err
		}
		return lookup.Ask(ctx, tx, interest.UserID, []paper.ID{id})
	})
}

// followAddress fetches a link that names no identifier, to see whether it leads to a paper.
func (r resolver) followAddress(ctx context.Context, interest profile.Interest, link poll.Link) error {
	// An entry often links to its paper in several places, and a redesign moves them all.
	seen, err := poll.SeenTitle(ctx, r.pool, interest, link.Title)
	if err != nil {
		return err
	}
	if seen {
		return poll.MarkFollowed(ctx, r.pool, link)
	}
	// A PDF whose link has a title goes by that title if it is history, and so not worth fetching, or if it cannot be read.
	isTitledPDF := link.PDF && paper.HasDistinctiveTitle(link.Title)
	byTitle := paper.Record{Title: link.Title, URL: link.URL, FullTextURL: link.URL}
	if isTitledPDF && !link.News {
		return r.storeLinkedPaper(ctx, interest, link, byTitle)
	}

	record, failure := r.readPaper(ctx, link.URL)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	_, isFaultyPDF := errors.AsType[pdf.Fault](failure)
	status, _ := errors.AsType[*fetch.StatusError](failure)
	wasRead := failure == nil || isFaultyPDF && !isTitledPDF
	isDeadHistory := !link.News && status != nil && status.Status < http.StatusInternalServerError
	switch {
	case wasRead && record.Title != "":
		return r.storeLinkedPaper(ctx, interest, link, record)
	case errors.Is(failure, errNotAPaper):
		return poll.MarkFollowed(ctx, r.pool, link)
	case isTitledPDF:
		if isFaultyPDF {
			byTitle.FullTextURL = "" // reading it again would not help
		}
		return r.storeLinkedPaper(ctx, interest, link, byTitle)
	case failure == nil, isDeadHistory:
		return poll.MarkFollowed(ctx, r.pool, link)
	}
	return poll.FailLink(ctx, r.pool, link, failure)
}

// storeLinkedPaper stores what a link has led to as the watcher's own record, and notes that the link has been followed.
func (r resolver) storeLinkedPaper(ctx context.Context, interest profile.Interest, link poll.Link, record paper.Record) error {
	if err := r.storeSightings(ctx, interest, poll.PageOrigin, []paper.Record{record}, link.News); err != nil {
		return err
	}
	record = record.Clean()
	return r.settleLink(ctx, link, func(tx pgx.Tx) error {
		if err := fulltext.Want(ctx, tx, fulltext.Copy{Head: record, Owner: interest.UserID}); err != nil {
			return err
		}
		return lookup.FillGaps(ctx, tx, []paper.Record{record})
	})
}

// settleLink notes that a link has been followed. If it is news, it asks for more of its paper in the same transaction.
func (c *Crawler) settleLink(ctx context.Context, link poll.Link, requestMissing func(pgx.Tx) error) error {
	return postgres.InTx(ctx, c.pool, func(tx pgx.Tx) error {
		if err := poll.MarkFollowed(ctx, tx, link); err != nil || !link.News {
			return err
		}
		return requestMissing(tx)
	})
}
