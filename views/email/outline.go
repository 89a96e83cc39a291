package email

import (
	"fmt"
	"slices"

	"citewatch/domain/delivery"
	"citewatch/domain/inbox"
	"citewatch/domain/text"
	"citewatch/views/words"
)

const (
	// papersInFull are shared among the profiles. The rest get a line each.
	papersInFull = 5
	reasonsShown = 4
	// lineTitleLength is in characters.
	lineTitleLength = 200
)

// A section is one profile's part of a digest.
type section struct {
	name, anchor string
	papers       int
	blocks       []block
	// notShown are left to the app.
	notShown int
}

// A block is one paper, or several under the reason that they share.
type block struct {
	shared words.Sentence
	items  []item
}

// An item is a paper, in full or in a line, with the reasons that are left to give.
type item struct {
	inbox.Alert
	full bool
	whys []words.Why
}

// outline arranges the papers so that no seed, cited paper or page is named twice.
func (d Digest) outline() []section {
	inFull, named := d.inFull(), map[string]bool{}
	var sections []section
	for i, group := range d.Groups {
		s := section{name: words.GroupName(group), anchor: anchorOf(i),
			papers: len(group.Works), notShown: len(group.Works) - len(group.Alerts), blocks: blocksOf(group, inFull[i])}
		for _, b := range s.blocks {
			named[sentenceKey(b.shared)] = true
		}
		// Dozens of profiles can leave one no room at all.
		if len(s.blocks) > 0 {
			sections = append(sections, s)
		}
	}
	for _, s := range sections {
		for _, b := range s.blocks {
			for i := range b.items {
				b.items[i].dropNamed(b.shared, named)
			}
		}
	}
	return sections
}

func anchorOf(group int) string { return fmt.Sprint("part-", group+1) }

// inFull returns how many of each group's first papers are given in full. The groups take turns.
func (d Digest) inFull() []int {
	counts, left := make([]int, len(d.Groups)), papersInFull
	for round := range papersInFull {
		for i, group := range d.Groups {
			if left > 0 && round < len(group.Alerts) {
				counts[i], left = counts[i]+1, left-1
			}
		}
	}
	return counts
}

// sentenceKey is a sentence as a map's key. Unlike the text alone, it tells apart two works with one title.
func sentenceKey(s words.Sentence) string { return fmt.Sprintf("%#v", s) }

// blocksOf puts the papers whose strongest reason names the same thing where the best of them stands.
func blocksOf(group delivery.Group, inFull int) (blocks []block) {
	for place, alert := range group.Alerts {
		it := item{Alert: alert, full: place < inFull, whys: words.Folded(words.Reasons(alert))}
		shared := it.whys[0].Shared
		at := slices.IndexFunc(blocks, func(b block) bool { return shared != nil && slices.Equal(b.shared, shared) })
		if at < 0 {
			at, blocks = len(blocks), append(blocks, block{shared: shared})
		}
		blocks[at].items = append(blocks[at].items, it)
	}
	for i := range blocks {
		if len(blocks[i].items) == 1 {
			blocks[i].shared = nil
		}
	}
	return blocks
}

// dropNamed takes out of the item's reasons what its block's heading says, and the seeds that the digest has named already.
func (it *item) dropNamed(heading words.Sentence, named map[string]bool) {
	if !it.full {
		it.whys = []words.Why{{Sentence: it.shortReason(heading, named)}}
		return
	}
	quoted := false
	for i, why := range it.whys {
		switch {
		case i == 0 && heading != nil:
			why.Sentence = why.Own
		case why.Likeness != nil && named[sentenceKey(why.Shared)]:
			why.Sentence = why.Unnamed()
		}
		// One passage of the abstract is enough.
		if why.InAbstract && quoted {
			why.Quote = nil
		}
		named[sentenceKey(why.Shared)] = true
		quoted = quoted || why.InAbstract
		it.whys[i] = why
	}
	it.whys = slices.DeleteFunc(it.whys, func(why words.Why) bool { return why.Sentence == nil && why.Quote == nil })
	if more := len(it.whys) - reasonsShown; more > 1 {
		it.whys = append(it.whys[:reasonsShown], words.Why{Sentence: words.Sentence{{Text: "and " + words.Count(more, "more reason")}}})
	}
}

// shortReason returns the one line of reasons for a paper that is not given in full.
func (it *item) shortReason(heading words.Sentence, named map[string]bool) words.Sentence {
	first := &it.whys[0]
	switch {
	case heading != nil && first.Likeness == nil:
		first.Short = first.Own
	case heading != nil:
		first.Short = nil
	case first.Likeness != nil && named[sentenceKey(first.Shared)]:
		first.Short = first.Unnamed()
	}
	named[sentenceKey(first.Shared)] = true
	return words.Line(it.whys)
}

func (it item) title() string {
	if it.full {
		return words.Title(it.Title)
	}
	return words.Title(text.Shorten(it.Title, lineTitleLength))
}

// leftOut counts the papers of the profiles that have no section.
func (d Digest) leftOut() (count int) {
	for _, group := range d.Groups {
		if len(group.Alerts) == 0 {
			count += len(group.Works)
		}
	}
	return count
}
