package library

import (
	"context"
	"fmt"
	"slices"

	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
)

// Split moves some public records of a work into a new work, at an admin's request, and returns the new work.
// No rule joins the two again. It returns postgres.ErrNotFound if the work has no such records.
func Split(ctx context.Context, db postgres.DB, work WorkID, leaving []RecordID) (part WorkID, err error) {
	err = write(ctx, db, newAnalyses(), func(w *writer) error {
		whole, err := publicWork(ctx, w, work)
		if err != nil {
			return err
		}
		present, err := postgres.Column[RecordID](ctx, w, `SELECT id FROM records WHERE work_id = $1 AND owner_id IS NULL`, whole)
		if err != nil {
			return err
		}
		if len(leaving) == 0 || slices.ContainsFunc(leaving, func(id RecordID) bool { return !slices.Contains(present, id) }) {
			return postgres.ErrNotFound
		}
		if !slices.ContainsFunc(present, func(id RecordID) bool { return !slices.Contains(leaving, id) }) {
			return invalid.Input("This is the work's only version, so there is nothing to split it from.")
		}
		halves, err := w.split(ctx, whole, func(k *knownRecord) bool { return slices.Contains(leaving, k.ID) })
		if err != nil {
			return err
		}
		part = halves.leaving
		return w.keepApart(ctx, halves)
	})
	return part, err
}

// UndoMerge takes back an admin's merge, and leaves any later ones. It returns the work that had been merged away.
func UndoMerge(ctx context.Context, db postgres.DB, id MergeID) (part WorkID, err error) {
	err = write(ctx, db, newAnalyses(), func(w *writer) error {
		wrong, err := postgres.One[merge](ctx, w, `SELECT `+mergeColumns+` FROM merges WHERE id = $1 AND by_admin`, id)
		if err != nil {
			return err
		}
		if err := w.undoKeepingLater(ctx, wrong); err != nil {
			return err
		}
		h, err := w.halvesOf(ctx, wrong)
		if err != nil {
			return err
		}
		if err := w.finishSplit(ctx, h); err != nil {
			return err
		}
		part = h.leaving
		return w.keepApart(ctx, h)
	})
	return part, err
}

// undoKeepingLater undoes one merge of a work that may have had later ones. Those are undone first, and made again afterwards.
func (w *writer) undoKeepingLater(ctx context.Context, wrong merge) error {
	whole, err := publicWork(ctx, w, wrong.Survivor)
	if err != nil {
		return err
	}
	last, err := postgres.One[merge](ctx, w, lastMergeSQL, whole)
	if err != nil {
		return err
	}
	if err := w.undo(ctx, last); err != nil || last.ID == wrong.ID {
		return err
	}
	holder, err := publicWork(ctx, w, wrong.Survivor)
	if err != nil {
		return err
	}
	if err := w.undoKeepingLater(ctx, wrong); err != nil {
		return err
	}
	survivor, loser := last.Survivor, last.Loser
	if holder == survivor {
		survivor, err = w.partnerOf(ctx, loser, wrong, last)
	} else {
		loser, err = w.partnerOf(ctx, survivor, wrong, last)
	}
	if err == nil {
		_, err = w.rejoin(ctx, last, survivor, loser)
	}
	return err
}

// halvesOf returns the present ids of the two works of a merge that has been undone.
func (w *writer) halvesOf(ctx context.Context, undone merge) (halves, error) {
	works, err := CurrentIDs(ctx, w, []WorkID{undone.Survivor, undone.Loser})
	if err != nil {
		return halves{}, err
	}
	return halves{works[0], works[1]}, nil
}

// partnerOf returns the half of an undone merge that a later merge is to join with work again. If an admin made the
// later merge, that is the half that kept the id. If a rule did, it is the half that is more like work.
func (w *writer) partnerOf(ctx context.Context, work WorkID, undone, later merge) (WorkID, error) {
	h, err := w.halvesOf(ctx, undone)
	if err != nil || later.ByAdmin {
		return h.staying, err
	}
	records := map[WorkID][]*knownRecord{}
	for _, id := range []WorkID{work, h.staying, h.leaving} {
		own, err := recordsOf(ctx, w, id)
		if err != nil {
			return 0, err
		}
		for i := range own {
			records[id] = append(records[id], &own[i])
		}
	}
	if bestLikeness(records[work], records[h.leaving]).Compare(bestLikeness(records[work], records[h.staying])) > 0 {
		return h.leaving, nil
	}
	return h.staying, nil
}

// halves are the works that a split leaves. One is 0 if all records are in the other.
type halves struct{ staying, leaving WorkID }

// split parts a work's public records, which must not all go one way.
func (w *writer) split(ctx context.Context, whole WorkID, leaves func(*knownRecord) bool) (halves, error) {
	h, err := w.separate(ctx, whole, leaves)
	if err != nil {
		return h, fmt.Errorf("split work %d: %w", whole, err)
	}
	return h, w.finishSplit(ctx, h)
}

// separate undoes a work's merges, the last first, until each piece goes one way. Pieces that go the same way are merged again.
func (w *writer) separate(ctx context.Context, work WorkID, leaves func(*knownRecord) bool) (halves, error) {
	records, err := recordsOf(ctx, w, work)
	if err != nil {
		return halves{}, err
	}
	leaving, staying := divideByPublicRecords(records, leaves)
	switch {
	case !slices.ContainsFunc(leaving, (*knownRecord).isPublic):
		return halves{staying: work}, nil
	case !slices.ContainsFunc(staying, (*knownRecord).isPublic):
		return halves{leaving: work}, nil
	}
	merges, err := postgres.All[merge](ctx, w, lastMergeSQL, work)
	if err != nil {
		return halves{}, err
	}
	if len(merges) == 0 {
		return w.detach(ctx, work, leaving, staying)
	}

	last := merges[0]
	if err := w.undo(ctx, last); err != nil {
		return halves{}, err
	}
	ofSurvivor, err := w.separate(ctx, last.Survivor, leaves)
	if err != nil {
		return halves{}, err
	}
	ofLoser, err := w.separate(ctx, last.Loser, leaves)
	if err != nil {
		return halves{}, err
	}
	var h halves
	if h.staying, err = w.rejoin(ctx, last, ofSurvivor.staying, ofLoser.staying); err != nil {
		return h, err
	}
	h.leaving, err = w.rejoin(ctx, last, ofSurvivor.leaving, ofLoser.leaving)
	return h, err
}

// rejoin makes a merge again between what is left of its two works, and returns the whole.
func (w *writer) rejoin(ctx context.Context, m merge, survivor, loser WorkID) (WorkID, error) {
	if survivor == 0 || loser == 0 {
		return max(survivor, loser), nil
	}
	if err := postgres.Exec(ctx, w, `SELECT merge_works($1, $2, $3)`, loser, survivor, m.ByAdmin); err != nil {
		return 0, fmt.Errorf("merge work %d into %d again: %w", loser, survivor, err)
	}
	return survivor, w.noteMergedTitles(ctx, loser, m.LoserTitle, m.SurvivorTitle)
}

// finishSplit indexes both works, and has the references to them linked again.
func (w *writer) finishSplit(ctx context.Context, h halves) error {
	w.unfinished = true
	if err := w.rebuild(ctx, []WorkID{h.staying, h.leaving}); err != nil {
		return fmt.Errorf("index the parts of work %d: %w", h.staying, err)
	}
	if err := postgres.Exec(ctx, w, `INSERT INTO splits (rest_id, part_id) VALUES ($1, $2)`, h.staying, h.leaving); err != nil {
		return fmt.Errorf("record the split of work %d: %w", h.staying, err)
	}
	// Each reader may know something else of either, so there are no earlier facts.
	return w.appendEvents(ctx, []event{{Work: h.staying, Cause: newFact}, {Work: h.leaving, Cause: newFact}})
}

// keepApart records that an admin has split two works, and closes the reports that asked for it.
func (w *writer) keepApart(ctx context.Context, h halves) error {
	return postgres.Exec(ctx, w, `
		WITH settled AS (DELETE FROM identity_reports WHERE work_id IN ($1, $2) AND other_id IS NULL)
		INSERT INTO separations SELECT a.id, b.id FROM works a, works b WHERE a.id IN ($1, $2) AND b.id IN ($1, $2) AND a.id <> b.id
		ON CONFLICT DO NOTHING`, h.staying, h.leaving)
}

// displace splits off public records that a guess had put with others.
func (w *writer) displace(ctx context.Context, records []*knownRecord) error {
	work, err := postgres.Value[WorkID](ctx, w, `SELECT work_id FROM records WHERE origin = $1 AND key = $2 AND owner_id IS NULL`,
		records[0].Origin, records[0].Key)
	if err != nil {
		return fmt.Errorf("find the work of a guessed record: %w", err)
	}
	_, err = w.split(ctx, work, func(k *knownRecord) bool {
		return slices.ContainsFunc(records, func(other *knownRecord) bool { return other.Origin == k.Origin && other.Key == k.Key })
	})
	return err
}
