package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/relevance"
)

type filterTask struct {
	input
	modelOptions
	NoRatings  bool               `help:"The reader never rates."`
	KeepAmount bool               `help:"The reader declines every other amount that is proposed."`
	Appetite   relevance.Appetite `help:"Which way the profiles err." enum:"broad,balanced,best" default:"balanced"`
}

const (
	// A topic's candidates come in this many batches, each standing for a week.
	filterWeeks = 20
	// Readers ask for the share of a week's papers that the baselines send.
	askedShare = 0.06
)

func (t filterTask) Run(ctx context.Context) error {
	grades, err := readGrades(t.Path)
	if err != nil {
		return err
	}
	topics, err := readTopics(t.Path)
	if err != nil {
		return err
	}
	records, err := readPapers(filepath.Join(t.Path, "papers.jsonl"))
	if err != nil {
		return err
	}
	slices.SortStableFunc(records, func(a, b paper.Record) int { return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.ID, b.ID)) })
	ids := make([]string, len(records))
	for i, record := range records {
		ids[i] = record.ID
	}
	completeCandidates(topics, ids)
	r := replay{filterTask: t, grades: grades, records: records, candidates: candidatesOf(topics), delivered: map[string][]string{}}
	for _, group := range sharingCandidates(topics) {
		if err := t.withTestbed(ctx, func(bed testbed) error {
			return r.run(ctx, relevanceSet{testbed: bed, works: map[string]library.WorkID{}, topics: group})
		}); err != nil {
			return err
		}
	}
	if err := t.writeAnswers(func(w io.Writer) { r.write(w, topics) }); err != nil {
		return err
	}
	rows := []string{"method\tF1\tprecision\trecall\tdelivered\twanted", "default\t" + r.cells(topics)}
	return printTable(slices.Concat(rows, baselineRows(filterBaselines, t.Path), []string{modelNote()})...)
}

func candidatesOf(topics []topic) map[string]bool {
	all := map[string]bool{}
	for _, t := range topics {
		for _, id := range t.Candidates {
			all[id] = true
		}
	}
	return all
}

// sharingCandidates groups the topics that have most of their candidates in common. Each group has a library to itself.
func sharingCandidates(topics []topic) (groups [][]topic) {
	const mostOfThem = 0.8
	var pools []map[string]bool
	for _, t := range topics {
		at := slices.IndexFunc(pools, func(pool map[string]bool) bool {
			shared := slices.DeleteFunc(slices.Clone(t.Candidates), func(id string) bool { return !pool[id] })
			return ratio(len(shared), max(len(pool), len(t.Candidates))) >= mostOfThem
		})
		if at < 0 {
			at, groups, pools = len(groups), append(groups, nil), append(pools, candidatesOf([]topic{t}))
		}
		groups[at] = append(groups[at], t)
	}
	return groups
}

// A replay imports the readers' candidates as news, week by week, and runs the matcher on them.
// The readers rate what is delivered, and nothing else.
type replay struct {
	filterTask
	grades map[string]gradedPapers
	// records are all of the set's, oldest first. Those that are no topic's candidates are history.
	records    []paper.Record
	candidates map[string]bool
	delivered  map[string][]string // by topic
}

func (r replay) run(ctx context.Context, set relevanceSet) error {
	own := candidatesOf(set.topics)
	var history, stream []paper.Record
	for _, record := range r.records {
		if own[record.ID] {
			stream = append(stream, record)
		}
		isSeed := slices.ContainsFunc(set.topics, func(t topic) bool { return slices.Contains(t.Seeds, record.ID) })
		if isSeed || !r.candidates[record.ID] {
			history = append(history, record)
		}
	}
	if err := r.setUp(ctx, set, history, own, len(stream)); err != nil {
		return err
	}
	// The matcher reads a library's pace from its papers' dates, so they are moved into the weeks that they stand for.
	first := time.Now().AddDate(0, 0, -7*filterWeeks)
	for i := range stream {
		stream[i].Date = paper.DateOf(first.AddDate(0, 0, i*7*filterWeeks/len(stream)))
	}
	for week := range filterWeeks {
		if err := r.week(ctx, set, stream[len(stream)*week/filterWeeks:len(stream)*(week+1)/filterWeeks]); err != nil {
			return fmt.Errorf("week %d: %w", week+1, err)
		}
	}
	return nil
}

// setUp stores the history and adds the readers. A seed that is also in the stream is stored as a look-up
// would store it, so that it can still be news to another reader.
func (r replay) setUp(ctx context.Context, set relevanceSet, history []paper.Record, streamed map[string]bool, streamSize int) error {
	lookedUp := library.Batch{Origin: "look-up", OnRequest: true}
	var rest []paper.Record
	for _, record := range history {
		if streamed[record.ID] {
			lookedUp.Items = append(lookedUp.Items, library.Item{Record: record})
		} else {
			rest = append(rest, record)
		}
	}
	works, err := importRecords(ctx, set.pool, rest, true)
	if err != nil {
		return err
	}
	for i, work := range works {
		set.works[rest[i].ID] = work
	}
	outcomes, err := library.Store(ctx, set.pool, lookedUp, nil)
	if err != nil {
		return err
	}
	for i, outcome := range outcomes {
		set.works[lookedUp.Items[i].Record.ID] = outcome.Work
	}
	if err := set.addReaders(ctx, fromSeeds); err != nil {
		return err
	}
	amount := min(askedShare*float64(max(streamSize, 1))/filterWeeks, relevance.MaxAmount)
	settings := relevance.Settings{Method: relevance.Default, Amount: amount, Appetite: r.Appetite}
	for _, t := range set.topics {
		if err := relevance.Configure(ctx, set.pool, t.user, t.profile, settings); err != nil {
			return err
		}
	}
	return postgres.Exec(ctx, set.pool, `UPDATE users SET novelty_level = 'off'`)
}

func (r replay) week(ctx context.Context, set relevanceSet, news []paper.Record) error {
	started := time.Now()
	works, err := set.importAndMatch(ctx, news)
	if err != nil {
		return err
	}
	suggestions, err := set.suggestionsSince(ctx, started)
	if err != nil {
		return err
	}
	for _, s := range suggestions {
		t := set.topics[slices.IndexFunc(set.topics, func(t topic) bool { return t.profile == s.ProfileID })]
		// Records of one work are delivered together.
		var delivered, wanted bool
		for i, record := range news {
			if works[i] == s.WorkID && slices.Contains(t.Candidates, record.ID) {
				r.delivered[t.ID] = append(r.delivered[t.ID], record.ID)
				delivered = true
				wanted = wanted || r.grades[t.ID][record.ID] > 0
			}
		}
		if delivered && !r.NoRatings {
			if err := set.rate(ctx, s, wanted); err != nil {
				return err
			}
		}
	}
	if !r.KeepAmount {
		if err := acceptAmounts(ctx, set); err != nil {
			return err
		}
	}
	return set.endWeek(ctx)
}

func acceptAmounts(ctx context.Context, set relevanceSet) error {
	for _, t := range set.topics {
		proposals, err := relevance.ProposedAmounts(ctx, set.pool, t.user)
		if err != nil {
			return err
		}
		for _, p := range proposals {
			if err := relevance.SetAmount(ctx, set.pool, t.user, p.ProfileID, p.Proposed); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r replay) write(w io.Writer, topics []topic) {
	for _, t := range topics {
		for _, id := range r.delivered[t.ID] {
			_, _ = fmt.Fprintf(w, "%s\t%s\n", t.ID, id)
		}
	}
}

// cells returns the means of F1, precision and recall over the topics, and how many papers were delivered and wanted in all.
func (r replay) cells(topics []topic) string {
	var f1, precision, recall float64
	var delivered, wanted int
	for _, t := range topics {
		papers := retrieval{answered: len(r.delivered[t.ID]), labelled: len(r.grades[t.ID])}
		for _, id := range r.delivered[t.ID] {
			papers.right += min(r.grades[t.ID][id], 1)
		}
		f1 += papers.f1()
		precision += papers.precision()
		recall += papers.recall()
		delivered += papers.answered
		wanted += papers.right
	}
	count := float64(len(topics))
	return fmt.Sprintf("%.3f\t%.3f\t%.3f\t%d\t%d", f1/count, precision/count, recall/count, delivered, wanted)
}
