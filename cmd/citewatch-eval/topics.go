package main

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
)

// A topic is one reader of a set: their seeds, their description, and the candidates to rank for them.
type topic struct {
	ID         string   `json:"id"`
	Seeds      []string `json:"seeds"`
	Query      string   `json:"query"`
	Candidates []string `json:"candidates"`
	reader
}

// A relevanceSet is a folder of papers and topics, loaded into a database.
type relevanceSet struct {
	testbed
	works  map[string]library.WorkID
	topics []topic
}

// A startingPoint says what profiles are made from.
type startingPoint string

const (
	fromSeeds       startingPoint = "seeds"
	fromDescription startingPoint = "description"
	fromBoth        startingPoint = "both"
)

func (o modelOptions) withRelevanceSet(ctx context.Context, folder string, from startingPoint, do func(relevanceSet) error) error {
	topics, err := readTopics(folder)
	if err != nil {
		return err
	}
	if from != fromSeeds && !slices.ContainsFunc(topics, func(t topic) bool { return t.Query != "" }) {
		return fmt.Errorf("no topic of %s has a query to be its description", folder)
	}
	return o.withTestbed(ctx, func(bed testbed) error {
		works, err := importPapers(ctx, bed.pool, filepath.Join(folder, "papers.jsonl"))
		if err != nil {
			return err
		}
		completeCandidates(topics, slices.Sorted(maps.Keys(works)))
		set := relevanceSet{bed, works, topics}
		if err := set.addReaders(ctx, from); err != nil {
			return err
		}
		return do(set)
	})
}

// completeCandidates fills in the topics that list no candidates: theirs are all papers but their seeds.
func completeCandidates(topics []topic, papers []string) {
	for i, t := range topics {
		if t.Candidates == nil {
			topics[i].Candidates = slices.DeleteFunc(slices.Clone(papers), func(id string) bool { return slices.Contains(t.Seeds, id) })
		}
	}
}

// addReaders gives each topic its reader.
func (s relevanceSet) addReaders(ctx context.Context, from startingPoint) error {
	seedSets := make([][]library.WorkID, len(s.topics))
	for i, t := range s.topics {
		for _, id := range t.Seeds {
			if work, known := s.works[id]; known && from != fromDescription {
				seedSets[i] = append(seedSets[i], work)
			}
		}
	}
	readers, err := addReaders(ctx, s.pool, seedSets)
	if err != nil {
		return err
	}
	for i, t := range s.topics {
		s.topics[i].reader = readers[i]
		if from == fromSeeds || t.Query == "" {
			continue
		}
		description, err := profile.ParseDraft(profile.Description, t.Query)
		if err == nil {
			_, err = edit.Add(ctx, s.pool, readers[i].user, readers[i].profile, description)
		}
		if err != nil {
			return fmt.Errorf("the query of topic %s: %w", t.ID, err)
		}
	}
	return nil
}

// papers returns the public papers of those ids that the library took.
func (s relevanceSet) papers(ids []string) (papers []library.PaperID) {
	for _, id := range ids {
		if work, known := s.works[id]; known {
			papers = append(papers, library.PaperID(work))
		}
	}
	return papers
}

func readTopics(folder string) ([]topic, error) {
	return readJSONLines[topic](filepath.Join(folder, "topics.jsonl"))
}
