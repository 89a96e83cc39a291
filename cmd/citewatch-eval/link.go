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

// An excerpt is a passage that refers to some of the papers.
type excerpt struct {
	ID    string `json:"id"`
	Query string `json:"query"`
}

type linkedPaper struct {
	id    string
	score float64
}

// linkMethods ends with the product's own.
var linkMethods = []struct {
	name string
	search.Clues
}{
	{"text alone", search.Clues{}},
	{"with publication dates", search.Clues{Dates: true}},
	{"with time expressions", search.Clues{Times: true}},
	{"with both", search.Clues{Dates: true, Times: true}},
	{"two-stage model", search.AllClues},
}

// linkBaselines are the figures published with the known sets.
var linkBaselines = map[string][]string{"scisummnet": {"baseline: BM25\t0.303\t0.217\t0.460", "baseline: BM25 with a year bonus\t0.500\t0.386\t0.719"}}

func (t linkTask) Run(ctx context.Context) error {
	excerpts, err := readJSONLines[excerpt](filepath.Join(t.Path, "topics.jsonl"))
	if err != nil {
		return err
	}
	var runs [][][]linkedPaper
	if err := withDatabase(ctx, func(pool *pgxpool.Pool) error {
		works, err := importPapers(ctx, pool, filepath.Join(t.Path, "papers.jsonl"))
		if err == nil {
			runs, err = linkAll(ctx, pool, excerpts, works)
		}
		return err
	}); err != nil {
		return err
	}
	if err := t.writeAnswers(func(w io.Writer) {
		for i, ranking := range runs[len(runs)-1] {
			for place, p := range ranking {
				_, _ = fmt.Fprintf(w, "%s Q0 %s %d %.9f two-stage\n", excerpts[i].ID, p.id, place+1, p.score)
			}
		}
	}); err != nil {
		return err
	}

	grades, err := readGrades(t.Path)
	if t.unlabelled(err) {
		return nil
	}
	if err != nil {
		return err
	}
	rows := []string{"method\tMRR\tfirst\tin the first 10"}
	for m, method := range linkMethods {
		rows = append(rows, method.name+"\t"+linkFigures(excerpts, runs[m], grades))
	}
	return printTable(append(rows, linkBaselines[filepath.Base(t.Path)]...)...)
}

// linkAll returns, for each method and excerpt, the best papers.
func linkAll(ctx context.Context, pool *pgxpool.Pool, excerpts []excerpt, works map[string]library.WorkID) ([][][]linkedPaper, error) {
	const depth = 100
	ids := map[library.WorkID][]string{} // papers of the input can be one work
	for _, id := range slices.Sorted(maps.Keys(works)) {
		ids[works[id]] = append(ids[works[id]], id)
	}
	runs := make([][][]linkedPaper, len(linkMethods))
	for _, e := range excerpts {
		shortlist, err := search.Shortlisted(ctx, pool, library.Public, search.ReadPassage(e.Query))
		if err != nil {
			return nil, fmt.Errorf("topic %s: %w", e.ID, err)
		}
		for m, method := range linkMethods {
			var ranking []linkedPaper
			for _, guess := range shortlist.Ranked(method.Clues, depth) {
				for _, id := range ids[guess.WorkID] {
					ranking = append(ranking, linkedPaper{id, guess.Score})
				}
			}
			runs[m] = append(runs[m], ranking[:min(len(ranking), depth)])
		}
	}
	return runs, nil
}

func linkFigures(excerpts []excerpt, run [][]linkedPaper, grades map[string]map[string]int) string {
	reciprocals, first, inTen := 0.0, 0, 0
	for i, ranking := range run {
		place := 1 + slices.IndexFunc(ranking, func(p linkedPaper) bool { return grades[excerpts[i].ID][p.id] > 0 })
		if place == 0 {
			continue
		}
		if reciprocals += ratio(1, place); place <= 10 {
			inTen++
		}
		if place == 1 {
			first++
		}
	}
	return fmt.Sprintf("%.3f\t%.3f\t%.3f", reciprocals/float64(max(len(run), 1)), ratio(first, len(run)), ratio(inTen, len(run)))
}
