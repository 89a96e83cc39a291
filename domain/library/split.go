package library

import (
	"context"
	"fmt"
	"slices"

	"citewatch/domain/invalid"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// Split makes a new work of one publication of a public work on an admin's word, and returns it. No rule
// joins the two again, and nobody is emailed. It returns postgres.ErrNotFound if there is no such publication.
func Split(ctx context.Context, db postgres.DB, work WorkID, publication PublicationID) (part WorkID, err error) {
	err = write(ctx, db, newAnalyses(), func(w *writer) error {
		rest, err := publicWork(ctx, w, work)
		if err != nil {
			return err
		}
		publications, err := Publications(ctx, w, Public, rest)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(publications, func(p Publication) bool { return p.ID == publication })
		switch {
		case at < 0:
			return postgres.ErrNotFound
		case len(publications) == 1:
			return invalid.Input("This is the work's only version, so there is nothing to split it from.")
		}
		if part, err = w.detach(ctx, rest, func(k *knownRecord) bool { return slices.Contains(publications[at].recordIDs, k.ID) }); err != nil {
			return err
		}
		return postgres.Exec(ctx, w, `INSERT INTO separations VALUES ($1, $2), ($2, $1)`, rest, part)
	})
	return part, err
}

// displace makes a new work of public records that a guess had put with others.
func (w *writer) displace(ctx context.Context, records []*knownRecord) error {
	work, err := postgres.Value[WorkID](ctx, w, `SELECT work_id FROM records WHERE origin = $1 AND key = $2 AND owner_id IS NULL`,
		records[0].Origin, records[0].Key)
	if err != nil {
		return err
	}
	_, err = w.detach(ctx, work, func(k *knownRecord) bool {
		return slices.ContainsFunc(records, func(other *knownRecord) bool { return other.Origin == k.Origin && other.Key == k.Key })
	})
	return err
}

// detach moves some public records of a work to a new one, with all that belongs to them.
func (w *writer) detach(ctx context.Context, rest WorkID, leaves func(*knownRecord) bool) (WorkID, error) {
	records, err := postgres.All[knownRecord](ctx, w, `SELECT `+knownColumns+` FROM records r WHERE work_id = $1`, rest)
	if err != nil {
		return 0, err
	}
	leaving, staying := takeSides(records, leaves)
	var ids []recordID
	for _, k := range leaving {
		ids = append(ids, k.ID)
	}
	part, err := postgres.Value[WorkID](ctx, w, `
		WITH part AS (INSERT INTO works (id, vouched) SELECT nextval('work_ids'), vouched FROM works WHERE id = $1 RETURNING id),
		     records AS (UPDATE records SET work_id = (TABLE part) WHERE id = ANY ($2)),
		     keys AS (UPDATE work_keys SET work_id = (TABLE part) WHERE work_id = $1 AND key = ANY ($3))
		TABLE part`, rest, ids, leavingKeys(leaving, staying))
	if err != nil {
		return 0, fmt.Errorf("split work %d: %w", rest, err)
	}
	if err := w.relink(ctx, rest, part); err != nil {
		return 0, fmt.Errorf("index the parts of work %d: %w", rest, err)
	}
	return part, postgres.Exec(ctx, w, `SELECT split_work($1, $2)`, rest, part)
}

// relink indexes both parts of a work, and has each reference to it find its own part.
func (w *writer) relink(ctx context.Context, rest, part WorkID) error {
	citing, err := w.Exec(ctx, `
		WITH wordings AS (DELETE FROM work_keys WHERE work_id = $1 AND starts_with(key, $2)),
		     sketches AS (DELETE FROM sketches WHERE work_id = $1),
		     citing AS (DELETE FROM citations WHERE cited_id = $1 RETURNING paper_id)
		INSERT INTO unlinked_references (paper_id, position) SELECT paper_id, 0 FROM citing
		ON CONFLICT (paper_id) DO UPDATE SET position = 0`, rest, wordingKeyPrefix)
	if err != nil {
		return err
	}
	w.unfinished = w.unfinished || citing.RowsAffected() > 0
	return w.rebuild(ctx, []WorkID{rest, part})
}

// takeSides parts the public records by leaves, and puts each private one with those that it is more like.
func takeSides(records []knownRecord, leaves func(*knownRecord) bool) (leaving, staying []*knownRecord) {
	var private []*knownRecord
	for i := range records {
		switch k := &records[i]; {
		case k.Owner != Public:
			private = append(private, k)
		case leaves(k):
			leaving = append(leaving, k)
		default:
			staying = append(staying, k)
		}
	}
	publicLeaving, publicStaying := leaving, staying
	for _, k := range private {
		_, toLeave := closest(k.traits(), publicLeaving)
		if _, toStay := closest(k.traits(), publicStaying); toLeave.Compare(toStay) > 0 {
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

// claimsOf ranks the records' claims to their keys: by a public record above a private
// one, and then to its surest identifier above its other keys above those that it declares.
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
