package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/library"
	"citewatch/domain/paper"
)

type clusterTask struct{ input }

type labelledCitation struct {
	ID, Raw string
	// Cluster is the label, which may be a string or a number. It is nil in a file without labels.
	Cluster *json.RawMessage
	answer  string
}

func (t clusterTask) Run(ctx context.Context) error {
	rows, err := readJSONLines[*labelledCitation](t.Path)
	if err != nil {
		return err
	}
	sets := map[string][]*labelledCitation{}
	for _, row := range rows {
		set := row.ID[:max(0, strings.Index(row.ID, "/"))]
		sets[set] = append(sets[set], row)
	}
	// Labels hold within a set, so each has a library of its own.
	for name, set := range sets {
		if err := withDatabase(ctx, func(pool *pgxpool.Pool) error { return groupCitations(ctx, pool, name, set) }); err != nil {
			return err
		}
	}
	if err := t.writeAnswers(func(w io.Writer) {
		for _, row := range rows {
			_, _ = fmt.Fprintf(w, "%s\t%s\n", row.ID, row.answer)
		}
	}); err != nil {
		return err
	}
	if slices.ContainsFunc(rows, func(row *labelledCitation) bool { return row.Cluster == nil }) {
		return t.needLabels()
	}

	table, mean := []string{"\tcitations\tpair precision\tpair recall\tpair F1"}, 0.0
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		groups := clustering{}
		for _, c := range sets[name] {
			groups[membership{label: string(*c.Cluster), answer: c.answer}]++
		}
		pairs := groups.pairs()
		table = append(table, fmt.Sprintf("%s\t%d\t%s", name, len(sets[name]), pairs.cells()))
		mean += pairs.f1() / float64(len(sets))
	}
	table = append(table, fmt.Sprintf("mean of the sets\t\t\t\t%.3f", mean))
	return printTable(append(table, baselineRows(clusterBaselines, t.Path)...)...)
}

// groupCitations stores a paper for each citation, a few at a time, and notes the work that it came to cite.
func groupCitations(ctx context.Context, pool *pgxpool.Pool, set string, citations []*labelledCitation) error {
	const perDelivery = 25
	var citing []library.Outcome
	for batch := range slices.Chunk(citations, perDelivery) {
		delivery := library.Batch{Origin: "cluster"}
		for i, c := range batch {
			record := paper.Record{Title: fmt.Sprint("Citing ", len(citing)+i), References: []paper.Reference{{Raw: c.Raw}}}
			delivery.Items = append(delivery.Items, library.Item{Record: record})
		}
		outcomes, err := library.Store(ctx, pool, delivery, nil)
		if err != nil {
			return err
		}
		citing = append(citing, outcomes...)
	}
	for i, c := range citations {
		cited, _, err := library.References(ctx, pool, library.Public, library.PaperID(citing[i].Work), library.Page{})
		if err != nil {
			return err
		}
		c.answer = "alone/" + c.ID
		if len(cited) > 0 {
			c.answer = fmt.Sprintf("%s/%d", set, cited[0].WorkID)
		}
	}
	return nil
}
