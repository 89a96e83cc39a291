package crawl

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/source"
	"citewatch/domain/source/citing"
	"citewatch/domain/source/poll"
	"citewatch/domain/text"
	"citewatch/jobs/crawl/harvest"
	"citewatch/jobs/crawl/openalex"
)

// How often interests are polled.
const (
	pageInterval    = 6 * time.Hour
	hurriedInterval = time.Hour
	serviceInterval = 24 * time.Hour
)

// How many characters are kept of a page's title, and of PubMed's reading of a search.
const (
	maxLabelLength       = 120
	maxTranslationLength = 1000
)

// A watch is an interest that is being polled, with the state that its earlier polls left.
type watch struct {
	profile.Interest
	poll poll.Poll
}

// A pollResult is what a successful poll leaves behind.
type pollResult struct {
	poll.Answer
	label string        // if set, the interest's new label
	next  time.Duration // the wait until the next poll
}

// Poll checks a watched URL, or an author, for papers that it has not shown before.
func (c *Crawler) Poll(ctx context.Context, id profile.InterestID) error {
	return postgres.AloneOrSkip(ctx, c.pool, fmt.Sprint("interest ", id), func() error {
		interests, err := profile.ByIDs(ctx, c.pool, []profile.InterestID{id})
		if err != nil || len(interests) == 0 {
			return err
		}
		polls, err := poll.ByInterest(ctx, c.pool, interests)
		if err != nil {
			return err
		}
		w := watch{interests[0], polls[id]}
		if w.Kind == profile.Keywords && !w.AtPubMed {
			return nil // the user has just said that PubMed is not to be asked
		}
		read := c.pollPage
		switch {
		case w.FollowsName():
			read = c.findNamesakes
		case w.AuthorID() != "":
			read = c.pollAuthor
		case w.Kind == profile.Keywords, w.PubMedQuery() != "":
			read = c.pollPubMed
		}
		found, failure := read(ctx, w)
		if err := c.recordPoll(ctx, w, found, failure); err != nil {
			return err
		}
		return c.followLinks(ctx, w.Interest)
	})
}

// recordPoll records how a poll ended, and when the next is due.
func (c *Crawler) recordPoll(ctx context.Context, w watch, f pollResult, failure error) error {
	if failure == nil {
		f.Note = text.Tidy(f.Note)
		f.ETag = text.Tidy(f.ETag)
		f.LastModified = text.Tidy(f.LastModified)
		return poll.Succeed(ctx, c.pool, w.Interest, f.Answer, text.Shorten(text.Tidy(f.label), maxLabelLength), time.Now().Add(f.next))
	}
	return recordFailure(ctx, failure, func() error { return poll.Fail(ctx, c.pool, w.Interest, failure, retryAfter(failure, w.poll.Health)) })
}

// since returns the day from which to ask: some days before the last success, or before the first
// failure if there has been none, so that downtime leaves no gap.
func (w watch) since(overlapDays int) time.Time {
	last := *cmp.Or(w.poll.LastSuccessAt, w.poll.FailingSince, new(time.Now()))
	return last.UTC().Truncate(24*time.Hour).AddDate(0, 0, -overlapDays)
}

// storeFinds returns the function that stores each page that a service gives a poll. What the first poll
// finds is history, unless it was published while that poll kept failing.
func (c *Crawler) storeFinds(w watch, origin string) func(context.Context, []paper.Record) error {
	return func(ctx context.Context, records []paper.Record) error {
		var history, news []paper.Record
		for _, record := range records {
			if w.poll.FindsNews() || w.poll.CameSinceAsked(w.Interest, record.Date) {
				news = append(news, record)
			} else {
				history = append(history, record)
			}
		}
		if err := c.storeSightings(ctx, w.Interest, origin, history, false); err != nil {
			return err
		}
		return c.storeSightings(ctx, w.Interest, origin, news, true)
	}
}

// pollPubMed sends the user's query as it stands, and takes every PMID that PubMed has added lately.
func (c *Crawler) pollPubMed(ctx context.Context, w watch) (pollResult, error) {
	const overlapDays = 14 // indexers add the MeSH terms that a query may need days after the record
	search := w.PubMedQuery()
	count, translation, err := c.pubmed.Describe(ctx, search)
	if err != nil {
		return pollResult{}, err
	}
	request := harvest.Request{Target: search, From: w.since(overlapDays), Until: source.Today()}
	note := fmt.Sprintf("PubMed counts %d papers in all, and reads the search as: %s", count, text.Shorten(translation, maxTranslationLength))
	err = readAll(ctx, c.pubmed.Page, request, c.storeFinds(w, pubMedOrigin))
	return pollResult{Answer: poll.Answer{Note: note}, next: serviceInterval}, err
}

// author returns a person's profile in OpenAlex, and the id to ask by: that of the surviving profile, if theirs was merged.
func (c *Crawler) author(ctx context.Context, id paper.ID) (openalex.Author, paper.ID, error) {
	author, err := c.openalex.Author(ctx, id)
	if id.Scheme() == paper.ORCID {
		return author, id, err
	}
	return author, author.ID, err
}

// pollAuthor reads all of an author's works at first, and after that those since the start of last year.
// OpenAlex can only be asked by date of publication, indexes some works late, and dates some 1 January.
func (c *Crawler) pollAuthor(ctx context.Context, w watch) (pollResult, error) {
	author, id, err := c.author(ctx, w.AuthorID())
	if err != nil {
		return pollResult{}, err
	}
	request := harvest.Request{Target: string(id)}
	if w.poll.FindsNews() {
		request.From = citing.SinceLastYear.From(w.since(0))
	}
	note := fmt.Sprintf("OpenAlex has %d works by %s.", author.Works, author.Name)
	err = readAll(ctx, c.openalex.ByAuthor, request, c.storeFinds(w, openAlexOrigin))
	return pollResult{Answer: poll.Answer{Note: note}, label: author.Name, next: serviceInterval}, err
}

// findNamesakes lists, at the user's request, the people in OpenAlex that a name might mean.
func (c *Crawler) findNamesakes(ctx context.Context, w watch) (pollResult, error) {
	const never = 100 * 365 * 24 * time.Hour // the search is not repeated unasked
	authors, err := c.openalex.SearchAuthors(ctx, w.Value)
	namesakes := make([]poll.Namesake, len(authors))
	for i, author := range authors {
		namesakes[i] = poll.Namesake{ID: author.ID, Name: text.Tidy(author.Name), Institution: text.Tidy(author.Institution), Works: author.Works}
	}
	return pollResult{Answer: poll.Answer{Namesakes: namesakes}, next: never}, err
}
