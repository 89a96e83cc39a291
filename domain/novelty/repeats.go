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
	works                     []library.WorkID
	index                     *overlapIndex
	repetitions, similarities pairScores
	scores                    map[pair]Score
	sentences                 map[pair][]Sentence
}

// NewChecker returns a Checker for candidates among the given works.
func NewChecker(works []library.WorkID) *Checker {
	return &Checker{
		works: library.Distinct(works), repetitions: pairScores{}, similarities: pairScores{},
		scores: map[pair]Score{}, sentences: map[pair][]Sentence{},
	}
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
		repeat, is, err := c.repeatOf(ctx, db, r, i, held)
		if err != nil {
			return nil, err
		}
		if !is {
			continue
		}
		repeats = append(repeats, repeat)
		if repeat.Held {
			held = append(held, candidate.WorkID)
		}
	}
	return repeats, nil
}

// repeatOf judges the candidate at an index by its words, and then by its meaning.
func (c *Checker) repeatOf(ctx context.Context, db postgres.DB, r reader, index int, held []library.WorkID) (_ Repeat, is bool, err error) {
	isSent := func(a resemblance) bool { return !slices.Contains(held, a.repeatsID) }
	var closest resemblance
	var sameWords bool
	if at := slices.IndexFunc(r.byWords[index], isSent); at >= 0 {
		closest = r.byWords[index][at]
		if sameWords, err = c.repeatsWords(ctx, db, r, index, closest, held); err != nil {
			return Repeat{}, false, err
		}
	}
	if !sameWords {
		at := slices.IndexFunc(r.byMeaning[index], isSent)
		if at < 0 {
			return Repeat{}, false, nil
		}
		closest = r.byMeaning[index][at]
	}
	repeat, err := c.describe(ctx, db, r.candidates[index], closest, sameWords)
	return repeat, true, err
}

// repeatsWords reports whether the candidate at an index repeats the words of the closest paper. More history can only lower its novelty,
// so that paper alone decides most cases. It decides for all hits, since they are only labelled as repeating that one paper.
func (c *Checker) repeatsWords(ctx context.Context, db postgres.DB, r reader, index int, closest resemblance, held []library.WorkID) (bool, error) {
	score, err := c.scoreOf(ctx, db, closest.pair)
	if err != nil {
		return false, err
	}
	withoutNovelty := score
	withoutNovelty.Novelty = 0
	historyMayDecide := !r.repeatsWords(score) && r.repeatsWords(withoutNovelty)
	if !historyMayDecide || r.candidates[index].Hit {
		return r.repeatsWords(score), nil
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
	return r.repeatsWords(score), err
}

// scoreOf scores a paper against one earlier paper alone.
func (c *Checker) scoreOf(ctx context.Context, db postgres.DB, p pair) (Score, error) {
	return cached(c.scores, p, func() (Score, error) {
		return postgres.One[Score](ctx, db, `
			SELECT repetition($1, $2), distance AS departure, novelty
			FROM paper_novelty(ARRAY[$2::bigint, $1::bigint], ARRAY[$1::bigint])`, p.PaperID, p.EarlierID)
	})
}

// describe says what a repeat adds. Words cannot tell that of a paraphrase, all of whose sentences look new.
func (c *Checker) describe(ctx context.Context, db postgres.DB, candidate Candidate, closest resemblance, sameWords bool) (Repeat, error) {
	score, err := c.scoreOf(ctx, db, closest.pair)
	if err != nil {
		return Repeat{}, err
	}
	repeat := Repeat{Candidate: candidate, RepeatsID: closest.repeatsID, Repetition: score.Repetition, Held: !candidate.Hit}
	sentences, err := cached(c.sentences, closest.pair, func() ([]Sentence, error) {
		return sentencesOf(ctx, db, closest.PaperID, closest.EarlierID, closest.EarlierID)
	})
	for _, s := range sentences {
		news := s.NewDetails && candidate.DetailsAreNews
		if s.New && sameWords || news {
			repeat.NewSentences = append(repeat.NewSentences, s.Text)
		}
		repeat.Held = repeat.Held && !news
	}
	return repeat, err
}

// cached returns what is known of a pair, and works it out if nothing is. Many readers have the same pair.
func cached[T any](known map[pair]T, p pair, workOut func() (T, error)) (T, error) {
	if value, ok := known[p]; ok {
		return value, nil
	}
	value, err := workOut()
	if err == nil {
		known[p] = value
	}
	return value, err
}
