package text

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

// An analysis is a word as it was written, folded and stemmed.
type analysis struct {
	word, stem string
	// hash is that of the word as it was written, and is the memo's only key. Comparing the words too would slow matching by a tenth.
	hash     uint64
	stemHash uint32
	flags    wordFlags
	// rare is nil for most words, which keeps them small.
	rare *rareAnalysis
}

type rareAnalysis struct {
	american string
	// parts is set if it is several words.
	parts []part
}

func (a *analysis) american() string {
	if a.rare == nil {
		return a.word
	}
	return a.rare.american
}

// wordFlags mark the few words that can be read in more ways than one.
type wordFlags uint8

const (
	british wordFlags = 1 << iota
	// formula is a mix of letters and digits.
	formula
)

func (a *analysis) parts() []part {
	if a.rare == nil {
		return nil
	}
	return a.rare.parts
}

// memo holds the latest two analyses for each hash. Stemming is most of the cost of reading
// a text, and most words have been seen before. Its size is fixed, and it needs no lock.
var (
	memo     [1 << 16][2]atomic.Pointer[analysis]
	memoSeed = maphash.MakeSeed()
)

func analyse(raw string) *analysis {
	hash := hashOf(raw)
	slots := &memo[hash%uint64(len(memo))]
	for i := range slots {
		if known := slots[i].Load(); known != nil && known.hash == hash {
			return known
		}
	}
	known := newAnalysis(strings.Clone(raw)) // or it would keep its whole text alive
	known.hash = hash
	if len(raw) <= maxWordBytes {
		slots[1].Store(slots[0].Swap(known))
	}
	return known
}

// A wordRun is a run of letters in a text, with its analysis if the memo has that at hand.
type wordRun struct {
	start, end int
	hash       uint64
	known      *analysis
}

// lookUpAll looks up many runs at once. The memo is larger than the processor's cache, and
// in loops as short as these the processor can wait for several reads of memory at the same time.
func lookUpAll(runs []wordRun) {
	for i := range runs {
		runs[i].known = memo[runs[i].hash%uint64(len(memo))][0].Load()
	}
	for i := range runs {
		if known := runs[i].known; known != nil && known.hash != runs[i].hash {
			runs[i].known = nil
		}
	}
}

func hashOf(raw string) uint64 { return maphash.String(memoSeed, raw) }

func newAnalysis(raw string) *analysis {
	a := &analysis{word: withoutVariant(foldWord(raw))}
	rare := rareAnalysis{american: american(a.word)}
	if !isASCII(raw) {
		rare.parts = greekParts(raw)
	}
	if rare.parts != nil || rare.american != a.word {
		a.rare = new(rare)
	}
	if rare.american != a.word {
		a.flags |= british
	}
	if isFormula(a.word) {
		a.flags |= formula
	}
	// A stem that shares its word's bytes is that much more likely to be in the processor's cache.
	if a.stem = Stem(rare.american); strings.HasPrefix(a.word, a.stem) {
		a.stem = a.word[:len(a.stem)]
	}
	a.stemHash = StemHash(a.stem)
	return a
}

// StemHash is the hash that a Token carries of its stem. It differs from process to process.
func StemHash(stem string) uint32 { return uint32(hashOf(stem)) }
