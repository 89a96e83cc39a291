package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/library"
	"citewatch/domain/search"
)

type linkTask struct{ input }

// A passage is a text that cites one or more of the set's papers.
type passage struct {
	ID    string `json:"id"`
	Query string `json:"query"`
}

type linkMethod struct {
	name string
	search.Clues
}

// linkMethods ends with the product's own.
var linkMethods = []linkMethod{
	{"text alone", search.Clues{}},
	{"with publication dates", search.Clues{Dates: true}},
	{"with time expressions", search.Clues{Times: true}},
	{"with both", search.Clues{Dates: true, Times: true}},
	{"two-stage model", search.AllClues},
}

func (t linkTask) Run(ctx context.Context) error {
	passages, err := readJSONLines[passage](filepath.Join(t.Path, "topics.jsonl"))
	if err != nil {
		return err
	}
	var runs, misledRuns [][]ranking // by method, then passage
	if err := withDatabase(ctx, func(pool *pgxpool.Pool) error {
		works, err := importPapers(ctx, pool, filepath.Join(t.Path, "papers.jsonl"))
		if err != nil {
			return err
		}
		if runs, err = linkAll(ctx, pool, passages, works, linkMethods); err != nil {
			return err
		}
		misleading, err := withUnrelatedYears(ctx, pool, passages)
		if err != nil {
			return err
		}
		misledRuns, err = linkAll(ctx, pool, misleading, works, linkMethods[len(linkMethods)-1:])
		return err
	}); err != nil {
		return err
	}
	if err := t.writeAnswers(func(w io.Writer) { writeRankings(w, runs[len(runs)-1], "two-stage") }); err != nil {
		return err
	}

	grades, err := readGrades(t.Path)
	if t.unlabelled(err) {
		return nil
	}
	if err != nil {
		return err
	}
	rows := []string{"method\tMRR\tfirst\tin the first 10\tMRR of topics 1, 3, 5…\tof 2, 4, 6…"}
	for m, method := range linkMethods {
		rows = append(rows, method.name+"\t"+linkCells(runs[m], grades))
	}
	rows = append(rows, "the same, with an unrelated year added\t"+linkCells(misledRuns[0], grades))
	return printTable(append(rows, baselineRows(linkBaselines, t.Path)...)...)
}

// linkAll returns, for each method and passage, the best papers.
func linkAll(
	ctx context.Context, pool *pgxpool.Pool, passages []passage, works map[string]library.WorkID, methods []linkMethod,
) ([][]ranking, error) {
	const depth = 100
	ids := map[library.WorkID][]string{} // papers of the input can be one work
	for _, id := range slices.Sorted(maps.Keys(works)) {
		ids[works[id]] = append(ids[works[id]], id)
	}
	runs := make([][]ranking, len(methods))
	for _, p := range passages {
		shortlist, err := search.Shortlisted(ctx, pool, library.Public, search.ReadPassage(p.Query))
		if err != nil {
			return nil, fmt.Errorf("topic %s: %w", p.ID, err)
		}
		for m, method := range methods {
			var papers []rankedPaper
			for _, guess := range shortlist.Ranked(method.Clues, depth) {
				for _, id := range ids[guess.WorkID] {
					papers = append(papers, rankedPaper{id, guess.Score})
				}
			}
			runs[m] = append(runs[m], ranking{p.ID, papers[:min(len(papers), depth)]})
		}
	}
	return runs, nil
}

// linkCells scores one method. It also gives the MRR of each half of the passages, since the product's constants were chosen on the first half.
func linkCells(run []ranking, grades map[string]gradedPapers) string {
	var reciprocals [2]float64
	var first, inTop tally
	for i, r := range run {
		place := r.firstRelevant(grades[r.topic])
		found := place > 0
		if found {
			reciprocals[i%2] += ratio(1, place)
		}
		first.count(place == 1)
		inTop.count(found && place <= topPlaces)
	}
	mean := func(sum float64, passages int) float64 { return sum / float64(max(passages, 1)) }
	return fmt.Sprintf("%.3f\t%.3f\t%.3f\t%.3f\t%.3f", mean(reciprocals[0]+reciprocals[1], len(run)), first.share(), inTop.share(),
		mean(reciprocals[0], (len(run)+1)/2), mean(reciprocals[1], len(run)/2))
}
