// Package person tells people of one name apart, by whom they write with, about what, and where.
package person

import (
	"hash/maphash"
	"math"
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// A Name is one that a user follows.
type Name struct{ possible, sure *regexp.Regexp }

// ParseName takes any form of a name that paper.ParsePerson does.
func ParseName(typed string) Name {
	p := paper.ParsePerson(typed)
	return Name{regexp.MustCompile(p.Pattern()), regexp.MustCompile(p.SurePattern())}
}

// A Trace is what one paper says about which bearer of a name wrote it.
type Trace struct {
	// Printed is the name as the paper has it. It is empty if no author fits.
	Printed string
	// Coauthors and Affiliations are as printed.
	Coauthors, Affiliations []string

	// byMiddleName is set if the name fits only when a middle name is taken for a surname.
	byMiddleName bool
	// fitsTwoAuthors is set if a second author fits the name too.
	fitsTwoAuthors  bool
	given           []string
	coauthors       []paper.Name
	places, subject hashSet
}

// A hashSet is the sorted hashes of some strings. A thousand papers are compared pair by pair.
type hashSet []uint64

var seed = maphash.MakeSeed()

func setOf(members []string) hashSet {
	s := make(hashSet, len(members))
	for i, member := range members {
		s[i] = maphash.String(seed, member)
	}
	slices.Sort(s)
	return slices.Compact(s)
}

func (s hashSet) shared(other hashSet) (count int) {
	for len(s) > 0 && len(other) > 0 {
		switch {
		case s[0] < other[0]:
			s = s[1:]
		case s[0] > other[0]:
			other = other[1:]
		default:
			s, other, count = s[1:], other[1:], count+1
		}
	}
	return count
}

func (s hashSet) cosine(other hashSet) float64 {
	return float64(s.shared(other)) / math.Sqrt(float64(max(1, len(s)*len(other))))
}

// mayBeSameWord reports whether two first names can be one person's. Either may be an initial.
func mayBeSameWord(a, b string) bool {
	return a == b || min(len(a), len(b)) == 1 && a[0] == b[0]
}

// mayBeSameGivenNames holds for "Xiao Wei" and "Xiaowei", and for either and "X", but not for "Yun" and "Yunhai".
func mayBeSameGivenNames(a, b []string) bool {
	return len(a) == 0 || len(b) == 0 || mayBeSameWord(a[0], b[0]) || strings.Join(a, "") == strings.Join(b, "")
}

// sharedCoauthors counts the co-authors that two papers have in common.
// An initial with a short surname, such as "J Li", fits so many people that it counts half.
func (t Trace) sharedCoauthors(other Trace) (count float64) {
	const longestCommon = 5
	for _, ours := range t.coauthors {
		at := slices.IndexFunc(other.coauthors, func(theirs paper.Name) bool {
			return theirs.Surname == ours.Surname && mayBeSameGivenNames(ours.Given, theirs.Given)
		})
		switch {
		case at < 0:
		case min(len(ours.Given[0]), len(other.coauthors[at].Given[0])) == 1 && len(ours.Surname) <= longestCommon:
			count += 0.5
		default:
			count++
		}
	}
	return count
}

// maxTeam is the size beyond which a team is too large to say who anyone in it is.
const maxTeam = 40

// Stems returns the stems of a paper's title and abstract, without stop words.
func Stems(r paper.Record) (stems []string) {
	for _, token := range text.Tokens(r.Title + ". " + r.Abstract) {
		if !text.IsStopWord(token.Word) && len(token.Word) > 2 {
			stems = append(stems, token.Stem)
		}
	}
	return stems
}

// TraceOf reads a paper. Its subject is those of its stems that are not common in the library.
func (n Name) TraceOf(r paper.Record, isCommon func(stem string) bool) Trace {
	t := Trace{Affiliations: r.Affiliations}
	own := slices.IndexFunc(r.Authors, fits(n.sure))
	if t.byMiddleName = own < 0; t.byMiddleName {
		own = slices.IndexFunc(r.Authors, fits(n.possible))
	}
	for i, author := range r.Authors {
		switch name := paper.ParseName(author); {
		case i == own:
			t.Printed, t.given = author, name.Given
		case fits(n.sure)(author):
			t.fitsTwoAuthors = true
		case len(r.Authors) <= maxTeam && len(name.Given) > 0:
			t.Coauthors, t.coauthors = append(t.Coauthors, author), append(t.coauthors, name)
		}
	}
	var places []string
	for _, affiliation := range r.Affiliations {
		for part := range strings.SplitSeq(affiliation, ",") {
			if words := text.Words(part); len(words) > 1 && namesInstitution.MatchString(part) {
				places = append(places, strings.Join(words, " "))
			}
		}
	}
	t.places, t.subject = setOf(places), setOf(slices.DeleteFunc(Stems(r), isCommon))
	return t
}

func fits(pattern *regexp.Regexp) func(author string) bool {
	return func(author string) bool { return pattern.MatchString(paper.Byline([]string{author})) }
}

// namesInstitution passes over the departments and towns of an address, which many institutions share.
var namesInstitution = regexp.MustCompile(`(?i)univ|institut|hospital|academy|laborator|cent(?:er|re)|station|museum`)

// A tie is how surely two papers are by one person.
type tie int

const (
	none tie = iota
	// loose is one sign that could be chance: a co-author, who has namesakes too, or the subject, or the place.
	loose
	firm
)

// minSubjectCosine is a likeness of their rarer words that two papers by different people in one field seldom reach.
const minSubjectCosine = 0.12

func (t Trace) tieTo(other Trace) tie {
	if !mayBeSameGivenNames(t.given, other.given) {
		return none
	}
	coauthors := t.sharedCoauthors(other)
	signs := coauthors
	if t.places.shared(other.places) > 0 {
		signs++
	}
	if t.subject.cosine(other.subject) >= minSubjectCosine {
		signs++
	}
	switch {
	case signs >= 2 && coauthors >= 1: // two namesakes in one university may well share a subject
		return firm
	case signs >= 1:
		return loose
	}
	return none
}

func (t Trace) closestTie(others []Trace) (closest tie) {
	for _, other := range others {
		closest = max(closest, t.tieTo(other))
	}
	return closest
}
