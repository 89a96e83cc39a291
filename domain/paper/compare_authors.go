package paper

import (
	"slices"
	"strings"

	"citewatch/domain/text"
)

// An agreement says what one field of two records is evidence of.
type agreement int

const (
	conflicts agreement = iota
	unknown
	agrees
)

func compareValues[T comparable](a, b T) agreement {
	var none T
	switch {
	case a == none || b == none:
		return unknown
	case a == b:
		return agrees
	}
	return conflicts
}

// A member is one author of a paper.
type member struct {
	surname, initial string
	// words is the whole name, as sources disagree on which part of it is the surname.
	words []string
}

// maxMembers is as much of a collaboration's list as is worth comparing.
const maxMembers = 100

// placeholders stand where a source has no author to name.
var placeholders = []string{"", "al", "anon", "anonymous", "others", "unknown"}

// collectiveWords mark a body, which one source lists among its members and the next does not.
var collectiveWords = strings.Fields("collaboration collaborators committee consortium group investigators team")

func readTeam(authors []string) []member {
	var team, collectives []member
	for _, author := range authors[:min(len(authors), maxMembers)] {
		name := ParseName(author)
		if slices.Contains(placeholders, name.Surname) && len(name.Given) <= 1 {
			continue
		}
		m := member{surname: name.Surname, words: text.Words(author)}
		if len(name.Given) > 0 {
			m.initial = string([]rune(name.Given[0])[0])
		}
		if slices.ContainsFunc(m.words, func(word string) bool { return slices.Contains(collectiveWords, word) }) {
			collectives = append(collectives, m)
		} else {
			team = append(team, m)
		}
	}
	if team == nil {
		return collectives
	}
	return team
}

func (m member) mayBe(other member) bool {
	if IsMisspelling(m.surname, other.surname) {
		return m.hasInitial(other.initial) || other.hasInitial(m.initial)
	}
	forth, back := m.sharesSurname(other), other.sharesSurname(m)
	if forth == back {
		return forth
	}
	return m.hasInitial(other.initial) && other.hasInitial(m.initial)
}

func (m member) hasInitial(initial string) bool {
	return initial == "" || initial == m.initial ||
		slices.ContainsFunc(m.words, func(word string) bool { return word != m.surname && strings.HasPrefix(word, initial) })
}

// sharesSurname reports whether m's surname is a part of the other's name, as in a double or an inverted one.
func (m member) sharesSurname(other member) bool {
	const minPart = 4
	return slices.Contains(other.words, m.surname) || len(m.surname) >= minPart && strings.Contains(other.surname, m.surname)
}

// A teamLikeness says how far two lists of authors agree.
type teamLikeness struct {
	// shared counts the authors in both lists. fewer and more are the lengths of the shorter list and the longer.
	shared, fewer, more int
	sameFirst, sameLast bool
}

func compareTeams(a, b []member) teamLikeness {
	if len(a) > len(b) {
		a, b = b, a
	}
	l := teamLikeness{fewer: len(a), more: len(b)}
	if len(a) == 0 {
		return l
	}
	l.sameFirst, l.sameLast = a[0].mayBe(b[0]), a[len(a)-1].mayBe(b[len(b)-1])
	for _, m := range a {
		if slices.ContainsFunc(b, m.mayBe) {
			l.shared++
		}
	}
	return l
}

// agreement allows for lists that are cut short, reordered or partly garbled.
func (l teamLikeness) agreement() agreement {
	sharesMost := 2*l.shared > l.fewer && l.shared > 1
	sharesHalfAndALeader := 2*l.shared >= l.fewer && (l.sameFirst || l.sameLast)
	switch {
	case l.fewer == 0:
		return unknown
	case sharesMost, sharesHalfAndALeader:
		return agrees
	}
	return conflicts
}

// share returns the part of the longer list that is in the other.
func (l teamLikeness) share() float64 { return float64(l.shared) / float64(max(l.more, 1)) }

// isIdentical reports whether both lists have the same people, in any order.
func (l teamLikeness) isIdentical() bool { return l.share() == 1 }
