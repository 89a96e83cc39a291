package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
)

type filterTask struct {
	input
	Appetite relevance.Appetite `help:"Which way the profiles err." enum:"broad,balanced,best" default:"balanced"`
}

const (
	// A topic's candidates come in this many batches, each standing for a week.
	filterWeeks = 20
	// Readers ask for the share of a week's papers that the baselines send.
	askedShare = 0.06
)

// filterBaselines are F1 on the known sets, as published with them.
var filterBaselines = []baseline{
	{"TFIDF, best fixed threshold", map[string]float64{"synergy": 0.228, "cystic-fibrosis": 0.277, "vis-readers": 0.059}},
	{"centroid moved by ratings, share following precision", map[string]float64{"synergy": 0.317, "cystic-fibrosis": 0.270, "vis-readers": 0.102}},
}

func (t filterTask) Run(ctx context.Context) error {
	grades, err := readGrades(t.Path)
	if err != nil {
		return err
	}
	return withRelevanceSet(ctx, t.Path, func(set relevanceSet) error {
		r := replay{set, grades, relevance.NewTrainer(), make([][]string, len(set.topics))}
		if err := r.run(ctx, t.Appetite); err != nil {
			return err
		}
		if err := t.writeAnswers(r.write); err != nil {
			return err
		}
		return printTable(append([]string{"method\tF1\tprecision\trecall", r.row()}, baselineRows(filterBaselines, t.Path)...)...)
	})
}

// A replay sends each topic's reader their candidates week by week. They rate what is delivered, and nothing else.
type replay struct {
	relevanceSet
	grades    map[string]map[string]int
	trainer   relevance.Trainer
	delivered [][]string // by topic
}

func (r replay) run(ctx context.Context, appetite relevance.Appetite) error {
	papers, err := library.Papers(ctx, r.pool, library.Public, slices.Collect(maps.Values(r.works)))
	if err != nil {
		return err
	}
	for _, t := range r.topics {
		slices.SortStableFunc(t.Candidates, func(a, b string) int { return cmp.Compare(papers[r.works[a]].Date, papers[r.works[b]].Date) })
		amount := min(askedShare*float64(max(len(t.Candidates), 1))/filterWeeks, relevance.MaxAmount)
		settings := relevance.Settings{Method: relevance.Default, Amount: amount, Appetite: appetite}
		if err := relevance.Configure(ctx, r.pool, t.user, t.profile, settings); err != nil {
			return err
		}
	}
	for week := range filterWeeks {
		if err := r.week(ctx, week); err != nil {
			return err
		}
	}
	return nil
}

// batch returns the candidates of a week, and all that have come by its end.
func (t topic) batch(week int) (batch, soFar []string) {
	soFar = t.Candidates[:len(t.Candidates)*(week+1)/filterWeeks]
	return soFar[len(t.Candidates)*week/filterWeeks:], soFar
}

func (r replay) week(ctx context.Context, week int) error {
	var arrivals []library.Arrival
	var profiles []profile.ID
	for _, t := range r.topics {
		profiles = append(profiles, t.profile)
		batch, soFar := t.batch(week)
		// Each reader has a stream of their own, and so a past of their own.
		past := r.papers(soFar)
		slices.Reverse(past)
		if err := r.trainer.Train(ctx, r.pool, []profile.ID{t.profile}, relevance.Past{Papers: past, Recent: len(past), Weeks: float64(week + 1)}); err != nil {
			return err
		}
		for _, paper := range r.papers(batch) {
			arrivals = append(arrivals, library.Arrival{WorkID: library.WorkID(paper), PaperID: paper, Audience: t.user, At: time.Now()})
		}
	}
	// The weeks pass quicker than Postgres notices that its tables have grown.
	if err := postgres.Exec(ctx, r.pool, `ANALYZE ratings, models (profile_id), paper_vectors (paper_id)`); err != nil {
		return err
	}
	verdicts, err := relevance.NewSuggester(arrivals).Suggest(ctx, r.pool, profiles)
	if err != nil {
		return err
	}
	type delivery struct {
		profile profile.ID
		work    library.WorkID
	}
	suggested := map[delivery]bool{}
	for _, v := range verdicts {
		suggested[delivery{v.ProfileID, v.WorkID}] = true
	}
	for i, t := range r.topics {
		batch, _ := t.batch(week)
		for _, id := range batch {
			if !suggested[delivery{t.profile, r.works[id]}] {
				continue
			}
			r.delivered[i] = append(r.delivered[i], id)
			rating := relevance.NotForMe
			if r.grades[t.ID][id] > 0 {
				rating = relevance.MoreLikeThis
			}
			if err := relevance.Rate(ctx, r.pool, t.user, t.profile, r.works[id], rating); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r replay) write(w io.Writer) {
	for i, ids := range r.delivered {
		for _, id := range ids {
			_, _ = fmt.Fprintf(w, "%s\t%s\n", r.topics[i].ID, id)
		}
	}
}

func (r replay) row() string {
	var f1, precision, recall float64
	for i, ids := range r.delivered {
		relevant, found := r.grades[r.topics[i].ID], 0
		for _, id := range ids {
			found += min(relevant[id], 1)
		}
		f1, precision, recall = f1+ratio(2*found, len(ids)+len(relevant)), precision+ratio(found, len(ids)), recall+ratio(found, len(relevant))
	}
	count := float64(len(r.topics))
	return fmt.Sprintf("default\t%.3f\t%.3f\t%.3f", f1/count, precision/count, recall/count)
}
