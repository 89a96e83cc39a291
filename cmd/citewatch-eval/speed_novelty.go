package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/library"
	"citewatch/domain/novelty"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

const (
	// One in every newsEvery papers of the library is new.
	newsEvery = 20
	// Each of many readers has so many earlier alerts, and so many new suggestions.
	earlierAlerts, newAlerts = 300, 3
	// One more reader gets so many hits at once.
	floodOfHits = 1500
)

// timeNovelty times the novelty step alone: a few suggestions each for many readers, and many hits for one.
func (t speedTask) timeNovelty(ctx context.Context, corpus []paper.Record) error {
	if len(corpus) < floodOfHits+earlierAlerts {
		return errors.New("there are too few papers")
	}
	// In this order, a run of papers is on one subject, as a reader's alerts are.
	records := slices.Clone(corpus[max(0, len(corpus)-smallLibrary):])
	slices.SortStableFunc(records, func(a, b paper.Record) int {
		return cmp.Or(slices.Compare(a.Categories, b.Categories), cmp.Compare(a.Venue, b.Venue))
	})
	return withDatabase(ctx, func(pool *pgxpool.Pool) error {
		works, err := importRecords(ctx, pool, records, true)
		if err != nil {
			return err
		}
		suggestions, hits, err := t.addAlerts(ctx, pool, works)
		if err != nil {
			return err
		}
		if err := timeRepeats(ctx, pool, suggestions, fmt.Sprintf("suggestions for %d readers", t.Profiles)); err != nil {
			return err
		}
		return timeRepeats(ctx, pool, hits, "hits for one reader")
	})
}

func timeRepeats(ctx context.Context, pool *pgxpool.Pool, candidates []novelty.Candidate, what string) error {
	var news []library.WorkID
	for _, c := range candidates {
		news = append(news, c.WorkID)
	}
	var repeats []novelty.Repeat
	seconds, err := timed(func() (err error) {
		repeats, err = novelty.NewChecker(news).Repeats(ctx, pool, candidates)
		return err
	})
	if err != nil {
		return err
	}
	report(fmt.Sprintf("find the %d repeats among %d %s", len(repeats), len(candidates), what), inSeconds, seconds)
	return nil
}

// addAlerts adds readers with their earlier alerts, and returns what is new to them: hits for the first, and suggestions for the others.
func (t speedTask) addAlerts(ctx context.Context, pool *pgxpool.Pool, works []library.WorkID) (suggestions, hits []novelty.Candidate, err error) {
	readers, err := addReaders(ctx, pool, make([][]library.WorkID, t.Profiles+1))
	if err != nil {
		return nil, nil, err
	}
	for _, work := range works[earlierAlerts : earlierAlerts+floodOfHits] {
		hits = append(hits, novelty.Candidate{UserID: readers[0].user, WorkID: work, Hit: true})
	}
	// Each reader's papers are a run of the library. The runs start at multiples of newsEvery, so the same papers are new to all.
	starts := (len(works) - earlierAlerts) / newsEvery
	for i, r := range readers {
		run := works[i%starts*newsEvery:][:earlierAlerts]
		var news []library.WorkID
		for n := 0; i > 0 && n < newAlerts; n++ {
			news = append(news, run[n*newsEvery])
			suggestions = append(suggestions, novelty.Candidate{UserID: r.user, WorkID: run[n*newsEvery]})
		}
		if err := postgres.Exec(ctx, pool, `
			INSERT INTO alerts (user_id, work_id, state)
			SELECT $1, work, 'pending' FROM (SELECT unnest($2::bigint[]) EXCEPT SELECT unnest($3::bigint[])) earlier (work)`,
			r.user, run, news); err != nil {
			return nil, nil, err
		}
	}
	return suggestions, hits, postgres.Exec(ctx, pool, `ANALYZE`)
}
