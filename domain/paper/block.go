package paper

import (
	"slices"
	"strconv"
)

// A Block is a set of records that have some feature in common. A record is compared only
// with those in the blocks that it looks in. Blocks are stored, so their hash must not change.
type Block int64

// newBlock is FNV-1a over the parts.
func newBlock(parts ...string) Block {
	const offset, prime = 14695981039346656037, 1099511628211
	hash := uint64(offset)
	for _, part := range parts {
		for i := range len(part) {
			hash = (hash ^ uint64(part[i])) * prime
		}
		hash *= prime
	}
	return Block(hash)
}

// Blocks returns the blocks to file the record in, and those in which to look for other records of its work.
//
// A title can change wholly only between a preprint and its article. So the blocks of authors and abstracts come in
// pairs: a preprint is filed in one and looks in the other, and is never compared with its authors' other preprints.
func (t *Traits) Blocks() (filed, sought []Block) {
	filed = t.copyBlocks()
	sought = slices.Clone(filed)
	for _, block := range t.versionBlocks() {
		own, other := block, ^block
		if t.preprint {
			own, other = other, own
		}
		filed, sought = append(filed, own), append(sought, other)
	}
	return filed, sought
}

// copyBlocks lead to records with about this title. Each end has a block, since a typo or a cut spoils one end at most.
func (t *Traits) copyBlocks() []Block {
	const endWords = 5
	stems := make([]string, len(t.title.words))
	for i, word := range t.title.words {
		stems[i] = word.Stem
	}
	blocks := []Block{newBlock(t.title.letters)}
	if t.title.printed != t.title.letters {
		// A record that waits to be reindexed after an upgrade is filed under this one only.
		blocks = append(blocks, newBlock(t.title.printed))
	}
	if len(stems) > 0 {
		blocks = append(blocks, newBlock(stems[:min(len(stems), endWords)]...))
	}
	if len(stems) > endWords {
		blocks = append(blocks, newBlock(stems[len(stems)-endWords:]...))
	}
	if len(stems) > 1 && len(t.team) > 0 {
		blocks = append(blocks, newBlock(t.team[0].surname, stems[0], stems[1]))
	}
	if t.place.volume != 0 && t.place.firstPage != 0 {
		blocks = append(blocks, newBlock(strconv.Itoa(t.place.year), strconv.Itoa(t.place.volume), strconv.Itoa(t.place.firstPage)))
	}
	return blocks
}

// versionBlocks lead to records with this team, or with some phrases of this abstract.
func (t *Traits) versionBlocks() []Block {
	const phraseWords, phrases = 5, 3
	var blocks []Block
	if last := len(t.team) - 1; last >= 0 {
		pair := func(i, j int) Block {
			return newBlock(t.team[i].initial, t.team[i].surname, t.team[j].initial, t.team[j].surname)
		}
		blocks = append(blocks, pair(0, last))
		if last > 1 {
			blocks = append(blocks, pair(0, 1), pair(last-1, last))
		}
	}
	// The phrases with the lowest hashes are a sample that two versions draw alike.
	sample := t.abstract.phrases(phraseWords)
	return append(blocks, sample[:min(len(sample), phrases)]...)
}
