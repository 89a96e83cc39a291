package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

type amountTask struct {
	modelOptions
	Path     string  `arg:"" help:"A corpus with days for dates, sorted by them." type:"path"`
	Profiles int     `help:"How many profiles to make up." default:"100"`
	Asked    float64 `help:"The suggestions that each asks for in a week." default:"10"`
	Rate     bool    `help:"Readers rate all that they get. They like the papers with the word that their seeds' titles share." negatable:"" default:"true"`
	Earlier  int     `help:"The most papers to import as history." default:"60000"`
}

const (
	// amountWeeks is as far back as a threshold looks.
	amountWeeks = 8
	// amountTolerance is the share by which a profile may get more or fewer papers than it asked for.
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
	return t.withTestbed(ctx, func(bed testbed) error {
		pool := bed.pool
		works, err := importRecords(ctx, pool, history, true)
		if err != nil {
			return err
		}
		seeds, stems, err := inventSeeds(history, works, t.Profiles)
		if err != nil {
			return err
		}
		readers, err := addReaders(ctx, pool, seeds)
		if err != nil {
			return err
		}
		wants := map[profile.ID]string{}
		for i, r := range readers {
			wants[r.profile] = stems[i]
		}
		if err := postgres.Exec(ctx, pool, `UPDATE profiles SET amount = $1`, t.Asked); err != nil {
			return err
		}
		if err := t.replayDays(ctx, bed, news, start, wants); err != nil {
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
			fmt.Sprintf("fewest, median and most a week\t%.1f, %.1f, %.1f", weekly[0], weekly[len(weekly)/2], weekly[len(weekly)-1]),
			modelNote())
	})
}

// splitAt divides records, which are in date order, into those before a day and the rest.
func splitAt(records []paper.Record, day time.Time) (before, rest []paper.Record) {
	at, _ := slices.BinarySearchFunc(records, day, func(r paper.Record, day time.Time) int { return r.Date.Time().Compare(day) })
	return records[:at], records[at:]
}

// replayDays imports and matches the news a day at a time. At the end of each week,
// readers like the suggestions that have the stem which they want, and dislike the others.
func (t amountTask) replayDays(ctx context.Context, bed testbed, news []paper.Record, start time.Time, wants map[profile.ID]string) error {
	weekStarted := time.Now()
	for day := 1; len(news) > 0; day++ {
		var today []paper.Record
		today, news = splitAt(news, start.AddDate(0, 0, day))
		if _, err := bed.importAndMatch(ctx, today); err != nil {
			return err
		}
		if day%7 != 0 {
			continue
		}
		if t.Rate {
			if err := rateByStem(ctx, bed, weekStarted, wants); err != nil {
				return err
			}
		}
		if err := bed.endWeek(ctx); err != nil {
			return err
		}
		weekStarted = time.Now()
	}
	return nil
}

func rateByStem(ctx context.Context, bed testbed, since time.Time, wants map[profile.ID]string) error {
	suggestions, err := bed.suggestionsSince(ctx, since)
	if err != nil {
		return err
	}
	for _, s := range suggestions {
		wanted, err := postgres.Value[bool](ctx, bed.pool, `SELECT $2 = ANY (stems) FROM paper_terms WHERE paper_id = $1`, s.WorkID, wants[s.ProfileID])
		if err == nil {
			err = bed.rate(ctx, s, wanted)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
