package topic

import (
	"math"
	"slices"

	"citewatch/domain/library"
	"citewatch/domain/profile"
)

const (
	// maxSamples is how many of a profile's seeds stand for it.
	maxSamples = 100
	// A cluster is no new subject if this share of its papers was imported before.
	knownShare = 0.25
	// A paper fits a subject if it is fitShare as close to it as the subject's own papers are, and no less than leastFit.
	fitShare, leastFit = 0.6, 0.15
)

// Samples returns the seeds by which Sort tells what earlier profiles are about.
func Samples(earlier []profile.Imported) (works []library.WorkID) {
	for _, p := range earlier {
		works = append(works, sample(p.Works)...)
	}
	return works
}

func sample(works []library.WorkID) (some []library.WorkID) {
	for i := 0; i < len(works); i += len(works)/maxSamples + 1 {
		some = append(some, works[i])
	}
	return some
}

// A subject is a topic that papers can join, with the sum of the vectors of those that it has.
type subject struct {
	Topic
	sum          map[int]float64
	squaredSum   float64
	leastToFitIn float64
}

func subjectOf(t Topic, members []library.WorkID, vectors map[library.WorkID]vector) *subject {
	s := &subject{Topic: t, sum: map[int]float64{}}
	for _, work := range members {
		s.squaredSum += 2*s.dot(vectors[work]) + vectors[work].squaredLength()
		for _, f := range vectors[work] {
			s.sum[f.term] += f.weight
		}
	}
	usual := 0.0
	for _, work := range members {
		usual += s.closenessOfMember(vectors[work]) / float64(len(members))
	}
	s.leastToFitIn = max(leastFit, fitShare*usual)
	return s
}

func (v vector) squaredLength() (sum float64) {
	for _, f := range v {
		sum += f.weight * f.weight
	}
	return sum
}

func (s *subject) dot(v vector) (product float64) {
	for _, f := range v {
		product += f.weight * s.sum[f.term]
	}
	return product
}

// tiny keeps a subject without words from dividing by zero.
const tiny = 1e-9

func (s *subject) closeness(v vector) float64 { return s.dot(v) / math.Sqrt(max(s.squaredSum, tiny)) }

// closenessOfMember is the closeness of one of the subject's papers to the others.
func (s *subject) closenessOfMember(v vector) float64 {
	own, product := v.squaredLength(), s.dot(v)
	return (product - own) / math.Sqrt(max(s.squaredSum-2*product+own, tiny))
}

// nearest returns the closest of some subjects, or the first if v has no word in common with any.
func nearest(subjects []*subject, v vector) (best *subject, closeness float64) {
	for _, s := range subjects {
		if c := s.closeness(v); best == nil || c > closeness {
			best, closeness = s, c
		}
	}
	return best, closeness
}

// assignClusters divides the clusters' unplaced papers among the earlier profiles, the topics that were dropped, and new topics.
func assignClusters(clusters []Topic, papers []library.Gist, filings map[library.WorkID]Filing,
	earlier []profile.Imported, seeds map[library.WorkID]library.Gist,
) (topics []Topic) {
	earlier = slices.DeleteFunc(slices.Clone(earlier), func(p profile.Imported) bool { return len(p.Works) == 0 })
	if len(earlier) == 0 {
		for _, t := range clusters {
			topics = append(topics, Topic{Name: t.Name, Works: unplaced(t.Works, filings)})
		}
		return topics
	}
	all, places := slices.Clone(papers), map[library.WorkID]int{}
	for place, p := range papers {
		places[p.WorkID] = place
	}
	for _, work := range Samples(earlier) {
		if _, there := places[work]; !there {
			places[work] = len(all)
			all = append(all, seeds[work])
		}
	}
	vectors, inOrder := map[library.WorkID]vector{}, vectorsOf(all)
	for work, place := range places {
		vectors[work] = inOrder[place]
	}
	nameOf := func(works []library.WorkID) string {
		members := make([]int, len(works))
		for i, work := range works {
			members[i] = places[work]
		}
		return name(all, members)
	}

	var subjects []*subject
	for _, p := range earlier {
		subjects = append(subjects, subjectOf(Topic{Name: leftOver, Home: p.ID}, sample(p.Works), vectors))
	}
	for _, t := range clusters {
		// The papers of a topic that the user dropped are offered again together.
		dropped := slices.DeleteFunc(unplaced(t.Works, filings), func(work library.WorkID) bool { return !filings[work].ImportedBefore })
		if len(dropped) > 0 {
			subjects = append(subjects, subjectOf(Topic{Name: nameOf(dropped), Works: dropped}, dropped, vectors))
		}
	}
	for _, t := range clusters {
		if rest := join(t.Works, subjects, filings, vectors); len(rest) > 0 {
			topics = append(topics, Topic{Name: nameOf(rest), Works: rest})
		}
	}
	for _, s := range subjects {
		topics = append(topics, s.Topic)
	}
	return topics
}

// join adds a cluster's new papers to their nearest subjects, and returns those that are on a subject of their own.
func join(cluster []library.WorkID, subjects []*subject, filings map[library.WorkID]Filing, vectors map[library.WorkID]vector) (rest []library.WorkID) {
	fresh := slices.DeleteFunc(unplaced(cluster, filings), func(work library.WorkID) bool { return filings[work].ImportedBefore })
	fitting := count(fresh, func(work library.WorkID) bool {
		s, closeness := nearest(subjects, vectors[work])
		return closeness >= s.leastToFitIn
	})
	partlyImportedBefore := float64(len(cluster)-len(fresh)) >= knownShare*float64(len(cluster))
	oldSubject := partlyImportedBefore || 2*fitting > len(fresh)
	own := subjectOf(Topic{}, fresh, vectors)
	for _, work := range fresh {
		s, closeness := nearest(subjects, vectors[work])
		if oldSubject || closeness >= max(s.leastToFitIn, own.closenessOfMember(vectors[work])) {
			s.Works = append(s.Works, work)
		} else {
			rest = append(rest, work)
		}
	}
	return rest
}
