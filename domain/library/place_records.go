package library

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/paper"
)

// A recordPlacer puts each record of a batch with the work that it describes.
type recordPlacer struct {
	*registry
	origin  string
	byWork  map[WorkID][]*knownRecord
	byBlock map[paper.Block][]*knownRecord
	// vouched holds the works that an admin has merged. No rule takes those apart.
	vouched map[WorkID]bool
	// separated gives the works that an admin has split from each. No rule joins those again.
	separated map[WorkID][]WorkID
}

func loadRecordPlacer(ctx context.Context, tx pgx.Tx, origin string, owner account.UserID, entries []*entry) (*recordPlacer, error) {
	var keys []string
	var blocks []paper.Block
	var works []WorkID
	for _, e := range entries {
		keys = append(keys, recordKeys(e.Record)...)
		blocks = append(blocks, e.sought...)
		works = append(works, e.work)
	}
	r, err := loadRegistry(ctx, tx, owner, keys)
	if err != nil {
		return nil, err
	}
	if err := r.drawIDs(ctx, tx, len(entries)); err != nil {
		return nil, err
	}
	for _, work := range r.holders {
		works = append(works, work)
	}
	nearby, err := loadNearbyRecords(ctx, tx, owner, works, blocks)
	if err != nil {
		return nil, err
	}
	p := &recordPlacer{
		registry:  r,
		origin:    origin,
		byWork:    map[WorkID][]*knownRecord{},
		byBlock:   map[paper.Block][]*knownRecord{},
		vouched:   map[WorkID]bool{},
		separated: map[WorkID][]WorkID{},
	}
	for _, n := range nearby {
		p.private[n.WorkID], p.vouched[n.WorkID], p.separated[n.WorkID] = n.Private, n.Vouched, n.Separated
		p.remember(&n.knownRecord)
	}
	return p, nil
}

// recordKeys returns all the keys that a record gives its work.
func recordKeys(r paper.Record) []string {
	return slices.Concat(idKeys(r.IDs()), idKeys(r.Versions), weakKeys(r))
}

// ownIDs returns a record's identifiers, the surest first: a DOI beside a preprint's arXiv id is the journal's.
func ownIDs(r paper.Record) []paper.ID {
	ids := r.IDs()
	if r.DOI != "" && r.ArXiv != "" && r.IsPreprint() {
		ids[0], ids[1] = ids[1], ids[0]
	}
	return ids
}

func (p *recordPlacer) remember(k *knownRecord) {
	p.byWork[k.WorkID] = append(p.byWork[k.WorkID], k)
	p.recorded[k.WorkID] = true
	for _, block := range k.Blocks {
		p.byBlock[block] = append(p.byBlock[block], k)
	}
}

// placeSome places entries in order, and returns how many. It stops at one that is a better match for a work than
// some records that a guess put there, and returns those records. They must be split off before it goes on.
func (p *recordPlacer) placeSome(entries []*entry) (placed int, displaced []*knownRecord) {
	for i, e := range entries {
		candidates, privateMatches := p.candidates(e)
		chosen, displaced := p.choose(e, candidates)
		if displaced != nil {
			return i, displaced
		}
		p.place(e, chosen)
		for _, private := range privateMatches {
			p.absorb(private, e.work)
		}
	}
	return len(entries), nil
}

// place sets the entry's work, and whether the work is new to the library and to the origin.
func (p *recordPlacer) place(e *entry, chosen []candidate) {
	e.newToLibrary, e.newToOrigin, e.guessed = true, true, false
	var works []WorkID
	for _, c := range chosen {
		works = append(works, c.work)
		servedBefore := slices.ContainsFunc(p.byWork[c.work], func(k *knownRecord) bool { return k.Origin == p.origin })
		// A guess is no reason to keep a paper from being news.
		isGuess := !c.named && c.likeness.Relation == paper.Retitled
		e.guessed = e.guessed || isGuess
		e.newToOrigin = e.newToOrigin && (isGuess || !servedBefore)
		e.newToLibrary = e.newToLibrary && c.match == nil
	}
	e.work = p.unite(works)
	for _, work := range works {
		if work != e.work && p.survivor(work) == e.work {
			p.byWork[e.work] = append(p.byWork[e.work], p.byWork[work]...)
			p.separated[e.work] = append(p.separated[e.work], p.separated[work]...)
			p.vouched[e.work] = p.vouched[e.work] || p.vouched[work]
		}
	}
	p.claim(e.work, recordKeys(e.Record))
	p.remember(&knownRecord{
		WorkID: e.work, Owner: p.owner, Origin: p.origin, Key: e.key, Blocks: e.filed, Head: e.Record,
		cachedTraits: e.traits,
	})
}

// A candidate is a work that an entry may belong to.
type candidate struct {
	work WorkID
	// named is set if an identifier leads to the work, and not likeness alone.
	named bool
	// match is the work's record that is most like the entry, if it has any.
	match    *knownRecord
	likeness paper.Likeness
}

// candidates returns the works that an entry may belong to, the surest first, and apart
// from them the private works of any user that a public entry turns out to be.
func (p *recordPlacer) candidates(e *entry) (candidates []candidate, privateMatches []WorkID) {
	add := func(c candidate) {
		if c.work != 0 && !slices.ContainsFunc(candidates, func(other candidate) bool { return other.work == c.work }) {
			candidates = append(candidates, c)
		}
	}
	named := func(work WorkID) candidate {
		match, likeness := closest(e.traits, p.byWork[work])
		return candidate{work, true, match, likeness}
	}
	add(named(p.survivor(e.work)))
	for _, own := range ownIDs(e.Record) {
		if c := named(p.holder(string(own))); c.likeness.Relation >= paper.SameWork || !p.sharesIDByChance(c.work, own) {
			add(c)
		}
	}
	for _, version := range e.Record.Versions {
		add(named(p.holder(string(version))))
	}
	for _, c := range p.alike(e) {
		if p.owner == Public && c.match.Owner != Public {
			privateMatches = append(privateMatches, c.work)
		} else {
			add(c)
		}
	}
	// After a split, a record stays with its own publication rather than with one that it declares.
	own := slices.IndexFunc(candidates, candidate.isSamePublication)
	if own > 0 && !e.stored && p.areSeparated(candidates[0].work, candidates[own].work) {
		candidates[0], candidates[own] = candidates[own], candidates[0]
	}
	for _, key := range weakKeys(e.Record) {
		// A file's own id leads only to a work that is cited, and a private file's to no public one.
		if work := p.holder(key); !p.recorded[work] && (p.owner == Public || p.private[work]) {
			add(named(work))
		}
	}
	return candidates, privateMatches
}

func (c candidate) isSamePublication() bool { return c.likeness.Relation == paper.SamePublication }

// sharesIDByChance reports whether a work that is unlike an entry uses the same identifier for another paper, as chapters
// share their book's DOI. That is believed only if all the work's records have the entry's owner, or all are public
// like the entry. So a user's record with a mistyped title still joins the public work.
func (p *recordPlacer) sharesIDByChance(work WorkID, shared paper.ID) bool {
	known := p.byWork[work]
	return slices.ContainsFunc(known, func(k *knownRecord) bool { return slices.Contains(k.Head.IDs(), shared) }) &&
		!slices.ContainsFunc(known, func(k *knownRecord) bool { return k.Owner != p.owner })
}

// alike returns a candidate for each record in the entry's blocks that looks like the same work, the closest first.
func (p *recordPlacer) alike(e *entry) []candidate {
	var alike []candidate
	compared := map[*knownRecord]bool{}
	for _, block := range e.sought {
		members := p.byBlock[block]
		for _, k := range members[max(len(members)-blockLimit, 0):] {
			if compared[k] {
				continue
			}
			compared[k] = true
			// A guess is made between public records only, where a better match can correct it.
			l := paper.Compare(e.traits, k.traits())
			mayGuess := k.Owner == Public && p.owner == Public
			if l.Relation >= paper.SameWork || l.Relation == paper.Retitled && mayGuess {
				alike = append(alike, candidate{work: p.survivor(k.WorkID), match: k, likeness: l})
			}
		}
	}
	slices.SortStableFunc(alike, func(a, b candidate) int { return b.likeness.Compare(a.likeness) })
	return alike
}

func (p *recordPlacer) areSeparated(a, b WorkID) bool {
	return slices.ContainsFunc(p.separated[a], func(other WorkID) bool { return p.survivor(other) == b })
}
