package paper

import (
	"cmp"
	"slices"
)

// GroupPublications sorts the records of one work into publications, and returns the positions of
// each one's records in shared followed by own. A reader's own records join publications or make
// further ones, but never change how the shared records group.
func GroupPublications(shared, own []Record) [][]int {
	records := slices.Concat(shared, own)
	traits, order := make([]*Traits, len(records)), make([]int, len(records))
	for i, r := range records {
		traits[i], order[i] = TraitsOf(r), i
	}
	// The fullest records found the groups, so that a vague one cannot tie two of them together.
	fullestFirst := func(i, j int) int { return cmp.Compare(placingFields(records[j]), placingFields(records[i])) }
	slices.SortStableFunc(order[:len(shared)], fullestFirst)
	slices.SortStableFunc(order[len(shared):], fullestFirst)

	var groups [][]int
	for _, i := range order {
		best, bestVotes := -1, 0
		for g, group := range groups {
			votes := 0
			for _, j := range group {
				switch Compare(traits[i], traits[j]).Relation {
				case SamePublication:
					votes++
				case SameWork, Different:
					votes--
				}
			}
			if votes > bestVotes {
				best, bestVotes = g, votes
			}
		}
		if best < 0 {
			best, groups = len(groups), append(groups, nil)
		}
		groups[best] = append(groups[best], i)
	}
	return groups
}

// placingFields counts the fields that place a record.
func placingFields(r Record) int {
	fields := []string{r.DOI, r.ArXiv, r.PMID, r.OpenAlex, string(r.Date), r.Venue, r.Volume, r.Pages}
	return len(slices.DeleteFunc(fields, func(field string) bool { return field == "" }))
}
