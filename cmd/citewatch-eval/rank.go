package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/postgres"
	"citewatch/domain/relevance"
)

type rankTask struct {
	input
	modelOptions
	From   startingPoint    `help:"What profiles are made from. A topic's query is its description." enum:"seeds,description,both" default:"seeds"`
	Method relevance.Method `help:"The method whose ranking --out writes." enum:"default,classic" default:"default"`
	Score  string           `help:"Score another program's rankings, in the format of --out. citewatch is not run." type:"path" placeholder:"FILE"`
}

const rankHeader = "method\tMAP\tnDCG@10\tP@10"

func (t rankTask) Run(ctx context.Context) error {
	if t.Score != "" {
		return t.scoreFile()
	}
	grades, err := readGrades(t.Path)
	unlabelled := t.unlabelled(err)
	if err != nil && !unlabelled {
		return err
	}
	methods := []relevance.Method{relevance.Default, relevance.Classic}
	if unlabelled || t.From != fromSeeds {
		methods = []relevance.Method{t.Method}
	}
	rows := []string{rankHeader}
	err = t.withRelevanceSet(ctx, t.Path, t.From, func(set relevanceSet) error {
		if err := set.encodeAll(ctx); err != nil {
			return err
		}
		for _, method := range methods {
			rankings, err := set.rank(ctx, method)
			if err != nil {
				return fmt.Errorf("ranking by the %s method: %w", method, err)
			}
			if method == t.Method {
				if err := t.writeAnswers(func(w io.Writer) { writeRankings(w, rankings, string(method)) }); err != nil {
					return err
				}
			}
			rows = append(rows, string(method)+"\t"+rankCells(rankings, grades))
		}
		return nil
	})
	if err != nil || unlabelled {
		return err
	}
	return printTable(slices.Concat(rows, baselineRows(rankBaselines[t.From], t.Path), []string{modelNote()})...)
}

func (t rankTask) scoreFile() error {
	grades, err := readGrades(t.Path)
	if err != nil {
		return err
	}
	topics, err := readTopics(t.Path)
	if err != nil {
		return err
	}
	rankings, err := readRankings(t.Score, topics)
	if err != nil {
		return err
	}
	return printTable(rankHeader, filepath.Base(t.Score)+"\t"+rankCells(rankings, grades))
}

// rank returns each topic's candidates, best first.
func (s relevanceSet) rank(ctx context.Context, method relevance.Method) ([]ranking, error) {
	if err := postgres.Exec(ctx, s.pool, `UPDATE profiles SET method = $1`, method); err != nil {
		return nil, err
	}
	// With no news waiting, the matcher only learns.
	if err := match.All(ctx, s.pool, s.encoder); err != nil {
		return nil, err
	}
	rankings := make([]ranking, len(s.topics))
	for i, t := range s.topics {
		verdicts, err := relevance.Rank(ctx, s.pool, t.user, t.profile, s.papers(t.Candidates))
		if err != nil && !errors.Is(err, relevance.ErrNoSeeds) {
			return nil, err
		}
		scores := make(map[library.WorkID]float64, len(verdicts))
		for _, v := range verdicts {
			scores[v.WorkID] = v.Relevance
		}
		papers := make([]rankedPaper, len(t.Candidates))
		for at, id := range t.Candidates {
			papers[at] = rankedPaper{id, scores[s.works[id]]}
		}
		slices.SortStableFunc(papers, func(a, b rankedPaper) int { return cmp.Compare(b.score, a.score) })
		rankings[i] = ranking{t.ID, papers}
	}
	return rankings, nil
}

// rankCells returns the means over the topics, for a row under rankHeader.
func rankCells(rankings []ranking, grades map[string]gradedPapers) string {
	var average, gain, top float64
	for _, r := range rankings {
		average += r.averagePrecision(grades[r.topic])
		gain += r.topGain(grades[r.topic])
		top += r.topPrecision(grades[r.topic])
	}
	count := float64(len(rankings))
	return fmt.Sprintf("%.4f\t%.3f\t%.3f", average/count, gain/count, top/count)
}
