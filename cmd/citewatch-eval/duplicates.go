package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/library"
	"citewatch/domain/paper"
)

type duplicatesTask struct {
	input
	Score string `help:"Score another program's groups, as lines of id, tab and group. citewatch is not run." type:"path" placeholder:"FILE"`
}

// A grouping gives the group of each record's id.
type grouping map[string]string

const duplicatesHeader = "\tcaught\tshare\twrong merges\tpair P\tpair R\tpair F"

// A listedPaper is read without the product's code, so that a record which the product refuses still gets an answer.
type listedPaper struct{ ID, Title, Date string }

func (t duplicatesTask) Run(ctx context.Context) error {
	if t.Score != "" {
		return t.scoreFile()
	}
	path := filepath.Join(t.Path, "papers.jsonl")
	papers, err := readJSONLines[listedPaper](path)
	if err != nil {
		return err
	}
	publications, works, byTitle, byTitleAndYear := grouping{}, grouping{}, grouping{}, grouping{}
	for _, p := range papers {
		alone := "alone:" + p.ID
		publications[p.ID], works[p.ID] = alone, alone
		byTitle[p.ID] = cmp.Or(paper.TitleKey(p.Title), alone)
		byTitleAndYear[p.ID] = byTitle[p.ID] + " " + p.Date[:min(len(p.Date), len("YYYY"))]
	}
	if err := withDatabase(ctx, func(pool *pgxpool.Pool) error { return groupPapers(ctx, pool, path, publications, works) }); err != nil {
		return err
	}
	if err := t.writeAnswers(func(w io.Writer) {
		for _, p := range papers {
			_, _ = fmt.Fprintf(w, "%s\t%s\t%s\n", p.ID, publications[p.ID], works[p.ID])
		}
	}); err != nil {
		return err
	}

	labels, err := t.labels()
	if t.unlabelled(err) {
		return nil
	}
	if err != nil {
		return err
	}
	rows := []string{
		duplicatesHeader,
		"citewatch: publications\t" + publications.cells(labels),
		"citewatch: works\t" + works.cells(labels),
		"baseline: same title\t" + byTitle.cells(labels),
		"baseline: same title and year\t" + byTitleAndYear.cells(labels),
	}
	return printTable(append(rows, baselineRows(duplicatesBaselines, t.Path)...)...)
}

func (t duplicatesTask) labels() (grouping, error) {
	return readAnswers(filepath.Join(t.Path, "clusters.tsv"))
}

func (t duplicatesTask) scoreFile() error {
	labels, err := t.labels()
	if err != nil {
		return err
	}
	groups, err := readAnswers(t.Score)
	if err != nil {
		return err
	}
	return printTable(duplicatesHeader, filepath.Base(t.Score)+"\t"+grouping(groups).cells(labels))
}

// groupPapers imports a file, and notes the publication and the work of each paper that goes in.
func groupPapers(ctx context.Context, pool *pgxpool.Pool, path string, publications, works grouping) error {
	if _, err := importPapers(ctx, pool, path); err != nil {
		return err
	}
	// A second import changes nothing, and tells where each record is after all merges and splits.
	stored, err := importPapers(ctx, pool, path)
	if err != nil {
		return err
	}
	for id, work := range stored {
		versions, err := library.Publications(ctx, pool, library.Public, work)
		if err != nil {
			return err
		}
		works[id] = fmt.Sprintf("w%d", work)
		for _, version := range versions {
			if slices.ContainsFunc(version.Records, func(r library.StoredRecord) bool { return isStoredAs(id, r.Head) }) {
				publications[id] = fmt.Sprintf("p%d", version.Records[0].ID)
			}
		}
	}
	return nil
}

// isStoredAs reports whether r had id in its file. The library prefixes such an id, or drops it if it is the DOI.
func isStoredAs(id string, r paper.Record) bool {
	if r.ID == "" {
		return r.DOI == paper.ParseAs(paper.DOI, id).Value()
	}
	return strings.HasSuffix(r.ID, ":"+id)
}

// cells scores a grouping for a row under duplicatesHeader. A record that it leaves out stands alone.
func (g grouping) cells(labels grouping) string {
	c := clustering{}
	for id, label := range labels {
		c[membership{label: label, answer: cmp.Or(g[id], "alone:"+id)}]++
	}
	caught := c.repeats()
	return fmt.Sprintf("%d\t%.3f\t%d\t%s", caught.right, caught.share(), c.wrongMerges(), c.pairs().cells())
}
