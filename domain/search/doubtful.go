package search

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
)

// These bound the memory that the doubtful rows take while they are matched.
const summariesAtOnce, wholePapersAtOnce = 2000, 200

// A doubtfulRow is one that SQL could not settle.
type doubtfulRow struct {
	PaperID library.PaperID
	WorkID  library.WorkID
}

// matchDoubtful reads the doubtful rows, and matches them just as alerts are matched.
func (r Request) matchDoubtful(ctx context.Context, db postgres.DB, viewer account.UserID, doubtful *library.Condition) (library.Verdicts, error) {
	var v library.Verdicts
	sql := `SELECT paper_id, work_id FROM ` + r.table() + ` w WHERE ` + doubtful.SQL
	rows, err := throughIndex(ctx, db, pgx.RowToStructByName[doubtfulRow], sql, doubtful.Args...)
	if err != nil || len(rows) == 0 {
		return v, err
	}
	read, atOnce := readSummaries, summariesAtOnce
	switch {
	case r.CitedOnly:
		read = readCited
	case looksBeyondSummary(r.Query):
		read, atOnce = readWhole, wholePapersAtOnce
	}
	index := query.NewIndex([]query.Query{r.Query})
	for some := range slices.Chunk(rows, atOnce) {
		records, err := read(ctx, db, viewer, some)
		if err != nil {
			return v, fmt.Errorf("read the papers that may match: %w", err)
		}
		for work, record := range records {
			if len(index.Matching(r.analyse(record))) > 0 {
				v.Matching = append(v.Matching, work)
			} else {
				v.Failing = append(v.Failing, work)
			}
		}
	}
	return v, nil
}

func (r Request) analyse(record paper.Record) *query.Document {
	if r.CitedOnly {
		return query.AnalyseCited(record.Title, record.Authors)
	}
	return query.Analyse(record)
}

func papersIn(rows []doubtfulRow) []library.PaperID {
	ids := make([]library.PaperID, len(rows))
	for i, row := range rows {
		ids[i] = row.PaperID
	}
	return ids
}

func readSummaries(ctx context.Context, db postgres.DB, _ account.UserID, rows []doubtfulRow) (map[library.WorkID]paper.Record, error) {
	papers, err := postgres.All[library.Paper](ctx, db, `
		SELECT work_id, title, abstract, authors, venue FROM papers WHERE id = ANY ($1)`, papersIn(rows))
	records := make(map[library.WorkID]paper.Record, len(papers))
	for _, p := range papers {
		records[p.WorkID] = p.Record()
	}
	return records, err
}

func readWhole(ctx context.Context, db postgres.DB, _ account.UserID, rows []doubtfulRow) (map[library.WorkID]paper.Record, error) {
	whole, err := library.Records(ctx, db, papersIn(rows))
	records := make(map[library.WorkID]paper.Record, len(rows))
	for _, row := range rows {
		records[row.WorkID] = whole[row.PaperID]
	}
	return records, err
}

func readCited(ctx context.Context, db postgres.DB, viewer account.UserID, rows []doubtfulRow) (map[library.WorkID]paper.Record, error) {
	works := make([]library.WorkID, len(rows))
	for i, row := range rows {
		works[i] = row.WorkID
	}
	cited, err := library.Papers(ctx, db, viewer, works)
	records := make(map[library.WorkID]paper.Record, len(cited))
	for work, p := range cited {
		records[work] = p.Record()
	}
	return records, err
}
