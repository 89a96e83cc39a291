package library

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// A bibliography is a paper's references on their way to the works that they cite.
type bibliography struct {
	view
	// resumed is set if an earlier step has indexed the paper, and linked its references before position.
	resumed  bool
	position int
	// citedBefore is how many works the paper cited before it changed, or nil if the change is not to be logged.
	citedBefore *int
	// afterSplit is set if a work that it cites has been split.
	afterSplit bool

	// mentions are those that this step links, and last says whether they end the list.
	mentions []*mention
	last     bool
}

// link finds or creates the work behind each reference of some papers, and merges into each paper's work the works
// that were only cited and turn out to be that paper. It links as many references as the step has effort for,
// and notes the rest in unlinked_references.
func (w *writer) link(ctx context.Context, bibliographies []bibliography) error {
	byOwner := map[account.UserID][]bibliography{}
	for i := range bibliographies {
		b := &bibliographies[i]
		b.mentions, b.last = w.takeWithinEffort(w.analyses.mentions(b.view)[b.position:])
		byOwner[b.Owner] = append(byOwner[b.Owner], *b)
	}
	var absorbed []WorkID
	// Public papers go last, because only they can merge a work away from under another view.
	for _, owner := range slices.Backward(slices.Sorted(maps.Keys(byOwner))) {
		grown, err := w.linkAs(ctx, owner, byOwner[owner])
		if err != nil {
			return fmt.Errorf("link references: %w", err)
		}
		absorbed = append(absorbed, grown...)
	}
	if err := w.noteProgress(ctx, bibliographies); err != nil {
		return fmt.Errorf("note how far references are linked: %w", err)
	}
	// Linking may have merged works, private ones with records among them, and their papers must follow.
	return w.index(ctx, absorbed)
}

// takeWithinEffort returns the first of the mentions that the step has effort left for, and whether that is all of them.
func (w *writer) takeWithinEffort(mentions []*mention) ([]*mention, bool) {
	for i, m := range mentions {
		if w.linkingEffort <= 0 {
			return mentions[:i], false
		}
		w.linkingEffort -= referenceEffort(m.Reference)
	}
	return mentions, true
}

// linkAs is link for the bibliographies of one owner. It returns the works that others were merged into.
func (w *writer) linkAs(ctx context.Context, owner account.UserID, bibliographies []bibliography) (absorbed []WorkID, err error) {
	var views []view
	var mentions []*mention
	for _, b := range bibliographies {
		mentions = append(mentions, b.mentions...)
		if !b.resumed {
			views = append(views, b.view)
		}
	}
	placer, err := loadReferencePlacer(ctx, w, owner, views, mentions)
	if err != nil {
		return nil, err
	}
	for _, v := range views {
		placer.placePaper(v)
	}
	for _, m := range mentions {
		m.work = placer.placeMention(m)
	}
	if absorbed, err = placer.save(ctx, w); err != nil {
		return nil, err
	}
	for _, m := range mentions {
		m.work = placer.survivor(m.work)
	}
	return absorbed, w.writeCitations(ctx, owner, bibliographies)
}

// A citationRow is a row of citations.
type citationRow struct {
	PaperID   PaperID
	CitedID   WorkID
	Position  int
	Reference paper.Reference
}

// writeCitations stores one citation for each work that a paper's placed mentions lead to.
func (w *writer) writeCitations(ctx context.Context, owner account.UserID, bibliographies []bibliography) error {
	var rows [][]any
	var descriptions []citedDescription
	for _, b := range bibliographies {
		citations, err := w.takeEarlierCitations(ctx, b)
		if err != nil {
			return err
		}
		places := map[WorkID]int{}
		for place, c := range citations {
			places[c.CitedID] = place
		}
		for i, m := range b.mentions {
			if place, cited := places[m.work]; cited {
				enrich(&citations[place].Reference, m.Reference)
			} else if m.work != 0 && m.work != b.Work {
				places[m.work] = len(citations)
				citations = append(citations, citationRow{b.id, m.work, b.position + i, m.Reference})
			}
		}
		for i, c := range citations {
			rows = append(rows, []any{c.PaperID, c.CitedID, owner == Public, c.Position, c.Reference})
			descriptions = append(descriptions, citedDescription{c.PaperID, c.CitedID, &citations[i].Reference})
		}
	}
	if err := indexCited(ctx, w, owner, descriptions); err != nil {
		return err
	}
	return postgres.Copy(ctx, w, "citations", []string{"paper_id", "cited_id", "public", "position", "reference"}, rows)
}

// takeEarlierCitations deletes and returns what earlier steps have stored for the works that a bibliography now mentions again.
func (w *writer) takeEarlierCitations(ctx context.Context, b bibliography) ([]citationRow, error) {
	if !b.resumed {
		return nil, nil
	}
	works := make([]WorkID, len(b.mentions))
	for i, m := range b.mentions {
		works[i] = m.work
	}
	return postgres.All[citationRow](ctx, w, `
		DELETE FROM citations WHERE paper_id = $1 AND cited_id = ANY ($2) RETURNING paper_id, cited_id, position, reference`, b.id, works)
}
