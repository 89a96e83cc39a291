package relevance

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/text"
)

// A Proposal is an interest that a profile's papers point to, and that it does not have yet.
type Proposal struct {
	profile.Draft
	Label string
}

const (
	proposalsOfAKind = 3
	// recurring is how often something must occur in the wanted papers to be proposed.
	recurring = 2
)

func (l Learned) propose(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, m model, wanted exampleText) ([]Proposal, error) {
	cited := make([]library.WorkID, len(l.References))
	for i, t := range l.References {
		cited[i] = t.work
	}
	interests, err := profile.InterestsWithoutOtherWorks(ctx, db, user, id, cited)
	if err != nil {
		return nil, err
	}
	var proposals []Proposal
	made := map[profile.Kind]int{}
	offer := func(d profile.Draft, label string) {
		if made[d.Kind] < proposalsOfAKind && !slices.ContainsFunc(interests, func(i profile.Interest) bool { return covers(i, d) }) {
			proposals = append(proposals, Proposal{d, label})
			made[d.Kind]++
		}
	}
	for _, phrase := range recurringPhrases(m, wanted.records) {
		offer(profile.Draft{Kind: profile.Keywords, Value: `"` + phrase + `"`}, phrase)
	}
	for _, t := range slices.Concat(l.References, l.Authors) {
		switch {
		case t.Against || wanted.papers[t.Feature] < recurring:
		case t.work != 0:
			offer(profile.Draft{Kind: profile.Citation, WorkID: t.work}, t.Label)
		default:
			offer(profile.Draft{Kind: profile.Author, Value: t.Label}, t.Label)
		}
	}
	return proposals, nil
}

// covers reports whether an interest already asks for what a draft would.
func covers(i profile.Interest, d profile.Draft) bool {
	switch {
	case i.Kind != d.Kind:
		return false
	case d.Kind == profile.Keywords:
		return strings.Contains(stemmed(i.Value), stemmed(d.Value))
	case d.Kind == profile.Author:
		return paper.SharedAuthor([]string{i.Title()}, []string{d.Value}) != ""
	}
	return i.WorkID == d.WorkID
}

func stemmed(phrase string) string {
	stems := " "
	for _, token := range text.Tokens(phrase) {
		stems += token.Stem + " "
	}
	return stems
}

// recurringPhrases returns the pairs of weighty words that recur side by side, the weightiest first.
// A single word would match too much to make a good keyword.
func recurringPhrases(m model, records []paper.Record) []string {
	weights := make(map[string]float32, len(m.Features))
	for i, feature := range m.Features {
		weights[feature] = m.Weights[i]
	}
	type phrase struct {
		words  string
		count  int
		weight float32
	}
	found := map[[2]string]phrase{}
	for _, r := range records {
		passage := r.Title + ". " + r.Abstract
		tokens := text.Tokens(passage)
		for i := 1; i < len(tokens); i++ {
			a, b := tokens[i-1], tokens[i]
			if weight := min(weights[a.Stem], weights[b.Stem]); weight > 0 && passage[a.End:b.Start] == " " {
				p := found[[2]string{a.Stem, b.Stem}]
				found[[2]string{a.Stem, b.Stem}] = phrase{strings.ToLower(passage[a.Start:b.End]), p.count + 1, p.weight + weight}
			}
		}
	}
	var best []string
	for _, p := range slices.SortedFunc(maps.Values(found), func(a, b phrase) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.words, b.words))
	}) {
		if p.count >= recurring {
			best = append(best, p.words)
		}
	}
	return best
}
