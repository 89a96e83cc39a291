package citereport

import (
	"cmp"
	"context"
	_ "embed" // for the long query
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/source"
)

//go:embed close.sql
var closeSQL string

const (
	// Compared is how many of the subject's newest papers are compared with others.
	Compared = 100
	// veryClose is the TFIDF from which, among the IEEE VIS papers, the later of two cites the earlier more often than not.
	veryClose = 0.2
	// stemsSearched is how many of a paper's heaviest stems are used to find others like it.
	stemsSearched = 10
	// commonestStem is how many papers may have such a stem.
	commonestStem = 1000
	// candidatesEach is how many of the papers found are scored.
	candidatesEach = 10
)

// A ClosePaper is very close to an earlier one of the subject's, and cites none of those.
type ClosePaper struct {
	WorkID library.WorkID
	To     library.Paper
	// Likeness is their TFIDF, from 0 to 1.
	Likeness         float64
	SharedReferences int
}

// NotCiting lists close papers, the closest first.
type NotCiting struct {
	Period
	Papers []ClosePaper
	// Unknown counts those that are as close, but may cite the subject for all that is known of their references.
	Unknown int
}

// NotCiting looks among the papers of a period or, for all time, of the last twelve months. It leaves out all that may be the user's own.
func (s Subject) NotCiting(ctx context.Context, db postgres.DB, within Period) (NotCiting, error) {
	if within.AllTime() {
		within.From = paper.DateOf(source.Today().AddDate(-1, 0, 0))
	}
	until := cmp.Or(within.Until, "9999")
	answers, err := profile.OwnAnswers(ctx, db, s.user.ID)
	if err != nil {
		return NotCiting{}, err
	}
	byWork := map[library.WorkID]library.Paper{}
	var compared []library.PaperID
	for _, p := range s.Papers {
		byWork[p.WorkID] = p
		couldBeCited := p.Date != "" && p.Date < until
		if p.ID != 0 && couldBeCited && len(compared) < Compared {
			compared = append(compared, p.ID)
		}
	}
	found, err := postgres.All[struct {
		WorkID, OwnWork  library.WorkID
		Authors          []string
		Score            float64
		SharedReferences int
		ReferencesKnown  bool
	}](ctx, db, closeSQL, pgx.StrictNamedArgs{
		"viewer": s.user.ID, "own": compared, "works": s.works(), "from": within.From, "until": until,
		"floor": veryClose, "stems": stemsSearched, "commonest": commonestStem, "candidates": candidatesEach,
	})
	if err != nil {
		return NotCiting{}, fmt.Errorf("find close papers that do not cite: %w", err)
	}
	result, ownNames := NotCiting{Period: within}, s.OwnNames()
	for _, f := range found {
		to := byWork[f.OwnWork]
		mine := paper.SharedAuthor(f.Authors, slices.Concat(to.Authors, ownNames)) != ""
		if at := slices.IndexFunc(answers, func(a profile.OwnAnswer) bool { return a.WorkID == f.WorkID }); at >= 0 {
			mine = answers[at].Mine
		}
		switch {
		case mine:
		case f.ReferencesKnown:
			result.Papers = append(result.Papers, ClosePaper{f.WorkID, to, f.Score, f.SharedReferences})
		default:
			result.Unknown++
		}
	}
	return result, nil
}
