package relevance

import (
	"context"
	_ "embed" // for the long query
	"fmt"
	"strconv"
	"strings"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

//go:embed references.sql
var referencesSQL string

// stemsNamed is how many shared stems a verdict keeps. A reason shows fewer, but not every stem can be spelled from the paper's text.
const stemsNamed = 16

// loneWordThreshold is the least that a paper must score if one word is all that ties it to a profile.
// A low threshold, as in a library on another subject, is otherwise reached by any paper that happens to use the word.
const loneWordThreshold = 0.3

// explain gives each verdict its nearest example, and what the two have in common. If that is too little, it raises the verdict's threshold.
func (s *space) explain(ctx context.Context, db postgres.DB, verdicts []Verdict, all map[profile.ID]examples) error {
	var papers []library.PaperID
	wanted := make(map[profile.ID]examples, len(all))
	for id, own := range all {
		wanted[id] = own.wanted()
		papers = append(papers, wanted[id].papers()...)
	}
	for _, v := range verdicts {
		papers = append(papers, v.PaperID)
		if v.SeedID != 0 {
			papers = append(papers, v.SeedID)
		}
	}
	if err := s.load(ctx, db, papers); err != nil {
		return err
	}

	var coupled []*Verdict
	var citing, seeds []library.PaperID
	for i := range verdicts {
		v := &verdicts[i]
		choice := wanted[v.ProfileID]
		if v.Method == Classic {
			choice = all[v.ProfileID].newest(func(e Example) bool { return e.Kind == Seed && (v.SeedID == 0 || e.PaperID == v.SeedID) })
		}
		s.withDense(s.papers[v.PaperID], func(weights []float32) {
			v.Nearest = s.nearest(*v, weights, choice)
			v.SeedID = v.Nearest.PaperID
			var shareReferences bool
			if v.Overlap, shareReferences = s.overlap(weights, v.Nearest); shareReferences {
				coupled = append(coupled, v)
				citing, seeds = append(citing, v.PaperID), append(seeds, v.SeedID)
			}
		})
		if v.Method == Default && s.restsOnOneWord(*v) {
			v.decide(max(v.Threshold, loneWordThreshold))
		}
	}
	references, err := postgres.Column[[]string](ctx, db, referencesSQL, citing, seeds)
	if err != nil {
		return fmt.Errorf("name shared references: %w", err)
	}
	for i, titles := range references {
		coupled[i].SharedReferences = titles
	}
	return nil
}

// restsOnOneWord reports whether a paper shares at most one of its nearest example's words, and nothing else.
// It never does if the example has only a word or two to share.
func (s *space) restsOnOneWord(v Verdict) bool {
	const fewFeatures = 2
	example := v.Nearest.PaperID
	if len(v.Stems) > 1 || len(s.papers[example]) <= fewFeatures || s.aboveChance(s.likenessInMeaning(example, v.PaperID)) > 0 {
		return false
	}
	meaningIsKnown := s.meanings[example] != nil && s.meanings[v.PaperID] != nil
	if v.Nearest.Kind != Description {
		// Two bare titles on one subject often share just a word, so only their meanings can tell that they are unrelated.
		return meaningIsKnown && v.CCIDF <= 0 && v.Authors <= 0
	}
	// Without meanings, what shows a paper to be on a description's subject is that the papers most like it score well too.
	const supportingShare = 0.1
	return meaningIsKnown || v.Neighbours < supportingShare*v.Relevance
}

// nearest returns the example that is most like a paper, other than the paper itself. Adding an example must email nothing old,
// so for news it picks among those that were there first. If a newer one is twice as like the paper, that is what
// made it pass, and nearest returns the zero Example.
func (s *space) nearest(v Verdict, weights []float32, choice examples) Example {
	var nearest Example
	var older, newer float32
	for _, e := range choice {
		switch likeness := s.papers[e.PaperID].dot(weights) + s.likenessInMeaning(e.PaperID, v.PaperID); {
		case e.WorkID == v.WorkID: // the paper itself
		case e.isNewerThan(v.arrival):
			newer = max(newer, likeness)
		case likeness > older || nearest.PaperID == 0:
			nearest, older = e, likeness
		}
	}
	if newer > 2*older {
		return Example{}
	}
	return nearest
}

// isNewerThan reports whether an example came after some news. Rewriting a description loses no news that
// was waiting to be matched, but the new wording is too late for a paper that is only being scored again.
func (e Example) isNewerThan(news library.Arrival) bool {
	if news.Fresh {
		return e.CreatedAt.After(news.At)
	}
	return !news.At.IsZero() && e.ChangedAt.After(news.At)
}

// overlap compares a paper's weights with an example, leaving shared references for Postgres to name.
func (s *space) overlap(weights []float32, e Example) (o Overlap, shareReferences bool) {
	var stems vector
	for _, c := range s.papers[e.PaperID] {
		if weights[c.feature] == 0 {
			continue
		}
		switch name := s.names[c.feature]; {
		case strings.HasPrefix(name, authorSign):
			o.SharesAuthor = true
		case !strings.HasPrefix(name, referenceSign):
			stems = append(stems, component{c.feature, c.weight * weights[c.feature]})
		case name == referenceTo(e.WorkID):
			o.Cites = true
		default:
			shareReferences = true
		}
	}
	o.Stems, _ = s.columns(s.heaviest(stems, stemsNamed))
	return o, shareReferences
}

func referenceTo(work library.WorkID) string {
	return referenceSign + strconv.FormatInt(int64(work), 10)
}
