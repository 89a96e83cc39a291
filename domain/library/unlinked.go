package library

import (
	"context"
	"fmt"
	"slices"

	"citewatch/domain/postgres"
)

// An unlinkedRow is a row of unlinked_references.
type unlinkedRow struct {
	PaperID     PaperID
	Position    int
	CitedBefore *int
	AfterSplit  bool
}

// linkRest goes on with the bibliographies that earlier steps have left unfinished.
func (w *writer) linkRest(ctx context.Context) error {
	const papersAtOnce = 20
	waiting, err := postgres.All[unlinkedRow](ctx, w, `SELECT * FROM unlinked_references ORDER BY paper_id LIMIT $1`, papersAtOnce)
	if err != nil || len(waiting) == 0 {
		return err
	}
	papers := make([]PaperID, len(waiting))
	for i, u := range waiting {
		papers[i] = u.PaperID
	}
	views, err := viewsOf(ctx, w, papers)
	if err != nil {
		return err
	}
	if err := w.analyses.require(views); err != nil {
		return err
	}
	// Whatever is still unlinked after this step is noted anew.
	if err := postgres.Exec(ctx, w, `DELETE FROM unlinked_references WHERE paper_id = ANY ($1)`, papers); err != nil {
		return err
	}
	bibliographies := make([]bibliography, len(views))
	for i, v := range views {
		u := waiting[slices.Index(papers, v.id)]
		bibliographies[i] = bibliography{
			view:        v,
			resumed:     true,
			position:    min(u.Position, len(v.record.References)),
			citedBefore: u.CitedBefore,
			afterSplit:  u.AfterSplit,
		}
	}
	return w.link(ctx, bibliographies)
}

// noteProgress stores where the unfinished bibliographies go on, and logs what the finished ones have changed.
func (w *writer) noteProgress(ctx context.Context, bibliographies []bibliography) error {
	var unfinished []unlinkedRow
	finished := map[PaperID]bibliography{}
	var papers []PaperID
	var events []event
	for _, b := range bibliographies {
		switch {
		case !b.last:
			unfinished = append(unfinished, unlinkedRow{b.id, b.position + len(b.mentions), b.citedBefore, b.afterSplit})
		case b.afterSplit:
			events = append(events, event{Work: b.Work, Audience: b.Owner, Cause: relinked})
		case b.citedBefore != nil && len(b.record.References) > 0:
			finished[b.id] = b
			papers = append(papers, b.id)
		}
	}
	if len(unfinished) > 0 {
		w.unfinished = true
		// A private paper may just have been merged away.
		if err := postgres.Exec(ctx, w, `
			INSERT INTO unlinked_references SELECT "PaperID", "Position", "CitedBefore", "AfterSplit"
			FROM json_to_recordset($1) u ("PaperID" bigint, "Position" int, "CitedBefore" int, "AfterSplit" boolean)
			JOIN papers ON id = "PaperID"`, unfinished); err != nil {
			return err
		}
	}
	if len(papers) == 0 {
		return w.appendEvents(ctx, events)
	}
	counts, err := postgres.All[struct {
		PaperID PaperID
		Cited   int
	}](ctx, w, `SELECT paper_id, count(*) AS cited FROM citations WHERE paper_id = ANY ($1) GROUP BY paper_id`, papers)
	if err != nil {
		return fmt.Errorf("count citations: %w", err)
	}
	for _, count := range counts {
		switch b := finished[count.PaperID]; {
		case grewMuch(*b.citedBefore, count.Cited):
			events = append(events, event{Work: b.Work, Audience: b.Owner, Cause: referencesAdded})
		case b.resumed:
			events = append(events, event{Work: b.Work, Audience: b.Owner, Cause: revised})
		}
	}
	return w.appendEvents(ctx, events)
}
