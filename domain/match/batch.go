package match

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/meaning"
	"citewatch/domain/novelty"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
)

// readersAtOnce bounds the findings that are in memory.
const readersAtOnce = 2500

// match gives the share's readers the notices and alerts that follow from a span of the log.
func (s share) match(ctx context.Context, db postgres.DB, encoder *meaning.Encoder, span library.Span) error {
	readers, err := s.readers(ctx, db)
	if err != nil {
		return fmt.Errorf("list the readers: %w", err)
	}
	if span.Empty() {
		return updateWhileIdle(ctx, db, encoder, readers)
	}
	if len(readers) == 0 {
		return nil
	}
	changes, err := span.FactChanges(ctx, db)
	if err != nil {
		return err
	}
	if err := inbox.AddFactNotices(ctx, db, readers, changes); err != nil {
		return err
	}
	for len(readers) > 0 {
		b, err := s.readBatch(ctx, db, encoder, span, readers)
		if err != nil {
			return err
		}
		// The models must have the latest seeds and ratings before they score the news.
		if err := refreshModels(ctx, db, encoder, readers); err != nil {
			return err
		}
		if readers, err = b.matchReaders(ctx, db, readers); err != nil {
			return err
		}
	}
	return nil
}

// updateWhileIdle brings the background and the readers' models up to date. It is what a matcher does when there is no news.
func updateWhileIdle(ctx context.Context, db postgres.DB, encoder *meaning.Encoder, readers []account.UserID) error {
	if err := relevance.RenewBackground(ctx, db); err != nil {
		return err
	}
	return refreshModels(ctx, db, encoder, readers)
}

func refreshModels(ctx context.Context, db postgres.DB, encoder *meaning.Encoder, readers []account.UserID) error {
	revisions, err := profile.Revisions(ctx, db, readers)
	if err != nil {
		return fmt.Errorf("list the readers' profiles: %w", err)
	}
	if err := encoder.Descriptions(ctx, db, idsOf(revisions)...); err != nil {
		return err
	}
	return relevance.Refresh(ctx, db, idsOf(revisions))
}

func idsOf(revisions []profile.Revision) []profile.ID {
	ids := make([]profile.ID, len(revisions))
	for i, r := range revisions {
		ids[i] = r.ID
	}
	return ids
}

// A batch is the news of a span, read once for all of a share's readers.
type batch struct {
	// readAt is where the log ended before the batch was read.
	readAt   library.EventID
	arrivals []library.Arrival
	byPaper  map[library.PaperID][]library.Arrival
	// onlyProfile is set if the batch is for one profile, and onlyInterest if it is for just one of that profile's interests.
	onlyProfile  profile.ID
	onlyInterest *profile.Interest
	encoder      *meaning.Encoder

	papers    *profile.Papers
	spellings map[library.PaperID]relevance.Spelling
	suggester *relevance.Suggester
	checker   *novelty.Checker
}

// readBatch reads the news of a span that concerns any of the readers.
func (s share) readBatch(ctx context.Context, db postgres.DB, encoder *meaning.Encoder, span library.Span, readers []account.UserID) (*batch, error) {
	readAt, err := library.LastEvent(ctx, db)
	if err != nil {
		return nil, fmt.Errorf("find the end of the log: %w", err)
	}
	b := &batch{
		readAt: readAt, onlyProfile: s.ProfileID, encoder: encoder,
		byPaper: map[library.PaperID][]library.Arrival{}, spellings: map[library.PaperID]relevance.Spelling{},
	}
	if s.InterestID != 0 {
		versions, err := profile.Versions(ctx, db, readers[0], s.InterestID)
		if errors.Is(err, postgres.ErrNotFound) {
			return b, nil // its profile has just been deleted
		}
		if err != nil {
			return nil, fmt.Errorf("read the interest that is catching up: %w", err)
		}
		b.onlyInterest, b.onlyProfile = &versions[0], versions[0].ProfileID
	}
	if b.arrivals, err = span.Arrivals(ctx, db); err != nil {
		return nil, err
	}
	b.arrivals = slices.DeleteFunc(b.arrivals, func(a library.Arrival) bool { return !slices.ContainsFunc(readers, a.Concerns) })
	maySuggest := b.onlyInterest == nil || b.onlyInterest.Kind.Suggests()
	var papers []library.PaperID
	var works []library.WorkID
	var toScore []library.Arrival
	for _, a := range b.arrivals {
		papers = append(papers, a.PaperID)
		works = append(works, a.WorkID)
		b.byPaper[a.PaperID] = append(b.byPaper[a.PaperID], a)
		// Thresholds move, so scoring old news again for some small change would send what was rightly passed over.
		if maySuggest && (a.Fresh || a.Grown) {
			toScore = append(toScore, a)
		}
	}
	if len(toScore) > 0 {
		if err := encodeForSuggestions(ctx, db, encoder, readers, papers); err != nil {
			return nil, err
		}
	}
	b.suggester, b.checker = relevance.NewSuggester(toScore), novelty.NewChecker(works)
	b.papers, err = profile.ReadPapers(ctx, db, papers)
	return b, err
}

// anyConcerns reports whether any of the arrivals is news for a user.
func anyConcerns(arrivals []library.Arrival, user account.UserID) bool {
	return slices.ContainsFunc(arrivals, func(a library.Arrival) bool { return a.Concerns(user) })
}

// encodeForSuggestions gives the news its vectors if any reader gets suggestions. Hits need no vector, and so should not wait for one.
func encodeForSuggestions(ctx context.Context, db postgres.DB, encoder *meaning.Encoder, readers []account.UserID, news []library.PaperID) error {
	needed, err := relevance.AnySuggests(ctx, db, readers)
	if err != nil {
		return fmt.Errorf("look for profiles that suggest: %w", err)
	}
	if !needed {
		return nil
	}
	return encoder.Papers(ctx, db, news)
}

// matchReaders finds and commits what the batch brings the readers. If one of its works merges or is split meanwhile, or the
// models' background is renewed, the batch is out of date. It then returns the readers who are left, for it to be read again.
func (b *batch) matchReaders(ctx context.Context, db postgres.DB, readers []account.UserID) (left []account.UserID, err error) {
	left = slices.DeleteFunc(slices.Clone(readers), func(user account.UserID) bool { return !anyConcerns(b.arrivals, user) })
	for len(left) > 0 {
		some := left[:min(len(left), readersAtOnce)]
		left = left[len(some):]
		revisions, err := profile.Revisions(ctx, db, some)
		if err != nil {
			return nil, fmt.Errorf("list the readers' profiles: %w", err)
		}
		intakes, err := b.find(ctx, db, revisions)
		if errors.Is(err, relevance.ErrOutdated) {
			return slices.Concat(some, left), nil
		}
		if err != nil {
			return nil, err
		}
		if err := inbox.Prepare(ctx, db, b.checker, intakes); err != nil {
			return nil, err
		}
		again, err := b.commit(ctx, db, intakes, revisions)
		left = append(left, again...)
		if errors.Is(err, errWorksChanged) {
			return left, nil
		}
		if err != nil {
			return nil, err
		}
		if err := b.awaitReaders(ctx, db, again); err != nil {
			return nil, err
		}
	}
	return nil, nil
}
