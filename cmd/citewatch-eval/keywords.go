package main

import (
	"fmt"
	"io"
	"path/filepath"

	"citewatch/domain/query"
)

type keywordsTask struct{ input }

func (t keywordsTask) Run() error {
	ids, queries, err := readQueries(filepath.Join(t.Path, "queries.tsv"))
	if err != nil {
		return err
	}
	papers, err := readPapers(filepath.Join(t.Path, "papers.jsonl"))
	if err != nil {
		return err
	}

	index := query.NewIndex(queries)
	var matches [][2]string
	for _, p := range papers {
		for _, number := range index.Matching(query.Analyse(p)) {
			matches = append(matches, [2]string{ids[number], p.ID})
		}
	}

	if err := t.writeAnswers(func(w io.Writer) {
		for _, match := range matches {
			_, _ = fmt.Fprintf(w, "%s\t%s\n", match[0], match[1])
		}
	}); err != nil {
		return err
	}
	labels, err := readPairs(filepath.Join(t.Path, "matches.tsv"))
	if t.unlabelled(err) {
		return nil
	}
	if err != nil {
		return err
	}
	expected := map[[2]string]bool{}
	for _, label := range labels {
		expected[label] = true
	}
	found := retrieval{answered: len(matches), labelled: len(expected)}
	for _, match := range matches {
		if expected[match] {
			found.right++
		}
	}
	return printTable("\tmatches\tprecision\trecall",
		fmt.Sprintf("citewatch\t%d\t%.4f\t%.4f", found.answered, found.precision(), found.recall()),
		fmt.Sprintf("the percolator\t%d\t\t", found.labelled),
		`For the time of the whole job, run "speed CORPUS --only keywords".`)
}

// readQueries returns the stored queries that can be read, with their ids.
func readQueries(path string) ([]string, []query.Query, error) {
	stored, err := readPairs(path)
	var ids []string
	var queries []query.Query
	for _, row := range stored {
		q, err := query.Parse(row[1])
		if err != nil {
			warn(fmt.Errorf("query %s: %w", row[0], err))
			continue
		}
		ids, queries = append(ids, row[0]), append(queries, q)
	}
	return ids, queries, err
}
