package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/meaning"
	"citewatch/domain/paper"
	"citewatch/domain/source/subject"
	"citewatch/domain/textmodel"
)

type sourcesTask struct {
	Path   string `arg:"" help:"A file of papers whose venues are like \"arXiv cs.CV\"." type:"path"`
	Sample int    `default:"1000" help:"How many of them to take, evenly spread."`
}

// Run takes each title for a sentence about someone's subject, and counts how often the paper's own category is proposed for it.
func (t sourcesTask) Run(ctx context.Context) error {
	records, err := readPapers(t.Path)
	if err != nil {
		return err
	}
	records = slices.DeleteFunc(records, func(r paper.Record) bool { return !strings.HasPrefix(r.Venue, "arXiv ") })
	var sample []paper.Record
	for at := 0; at < len(records); at += max(1, len(records)/max(t.Sample, 1)) {
		sample = append(sample, records[at])
	}
	return withDatabase(ctx, func(pool *pgxpool.Pool) error {
		catalogue, encoder := subject.NewCatalogue(sourceKinds(pool)), meaning.NewEncoder(textmodel.DefaultDir())
		if err := catalogue.Prepare(ctx, pool, encoder); err != nil {
			return fmt.Errorf("preparing the catalogue of sources: %w", err)
		}
		var first, ticked, listed tally
		allTicked := 0
		for _, r := range sample {
			offers, err := catalogue.Propose(ctx, pool, encoder, subject.Clues{Sentence: r.Title})
			if err != nil {
				return fmt.Errorf("proposing sources for %q: %w", r.Title, err)
			}
			own := -1
			for at, offer := range offers {
				if strings.EqualFold(offer.Key(), r.Venue) {
					own = at
				}
				if offer.Advised {
					allTicked++
				}
			}
			first.count(own == 0)
			ticked.count(own >= 0 && offers[own].Advised)
			listed.count(own >= 0)
		}
		return printTable("\ttitles\town category first\tticked\tlisted\tsources ticked",
			fmt.Sprintf("citewatch\t%d\t%.3f\t%.3f\t%.3f\t%.1f", len(sample), first.share(), ticked.share(), listed.share(), ratio(allTicked, len(sample))),
			fmt.Sprintf("baseline: always the commonest\t%d\t%.3f\t%.3f\t\t2.0", len(sample), commonestShare(sample, 1), commonestShare(sample, 2)),
			modelNote())
	})
}

// commonestShare returns the share of the papers that are in their few commonest venues.
func commonestShare(papers []paper.Record, venues int) float64 {
	counts := map[string]int{}
	for _, p := range papers {
		counts[p.Venue]++
	}
	rising, sum := slices.Sorted(maps.Values(counts)), 0
	for _, count := range rising[max(0, len(rising)-venues):] {
		sum += count
	}
	return ratio(sum, len(papers))
}
