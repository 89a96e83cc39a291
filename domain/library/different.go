package library

import (
	"context"
	"fmt"
	"slices"

	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// Rivals are records that look alike but are surely different papers, such as two issues of a column.
//
// Likeness is not transitive: a vague record resembles every issue of a column, and an article both
// of its authors' preprints. So likeness joins two works only if they hold no rivals.

// choose returns those of the candidates that become one work with the entry, or else
// records that must first leave a work because the entry is a better match than they are.
func (p *recordPlacer) choose(e *entry, candidates []candidate) (chosen []candidate, displaced []*knownRecord) {
	for _, c := range candidates {
		if slices.ContainsFunc(chosen, func(other candidate) bool { return p.areSeparated(other.work, c.work) }) {
			continue
		}
		if p.holdsRival(e, chosen, c, nil) {
			for _, holder := range append([]candidate{c}, chosen...) {
				guessed, likeness := p.guessed(holder)
				if guessed != nil && c.likeness.Compare(likeness) > 0 && !p.holdsRival(e, chosen, c, guessed) {
					return nil, guessed
				}
			}
			if !c.named {
				continue
			}
		}
		chosen = append(chosen, c)
	}
	return chosen, nil
}

// holdsRival reports whether the candidate holds a rival of the entry or of a record in the chosen works.
// It leaves aside the records in without.
func (p *recordPlacer) holdsRival(e *entry, chosen []candidate, c candidate, without []*knownRecord) bool {
	areRivals := func(a *paper.Traits, b *knownRecord) bool {
		return !slices.Contains(without, b) && paper.Compare(a, b.traits()).Relation == paper.Different
	}
	for _, theirs := range p.byWork[c.work] {
		if slices.Contains(without, theirs) {
			continue
		}
		if areRivals(e.traits, theirs) && !c.outweighsRival(e, theirs) {
			return true
		}
		for _, other := range chosen {
			if slices.ContainsFunc(p.byWork[other.work], func(ours *knownRecord) bool { return areRivals(theirs.traits(), ours) }) {
				return true
			}
		}
	}
	return false
}

// outweighsRival reports whether the entry belongs to the work although a rival of it is in there too, because the work has
// the entry's very publication. A match that also passes for the rival is too vague to show that, unless the pages agree.
func (c candidate) outweighsRival(e *entry, rival *knownRecord) bool {
	if !c.isSamePublication() {
		return false
	}
	samePages := e.Record.Pages != "" && e.Record.Pages == c.match.Head.Pages
	return samePages || paper.Compare(c.match.traits(), rival.traits()).Relation != paper.SamePublication
}

// guessed returns the records of the candidate's work that are with its match only on a guess, and how good that guess is.
func (p *recordPlacer) guessed(c candidate) ([]*knownRecord, paper.Likeness) {
	var tie paper.Likeness
	if p.owner != Public || p.vouched[c.work] || c.match == nil {
		return nil, tie
	}
	others := slices.DeleteFunc(slices.Clone(p.byWork[c.work]), func(k *knownRecord) bool { return k == c.match })
	areSameWork := func(a, b *knownRecord) bool { return paper.Compare(a.traits(), b.traits()).Relation >= paper.SameWork }
	firm, loose := tiedTo(c.match, others, areSameWork)
	tie = bestLikeness(firm, loose)
	if tie.Relation != paper.Retitled {
		return nil, tie
	}
	return loose, tie
}

// bestLikeness returns the greatest likeness between any of these records and any of those.
func bestLikeness(these, those []*knownRecord) (tie paper.Likeness) {
	for _, k := range these {
		if _, l := closest(k.traits(), those); l.Compare(tie) > 0 {
			tie = l
		}
	}
	return tie
}

// splitRivals takes apart those of the works that earlier rules made of different papers. What an admin has merged stays.
func (w *writer) splitRivals(ctx context.Context, works []WorkID) error {
	records, err := postgres.All[knownRecord](ctx, w, `
		SELECT `+knownColumns+` FROM records r WHERE owner_id IS NULL AND work_id IN (
			SELECT work_id FROM records JOIN works ON works.id = work_id WHERE work_id = ANY ($1) AND records.owner_id IS NULL AND NOT vouched
			GROUP BY work_id HAVING count(*) > 1)
		ORDER BY came_at, id`, works)
	if err != nil {
		return fmt.Errorf("read the works that have several records: %w", err)
	}
	byWork := map[WorkID][]*knownRecord{}
	for i := range records {
		byWork[records[i].WorkID] = append(byWork[records[i].WorkID], &records[i])
	}
	for _, work := range works {
		if err := w.splitFamilies(ctx, work, familiesOf(byWork[work])); err != nil {
			return err
		}
	}
	return nil
}

// splitFamilies splits off each family that holds a rival of the first.
func (w *writer) splitFamilies(ctx context.Context, work WorkID, families [][]*knownRecord) error {
	for i, family := range families {
		if i == 0 || !holdRivals(family, families[0]) {
			continue
		}
		h, err := w.split(ctx, work, func(k *knownRecord) bool {
			return slices.ContainsFunc(family, func(member *knownRecord) bool { return member.ID == k.ID })
		})
		if err != nil {
			return err
		}
		work = h.staying
	}
	return nil
}

// familiesOf groups records by all that could ever have joined them: likeness, an identifier, or a declared version.
func familiesOf(records []*knownRecord) (families [][]*knownRecord) {
	areTied := func(a, b *knownRecord) bool {
		theirs := recordKeys(b.Head)
		return slices.ContainsFunc(recordKeys(a.Head), func(key string) bool { return slices.Contains(theirs, key) }) ||
			paper.Compare(a.traits(), b.traits()).Relation >= paper.Retitled
	}
	for loose := slices.Clone(records); len(loose) > 0; {
		var family []*knownRecord
		family, loose = tiedTo(loose[0], loose[1:], areTied)
		families = append(families, family)
	}
	return families
}

// tiedTo returns first together with those of others that a chain of ties leads to, and then the rest. It reuses the memory of others.
func tiedTo(first *knownRecord, others []*knownRecord, areTied func(a, b *knownRecord) bool) (firm, loose []*knownRecord) {
	firm, loose = []*knownRecord{first}, others
	for i := 0; i < len(firm); i++ {
		loose = slices.DeleteFunc(loose, func(k *knownRecord) bool {
			tied := areTied(firm[i], k)
			if tied {
				firm = append(firm, k)
			}
			return tied
		})
	}
	return firm, loose
}

func holdRivals(these, those []*knownRecord) bool {
	return slices.ContainsFunc(these, func(a *knownRecord) bool {
		return slices.ContainsFunc(those, func(b *knownRecord) bool { return paper.Compare(a.traits(), b.traits()).Relation == paper.Different })
	})
}
