package library

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/paper"
)

// An identifier puts each record of a batch with the work that it describes.
type identifier struct {
	*registry
	origin    string
	byWork    map[WorkID][]*knownRecord
	byBlock   map[paper.Block][]*knownRecord
	vouched   map[WorkID]bool
	separated map[WorkID][]WorkID
}

func loadIdentifier(ctx context.Context, tx pgx.Tx, origin string, owner account.UserID, entries []*entry) (*identifier, error) {
	var keys []string
	var blocks []paper.Block
	var works []WorkID
	for _, e := range entries {
		keys, blocks, works = append(keys, recordKeys(e.Record)...), append(blocks, e.sought...), append(works, e.work)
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
	neighbours, err := loadNeighbours(ctx, tx, owner, works, blocks)
	id := &identifier{registry: r, origin: origin, byWork: map[WorkID][]*knownRecord{}, byBlock: map[paper.Block][]*knownRecord{},
		vouched: map[WorkID]bool{}, separated: map[WorkID][]WorkID{}}
	for _, n := range neighbours {
		id.private[n.WorkID], id.vouched[n.WorkID], id.separated[n.WorkID] = n.Private, n.Vouched, n.Separated
		id.remember(&n.knownRecord)
	}
	return id, err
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

func (id *identifier) remember(k *knownRecord) {
	id.byWork[k.WorkID], id.recorded[k.WorkID] = append(id.byWork[k.WorkID], k), true
	for _, block := range k.Blocks {
		id.byBlock[block] = append(id.byBlock[block], k)
	}
}

// placeSome places entries in order, until one of them needs records to leave a work first.
func (id *identifier) placeSome(entries []*entry) (placed int, displaced []*knownRecord) {
	for i, e := range entries {
		candidates, privateMatches := id.candidates(e)
		chosen, displaced := id.choose(e, candidates)
		if displaced != nil {
			return i, displaced
		}
		id.place(e, chosen)
		for _, private := range privateMatches {
			id.absorb(private, e.work)
		}
	}
	return len(entries), nil
}

// place sets the entry's work, and whether the work is new to the library and to the origin.
func (id *identifier) place(e *entry, chosen []candidate) {
	e.newToLibrary, e.newToOrigin, e.guessed = true, true, false
	var works []WorkID
	for _, c := range chosen {
		works = append(works, c.work)
		servedBefore := slices.ContainsFunc(id.byWork[c.work], func(k *knownRecord) bool { return k.Origin == id.origin })
		// A guess is no reason to keep a paper from being news.
		isGuess := !c.named && c.likeness.Kinship == paper.Retitled
		e.guessed = e.guessed || isGuess
		e.newToOrigin = e.newToOrigin && (isGuess || !servedBefore)
		e.newToLibrary = e.newToLibrary && c.match == nil
	}
	e.work = id.unite(works)
	for _, work := range works {
		if work != e.work && id.survivor(work) == e.work {
			id.byWork[e.work] = append(id.byWork[e.work], id.byWork[work]...)
			id.separated[e.work] = append(id.separated[e.work], id.separated[work]...)
			id.vouched[e.work] = id.vouched[e.work] || id.vouched[work]
		}
	}
	id.claim(e.work, recordKeys(e.Record))
	id.remember(&knownRecord{WorkID: e.work, Owner: id.owner, Origin: id.origin, Key: e.key, Blocks: e.filed, Head: e.Record, read: e.traits})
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
func (id *identifier) candidates(e *entry) (candidates []candidate, privateMatches []WorkID) {
	add := func(c candidate) {
		if c.work != 0 && !slices.ContainsFunc(candidates, func(other candidate) bool { return other.work == c.work }) {
			candidates = append(candidates, c)
		}
	}
	named := func(work WorkID) candidate {
		match, likeness := closest(e.traits, id.byWork[work])
		return candidate{work, true, match, likeness}
	}
	add(named(id.survivor(e.work)))
	for _, own := range ownIDs(e.Record) {
		if c := named(id.holder(string(own))); c.likeness.Kinship >= paper.SameWork || !id.usesOtherwise(c.work, own) {
			add(c)
		}
	}
	for _, version := range e.Record.Versions {
		add(named(id.holder(string(version))))
	}
	for _, c := range id.alike(e) {
		if id.owner == Public && c.match.Owner != Public {
			privateMatches = append(privateMatches, c.work)
		} else {
			add(c)
		}
	}
	// After a split, a record stays with its own publication rather than with one that it declares.
	if first := slices.IndexFunc(candidates, candidate.isSamePublication); first > 0 && !e.stored && id.areSeparated(candidates[0].work, candidates[first].work) {
		candidates[0], candidates[first] = candidates[first], candidates[0]
	}
	for _, key := range weakKeys(e.Record) {
		// A file's own id leads only to a work that is cited, and a private file's to no public one.
		if work := id.holder(key); !id.recorded[work] && (id.owner == Public || id.private[work]) {
			add(named(work))
		}
	}
	return candidates, privateMatches
}

func (c candidate) isSamePublication() bool { return c.likeness.Kinship == paper.SamePublication }

// usesOtherwise reports whether a work that is unlike an entry has its identifier from a record of the entry's
// own side, as one chapter has the DOI of another. A user's record with a mistyped title still joins the public work.
func (id *identifier) usesOtherwise(work WorkID, shared paper.ID) bool {
	known := id.byWork[work]
	return slices.ContainsFunc(known, func(k *knownRecord) bool { return slices.Contains(k.Head.IDs(), shared) }) &&
		!slices.ContainsFunc(known, func(k *knownRecord) bool { return k.Owner != id.owner })
}

// alike returns a candidate for each record in the entry's blocks that is its kin, the closest first.
func (id *identifier) alike(e *entry) []candidate {
	var alike []candidate
	compared := map[*knownRecord]bool{}
	for _, block := range e.sought {
		members := id.byBlock[block]
		for _, k := range members[max(len(members)-blockLimit, 0):] {
			if compared[k] {
				continue
			}
			compared[k] = true
			// A guess is made between public records only, where a better match can correct it.
			l := paper.Compare(e.traits, k.traits())
			if l.Kinship >= paper.SameWork || l.Kinship == paper.Retitled && k.Owner == Public && id.owner == Public {
				alike = append(alike, candidate{work: id.survivor(k.WorkID), match: k, likeness: l})
			}
		}
	}
	slices.SortStableFunc(alike, func(a, b candidate) int { return b.likeness.Compare(a.likeness) })
	return alike
}

func (id *identifier) areSeparated(a, b WorkID) bool {
	return slices.ContainsFunc(id.separated[a], func(other WorkID) bool { return id.survivor(other) == b })
}
