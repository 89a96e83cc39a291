package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/query"
)

type strategiesTask struct{ input }

type publishedStrategy struct{ ID, Dialect, Text string }

// Run reads each strategy as the keyword box does, which has to tell the dialect from the text.
func (t strategiesTask) Run() error {
	published, err := readJSONLines[publishedStrategy](filepath.Join(t.Path, "strategies.jsonl"))
	if err != nil {
		return err
	}
	queries, refusals := map[string]query.Query{}, map[string]string{}
	var dialects tally
	for _, s := range published {
		draft, err := profile.TypedKeywords{Text: s.Text, AtPubMed: true}.Draft()
		if err == nil {
			queries[s.ID], err = draft.Query()
		}
		if err != nil {
			refusals[s.ID] = err.Error()
			warn(fmt.Errorf("%s: %w", s.ID, err))
		}
		if s.Dialect != "unmarked" {
			dialects.count(draft.Dialect.Name() == s.Dialect)
		}
	}
	if err := t.writeAnswers(func(w io.Writer) {
		for _, s := range published {
			_, _ = fmt.Fprintf(w, "%s\t%s\n", s.ID, cmp.Or(refusals[s.ID], "read"))
		}
	}); err != nil {
		return err
	}
	rows := []string{"\tof\tshare",
		fmt.Sprintf("read and translated\t%d\t%.3f", len(published), ratio(len(published)-len(refusals), len(published))),
		fmt.Sprintf("dialect told\t%d\t%.3f", dialects.known, dialects.share())}
	recalls, err := t.recalls(queries)
	if err != nil && !t.unlabelled(err) {
		return err
	}
	return printTable(slices.Concat(rows, recalls)...)
}

// recalls gives, for each strategy that comes with its results, the share of them that it matches here.
func (t strategiesTask) recalls(queries map[string]query.Query) (rows []string, err error) {
	retrieved, err := readPairs(filepath.Join(t.Path, "found.tsv"))
	if err != nil || len(retrieved) == 0 {
		return nil, err
	}
	papers, err := readPapers(filepath.Join(t.Path, "papers.jsonl"))
	if err != nil {
		return nil, err
	}
	byID := map[string]paper.Record{}
	for _, p := range papers {
		byID[p.ID] = p
	}
	var order []string
	retrievedBy := map[string][]paper.Record{}
	for _, pair := range retrieved[1:] { // the first is the header
		id := pair[0]
		if retrievedBy[id] == nil {
			order = append(order, id)
		}
		retrievedBy[id] = append(retrievedBy[id], byID[pair[1]]) // a paper that could not be read is empty, and counts as missed
	}
	for _, id := range order {
		var readable []query.Query // none, if the strategy was refused
		if q := queries[id]; q != nil {
			readable = append(readable, q)
		}
		index := query.NewIndex(readable)
		var matched tally
		for _, p := range retrievedBy[id] {
			matched.count(len(index.Matching(query.Analyse(p))) > 0)
		}
		rows = append(rows, fmt.Sprintf("recall of %s\t%d\t%.3f", id, matched.known, matched.share()))
		rows = append(rows, baselineRows(strategyBaselines, id)...)
	}
	return rows, nil
}
