package strategy

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"citewatch/domain/query"
	"citewatch/domain/text"
)

// A Translation is a strategy as one search for PubMed.
type Translation struct {
	Query string
	// Notes say where PubMed cannot do what the strategy asks.
	Notes []string
}

// ForPubMed translates the strategy. Headings and publication types work there, and dates are dropped as they are here.
func (s *Strategy) ForPubMed() (Translation, error) {
	t := &pubmedTarget{grammar: s.Dialect.grammar()}
	if s.Dialect == Own {
		t.grammar = &grammar{wildcards: query.OwnWildcards}
	}
	whole, err := newConverter[string](t).convert(s.result, nil, wanted)
	switch {
	case err != nil:
		return Translation{}, err
	case whole.form == nil:
		return Translation{}, mistake("Add words for its subject.", "the result has nothing that PubMed can look for")
	}
	return Translation{*whole.form, t.notes.Notes}, nil
}

// A pubmedTarget is the target that writes PubMed's syntax.
type pubmedTarget struct {
	*grammar
	notes Line
}

func (*pubmedTarget) Line(_ *Line, _ role, form string) string { return form }

// Join always brackets, since PubMed reads from left to right.
func (*pubmedTarget) Join(o operator, parts []string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(parts, map[operator]string{and: " AND ", or: " OR ", not: " NOT "}[o]) + ")"
}

func (t *pubmedTarget) Term(n *term, _ *Line, r role) (reading[string], error) {
	var forms []string
	for _, own := range withoutCoveredTags(n.tags) {
		switch {
		case own.kind == asDate:
			return assumedTrue[string](), nil
		case own.kind == asIndexing && own.pubmed == "" && t.grammar != &pubmed:
		case own == surnameTag && r == excluded:
			// It would exclude the person's namesakes too.
		case own == abstractTag && r == excluded:
			// It would exclude by the title too.
		case own == abstractTag:
			forms = append(forms, t.tagged(n, summaryTag, r)...)
		default:
			forms = append(forms, t.tagged(n, own, r)...)
		}
	}
	if len(forms) == 0 {
		return untestable[string](), nil
	}
	return exactly(t.Join(or, forms)), nil
}

// withoutCoveredTags leaves out the tags that another takes in. PubMed's [tiab] has the keywords too.
func withoutCoveredTags(tags []tag) []tag {
	if slices.Contains(tags, summaryTag) || slices.Contains(tags, titleTag) && slices.Contains(tags, abstractTag) {
		inSummary := func(t tag) bool { return t == titleTag || t == abstractTag || t == summaryTag || t == keywordTag }
		tags = slices.DeleteFunc(slices.Clone(tags), inSummary)
		tags = slices.Insert(tags, 0, summaryTag)
	}
	return slices.Compact(slices.Clone(tags))
}

var plainWord = regexp.MustCompile(`^[\pL\pN][\pL\pN*]*$`)

// tagged returns the spellings of a term, any of which will do.
func (t *pubmedTarget) tagged(n *term, own tag, r role) (forms []string) {
	words := n.text
	if own.kind == asHeading && t.grammar != &pubmed {
		var exploded bool
		if words, exploded = strings.CutSuffix(words, "+"); exploded {
			own = explodedTag
		}
	}
	for _, spelling := range t.spellings(words, r) {
		isOperator := operatorNamed(spelling) != none
		switch {
		case n.scattered != nil && strings.Contains(spelling, " "):
			forms = append(forms, t.scattered(strings.Fields(spelling), *n.scattered, own, r)...)
		case own.pubmed == "" && !n.quoted && !isOperator && !strings.ContainsAny(spelling, "()[]"):
			if strings.Contains(spelling, " ") {
				spelling = "(" + spelling + ")"
			}
			forms = append(forms, spelling)
		case own.pubmed == "":
			forms = append(forms, `"`+spelling+`"`)
		case plainWord.MatchString(spelling) && !isOperator:
			forms = append(forms, spelling+"["+own.pubmed+"]")
		default:
			forms = append(forms, `"`+spelling+`"[`+own.pubmed+"]")
		}
		// EBSCO's databases have headings that MeSH lacks.
		if own.kind == asHeading && t.grammar == &ebsco && r != excluded {
			forms = append(forms, `"`+spelling+`"[tiab]`)
		}
	}
	return forms
}

// scattered writes words that are near each other. PubMed can measure that only without wildcards, and in few fields.
func (t *pubmedTarget) scattered(words []string, between int, own tag, r role) []string {
	if own == textWordTag {
		own = summaryTag
	}
	fieldHasDistances := own == summaryTag || own == titleTag || own == affiliationTag
	if joined := strings.Join(words, " "); fieldHasDistances && !strings.Contains(joined, "*") {
		return []string{`"` + joined + `"[` + own.pubmed + ":~" + strconv.Itoa(between) + "]"}
	}
	if r == excluded {
		return nil
	}
	t.notes.note(distanceNote)
	for i, word := range words {
		words[i] = `"` + word + `"[` + own.pubmed + "]"
	}
	return []string{t.Join(and, words)}
}

const distanceNote = "PubMed measures distances only between a few whole words. Others are sent as AND, which finds more."

// Near asks for each pair of words if there are few, and otherwise for both sides anywhere.
func (t *pubmedTarget) Near(o *operation, sides []string, _ *Line, r role) reading[string] {
	const mostPairs = 24
	const usualStopWords = 2 // Ovid does not count "of the", and PubMed does
	firsts, seconds := t.wholeWords(o.parts[0]), t.wholeWords(o.parts[1])
	// PubMed's distances have no order, and take the words of a phrase one by one.
	isPhrase := func(w *term) bool { return strings.Contains(w.text, " ") }
	findsMore := o.distance.Ordered || slices.ContainsFunc(slices.Concat(firsts, seconds), isPhrase)
	between := o.distance.Between
	if o.distance.SkipsStopWords && r != excluded {
		between += usualStopWords
	}
	var pairs []string
	if count := len(firsts) * len(seconds); count > 0 && count <= mostPairs && (r != excluded || !findsMore) {
		for _, first := range firsts {
			for _, second := range seconds {
				own := summaryTag
				if slices.Equal(slices.Concat(first.tags, second.tags), []tag{titleTag, titleTag}) {
					own = titleTag
				}
				pairs = append(pairs, t.scattered([]string{first.text, second.text}, between, own, r)...)
			}
		}
		return exactly(t.Join(or, pairs))
	}
	t.notes.note(distanceNote)
	if r == excluded {
		return untestable[string]()
	}
	return exactly(t.Join(and, sides))
}

// wholeWords returns the alternatives of one side of a distance, or nil unless all are prose without wildcards.
func (t *pubmedTarget) wholeWords(side node) (words []*term) {
	switch side := side.(type) {
	case *term:
		if side.tags[0].kind == inText && side.tags[0].in&^query.InSummary == 0 && !strings.ContainsAny(side.text, "*$?#") {
			return []*term{side}
		}
	case *operation:
		for _, part := range side.parts {
			own := t.wholeWords(part)
			if own == nil || side.operator != or {
				return nil
			}
			words = append(words, own...)
		}
	}
	return words
}

var (
	countedStar = regexp.MustCompile(`[*$][1-9]\b`)
	stars       = regexp.MustCompile(`\*+`)
)

// likelyLetters are what a wildcard for one character is usually meant for: British vowels, s and z, and plurals.
var likelyLetters = strings.Split("a e i o u y s z", " ")

// spellings rewrites a term's wildcards. PubMed has only *, and only after four characters.
func (t *pubmedTarget) spellings(words string, r role) []string {
	const shortestStart, mostSpellings = 4, 81
	if strings.ContainsAny(words, t.wildcards.One+t.wildcards.Optional) && r == excluded {
		return nil // a * would exclude more
	}
	if t.wildcards.Counted {
		words = countedStar.ReplaceAllString(words, "*")
	}
	spellings, start := []string{""}, 0
	for _, c := range strings.ReplaceAll(words, `"`, "") {
		choices := []string{string(c)}
		switch isOne, isOptional := strings.ContainsRune(t.wildcards.One, c), strings.ContainsRune(t.wildcards.Optional, c); {
		case !isOne && !isOptional && !strings.ContainsRune(t.wildcards.Any, c):
		case start >= shortestStart || t.grammar == &pubmed && c == '*':
			choices = []string{"*"}
		case (isOne || isOptional) && len(spellings)*(len(likelyLetters)+1) <= mostSpellings:
			choices = slices.Concat([]string{""}, likelyLetters)
			start++
		default:
			t.notes.note("PubMed takes a wildcard only after four letters, so it gets “%s” without one.", text.Shorten(words, maxQuotedLength))
			if choices = []string{""}; start > 0 && len(spellings) == 1 {
				choices = []string{"", "s"}
			}
		}
		if len(choices) == 1 && choices[0] != "" {
			start++
		}
		var longer []string
		for _, spelling := range spellings {
			for _, choice := range choices {
				longer = append(longer, spelling+choice)
			}
		}
		spellings = longer
	}
	for i, spelling := range spellings {
		spellings[i] = strings.TrimSpace(stars.ReplaceAllString(spelling, "*"))
	}
	return spellings
}

// Own translates a line of our own language by way of the nodes that a database's line would have.
func (t *pubmedTarget) Own(q ownQuery, l *Line, r role) (reading[string], error) {
	return newConverter[string](t).convert(nodeOf(q.Query), l, r)
}

// surnameTag is for a name in our own language, of which PubMed gets the surname alone.
var surnameTag = tag{asAuthor, query.InByline, "au"}

func nodeOf(q query.Query) node {
	o := &operation{operator: and}
	switch q := q.(type) {
	case query.Phrase:
		own := map[query.Sections]tag{query.InTitle: titleTag, query.InAbstract: abstractTag, query.InSummary: summaryTag, query.InVenue: journalTag,
			query.InHeader: allFieldsTag, query.Anywhere: allFieldsTag, query.InBody: indexingTag}
		return &term{text: q.Typed, tags: []tag{own[q.In]}}
	case query.Author:
		return &term{text: q.Person.Name().Surname, tags: []tag{surnameTag}}
	case query.Not:
		// Only an exclusion within an OR gets here. PubMed has no way to say that, and like a date it holds for most papers.
		return &term{tags: []tag{dateTag}}
	case query.Near:
		o.operator, o.distance = near, q
	case query.AnyOf:
		o.operator = or
	}
	unwanted := &operation{operator: or}
	for _, part := range query.Parts(q) {
		if exclusion, ok := part.(query.Not); ok && o.operator == and {
			unwanted.parts = append(unwanted.parts, nodeOf(exclusion.Query))
		} else {
			o.parts = append(o.parts, nodeOf(part))
		}
	}
	if len(unwanted.parts) > 0 {
		return &operation{operator: not, parts: []node{o, unwanted}}
	}
	return o
}
