package query

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

// An Index finds, among many stored queries, those that a paper satisfies. Each query is filed
// under phrases or surnames of which a match must have at least one, so that a paper is only
// tried against the queries filed under its own.
type Index struct {
	queries int
	finder  *finder
	// sections are all those that any phrase is looked for in.
	sections  Sections
	byPhrase  [][]filing
	bySurname map[string][]filing
	// checks are the authors and the Nears, which are tried on the document itself.
	checks []Query
	// steps has each query in prefix order, one after another.
	steps []step
	// scans are reused, to save allocating them for each paper.
	scans sync.Pool
}

// A filing is a query under one of its anchors.
type filing struct {
	number, firstStep int32
	// sections are where the phrase must be to count.
	sections Sections
}

// A step is one node of a query, with its phrase as a number.
type step struct {
	operation operation
	sections  Sections
	// operand is the number of a phrase or a check, and end the step after the node's last part.
	operand, end int32
}

type operation uint8

const (
	hasPhrase operation = iota
	hasAuthor
	hasNear
	hasAll
	hasAny
	hasNot
)

// An anchor is what a query is filed under: a phrase in some sections, or else a surname.
type anchor struct {
	phrase   phraseNumber
	sections Sections
	surname  string
	// commonness guesses how many papers have it.
	commonness float64
}

// NewIndex files queries that ask for something.
func NewIndex(queries []Query) *Index {
	x := &Index{queries: len(queries), finder: &finder{numbers: map[string]phraseNumber{}}, bySurname: map[string][]filing{}}
	for number, q := range queries {
		first := int32(len(x.steps))
		for _, a := range x.compile(q) {
			if f := (filing{int32(number), first, a.sections}); a.surname == "" {
				x.byPhrase[a.phrase] = append(x.byPhrase[a.phrase], f)
			} else {
				x.bySurname[a.surname] = append(x.bySurname[a.surname], f)
			}
		}
	}
	return x
}

// compile adds the steps of q. It returns anchors of which every match has one, or nil if q only excludes.
func (x *Index) compile(q Query) (anchors []anchor) {
	switch q.(type) {
	case Purposed, *Line:
		return x.compile(Parts(q)[0])
	}
	var s step
	at := len(x.steps)
	x.steps = append(x.steps, s)
	switch q := q.(type) {
	case Phrase:
		a := x.addPhrase(q)
		s, anchors = step{operation: hasPhrase, sections: a.sections, operand: int32(a.phrase)}, []anchor{a}
	case Author:
		s = step{operation: hasAuthor, operand: int32(len(x.checks))}
		for _, surname := range q.Person.Surnames() {
			anchors = append(anchors, anchor{surname: surname})
		}
		x.checks = append(x.checks, q)
	case Near:
		s, x.checks = step{operation: hasNear, operand: int32(len(x.checks))}, append(x.checks, q)
		anchors = rarest(x.compileEach(Parts(q)))
	case All:
		s.operation, anchors = hasAll, rarest(x.compileEach(q))
	case AnyOf:
		s.operation = hasAny
		if parts := x.compileEach(q); !slices.ContainsFunc(parts, func(own []anchor) bool { return own == nil }) {
			anchors = slices.Concat(parts...)
		}
	case Not:
		s.operation = hasNot
		x.compile(q.Query)
	}
	s.end = int32(len(x.steps))
	x.steps[at] = s
	return anchors
}

func (x *Index) compileEach(parts []Query) [][]anchor {
	anchors := make([][]anchor, len(parts))
	for i, part := range parts {
		anchors[i] = x.compile(part)
	}
	return anchors
}

func (x *Index) addPhrase(p Phrase) anchor {
	a, letters := anchor{phrase: x.finder.add(p)}, 1
	if int(a.phrase) == len(x.byPhrase) {
		x.byPhrase = append(x.byPhrase, nil)
	}
	for _, w := range p.Words {
		if w.To == w.From+1 {
			letters += len(w.Stem)
		}
	}
	// Short phrases are the frequent ones, and a title has about an eighth of the words of an abstract.
	const titlesToAnAbstract = 8
	for s := range p.In.All() {
		share := 1 / float64(letters*letters)
		if s == Title {
			share /= titlesToAnAbstract
		}
		a.sections, a.commonness = a.sections|1<<s, a.commonness+share
	}
	x.sections |= a.sections
	return a
}

func rarest(choices [][]anchor) []anchor {
	return slices.MinFunc(choices, func(a, b []anchor) int { return cmp.Compare(commonness(a), commonness(b)) })
}

func commonness(anchors []anchor) (sum float64) {
	if anchors == nil {
		return math.Inf(1)
	}
	for _, a := range anchors {
		sum += a.commonness
	}
	return sum
}

// Matching returns, in order, the positions of the queries that d satisfies.
func (x *Index) Matching(d *Document) (matching []int) {
	s := x.findPhrases(d)
	defer x.scans.Put(s)
	places := s.places
	// A long strategy is filed under many of a paper's words, and is tried only once.
	tried := make([]uint64, x.queries/64+1)
	try := func(f filing) {
		bit := uint64(1) << (f.number % 64)
		if tried[f.number/64]&bit != 0 {
			return
		}
		tried[f.number/64] |= bit
		if x.holds(f.firstStep, places, d) {
			matching = append(matching, int(f.number))
		}
	}
	// The filings are gathered first, since in so short a loop the processor can wait for several reads of memory at once.
	s.filings = s.filings[:0]
	for _, phrase := range s.present {
		for _, f := range x.byPhrase[phrase] {
			if f.sections&places[phrase] != 0 {
				s.filings = append(s.filings, f)
			}
		}
	}
	for _, f := range s.filings {
		try(f)
	}
	if len(x.bySurname) > 0 {
		for _, surname := range d.Surnames() {
			for _, f := range x.bySurname[surname] {
				try(f)
			}
		}
	}
	slices.Sort(matching)
	return matching
}

// findPhrases returns a finished scan of d.
func (x *Index) findPhrases(d *Document) *scan {
	s, used := x.scans.Get().(*scan)
	if !used {
		s = &scan{finder: x.finder, places: make([]Sections, len(x.byPhrase))}
	}
	for _, phrase := range s.present {
		s.places[phrase] = 0
	}
	s.present = s.present[:0]
	for section := range x.sections.All() {
		s.read(d.Tokens(section), section)
	}
	return s
}

func (x *Index) holds(at int32, places []Sections, d *Document) bool {
	switch s := &x.steps[at]; s.operation {
	case hasPhrase:
		return places[s.operand]&s.sections != 0
	case hasAuthor:
		return x.checks[s.operand].Matches(d)
	case hasNear:
		return x.holds(at+1, places, d) && x.holds(x.steps[at+1].end, places, d) && x.checks[s.operand].Matches(d)
	case hasNot:
		return !x.holds(at+1, places, d)
	default:
		// One true part settles "any", and one false part "all".
		settling := s.operation == hasAny
		for part := at + 1; part < s.end; part = x.steps[part].end {
			if x.holds(part, places, d) == settling {
				return settling
			}
		}
		return !settling
	}
}
