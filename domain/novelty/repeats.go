package novelty

import (
	"context"
	"fmt"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// A Candidate is a work that is about to become an alert for a user.
type Candidate struct {
	UserID account.UserID
	WorkID library.WorkID
	// Hit is set if it is sent whatever it repeats.
	Hit bool
	// DetailsAreNews is set if a profile that found it counts new numbers and names as news.
	DetailsAreNews bool
}

// A Repeat is a candidate that repeats an earlier work.
type Repeat struct {
	Candidate
	RepeatsID  library.WorkID
	Repetition float64
	// NewSentences are what it says that the earlier work does not.
	NewSentences []string
	// Held is set unless it is a hit, or has new details that its profile counts as news.
	Held bool
}

// A Checker finds the repeats among one batch of new works, for some readers at a time.
// It remembers what it has read and scored, so it must not outlive the batch.
type Checker struct {
	works       []library.WorkID
	overlaps    *overlapIndex
	repetitions map[pair]float64
	novelties   map[pair]float64
	sentences   map[pair][]Sentence
}

// NewChecker returns a Checker for candidates among the given works.
func NewChecker(works []library.WorkID) *Checker {
	return &Checker{works: distinct(works), repetitions: map[pair]float64{}, novelties: map[pair]float64{}, sentences: map[pair][]Sentence{}}
}

// Repeats returns the candidates that repeat something in their user's history, or a
// candidate before them in the list that is itself sent.
func (c *Checker) Repeats(ctx context.Context, db postgres.DB, candidates []Candidate) ([]Repeat, error) {
	readers, err := readersOf(ctx, db, candidates)
	if err != nil || len(readers) == 0 {
		return nil, err
	}
	if err := c.shortlist(ctx, db, readers); err != nil {
		return nil, fmt.Errorf("find papers that are alike: %w", err)
	}
	if err := c.score(ctx, db, readers); err != nil {
		return nil, fmt.Errorf("score papers that are alike: %w", err)
	}
	var repeats []Repeat
	for _, r := range readers {
		found, err := c.repeatsOf(ctx, db, r)
		if err != nil {
			return nil, fmt.Errorf("find the repeats of user %d: %w", r.ID, err)
		}
		repeats = append(repeats, found...)
	}
	return repeats, nil
}

func (c *Checker) repeatsOf(ctx context.Context, db postgres.DB, r reader) ([]Repeat, error) {
	var repeats []Repeat
	var held []library.WorkID
	for i, candidate := range r.candidates {
		at := slices.IndexFunc(r.alike[i], func(a resemblance) bool { return !slices.Contains(held, a.repeatsID) })
		if at < 0 {
			continue
		}
		closest := r.alike[i][at]
		is, err := c.isRepeat(ctx, db, r, i, closest, held)
		if err != nil {
			return nil, err
		}
		if !is {
			continue
		}
		repeat, err := c.describe(ctx, db, candidate, closest)
		if err != nil {
			return nil, err
		}
		if repeats = append(repeats, repeat); repeat.Held {
			held = append(held, candidate.WorkID)
		}
	}
	return repeats, nil
}

// isRepeat judges the candidate at an index. More history can only lower its novelty, so the closest paper
// alone settles most cases. It settles all hits, whose mark speaks of that paper only.
func (c *Checker) isRepeat(ctx context.Context, db postgres.DB, r reader, index int, closest resemblance, held []library.WorkID) (_ bool, err error) {
	score := Score{Repetition: closest.repetition}
	if score.Novelty, err = remembered(c.novelties, closest.pair, func() (float64, error) { return noveltyOf(ctx, db, closest.PaperID, closest.EarlierID) }); err != nil {
		return false, err
	}
	if r.Repeats(score) || r.candidates[index].Hit {
		return r.Repeats(score), nil
	}
	var earlier []library.WorkID
	for _, candidate := range r.candidates[:index] {
		earlier = append(earlier, candidate.WorkID)
	}
	history, err := historyBefore(ctx, db, r.ID, r.candidates[index].WorkID, earlier, append(slices.Clone(held), closest.repeatsID))
	if err != nil {
		return false, err
	}
	score.Novelty, err = noveltyOf(ctx, db, closest.PaperID, append(history, closest.EarlierID)...)
	return r.Repeats(score), err
}

func (c *Checker) describe(ctx context.Context, db postgres.DB, candidate Candidate, closest resemblance) (Repeat, error) {
	repeat := Repeat{Candidate: candidate, RepeatsID: closest.repeatsID, Repetition: closest.repetition, Held: !candidate.Hit}
	sentences, err := remembered(c.sentences, closest.pair, func() ([]Sentence, error) {
		return sentencesOf(ctx, db, closest.PaperID, closest.EarlierID, closest.EarlierID)
	})
	for _, s := range sentences {
		news := s.NewDetails && candidate.DetailsAreNews
		if s.New || news {
			repeat.NewSentences = append(repeat.NewSentences, s.Text)
		}
		repeat.Held = repeat.Held && !news
	}
	return repeat, err
}

// remembered returns what is known of a pair, and works it out if nothing is. Many readers have the same pair.
func remembered[T any](known map[pair]T, p pair, workOut func() (T, error)) (T, error) {
	if value, ok := known[p]; ok {
		return value, nil
	}
	value, err := workOut()
	if err == nil {
		known[p] = value
	}
	return value, err
}
