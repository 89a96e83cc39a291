package query

import (
	"fmt"

	"citewatch/domain/text"
)

// A phraseNumber stands for a distinct phrase of a finder, wherever it is looked for.
type phraseNumber int32

// A finder finds all of its phrases that a text has, in one pass. A phrase is filed under the stems of
// its first two words, or under the letters before its first wildcard, and is only tried where those stand.
type finder struct {
	phrases []Phrase
	numbers map[string]phraseNumber
	root    opening
	// pairs has a bit for the hashes of each two stems that a phrase starts with. It is far smaller than their maps.
	pairs bitSet
	// byStart goes by a hash of the first few letters, and byInitial by the first byte of a shorter start.
	byStart   [startBuckets][]patternStart
	byInitial [256][]patternStart
	// everywhere are the phrases that start with a wildcard.
	everywhere []phraseNumber
	// stemStarts has a bit for each start of each stem.
	stemStarts bitSet
}

// An opening is one or two stems that phrases start with.
type opening struct {
	// whole are the phrases that are no more than these stems, and longer those that remain to be tried.
	whole, longer []phraseNumber
	// room is the first backing array of whole. There is usually one phrase, which is then read without a further cache miss.
	room [2]phraseNumber
	next map[string]*opening
}

// A bitSet holds hashes, and may claim one that it was not given.
type bitSet [1 << 12]uint64

func (b *bitSet) add(hash uint32)      { b[hash/64%uint32(len(b))] |= 1 << (hash % 64) }
func (b *bitSet) has(hash uint32) bool { return b[hash/64%uint32(len(b))]&(1<<(hash%64)) != 0 }

func pairHash(first, second uint32) uint32 { return 31*first + second }

type patternStart struct {
	start  string
	phrase phraseNumber
	// whole is set if the phrase is no more than a word with this start.
	whole bool
}

const (
	startBytes   = 3
	startBuckets = 1 << 11
)

// hashOf is FNV-1a, which can be continued by a byte.
func hashOf(s string) uint32 {
	hash := uint32(2166136261)
	for i := range len(s) {
		hash = hashMore(hash, s[i])
	}
	return hash
}

func hashMore(hash uint32, b byte) uint32 { return (hash ^ uint32(b)) * 16777619 }

// add files a phrase, unless the finder has one like it.
func (f *finder) add(p Phrase) phraseNumber {
	key := p.key()
	if number, known := f.numbers[key]; known {
		return number
	}
	number := phraseNumber(len(f.phrases))
	f.phrases, f.numbers[key] = append(f.phrases, p), number
	for _, first := range p.Words {
		f.noteStarts(first)
		if first.From > 0 {
			continue
		}
		for _, pattern := range first.Patterns {
			f.addStart(patternStart{pattern.Start, number, pattern.IsPrefix() && first.To == p.Length})
		}
		for _, stem := range first.Stems() {
			f.addOpening(stem, first, number)
		}
	}
	return number
}

func (p *Phrase) key() string {
	var key []byte
	for _, w := range p.Words {
		key = append(append(key, w.Stem...), ' ', byte(w.To-w.From))
		if !w.Stemmed() || w.Single {
			key = fmt.Append(key, w.Spellings, w.Single)
		}
		for _, pattern := range w.Patterns {
			key = append(key, pattern.Expression...)
		}
	}
	return string(key)
}

// noteStarts adds each start of a word's stems to stemStarts, so that the scan builds only the compounds that may match.
func (f *finder) noteStarts(w Word) {
	if w.Single {
		return
	}
	starts := w.Stems()
	for _, pattern := range w.Patterns {
		starts = append(starts, pattern.Start)
	}
	for _, start := range starts {
		hash := hashOf("")
		for i := range len(start) {
			hash = hashMore(hash, start[i])
			f.stemStarts.add(hash)
		}
	}
}

func (f *finder) startsAStem(head string, next byte, _ bool) bool {
	return f.stemStarts.has(hashMore(hashOf(head), next))
}

func (f *finder) addStart(p patternStart) {
	switch {
	case p.start == "":
		f.everywhere = append(f.everywhere, p.phrase)
	case len(p.start) < startBytes:
		f.byInitial[p.start[0]] = append(f.byInitial[p.start[0]], p)
	default:
		bucket := &f.byStart[hashOf(p.start[:startBytes])%startBuckets]
		*bucket = append(*bucket, p)
	}
}

func (o *opening) branch(stem string) *opening {
	if o.next == nil {
		o.next = map[string]*opening{}
	}
	if o.next[stem] == nil {
		branch := &opening{}
		branch.whole, o.next[stem] = branch.room[:0], branch
	}
	return o.next[stem]
}

// addOpening files a phrase under one stem of its first word.
func (f *finder) addOpening(firstStem string, first Word, number phraseNumber) {
	o, p := f.root.branch(firstStem), &f.phrases[number]
	if first.To == p.Length {
		o.end(number, first.Stemmed())
	}
	for _, second := range p.Words {
		switch {
		case second.From != first.To:
		case second.Patterns != nil:
			o.end(number, false)
		default:
			for _, stem := range second.Stems() {
				f.pairs.add(pairHash(text.StemHash(firstStem), text.StemHash(stem)))
				o.branch(stem).end(number, first.Stemmed() && second.Stemmed() && second.To == p.Length)
			}
		}
	}
}

func (o *opening) end(number phraseNumber, whole bool) {
	if whole {
		o.whole = append(o.whole, number)
	} else if last := len(o.longer) - 1; last < 0 || o.longer[last] != number {
		o.longer = append(o.longer, number)
	}
}
