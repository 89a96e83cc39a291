package citereport

import (
	"cmp"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"citewatch/domain/paper"
)

// A Citer is a person or a venue, with its citing papers and their citations. Self-citations are in neither number.
type Citer struct {
	Name              string
	Papers, Citations int
}

// TopPeople returns up to limit of the authors with most citing papers.
func (r Report) TopPeople(limit int) []Citer {
	var authors []*paper.Author
	for by := range r.citersByOthers() {
		authors = append(authors, by.people...)
	}
	people, ranking := peopleAmong(authors), ranking[personKey]{}
	for by, citations := range r.citersByOthers() {
		for _, author := range by.people {
			if key, ok := people[author]; ok {
				ranking.add(key, author.Printed, by, citations)
			}
		}
	}
	return ranking.top(limit)
}

// edition is the year or the number in a conference's name.
var edition = regexp.MustCompile(`,? ?\b((19|20)\d\d|\d+(st|nd|rd|th))\b`)

// TopVenues returns up to limit of the journals and conferences with most citing papers. All years of a conference are one.
func (r Report) TopVenues(limit int) []Citer {
	ranking, series := ranking[string]{}, map[string]string{}
	for by, citations := range r.citersByOthers() {
		name, known := series[by.Venue]
		if !known {
			name = strings.Trim(edition.ReplaceAllString(by.Venue, ""), " ,.")
			series[by.Venue] = name
		}
		if name != "" {
			ranking.add(strings.ToLower(name), name, by, citations)
		}
	}
	return ranking.top(limit)
}

// citersByOthers gives each citing paper with the number of its citations that are no self-citations, if it has any.
func (r Report) citersByOthers() iter.Seq2[*citingPaper, int] {
	return func(yield func(*citingPaper, int) bool) {
		count := 0
		for i, c := range r.citations {
			count += oneIf(c.kinship != SelfCitation)
			if last := i+1 == len(r.citations) || r.citations[i+1].by != c.by; last && count > 0 {
				if !yield(c.by, count) {
					return
				}
				count = 0
			}
		}
	}
}

// A personKey is a surname with a first name or an initial.
type personKey struct{ surname, first string }

// peopleAmong says which printed names are taken for one person. An initial joins a first name if it fits only that one.
func peopleAmong(authors []*paper.Author) map[*paper.Author]personKey {
	const several = "?"
	people, firstNames := map[*paper.Author]personKey{}, map[personKey]string{}
	for _, author := range authors {
		name := author.Name()
		if _, seen := people[author]; seen || name.Surname == "" {
			continue
		}
		key := personKey{surname: name.Surname}
		if len(name.Given) > 0 {
			key.first = name.Given[0]
		}
		people[author] = key
		if short := key.initialOnly(); short != key {
			if other, taken := firstNames[short]; taken && other != key.first {
				firstNames[short] = several
			} else {
				firstNames[short] = key.first
			}
		}
	}
	for author, key := range people {
		if first := firstNames[key]; first != "" && first != several {
			people[author] = personKey{key.surname, first}
		}
	}
	return people
}

func (k personKey) initialOnly() personKey {
	_, size := utf8.DecodeRuneInString(k.first)
	return personKey{k.surname, k.first[:size]}
}

type ranking[Key comparable] map[Key]*ranked

type ranked struct {
	Citer
	last *citingPaper
}

// add counts a paper once, however often it names the citer. The citer goes by its longest spelling.
func (r ranking[Key]) add(key Key, spelling string, by *citingPaper, citations int) {
	entry := r[key]
	if entry == nil {
		entry = &ranked{}
		r[key] = entry
	}
	if len(spelling) > len(entry.Name) {
		entry.Name = spelling
	}
	if entry.last != by {
		entry.last = by
		entry.Papers++
		entry.Citations += citations
	}
}

func (r ranking[Key]) top(limit int) []Citer {
	all := slices.SortedFunc(maps.Values(r), func(a, b *ranked) int {
		return cmp.Or(b.Papers-a.Papers, b.Citations-a.Citations, strings.Compare(a.Name, b.Name))
	})
	citers := make([]Citer, min(limit, len(all)))
	for i := range citers {
		citers[i] = all[i].Citer
	}
	return citers
}
