package topic

import (
	"slices"
	"strings"

	"citewatch/domain/library"
	"citewatch/domain/profile"
)

// A Filing says where a paper of an import stands with its user.
type Filing struct {
	Collections []string
	// Placed is set if an earlier import has put it in a profile. One that was imported before and is not placed was in a topic that they dropped.
	Placed, ImportedBefore bool
}

// Sort is Propose for a user whose earlier imports have filled some profiles. It leaves out what is placed, and gives the
// rest to those profiles where they belong, whatever these are called by now. seeds are the papers of their Samples.
func Sort(papers []library.Gist, filings map[library.WorkID]Filing, earlier []profile.Imported, seeds map[library.WorkID]library.Gist) []Topic {
	collections := make(map[library.WorkID][]string, len(filings))
	for work, filing := range filings {
		collections[work] = filing.Collections
	}
	var filed, found []Topic
	for _, t := range Propose(papers, collections) {
		if t.StableName {
			filed = append(filed, t)
		} else {
			found = append(found, t)
		}
	}
	findHomes(filed, filings, earlier)
	for i, t := range filed {
		// A collection that gets a new profile brings all its papers, even those that another collection has placed.
		if t.Home != 0 || t.Name == leftOver {
			filed[i].Works = unplaced(t.Works, filings)
		}
	}
	topics := slices.DeleteFunc(append(filed, assignClusters(found, papers, filings, earlier, seeds)...), func(t Topic) bool { return len(t.Works) == 0 })
	slices.SortStableFunc(topics, func(a, b Topic) int { return len(b.Works) - len(a.Works) })
	return topics
}

// Single is Sort for works that all go into one profile: the one that had this name, or else has most of what was imported.
func Single(name string, works []library.WorkID, filings map[library.WorkID]Filing, earlier []profile.Imported) []Topic {
	t, most := Topic{Name: name, StableName: true, Works: unplaced(works, filings)}, 0
	if len(t.Works) == 0 {
		return nil
	}
	for _, p := range earlier {
		if len(p.Works) > most {
			t.Home, most = p.ID, len(p.Works)
		}
	}
	if named := importedAs(name, earlier); named != 0 {
		t.Home = named
	}
	return []Topic{t}
}

func unplaced(works []library.WorkID, filings map[library.WorkID]Filing) []library.WorkID {
	return slices.DeleteFunc(slices.Clone(works), func(work library.WorkID) bool { return filings[work].Placed })
}

func importedAs(name string, earlier []profile.Imported) profile.ID {
	for _, p := range earlier {
		if slices.Contains(p.Names, strings.ToLower(name)) {
			return p.ID
		}
	}
	return 0
}

// findHomes gives each collection the profile that it filled before. One that the user has renamed
// in their own library is known by its papers: it and the profile have most of them in common.
func findHomes(collections []Topic, filings map[library.WorkID]Filing, earlier []profile.Imported) {
	taken := map[profile.ID]bool{}
	for i, t := range collections {
		collections[i].Home = importedAs(t.Name, earlier)
		taken[collections[i].Home] = true
	}
	for _, p := range earlier {
		if taken[p.ID] {
			continue
		}
		has := setOf(p.Works)
		best, bestShare := -1, 0.0
		for i, t := range collections {
			shared := count(t.Works, func(work library.WorkID) bool { return has[work] })
			known := count(t.Works, func(work library.WorkID) bool { return filings[work].Placed || filings[work].ImportedBefore })
			mostOfBoth := 2*shared > known && 2*shared > len(p.Works)
			if share := float64(shared) / float64(known+len(p.Works)); t.Home == 0 && mostOfBoth && share > bestShare {
				best, bestShare = i, share
			}
		}
		if best >= 0 {
			collections[best].Home = p.ID
		}
	}
}

func setOf(works []library.WorkID) map[library.WorkID]bool {
	set := make(map[library.WorkID]bool, len(works))
	for _, work := range works {
		set[work] = true
	}
	return set
}

func count[T any](items []T, holds func(T) bool) (n int) {
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return n
}
