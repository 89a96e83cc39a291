package library

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// An entry is an Item on its way into the library.
type entry struct {
	Item
	key    string // tells its record from the others of its origin and owner
	digest []byte
	work   WorkID
	traits *paper.Traits
	// filed are the blocks under which its record is stored, and sought those in which records like it are looked for.
	filed, sought []paper.Block
	stored        bool // a record with this key is already there
	unchanged     bool // and says the same
	newToLibrary  bool // no record had told of its work
	newToOrigin   bool // no record from its origin had
	guessed       bool // only a guess ties it to its work
}

// newEntry cleans an item's record and gives it its key. file is the fingerprint of the file that it comes from, or "".
func newEntry(item Item, file string) *entry {
	e := &entry{Item: item}
	e.Record = e.Record.Clean()
	e.key = e.Record.ID
	if knownByContent := file != "" || e.key == "" || len(e.key) > maxKeyBytes; knownByContent {
		e.key = hex.EncodeToString(digestOf(e.Record))
	}
	// The ids by which a file's records cite each other mean something only within that file. A DOI needs no file.
	if id := paper.ParseAs(paper.DOI, e.Record.ID); id != "" && id.Value() == e.Record.DOI {
		e.Record.ID = ""
	}
	e.Record.ID = localKey(file, e.Record.ID)
	for i, ref := range e.Record.References {
		if paper.ParseAs(paper.DOI, ref.ID) == "" {
			e.Record.References[i].ID = localKey(file, ref.ID)
		}
	}
	e.digest = digestOf(e.Record)
	return e
}

// findStored notes the work of each entry's stored record, if it has one, and whether that says the same.
func findStored(ctx context.Context, db postgres.DB, d Batch, entries []*entry) error {
	keys := make([]string, 0, len(entries))
	byKey := make(map[string]*entry, len(entries))
	for _, e := range entries {
		if e != nil {
			keys = append(keys, e.key)
			byKey[e.key] = e
			e.work, e.unchanged = 0, false
		}
	}
	var key string
	var digest []byte
	var work WorkID
	rows, _ := db.Query(ctx, `
		SELECT key, digest, work_id FROM records WHERE origin = $1 AND key = ANY ($2) AND coalesce(owner_id, 0) = $3`,
		d.Origin, keys, d.Owner)
	if _, err := pgx.ForEachRow(rows, []any{&key, &digest, &work}, func() error {
		e := byKey[key]
		e.work, e.unchanged = work, bytes.Equal(digest, e.digest)
		return nil
	}); err != nil {
		return fmt.Errorf("find stored records: %w", err)
	}
	return nil
}

// keepChanged returns, once each and in order, the entries that say something new. It sets their stored field.
func keepChanged(entries []*entry) []*entry {
	var changed []*entry
	done := map[*entry]bool{nil: true}
	for _, e := range entries {
		if !done[e] && !e.unchanged {
			done[e] = true
			e.stored = e.work != 0
			changed = append(changed, e)
		}
	}
	return changed
}

// entriesOf returns the entry of each item, or nil with the reason in its outcome. Items with one key share an entry.
func entriesOf(d Batch, outcomes []Outcome) []*entry {
	entries := make([]*entry, len(d.Items))
	byKey := map[string]*entry{}
	for i, item := range d.Items {
		e := newEntry(item, d.File)
		outcomes[i].Err = checkLimits(e.Record)
		if outcomes[i].Err != nil {
			continue
		}
		if earlier := byKey[e.key]; earlier != nil {
			// The last version of a record is stored, but its first appearance decides whether it is news.
			earlier.Record, earlier.digest = e.Record, e.digest
			e = earlier
		}
		entries[i], byKey[e.key] = e, e
	}
	return entries
}

// readTraits readies an entry to be compared with others.
func (e *entry) readTraits() {
	if e.traits == nil {
		e.traits = paper.TraitsOf(e.Record)
		e.filed, e.sought = e.traits.Blocks()
	}
}

// outcome says what storing a changed entry did.
func (e *entry) outcome(fromFile bool) Outcome {
	outcome := Outcome{Work: e.work, Change: Updated, Key: e.key, News: e.News && e.newToOrigin}
	switch {
	case e.newToLibrary:
		outcome.Change = Added
	case e.stored && fromFile:
		outcome.Change = Unchanged // only its file's fingerprint is new
	}
	return outcome
}
