package library

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/citation"
	"citewatch/domain/postgres"
)

// A referencePlacer finds or creates the work that each reference of a batch cites. It merges works that are only
// cited when a reference or a paper shows them to be one. It never merges two works that both have records.
type referencePlacer struct {
	*registry
	groups  map[WorkID]*group
	byBlock map[citation.Block][]WorkID
	// privateMatches are, for a public batch, the works that users have only cited. They
	// may join a public work, and have no say in anything else.
	privateMatches map[citation.Block][]WorkID
	added          []addedSketch
}

// A group is a work with all that its references and records say of it. Its work is 0 until it has been created.
type group struct {
	citation.Group
	work WorkID
}

func (g *group) disagreesWith(said citation.Group) bool {
	return citation.Conflict(g.IDs, said.IDs) || g.Contradicts(said)
}

type addedSketch struct {
	citation.Sketch
	work  WorkID
	paper *PaperID // nil for a reference's
}

// maxPerBlock bounds the comparisons of one sketch, however crowded its blocks get within a batch.
const maxPerBlock = 200

//go:embed place_references.sql
var groupsSQL string

// loadReferencePlacer reads the works that the mentions may cite, and those that may have been cited in the views' names.
func loadReferencePlacer(ctx context.Context, tx pgx.Tx, owner account.UserID, views []view, mentions []*mention) (*referencePlacer, error) {
	var keys []string
	for _, m := range mentions {
		keys = append(keys, m.keys...)
	}
	r, err := loadRegistry(ctx, tx, owner, keys)
	if err != nil {
		return nil, err
	}
	var works []WorkID
	var referenceBlocks, paperBlocks []citation.Block
	unsettled := 0
	for _, m := range mentions {
		if _, settled := m.settled(r); !settled {
			unsettled++
			works = append(works, r.holdersOf(m.keys)...)
			referenceBlocks = append(referenceBlocks, m.sketch.Blocks()...)
		}
	}
	if err := r.drawIDs(ctx, tx, unsettled); err != nil {
		return nil, err
	}
	for _, v := range views {
		works = append(works, v.Work)
		for _, record := range v.records {
			paperBlocks = append(paperBlocks, citation.SketchOfRecord(record.Record).Blocks()...)
		}
	}
	slices.Sort(referenceBlocks)
	stored, err := postgres.All[struct {
		Work              WorkID
		Private, Recorded bool
		Keys              []string
		Sketches          []citation.Sketch
	}](ctx, tx, groupsSQL, owner, works, slices.Compact(referenceBlocks), paperBlocks)
	if err != nil {
		return nil, fmt.Errorf("find works alike: %w", err)
	}

	p := &referencePlacer{
		registry:       r,
		groups:         map[WorkID]*group{},
		byBlock:        map[citation.Block][]WorkID{},
		privateMatches: map[citation.Block][]WorkID{},
	}
	for _, s := range stored {
		p.groups[s.Work] = &group{citation.Group{IDs: keyIDs(s.Keys), Sketches: s.Sketches, Recorded: s.Recorded}, s.Work}
		p.private[s.Work] = s.Private
		for _, sketch := range s.Sketches {
			p.indexSketch(s.Work, sketch)
		}
	}
	return p, nil
}

// settled reports whether a mention needs no comparing, and returns its work if so. That is a mention that says
// nothing at all, or whose only key is known already and tells all that the mention says.
func (m *mention) settled(r *registry) (WorkID, bool) {
	if len(m.keys) != 1 {
		return 0, len(m.keys) == 0
	}
	work := r.holder(m.keys[0])
	// A short title is compared each time, since a work that an earlier release made of one has no sketch.
	if work == 0 || m.sketch.HasShortTitle() {
		return work, false
	}
	keyIsWording := len(keyIDs(m.keys)) == 0
	return work, keyIsWording || len(m.sketch.Blocks()) == 0
}

// indexSketch lets work be found by the sketches that share a block with sketch.
func (p *referencePlacer) indexSketch(work WorkID, sketch citation.Sketch) {
	byBlock := p.byBlock
	if p.owner == Public && p.private[work] {
		byBlock = p.privateMatches
	}
	for _, block := range sketch.Blocks() {
		if works := byBlock[block]; len(works) == 0 || works[len(works)-1] != work {
			byBlock[block] = append(works, work)
		}
	}
}

// placePaper describes a work by its records, and takes in the works that were cited in its name.
func (p *referencePlacer) placePaper(v view) {
	own := p.groups[v.Work]
	for _, record := range v.records {
		sketch := citation.SketchOfRecord(record.Record)
		p.addSketch(p.joinAlike(own, sketch), sketch, &v.id)
	}
}

// placeMention returns the work that a reference cites, or 0 if it says nothing.
func (p *referencePlacer) placeMention(m *mention) WorkID {
	if work, settled := m.settled(p.registry); settled {
		return work
	}
	said := citation.Group{IDs: keyIDs(m.keys)}
	if len(m.sketch.Blocks()) > 0 {
		said.Sketches = []citation.Sketch{m.sketch}
	}
	cited := p.named(m.keys, said)
	if cited == nil {
		cited = &group{Group: citation.Group{IDs: said.IDs}}
	} else if cited.disagreesWith(said) {
		// The identifier decides, but nothing else is learned from a reference that has something wrong.
		return cited.work
	}
	for _, work := range p.holdersOf(m.keys) {
		if other := p.groups[work]; other != cited && cited.MayJoin(other.Group) && !other.disagreesWith(said) {
			cited = p.join(cited, other)
		}
	}
	free := slices.DeleteFunc(slices.Clone(m.keys), func(key string) bool { return p.holder(key) != 0 })
	cited.Add(citation.Group{IDs: keyIDs(free)})
	if !slices.ContainsFunc(cited.Sketches, m.sketch.Equal) {
		cited = p.joinAlike(cited, m.sketch)
	}
	if cited.work == 0 {
		cited.work = p.create()
		p.groups[cited.work] = cited
	}
	p.claim(cited.work, free)
	p.addSketch(cited, m.sketch, nil)
	return cited.work
}

// named returns the work that a reference's identifiers lead to, or nil. The first is the surest.
// A later one, such as a PMID, does not lead to a work that other references gave a different DOI.
func (p *referencePlacer) named(keys []string, said citation.Group) *group {
	for i, key := range keys {
		if found := p.groups[p.holder(key)]; found != nil && (i == 0 || found.Recorded || !citation.Conflict(found.IDs, said.IDs)) {
			return found
		}
	}
	return nil
}

// joinAlike merges own with the works that a new sketch of it matches, and returns the result.
func (p *referencePlacer) joinAlike(own *group, sketch citation.Sketch) *group {
	works := slices.DeleteFunc(p.alike(sketch, p.byBlock), func(work WorkID) bool { return work == own.work })
	candidates := make([]citation.Group, len(works))
	for i, work := range works {
		candidates[i] = p.groups[work].Group
	}
	for _, i := range own.Matches(sketch, candidates) {
		own = p.join(own, p.groups[works[i]])
	}
	return own
}

// alike returns the works that share a block with sketch, the oldest first.
func (p *referencePlacer) alike(sketch citation.Sketch, byBlock map[citation.Block][]WorkID) []WorkID {
	var works []WorkID
	for _, block := range sketch.Blocks() {
		for _, work := range byBlock[block][max(0, len(byBlock[block])-maxPerBlock):] {
			works = append(works, p.survivor(work))
		}
	}
	slices.Sort(works)
	return slices.Compact(works)
}

// join makes two groups one and returns it. If the batch's owner may not merge them, it returns the first unchanged.
func (p *referencePlacer) join(first, second *group) *group {
	if first.work == 0 {
		second.Add(first.Group)
		return second
	}
	kept, lost := first, second
	if second.Recorded || p.private[first.work] && !p.private[second.work] {
		kept, lost = second, first
	}
	// A user merges no public work, and their upload is not taken for what others cite under its title.
	if lost.Recorded || p.owner != Public && !p.private[lost.work] {
		return first
	}
	p.absorb(lost.work, kept.work)
	kept.Add(lost.Group)
	return kept
}

// addSketch adds a sketch to a work. paper is the paper that it was made from, or nil for a reference's.
func (p *referencePlacer) addSketch(own *group, sketch citation.Sketch, paper *PaperID) {
	if len(sketch.Blocks()) == 0 || slices.ContainsFunc(own.Sketches, sketch.Equal) {
		return
	}
	own.Sketches = append(own.Sketches, sketch)
	p.added = append(p.added, addedSketch{sketch, own.work, paper})
	p.indexSketch(own.work, sketch)
	// Each of these is judged alone, so that one user's references have no bearing on another's.
	for _, work := range p.alike(sketch, p.privateMatches) {
		if p.private[work] && len(own.Matches(sketch, []citation.Group{p.groups[work].Group})) > 0 {
			p.absorb(work, own.work)
		}
	}
}

// save writes what the registry decided and the new sketches, and returns the works that took others in.
func (p *referencePlacer) save(ctx context.Context, tx pgx.Tx) ([]WorkID, error) {
	grown, err := p.registry.save(ctx, tx)
	if err != nil {
		return nil, err
	}
	rows := make([][]any, len(p.added))
	for i, s := range p.added {
		rows[i] = []any{p.survivor(s.work), nullable(p.owner), s.paper, s.Sketch, s.Blocks()}
	}
	return grown, postgres.Copy(ctx, tx, "sketches", []string{"work_id", "owner_id", "paper_id", "sketch", "blocks"}, rows)
}
