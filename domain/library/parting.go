package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// A parting makes one work two. It is one step of a split.
type parting struct {
	// rest keeps the joint work's id, and part is the work that is made.
	rest, part WorkID
	// undone is the merge that this takes back, or 0 for records that joined one by one.
	undone        MergeID
	togetherSince time.Time
	// The leaving records go to part, and so do the keys.
	leaving, staying []*knownRecord
	keys             []string
	// unrecorded is set if the two were merged without a note of what belonged to which.
	unrecorded bool
}

// part carries out a parting. What users did to the joint work goes to the side whose title they were shown.
func (w *writer) part(ctx context.Context, p parting) error {
	shown := p.rest
	if slices.Contains(p.leaving, shownRecord(slices.Concat(p.leaving, p.staying))) {
		shown = p.part
	}
	if p.unrecorded {
		shown = 0 // both sides get it
	}
	var records []RecordID
	for _, k := range p.leaving {
		records = append(records, k.ID)
	}
	if err := postgres.Exec(ctx, w, `SELECT part_works($1, $2, nullif($3::bigint, 0), $4, nullif($5::bigint, 0), $6, $7)`,
		p.rest, p.part, p.undone, p.togetherSince, shown, records, p.keys); err != nil {
		return fmt.Errorf("part work %d from %d: %w", p.part, p.rest, err)
	}
	return nil
}

// shownRecord returns the public record that gives a work its title, or nil.
func shownRecord(records []*knownRecord) (shown *knownRecord) {
	for _, k := range records {
		if k.isPublic() && (shown == nil || k.outranks(shown)) {
			shown = k
		}
	}
	return shown
}

// outranks reports whether a record's fields are shown rather than another's: by rankOf, and then the newer.
func (k *knownRecord) outranks(other *knownRecord) bool {
	return cmp.Or(cmp.Compare(rankOf(other.Head), rankOf(k.Head)), cmp.Compare(k.ID, other.ID)) > 0
}

// A recordOrKey names a record of a work or, if it has only a Key, one of the work's keys.
type recordOrKey struct {
	Owner       account.UserID
	Origin, Key string
}

// holdersBefore returns which of a merge's two works had each record and each key.
func holdersBefore(ctx context.Context, db postgres.DB, id MergeID) (map[recordOrKey]WorkID, error) {
	rows, err := postgres.All[struct {
		recordOrKey
		Work WorkID
	}](ctx, db, `
		SELECT CASE table_name WHEN 'records' THEN coalesce(user_id, 0) ELSE 0 END AS owner, coalesce(content->>'origin', '') AS origin,
		       content->>'key' AS key, (content->'work_id')::bigint AS work
		FROM merged_rows WHERE merge_id = $1 AND table_name IN ('records', 'work_keys') ORDER BY user_id NULLS LAST`, id)
	if err != nil {
		return nil, fmt.Errorf("read what merge %d moved: %w", id, err)
	}
	holders := make(map[recordOrKey]WorkID, len(rows))
	for _, row := range rows {
		holders[row.recordOrKey] = row.Work
	}
	return holders, nil
}

// undo gives a merge's loser back all that it had. A record that has come since goes to the work that has its
// identifier, or else to the one that it is more like.
func (w *writer) undo(ctx context.Context, m merge) error {
	holders, err := holdersBefore(ctx, w, m.ID)
	if err != nil {
		return err
	}
	records, err := recordsOf(ctx, w, m.Survivor)
	if err != nil {
		return err
	}
	p := parting{rest: m.Survivor, part: m.Loser, undone: m.ID, togetherSince: m.MergedAt}
	p.leaving, p.staying = divideRecords(records, func(k *knownRecord) (leaves, known bool) {
		holder := holders[recordOrKey{k.Owner, k.Origin, k.Key}]
		for _, id := range ownIDs(k.Head) {
			holder = cmp.Or(holder, holders[recordOrKey{Key: string(id)}])
		}
		return holder == m.Loser, holder != 0
	})
	p.keys = slices.DeleteFunc(leavingKeys(p.leaving, p.staying), func(key string) bool { return holders[recordOrKey{Key: key}] != 0 })
	for b, holder := range holders {
		if b.Origin == "" && holder == m.Loser {
			p.keys = append(p.keys, b.Key)
		}
	}
	return w.part(ctx, p)
}

// detach parts records that joined a work one by one, with no merge to undo. The work's id, and so its address,
// stays with the side that has its first record.
func (w *writer) detach(ctx context.Context, work WorkID, leaving, staying []*knownRecord) (halves, error) {
	p := parting{rest: work, leaving: leaving, staying: staying}
	// The first release noted of a merge only where the old address led.
	merged, err := postgres.One[struct {
		OldID     WorkID
		RecordKey string
	}](ctx, w, `
		SELECT old_id, record_key FROM work_redirects r WHERE work_id = $1 AND NOT EXISTS (SELECT FROM merges WHERE loser_id = old_id)
		AND EXISTS (SELECT FROM records WHERE (work_id, key) = (r.work_id, r.record_key) AND owner_id IS NULL)
		ORDER BY old_id DESC LIMIT 1`, work)
	if err != nil && !errors.Is(err, postgres.ErrNotFound) {
		return halves{}, fmt.Errorf("look for an old merge into work %d: %w", work, err)
	}
	p.part, p.unrecorded = merged.OldID, err == nil
	firstLeaves := byFirstStored(firstPublicRecord(leaving), firstPublicRecord(staying)) < 0
	if p.unrecorded {
		firstLeaves = slices.ContainsFunc(staying, func(k *knownRecord) bool { return k.Key == merged.RecordKey })
	} else if p.part, err = postgres.Value[WorkID](ctx, w, `SELECT nextval('work_ids')`); err != nil {
		return halves{}, err
	}
	h := halves{staying: p.rest, leaving: p.part}
	if firstLeaves {
		p.leaving, p.staying = staying, leaving
		h = halves{staying: p.part, leaving: p.rest}
	}
	p.togetherSince = firstPublicRecord(p.leaving).CameAt
	p.keys = leavingKeys(p.leaving, p.staying)
	return h, w.part(ctx, p)
}

// firstPublicRecord returns the public record that came first.
func firstPublicRecord(records []*knownRecord) *knownRecord {
	return slices.MinFunc(slices.DeleteFunc(slices.Clone(records), func(k *knownRecord) bool { return !k.isPublic() }), byFirstStored)
}

func byFirstStored(a, b *knownRecord) int {
	return cmp.Or(a.CameAt.Compare(b.CameAt), cmp.Compare(a.ID, b.ID))
}

func recordsOf(ctx context.Context, db postgres.DB, work WorkID) ([]knownRecord, error) {
	return postgres.All[knownRecord](ctx, db, `SELECT `+knownColumns+` FROM records r WHERE work_id = $1 ORDER BY id`, work)
}

// divideByPublicRecords parts the public records by leaves, and puts each private one with those that it is more like.
func divideByPublicRecords(records []knownRecord, leaves func(*knownRecord) bool) (leaving, staying []*knownRecord) {
	return divideRecords(records, func(k *knownRecord) (bool, bool) { return k.isPublic() && leaves(k), k.isPublic() })
}

// divideRecords parts the records whose side is known, and puts each of the others with those that it is more like.
func divideRecords(records []knownRecord, side func(*knownRecord) (leaves, known bool)) (leaving, staying []*knownRecord) {
	var undecided []*knownRecord
	for i := range records {
		switch leaves, known := side(&records[i]); {
		case !known:
			undecided = append(undecided, &records[i])
		case leaves:
			leaving = append(leaving, &records[i])
		default:
			staying = append(staying, &records[i])
		}
	}
	knownLeaving, knownStaying := leaving, staying
	for _, k := range undecided {
		_, toLeave := closest(k.traits(), knownLeaving)
		if _, toStay := closest(k.traits(), knownStaying); toLeave.Compare(toStay) > 0 {
			leaving = append(leaving, k)
		} else {
			staying = append(staying, k)
		}
	}
	return leaving, staying
}

// leavingKeys returns the keys to which the leaving records have the better claim.
func leavingKeys(leaving, staying []*knownRecord) []string {
	var keys []string
	theirs := claimsOf(staying)
	for key, claim := range claimsOf(leaving) {
		if claim > theirs[key] {
			keys = append(keys, key)
		}
	}
	return keys
}

// claimsOf says how strong a claim the records have to each of their keys. Any claim by a public record beats any by a
// private one. After that, a record's surest identifier beats its other keys, and those beat the versions that it declares.
func claimsOf(records []*knownRecord) map[string]int {
	claims := map[string]int{}
	for _, k := range records {
		ids := ownIDs(k.Head)
		ranked := [][]string{
			idKeys(k.Head.Versions),
			append(weakKeys(k.Head), idKeys(append(ids, paper.PageID(k.Head.URL)))...),
			idKeys(ids[:min(len(ids), 1)]),
		}
		for rank, keys := range ranked {
			if k.Owner == Public {
				rank += len(ranked)
			}
			for _, key := range keys {
				claims[key] = max(claims[key], rank+1)
			}
		}
	}
	return claims
}
