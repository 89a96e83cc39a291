package query

import (
	"math"
	"slices"
	"strings"

	"citewatch/domain/text"
)

// A Phrase is one or more words in a row. Neighbours may also be written in one, in the query or in the
// paper, so it is a small graph: a match is a chain of Words that leads from place 0 to place Length.
type Phrase struct {
	In    Sections
	Typed string
	// Words are in the order of their From. The first for each place is the one that was typed there.
	Words  []Word
	Length int
}

// A Word stands for the typed words from one place of its phrase up to another. It matches a token of a paper, or a compound of them.
type Word struct {
	From, To int
	// Stem decides, unless there are Spellings or Patterns. Then it only decides on a compound with a space in it.
	Stem      string
	Spellings []string
	Patterns  []Pattern
	// Single is set if only a single token will do, and Signed if only a compound will.
	Single, Signed bool
}

// ByStem returns the query for a stem in the title or abstract.
func ByStem(stem string) Phrase {
	return Phrase{In: InSummary, Typed: stem, Words: []Word{{To: 1, Stem: stem}}, Length: 1}
}

// Stemmed reports whether the word goes by its stem alone.
func (w *Word) Stemmed() bool { return w.Spellings == nil && w.Patterns == nil }

// SpacedStems are those that a compound with a space in it may have. So "waste water" matches wastewater*.
func (w *Word) SpacedStems() []string {
	switch {
	case w.Single || w.Patterns != nil && !w.Patterns[0].IsPrefix():
		return nil
	case w.Patterns != nil:
		return []string{w.Stem, w.Patterns[0].Start}
	}
	return []string{w.Stem}
}

func (w *Word) hasSpelling(word string) bool {
	return slices.Contains(w.Spellings, word) || slices.ContainsFunc(w.Patterns, func(p Pattern) bool { return p.fits(word) })
}

func (w *Word) matchesToken(t *text.Token) bool {
	if w.Stemmed() {
		return t.Stem == w.Stem
	}
	if w.hasSpelling(t.Word) {
		return true
	}
	american := t.American()
	return american != t.Word && w.hasSpelling(american)
}

func (w *Word) matchesCompound(c text.Compound) bool {
	if c.Spaced || w.Stemmed() {
		return slices.Contains(w.SpacedStems(), c.Stem)
	}
	return !w.Single && w.hasSpelling(c.Word)
}

// eachLength visits the number of tokens in each match of the word that starts with the first.
func (w *Word) eachLength(tokens []text.Token, visit func(int)) {
	if w.matchesToken(&tokens[0]) {
		visit(1)
	}
	if w.Single || !w.mayStartCompound(tokens) {
		return
	}
	mayMatch := func(head string, _ byte, spaced bool) bool {
		return !spaced && !w.Stemmed() || strings.HasPrefix(w.Stem, head) || w.Patterns != nil && strings.HasPrefix(w.Patterns[0].Start, head)
	}
	text.EachCompound(tokens, mayMatch, func(c text.Compound) {
		if w.matchesCompound(c) {
			visit(c.Tokens)
		}
	})
}

// mayStartCompound rules out most places, since the stem of nearly every compound starts with its first token.
func (w *Word) mayStartCompound(tokens []text.Token) bool {
	first := &tokens[0]
	isPossessive := len(tokens) > 1 && tokens[1].Gap == text.Apostrophe
	return first.Word != "" && (!w.Stemmed() || strings.HasPrefix(w.Stem, first.Word) || first.HasOtherReadings() || isPossessive)
}

// TypedWords returns the words that were typed, one for each place.
func (p *Phrase) TypedWords() []Word {
	return slices.CompactFunc(slices.Clone(p.Words), func(a, b Word) bool { return a.From == b.From })
}

// Matches implements Query.
func (p Phrase) Matches(d *Document) bool {
	initials := p.initials()
	for s := range p.In.All() {
		tokens := d.Tokens(s)
		for at := range tokens {
			if initials.allow(&tokens[at]) && p.startsAt(tokens[at:]) {
				return true
			}
		}
	}
	return false
}

// An initials is the set of bytes with which a phrase may start, by which most tokens are passed over.
type initials [4]uint64

func (p *Phrase) initials() (set initials) {
	for i := 0; i < len(p.Words) && p.Words[i].From == 0; i++ {
		set.add(p.Words[i].Stem)
		for _, spelling := range p.Words[i].Spellings {
			set.add(spelling)
		}
		for _, pattern := range p.Words[i].Patterns {
			set.add(pattern.Start)
		}
	}
	return set
}

func (set *initials) add(start string) {
	if start == "" {
		*set = initials{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}
	} else {
		set[start[0]/64] |= 1 << (start[0] % 64)
	}
}

func (set *initials) allow(t *text.Token) bool {
	return set[t.Initial/64]&(1<<(t.Initial%64)) != 0 || t.HasOtherReadings()
}

func (p *Phrase) startsAt(tokens []text.Token) bool { return len(p.lengths(tokens)) > 0 }

// A progress is how far a match has come, in the phrase and among the tokens.
type progress struct{ place, tokens int }

// lengths returns the number of tokens in each match that starts with the first.
func (p *Phrase) lengths(tokens []text.Token) (lengths []int) {
	var room [8]progress
	reached := append(room[:0], progress{})
	for i := range p.Words {
		w := &p.Words[i]
		if reached = slices.DeleteFunc(reached, func(r progress) bool { return r.place < w.From }); len(reached) == 0 {
			break
		}
		for _, from := range reached {
			if from.place != w.From || from.tokens == len(tokens) {
				continue
			}
			w.eachLength(tokens[from.tokens:], func(length int) {
				next := progress{w.To, from.tokens + length}
				if next.place == p.Length {
					lengths = append(lengths, next.tokens)
				} else if !slices.Contains(reached, next) {
					reached = append(reached, next)
				}
			})
		}
	}
	return lengths
}

// A run is some tokens of a section in a row, from the first up to the end.
type run struct{ first, end int }

// runs returns the matches in a section, in order.
func (p *Phrase) runs(d *Document, s Section) (found []run) {
	if !p.In.Has(s) {
		return nil
	}
	tokens, initials := d.Tokens(s), p.initials()
	for at := range tokens {
		if !initials.allow(&tokens[at]) {
			continue
		}
		for _, length := range p.lengths(tokens[at:]) {
			found = append(found, run{at, at + length})
		}
	}
	return found
}

// WholeWords returns the ways to write all of a phrase of several words in one, each as a list of that one word.
func (p *Phrase) WholeWords() (whole [][]Word) {
	for _, w := range p.Words {
		if w.From == 0 && w.To == p.Length && p.Length > 1 {
			whole = append(whole, []Word{w})
		}
	}
	return whole
}

// Stems returns the stems of the tokens that the word can match. What only its patterns match is not included.
func (w *Word) Stems() []string {
	stems := []string{w.Stem}
	for _, spelling := range w.Spellings {
		if stem := text.StemOf(spelling); !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
	}
	return stems
}
