package search

import (
	"cmp"
	"context"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/text/period"
)

// A Shortlist is the outcome of stage one of finding a passage's source: the papers that fit its words and names best.
type Shortlist struct {
	passage Passage
	papers  []*candidate
}

type scoredCandidate struct {
	*candidate
	score float64
}

// A shortlist has the papers that fit best, and some more that fit best for their dates.
const shortlistByText, shortlistByDate = 300, 50

// Shortlisted ranks papers by the terms that their titles, abstracts and authors share with the passage.
func Shortlisted(ctx context.Context, db postgres.DB, viewer account.UserID, p Passage) (Shortlist, error) {
	stats, err := readStatistics(ctx, db, p.stems())
	if err != nil {
		return Shortlist{}, err
	}
	candidates, err := loadCandidates(ctx, db, viewer, p, stats)
	if err != nil || len(candidates) == 0 {
		return Shortlist{}, err
	}
	s := shortlistOf(p, stats, candidates)
	return s, loadTimes(ctx, db, s.papers)
}

func shortlistOf(p Passage, stats statistics, candidates []*candidate) Shortlist {
	scoreTerms(p, stats, candidates)
	own := func(f focus) []float64 { return ownFits(candidates, f) }
	s := Shortlist{passage: p}
	for _, c := range slices.Concat(
		bestFirst(withScores(candidates, own(p.wholeFocus())), shortlistByText),
		bestFirst(withScores(candidates, p.raisedByDates(candidates, own)), shortlistByDate)) {
		if !slices.Contains(s.papers, c.candidate) {
			s.papers = append(s.papers, c.candidate)
		}
	}
	findNeighbours(s.papers)
	return s
}

func withScores(papers []*candidate, scores []float64) []scoredCandidate {
	scored := make([]scoredCandidate, len(papers))
	for i, c := range papers {
		scored[i] = scoredCandidate{c, scores[i]}
	}
	return scored
}

func bestFirst(scored []scoredCandidate, limit int) []scoredCandidate {
	slices.SortStableFunc(scored, func(a, b scoredCandidate) int { return cmp.Compare(b.score, a.score) })
	return scored[:min(len(scored), limit)]
}

// Clues says what stage two adds to the text.
type Clues struct {
	// Dates is the closeness of a paper's date to a time in the passage.
	Dates bool
	// Times is the agreement of the times that a paper mentions with the passage's.
	Times bool
	// Feedback estimates from the best results what time the passage is about, where it dates no name and no finding.
	Feedback bool
}

// AllClues is the two-stage model.
var AllClues = Clues{Dates: true, Times: true, Feedback: true}

// A Guess is a work that a passage may refer to.
type Guess struct {
	WorkID library.WorkID
	Score  float64
}

// A clue that fits wholly raises a score by a factor of 1 + gain. Time only multiplies the text's score,
// so that it cannot lift a paper that has nothing but the right year.
const timesGain, feedbackGain = 0.25, 0.1

// Ranked is stage two. It returns the likeliest works, best first.
func (s Shortlist) Ranked(clues Clues, limit int) []Guess {
	fit := func(f focus) []float64 { return withNeighbours(s.papers, ownFits(s.papers, f)) }
	scores := fit(s.passage.wholeFocus())
	if clues.Dates {
		scores = s.passage.raisedByDates(s.papers, fit)
	}
	papers := withScores(s.papers, scores)
	if clues.Times {
		about := s.passage.subjectTime()
		for i, p := range papers {
			papers[i].score *= 1 + timesGain*about.agreement(p.times)
		}
	}
	if clues.Feedback && !slices.ContainsFunc(s.passage.Times, Time.Attached) {
		estimated := estimateTime(bestFirst(papers, feedbackPapers))
		for i, p := range papers {
			fit := estimated.agreement(p.times)
			if published, known := period.Of(p.Date); known {
				fit += estimated.closeness(published)
			}
			papers[i].score *= 1 + feedbackGain*fit
		}
	}
	var guesses []Guess
	for _, p := range bestFirst(papers, limit) {
		guesses = append(guesses, Guess{p.WorkID, p.score})
	}
	return guesses
}

// Sources returns the papers that a passage most likely refers to, best first, with the words and names that they share with it.
func Sources(ctx context.Context, db postgres.DB, viewer account.UserID, p Passage, limit int) ([]Result, error) {
	shortlist, err := Shortlisted(ctx, db, viewer, p)
	if err != nil {
		return nil, err
	}
	var works []library.WorkID
	for _, guess := range shortlist.Ranked(AllClues, limit) {
		works = append(works, guess.WorkID)
	}
	return explain(ctx, db, viewer, slices.Concat(anyWordOf(p.stems()), p.anyAuthor()), works)
}
