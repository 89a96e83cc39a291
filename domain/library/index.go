package library

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"citewatch/domain/postgres"
)

// An indexedPaper is a paper as it was before it is indexed again.
type indexedPaper struct {
	viewKey
	ID           PaperID
	Digest       []byte
	Facts        []Fact
	Stems, Cited int // how many it has, and how many works it cites
}

// indexedColumns are those of an indexedPaper, from papers p.
const indexedColumns = `work_id AS work, coalesce(owner_id, 0) AS owner, id, digest, facts,
	coalesce((SELECT cardinality(stems) FROM paper_terms WHERE paper_id = p.id), 0) AS stems,
	(SELECT count(*) FROM citations WHERE paper_id = p.id) AS cited`

// index brings the works' papers in line with their records, and logs what has changed.
func (w *writer) index(ctx context.Context, works []WorkID) error {
	return w.indexPapers(ctx, works, false)
}

// rebuild makes the works' papers anew, even if their records are the same. It logs nothing, and so causes no email.
func (w *writer) rebuild(ctx context.Context, works []WorkID) error {
	return w.indexPapers(ctx, works, true)
}

func (w *writer) indexPapers(ctx context.Context, works []WorkID, rebuilding bool) error {
	if len(works) == 0 {
		return nil
	}
	changed, earlier, err := w.changedViews(ctx, works, rebuilding)
	if err != nil {
		return err
	}
	if err := w.analyses.require(changed); err != nil {
		return err
	}
	if err := w.replacePapers(ctx, earlier, changed); err != nil {
		return fmt.Errorf("index papers: %w", err)
	}
	bibliographies := make([]bibliography, len(changed))
	var events []event
	var described []WorkID
	for i, v := range changed {
		bibliographies[i].view = v
		if rebuilding {
			continue
		}
		old := earlier[v.viewKey]
		bibliographies[i].citedBefore = new(old.Cited)
		events = append(events, w.changesOf(v, old)...)
		if isFirstPublicPaper := v.Owner == Public && old.ID == 0; isFirstPublicPaper {
			described = append(described, v.Work)
		}
	}
	if err := w.appendEvents(ctx, events); err != nil {
		return err
	}
	if err := w.reviseCiting(ctx, described); err != nil {
		return err
	}
	return w.link(ctx, bibliographies)
}

// changedViews returns the views whose papers are to be written, and the papers that are to go.
func (w *writer) changedViews(ctx context.Context, works []WorkID, all bool) (changed []view, outdated map[viewKey]indexedPaper, err error) {
	views, err := loadViews(ctx, w, works)
	if err != nil {
		return nil, nil, err
	}
	papers, err := postgres.All[indexedPaper](ctx, w, `SELECT `+indexedColumns+` FROM papers p WHERE work_id = ANY ($1)`, works)
	if err != nil {
		return nil, nil, fmt.Errorf("read the indexed papers: %w", err)
	}
	outdated = make(map[viewKey]indexedPaper, len(papers))
	for _, p := range papers {
		outdated[p.viewKey] = p
	}
	for _, v := range views {
		old := outdated[v.viewKey]
		if !all && bytes.Equal(old.Digest, v.digest) {
			delete(outdated, v.viewKey)
			continue
		}
		// A public paper has its work's id. A private one keeps its own, or gets a new one.
		v.id = max(v.id, old.ID)
		if v.id == 0 {
			if v.id, err = postgres.Value[PaperID](ctx, w, `SELECT nextval('work_ids')`); err != nil {
				return nil, nil, fmt.Errorf("draw an id for a private paper: %w", err)
			}
		}
		changed = append(changed, v)
	}
	return changed, outdated, nil
}

// changesOf returns the events that tell how a view differs from the paper that it replaces. Linking logs those about references.
func (w *writer) changesOf(v view, old indexedPaper) []event {
	events := []event{{Work: v.Work, Audience: v.Owner, Cause: revised}}
	if grewMuch(old.Stems, len(w.analyses.texts[v.textKey].stems)) {
		events[0].Cause = textAdded
	}
	hasNewFact := slices.ContainsFunc(v.facts, func(f Fact) bool { return !slices.Contains(old.Facts, f) })
	if v.Owner == Public && old.ID != 0 && hasNewFact {
		events = append(events, event{Work: v.Work, Cause: newFact, EarlierFacts: old.Facts})
	}
	return events
}

// grewMuch reports growth by half or more, which tells an abstract, a body or a bibliography that has arrived from a rewording.
func grewMuch(before, after int) bool { return after > before && 2*after >= 3*before }

var storedPaperColumns = []string{
	"id", "work_id", "owner_id", "digest", "title", "authors", "date", "venue", "abstract", "language",
	"link", "doi", "arxiv", "pmid", "facts",
}

func (w *writer) replacePapers(ctx context.Context, outdated map[viewKey]indexedPaper, views []view) error {
	var gone []PaperID
	for _, old := range outdated {
		gone = append(gone, old.ID)
	}
	if len(gone) > 0 {
		// Deleting the terms first lets their trigger count them in one go rather than paper by paper.
		for _, statement := range []string{`DELETE FROM paper_terms WHERE paper_id = ANY ($1)`, `DELETE FROM papers WHERE id = ANY ($1)`} {
			if err := postgres.Exec(ctx, w, statement, gone); err != nil {
				return err
			}
		}
	}
	var papers, words, sentences, terms [][]any
	for _, v := range views {
		r, analysed := v.record, w.analyses.texts[v.textKey]
		papers = append(papers, []any{v.id, v.Work, nullable(v.Owner), v.digest, r.Title, append([]string{}, r.Authors...),
			r.Date, r.Venue, r.Abstract, analysed.language, r.Link(), r.DOI, r.ArXiv, r.PMID, v.facts})
		words = append(words, wordRow(v.id, v.viewKey, r.Date, analysed.words))
		for _, sentence := range analysed.sentences {
			sentences = append(sentences, append([]any{v.id}, sentence...))
		}
		terms = append(terms, []any{v.id, v.Owner == Public, analysed.stems, analysed.counts})
	}
	if err := postgres.Copy(ctx, w, "papers", storedPaperColumns, papers); err != nil {
		return err
	}
	if err := postgres.Copy(ctx, w, "paper_words", wordColumns(), words); err != nil {
		return err
	}
	if err := postgres.Copy(ctx, w, "paper_sentences", sentenceColumns, sentences); err != nil {
		return err
	}
	return postgres.Copy(ctx, w, "paper_terms", []string{"paper_id", "public", "stems", "counts"}, terms)
}
