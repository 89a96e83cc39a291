package main

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/novelty"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

type heldTask struct {
	modelOptions
	Repeats string        `arg:"" help:"A set of duplicates: preprints and their journal articles." type:"path"`
	Wanted  string        `arg:"" help:"A set of seeds and wanted papers." type:"path"`
	Level   novelty.Level `help:"The novelty level." enum:"repeats,strict" default:"repeats"`
}

// A recipient is a reader, with the works that are to be suggested to them.
type recipient struct {
	reader
	suggested []library.WorkID
}

func (t heldTask) Run(ctx context.Context) error {
	rows := []string{"suggested\tpapers\theld back\tshare"}
	measure := func(pool *pgxpool.Pool, recipients []recipient, name string) error {
		var papers, held int
		for _, r := range recipients {
			counts, err := r.receive(ctx, pool, t.Level)
			if err != nil {
				return err
			}
			papers, held = papers+counts.Pending+counts.Held, held+counts.Held
		}
		rows = append(rows, fmt.Sprintf("%s\t%d\t%d\t%.3f", name, papers, held, ratio(held, papers)))
		return nil
	}
	if err := t.withTestbed(ctx, func(bed testbed) error {
		recipients, err := t.readersOfPreprints(ctx, bed)
		if err != nil {
			return err
		}
		return measure(bed.pool, recipients, "a journal's abstract after the preprint's")
	}); err != nil {
		return err
	}
	if err := t.withRelevanceSet(ctx, t.Wanted, fromSeeds, func(set relevanceSet) error {
		recipients, err := t.readersOfTopics(ctx, set)
		if err != nil {
			return err
		}
		return measure(set.pool, recipients, "a wanted paper after the seeds and all earlier ones")
	}); err != nil {
		return err
	}
	return printTable(append(rows, modelNote())...)
}

// readersOfPreprints gives each work with two abstracts a reader who has the preprint's. Only the abstracts are imported.
func (t heldTask) readersOfPreprints(ctx context.Context, bed testbed) ([]recipient, error) {
	labels, err := readPairs(filepath.Join(t.Repeats, "clusters.tsv"))
	if err != nil {
		return nil, err
	}
	records, err := readPapers(filepath.Join(t.Repeats, "papers.jsonl"))
	if err != nil {
		return nil, err
	}
	preprints, articles := map[string]string{}, map[string]string{}
	for _, label := range labels {
		at := slices.IndexFunc(records, func(r paper.Record) bool { return r.ID == label[0] && r.Abstract != "" })
		switch {
		case at < 0: // it has no abstract
		case records[at].IsPreprint():
			preprints[label[1]] = records[at].Abstract
		default:
			articles[label[1]] = records[at].Abstract
		}
	}
	var abstracts []string // a preprint's and its article's in turn
	for _, work := range slices.Sorted(maps.Keys(preprints)) {
		if articles[work] != "" {
			abstracts = append(abstracts, preprints[work], articles[work])
		}
	}
	works, err := bed.importAbstracts(ctx, abstracts)
	if err != nil {
		return nil, err
	}
	var seeds [][]library.WorkID
	for versions := range slices.Chunk(works, 2) {
		seeds = append(seeds, versions[:1])
	}
	readers, err := addReaders(ctx, bed.pool, seeds)
	recipients := make([]recipient, len(readers))
	for i, r := range readers {
		recipients[i] = recipient{r, []library.WorkID{works[2*i+1]}}
	}
	return recipients, err
}

// readersOfTopics suggests to the reader of each topic all that they want, which makes the longest history on one subject.
func (t heldTask) readersOfTopics(ctx context.Context, set relevanceSet) ([]recipient, error) {
	grades, err := readGrades(t.Wanted)
	if err != nil {
		return nil, err
	}
	recipients := make([]recipient, len(set.topics))
	var read []library.PaperID
	for i, topic := range set.topics {
		recipients[i].reader = topic.reader
		wanted := set.papers(slices.Collect(maps.Keys(grades[topic.ID])))
		for _, p := range wanted {
			recipients[i].suggested = append(recipients[i].suggested, library.WorkID(p))
		}
		read = slices.Concat(read, wanted, set.papers(topic.Seeds))
	}
	if err := set.reuseKept(ctx); err != nil {
		return nil, err
	}
	return recipients, set.encoder.Papers(ctx, set.pool, read)
}

// receive records the reader's suggestions as the matcher would.
func (r recipient) receive(ctx context.Context, pool *pgxpool.Pool, level novelty.Level) (inbox.Counts, error) {
	if err := novelty.SetLevel(ctx, pool, r.user, level); err != nil {
		return inbox.Counts{}, err
	}
	intake := &inbox.Intake{UserID: r.user}
	for _, work := range r.suggested {
		reason := inbox.Reason{Explanation: profile.Explanation{Kind: profile.Seed}, Likeness: &inbox.Likeness{}}
		intake.Findings = append(intake.Findings, inbox.Finding{ProfileID: r.profile, WorkID: work, Reason: reason})
	}
	if err := inbox.Prepare(ctx, pool, novelty.NewChecker(r.suggested), []*inbox.Intake{intake}); err != nil {
		return inbox.Counts{}, err
	}
	if err := postgres.InTx(ctx, pool, func(tx pgx.Tx) error { return inbox.Receive(ctx, tx, []*inbox.Intake{intake}) }); err != nil {
		return inbox.Counts{}, err
	}
	return inbox.Count(ctx, pool, r.user)
}
