// Package topic sorts the papers of an import into a few named topics, each of which becomes a profile or joins one.
package topic

import (
	"cmp"
	"maps"
	"slices"

	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/text"
)

// A Topic is some papers on one subject.
type Topic struct {
	Name  string
	Works []library.WorkID
	// StableName is set if the name does not depend on the papers, as a collection's does not, so that the next import will use it again.
	StableName bool
	// Home is the profile that the papers are to join, if it is there already.
	Home profile.ID
}

const (
	maxCollections = 12
	// maxNameLength is within the limit on a profile's name.
	maxNameLength = 90
	leftOver      = "Other papers"
)

// Propose sorts papers by the user's own collections where there are some, and by their words otherwise. The largest topic comes first.
func Propose(papers []library.Gist, collections map[library.WorkID][]string) []Topic {
	topics, rest := byCollection(papers, collections)
	var readable []library.Gist
	var unsorted []library.WorkID
	for _, p := range rest {
		if p.ID != 0 {
			readable = append(readable, p)
		} else {
			unsorted = append(unsorted, p.WorkID)
		}
	}
	for _, members := range joinByTheme(readable, cluster(vectorsOf(readable))) {
		t := Topic{Name: name(readable, members)}
		for _, member := range members {
			t.Works = append(t.Works, readable[member].WorkID)
		}
		topics = append(topics, t)
	}
	slices.SortStableFunc(topics, func(a, b Topic) int { return len(b.Works) - len(a.Works) })
	if len(unsorted) > 0 {
		topics = append(topics, Topic{Name: leftOver, Works: unsorted, StableName: true})
	}
	return topics
}

// byCollection makes topics of the largest collections, and returns the papers that are in none of them.
func byCollection(papers []library.Gist, collections map[library.WorkID][]string) (topics []Topic, rest []library.Gist) {
	members := map[string][]library.WorkID{}
	for _, p := range papers {
		for _, collection := range collections[p.WorkID] {
			members[collection] = append(members[collection], p.WorkID)
		}
	}
	names := slices.SortedFunc(maps.Keys(members), func(a, b string) int { return cmp.Or(len(members[b])-len(members[a]), cmp.Compare(a, b)) })
	names = names[:min(len(names), maxCollections)]
	for _, collection := range names {
		topics = append(topics, Topic{Name: text.Shorten(collection, maxNameLength), Works: members[collection], StableName: true})
	}
	return topics, slices.DeleteFunc(slices.Clone(papers), func(p library.Gist) bool {
		return slices.ContainsFunc(collections[p.WorkID], func(collection string) bool { return slices.Contains(names, collection) })
	})
}
