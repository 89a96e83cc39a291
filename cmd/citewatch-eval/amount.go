package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/match"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

type amountTask struct {
	Path     string  `arg:"" help:"A corpus with days for dates, sorted by them." type:"path"`
	Profiles int     `help:"How many profiles to make up." default:"100"`
	Asked    float64 `help:"The suggestions that each asks for in a week." default:"10"`
	Earlier  int     `help:"The most papers to import as history." default:"60000"`
}

const (
	amountWeeks     = 8
	amountTolerance = 0.3
)

func (t amountTask) Run(ctx context.Context) error {
	records, err := readPapers(filepath.Join(t.Path, "papers.jsonl"))
	if err != nil {
		return err
	}
	if len(records) == 0 || t.Profiles < 1 {
		return errors.New("there must be papers and profiles")
	}
	start := records[len(records)-1].Date.Time().AddDate(0, 0, 1-7*amountWeeks)
	history, news := splitAt(records, start)
	history = history[max(0, len(history)-t.Earlier):]
	return withDatabase(ctx, func(pool *pgxpool.Pool) error {
		if _, err := seedLibrary(ctx, pool, history, t.Profiles); err != nil {
			return err
		}
		if err := postgres.Exec(ctx, pool, `UPDATE profiles SET amount = $1`, t.Asked); err != nil {
			return err
		}
		if err := replayDays(ctx, pool, news, start); err != nil {
			return err
		}
		weekly, err := postgres.Column[float64](ctx, pool, `
			SELECT count(r.work_id)::float8 / $1 FROM profiles p LEFT JOIN reasons r ON r.profile_id = p.id GROUP BY p.id ORDER BY 1`, amountWeeks)
		if err != nil {
			return err
		}
		least, most := t.Asked-t.Asked*amountTolerance, t.Asked+t.Asked*amountTolerance
		within := slices.DeleteFunc(slices.Clone(weekly), func(count float64) bool { return count < least || count > most })
		return printTable(
			fmt.Sprintf("papers\t%d earlier, %d in %d weeks", len(history), len(news), amountWeeks),
			fmt.Sprintf("profiles that average %g to %g a week\t%d of %d", least, most, len(within), len(weekly)),
			fmt.Sprintf("fewest, median and most a week\t%.1f, %.1f, %.1f", weekly[0], weekly[len(weekly)/2], weekly[len(weekly)-1]))
	})
}

// splitAt parts records, which are in date order, into those before a day and the rest.
func splitAt(records []paper.Record, day time.Time) (before, rest []paper.Record) {
	at, _ := slices.BinarySearchFunc(records, day, func(r paper.Record, day time.Time) int { return r.Date.Time().Compare(day) })
	return records[:at], records[at:]
}

// replayDays imports and matches the news a day at a time.
func replayDays(ctx context.Context, pool *pgxpool.Pool, news []paper.Record, start time.Time) error {
	for day := 1; len(news) > 0; day++ {
		var today []paper.Record
		today, news = splitAt(news, start.AddDate(0, 0, day))
		if _, err := importRecords(ctx, pool, today, false); err != nil {
			return err
		}
		if err := match.All(ctx, pool); err != nil {
			return err
		}
		// The clock has not moved, so the week that refreshes the models is made to pass.
		if day%7 == 0 {
			if err := postgres.Exec(ctx, pool, `UPDATE paper_vectors SET weighed_at = weighed_at - interval '7 days'`); err != nil {
				return err
			}
		}
	}
	return nil
}
