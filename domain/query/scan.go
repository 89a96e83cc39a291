package query

import "citewatch/domain/text"

// A scan is one pass of a finder over a section.
type scan struct {
	*finder
	tokens  []text.Token
	section Sections
	// places has the sections in which each phrase was found, and present the phrases that have any.
	places  []Sections
	present []phraseNumber
	// compounds are those found so far. The scan goes backwards, so the nearest are last.
	compounds []placedCompound
	// openings are those of the tokens.
	openings []*opening
	filings  []filing
}

type placedCompound struct {
	text.Compound
	at int
}

func (s *scan) read(tokens []text.Token, section Section) {
	s.tokens, s.section, s.compounds, s.openings = tokens, 1<<section, s.compounds[:0], s.openings[:0]
	// These look-ups have loops of their own, so that the processor can wait for several reads of memory at once.
	for i := range tokens {
		s.openings = append(s.openings, s.root.next[tokens[i].Stem])
	}
	for at, o := range s.openings {
		s.take(o, at, true)
	}
	var at int
	wanted, keep := s.startsAStem, func(c text.Compound) { s.compounds = append(s.compounds, placedCompound{c, at}) }
	for at = len(tokens) - 1; at >= 0; at-- {
		token, known := &tokens[at], len(s.compounds)
		text.EachCompound(tokens[at:], wanted, keep)
		s.follow(s.openings[at], at, at+1, true)
		s.tryPatterns(token.Word, at, true)
		if american := token.American(); american != token.Word {
			s.tryPatterns(american, at, true)
		}
		for _, c := range s.compounds[known:] {
			first := s.root.next[c.Stem]
			s.take(first, at, false)
			s.follow(first, at, at+c.Tokens, false)
			s.tryPatterns(c.Word, at, false)
		}
		s.try(s.everywhere, at)
	}
}

// follow takes up the phrases that go on from a first stem, which stands from one token up to the next.
func (s *scan) follow(first *opening, at, next int, single bool) {
	if first == nil || next == len(s.tokens) {
		return
	}

	if second := &s.tokens[next]; !single || s.pairs.has(pairHash(s.tokens[at].StemHash, second.StemHash)) {
		s.take(first.next[second.Stem], at, single)
	}
	for i := len(s.compounds) - 1; i >= 0 && s.compounds[i].at <= next; i-- {
		if s.compounds[i].at == next {
			s.take(first.next[s.compounds[i].Stem], at, false)
		}
	}
}

// take notes the phrases of an opening that stand at a place. Those that single tokens spelled out whole need no second look.
func (s *scan) take(o *opening, at int, bySingleTokens bool) {
	if o == nil {
		return
	}
	if bySingleTokens {
		for _, number := range o.whole {
			s.found(number)
		}
	} else {
		s.try(o.whole, at)
	}
	s.try(o.longer, at)
}

func (s *scan) tryPatterns(word string, at int, isToken bool) {
	if word == "" {
		return
	}
	s.tryStarts(s.byInitial[word[0]], word, at, isToken)
	if len(word) >= startBytes {
		s.tryStarts(s.byStart[hashOf(word[:startBytes])%startBuckets], word, at, isToken)
	}
}

func (s *scan) tryStarts(starts []patternStart, word string, at int, isToken bool) {
	for _, p := range starts {
		switch {
		case len(word) < len(p.start) || word[:len(p.start)] != p.start:
		case p.whole && isToken:
			s.found(p.phrase)
		default:
			s.try([]phraseNumber{p.phrase}, at)
		}
	}
}

func (s *scan) try(phrases []phraseNumber, at int) {
	for _, number := range phrases {
		if s.places[number]&s.section == 0 && s.phrases[number].startsAt(s.tokens[at:]) {
			s.found(number)
		}
	}
}

func (s *scan) found(number phraseNumber) {
	if s.places[number] == 0 {
		s.present = append(s.present, number)
	}
	s.places[number] |= s.section
}
