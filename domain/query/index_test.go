package query_test

import (
	"os"
	"strings"
	"testing"

	"citewatch/domain/format"
	"citewatch/domain/paper"
	"citewatch/domain/query"
	"citewatch/testdata/sharedtest"
)

// BenchmarkMatching runs the index beside its baseline, trying every query on every paper.
func BenchmarkMatching(b *testing.B) {
	table, err := os.ReadFile(sharedtest.Path(b, "keywords/queries.tsv"))
	if err != nil {
		b.Fatal(err)
	}
	var queries []query.Query
	for line := range strings.Lines(string(table)) {
		_, typed, _ := strings.Cut(line, "\t")
		if q, err := query.Parse(typed); err == nil {
			queries = append(queries, q)
		}
	}
	file, err := os.Open(sharedtest.Path(b, "keywords/papers.jsonl.gz"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	var papers []paper.Record
	for record := range format.Read(file) {
		papers = append(papers, record)
	}
	index := query.NewIndex(queries)
	b.Run("index", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			index.Matching(query.Analyse(papers[i%len(papers)]))
		}
	})
	b.Run("every query", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			document := query.Analyse(papers[i%len(papers)])
			for _, q := range queries {
				q.Matches(document)
			}
		}
	})
}
