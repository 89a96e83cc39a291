package library

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// A Batch is a batch of records from one origin.
type Batch struct {
	// Origin names who said so. A work is news only the first time that an origin serves it.
	Origin string
	Owner  account.UserID
	// File is a fingerprint of the file that the records come from, if they do. Their ids
	// then mean something only within it, and a record is known again by its content.
	// Otherwise a record replaces the origin's earlier one with the same Record.ID.
	File string
	// OnRequest is set if the records were fetched because of some user's interest or upload.
	OnRequest bool
	Items     []Item
}

// An Item is a record, and whether it comes as news or as history.
type Item struct {
	Record paper.Record
	News   bool
}

// An Outcome says what became of an Item.
type Outcome struct {
	Work WorkID
	Change
	News bool   // the work arrived with this item
	Err  error  // why the item was refused
	Key  string // of its record, among those of its origin and owner
}

// A Change says what an item did to the library.
type Change int

// The changes.
const (
	Refused   Change = iota
	Unchanged        // the origin had said just this before
	Updated          // the library had the work, and now has more or newer about it
	Added
)

// AfterStep is called in the transaction that has stored some items, from the first on, so that what follows from them
// commits with them. It holds the identity lock, and is called again for the same items if the transaction is run again.
type AfterStep func(tx pgx.Tx, first int, outcomes []Outcome) error

// Store adds records to the library, indexes them, and logs their news. It returns an outcome for each item, in order.
// It commits in short steps, so an error may leave some stored, but storing them again changes nothing. after may be nil.
func Store(ctx context.Context, db postgres.DB, d Batch, after AfterStep) ([]Outcome, error) {
	outcomes := make([]Outcome, len(d.Items))
	entries := entriesOf(d, outcomes)
	if err := findStored(ctx, db, d, entries); err != nil {
		return nil, err
	}
	preparing, stop := context.WithCancel(ctx)
	defer stop()
	for s := range prepareSteps(preparing, entries) {
		if err := write(ctx, db, s.analyses, func(w *writer) error {
			w.onRequest = d.OnRequest
			err := w.store(ctx, d, entries[s.first:s.end], outcomes[s.first:s.end])
			if err != nil || after == nil {
				return err
			}
			return after(w, s.first, outcomes[s.first:s.end])
		}); err != nil {
			return nil, err
		}
	}
	// Later steps may have moved the records of earlier ones.
	if err := findStored(ctx, db, d, entries); err != nil {
		return nil, err
	}
	for i, e := range entries {
		if e != nil {
			outcomes[i].Work = e.work
		}
	}
	return outcomes, ctx.Err()
}

// A step is as many entries as one transaction takes.
type step struct {
	first, end int
	analyses   *analyses
}

// prepareSteps analyses each step's entries while Postgres takes in the step before.
func prepareSteps(ctx context.Context, entries []*entry) <-chan step {
	// An entry can come again in a later step, when the writer may have it. Only its first appearance is prepared.
	changed := map[*entry]bool{}
	for _, e := range keepChanged(entries) {
		changed[e] = true
	}
	steps := make(chan step)
	go func() {
		defer close(steps)
		for first := 0; first < len(entries); {
			s := step{first: first, end: first, analyses: newAnalyses()}
			for effort := 0; s.end < len(entries); s.end++ {
				e := entries[s.end]
				if !changed[e] {
					continue
				}
				effort += effortOf(e.Record)
				if effort > stepEffort && len(s.analyses.texts) > 0 {
					break
				}
				delete(changed, e)
				e.readTraits()
				s.analyses.add([]view{viewOf(digestedRecord{e.Record, e.digest})})
			}
			select {
			case steps <- s:
				first = s.end
			case <-ctx.Done():
				return
			}
		}
	}()
	return steps
}

// store stores the entries that say something new, and sets the outcomes of all that are not refused.
func (w *writer) store(ctx context.Context, d Batch, entries []*entry, outcomes []Outcome) error {
	if err := findStored(ctx, w, d, entries); err != nil {
		return err
	}
	changed := keepChanged(entries)
	if err := w.storeEntries(ctx, d, changed); err != nil {
		return err
	}
	// Later entries may have moved the records of earlier ones.
	if err := findStored(ctx, w, d, entries); err != nil {
		return err
	}
	for i, e := range entries {
		switch {
		case len(changed) > 0 && changed[0] == e:
			outcomes[i], changed = e.outcome(d.File != ""), changed[1:]
		case e != nil:
			outcomes[i] = Outcome{Work: e.work, Change: Unchanged, Key: e.key}
		}
	}
	return nil
}

// storeEntries stores entries in as few rounds as it can. A round ends early, which is
// rare, when an entry is a better match for a work than some records that are in it.
func (w *writer) storeEntries(ctx context.Context, d Batch, entries []*entry) error {
	for _, e := range entries {
		e.readTraits()
	}
	for len(entries) > 0 {
		placer, err := loadRecordPlacer(ctx, w, d.Origin, d.Owner, entries)
		if err != nil {
			return err
		}
		placed, displaced := placer.placeSome(entries)
		if err := w.storePlaced(ctx, d, placer.registry, entries[:placed]); err != nil || displaced == nil {
			return err
		}
		if err := w.displace(ctx, displaced); err != nil {
			return err
		}
		entries = entries[placed:]
		if err := findStored(ctx, w, d, entries); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) storePlaced(ctx context.Context, d Batch, r *registry, entries []*entry) error {
	touched, err := r.save(ctx, w)
	if err != nil {
		return err
	}
	var news, guessedNews []WorkID
	var updates []paper.Update
	for _, e := range entries {
		e.work = r.survivor(e.work)
		touched = append(touched, e.work)
		updates = append(updates, e.Record.Updates...)
		switch isNews := e.News && e.newToOrigin; {
		case isNews && e.guessed:
			guessedNews = append(guessedNews, e.work)
		case isNews:
			news = append(news, e.work)
		}
	}
	if err := writeRecords(ctx, w, d, entries); err != nil {
		return fmt.Errorf("store records: %w", err)
	}
	if d.Owner == Public {
		updated, err := storeUpdates(ctx, w, updates)
		if err != nil {
			return err
		}
		touched = append(touched, updated...)
	}
	if err := w.index(ctx, touched); err != nil {
		return err
	}
	// A work that is news already is not logged again for a second source's copy. But a record that only a guess
	// ties to it may well be another paper, so then the work is matched again in full.
	if err := addArrivals(ctx, w, d.Owner, news, ""); err != nil {
		return err
	}
	return addArrivals(ctx, w, d.Owner, guessedNews, textAdded)
}
