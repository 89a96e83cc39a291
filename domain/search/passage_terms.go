package search

import (
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/paper"
	"citewatch/domain/query"
	"citewatch/domain/text"
)

// A termKind is a way in which a paper can have something in common with a passage.
type termKind int

const (
	// word is a stem.
	word termKind = iota
	// pair is two stems with at most stop words between them.
	pair
	// root is the start of a stem.
	// It joins what the stemmer leaves apart, such as "parser" and "parsing", and forgives a slip at a word's end.
	root
	// acronym is a word in capitals that a title may spell out.
	acronym
	// author is a capitalised word that may be a surname.
	author
	termKinds
)

const (
	rootBytes = 5
	// An acronym stands for at most this many words.
	maxAcronym = 6
)

var acronymSpelling = regexp.MustCompile(`^([A-Z]{2,})s?$`)

// A term is something in a passage that a paper may have too.
type term struct {
	kind termKind
	// number is its place among all the passage's terms.
	number int
	// stem is that of the word which it comes from.
	stem string
	// places say where it stands, as the number of subject words before it.
	places []int
}

// A termIndex holds the terms of a passage.
type termIndex struct {
	all        []*term
	bySpelling [termKinds]map[string]*term
}

func (index *termIndex) add(kind termKind, spelling, stem string, place int) {
	if index.bySpelling[kind] == nil {
		index.bySpelling[kind] = map[string]*term{}
	}
	t := index.bySpelling[kind][spelling]
	if t == nil {
		t = &term{kind: kind, number: len(index.all), stem: stem}
		index.all = append(index.all, t)
		index.bySpelling[kind][spelling] = t
	}
	t.places = append(t.places, place)
}

// addLastWord adds the terms that end in the last of a passage's subject words so far.
func (index *termIndex) addLastWord(prose string, words []text.Token) {
	place := len(words) - 1
	last := words[place]
	index.add(word, last.Stem, last.Stem, place)
	if place > 0 {
		index.add(pair, words[place-1].Stem+" "+last.Stem, last.Stem, place)
	}
	if len(last.Stem) >= rootBytes {
		index.add(root, last.Stem[:rootBytes], last.Stem, place)
	}
	if letters := acronymSpelling.FindStringSubmatch(prose[last.Start:last.End]); letters != nil {
		index.add(acronym, strings.ToLower(letters[1]), last.Stem, place)
	}
}

// A sharedTerm is a term of the passage that a paper has.
type sharedTerm struct {
	*term
	// count is after the weights and lengths of the sections.
	count float64
	// stressed is set if it is in the title or is repeated, or if the author is the first.
	stressed bool
	// score is what it adds to the paper's fit.
	score float64
}

// sharedWith returns the terms that a paper has. They keep the passage's order, so that equal papers add up to just the same score.
func (p Passage) sharedWith(c *candidate) []sharedTerm {
	var shared []sharedTerm
	note := func(kind termKind, spelling string, count float64, stressed bool) (wanted bool) {
		t := p.terms.bySpelling[kind][spelling]
		if t == nil {
			return false
		}
		if at, again := slices.BinarySearchFunc(shared, t.number, func(s sharedTerm, number int) int { return s.number - number }); again {
			shared[at].count, shared[at].stressed = shared[at].count+count, true
		} else {
			shared = slices.Insert(shared, at, sharedTerm{term: t, count: count, stressed: stressed})
		}
		return true
	}
	read := func(s query.Section, run string) {
		each, inTitle, previous := weightings[s].ofOne(len(run)), s == query.Title, ""
		for stem := range strings.SplitSeq(run, " ") {
			if note(word, stem, each, inTitle) {
				if previous != "" {
					note(pair, previous+" "+stem, each, inTitle)
				}
				previous = stem
				continue
			}
			if len(stem) >= rootBytes {
				note(root, stem[:rootBytes], each, inTitle)
			}
			if previous != "" && !text.IsStopWord(stem) {
				previous = ""
			}
		}
	}
	read(query.Title, c.TitleStems)
	read(query.Abstract, c.AbstractStems)
	if len(p.terms.bySpelling[acronym]) > 0 {
		for _, letters := range acronymsOf(c.TitleStems) {
			note(acronym, letters, 1, true)
		}
	}
	for _, name := range p.names {
		if c.isBy(name) {
			note(author, name, 1, strings.HasPrefix(c.Authors, paper.BylineStart(name)))
		}
	}
	return withoutSpareRoots(shared)
}

// withoutSpareRoots keeps a root only where it stands in for a word that the paper lacks.
func withoutSpareRoots(shared []sharedTerm) []sharedTerm {
	var kept []sharedTerm
	for _, s := range shared {
		isItsWord := func(other sharedTerm) bool { return other.kind == word && other.stem == s.stem }
		if s.kind != root || !slices.ContainsFunc(shared, isItsWord) {
			kept = append(kept, s)
		}
	}
	return kept
}

func (c *candidate) isBy(surname string) bool {
	return strings.Contains(c.Authors, paper.BylineStart(surname))
}

// acronymsOf returns the initials of each run of a title's words that neither starts nor ends with a stop word.
func acronymsOf(titleStems string) (acronyms []string) {
	stems := strings.Fields(titleStems)
	initials, isStop := make([]byte, len(stems)), make([]bool, len(stems))
	for i, stem := range stems {
		initials[i], isStop[i] = stem[0], text.IsStopWord(stem)
	}
	all := string(initials)
	for first := range stems {
		for last := first + 1; last < min(len(stems), first+maxAcronym); last++ {
			if !isStop[first] && !isStop[last] {
				acronyms = append(acronyms, all[first:last+1])
			}
		}
	}
	return acronyms
}
