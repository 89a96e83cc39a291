package demo

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/text"
)

// pickInterests looks ahead at the news, to choose interests that will each find a little.
func (s *Story) pickInterests(ctx context.Context, db postgres.DB) ([]profile.Draft, error) {
	phrase := s.recurring(titlePhrases)
	// The seed is the latest earlier paper on that subject.
	seed := s.history[len(s.history)-1]
	for _, r := range s.history {
		if slices.Contains(titlePhrases(r), phrase) {
			seed = r
		}
	}
	cited := s.works[seed.Title]
	if id := s.recurring(citedIDs); id != "" {
		if work, err := library.Find(ctx, db, library.Public, paper.ID(id)); err == nil {
			cited = work
		}
	}
	drafts := []profile.Draft{{Kind: profile.Seed, WorkID: s.works[seed.Title]}, {Kind: profile.Citation, WorkID: cited}}
	for _, typed := range []profile.Draft{
		{Kind: profile.Keywords, Value: `"` + phrase + `"`},
		{Kind: profile.Author, Value: s.recurring(func(r paper.Record) []string { return r.Authors })},
		{Kind: profile.URL, Value: s.pageURL()},
	} {
		if draft, mistake := profile.ParseDraft(typed.Kind, typed.Value); mistake == nil { // a file may have no authors
			drafts = append(drafts, draft)
		}
	}
	return drafts, ctx.Err()
}

// recurring returns a feature, such as an author, that will find a few of the news. It prefers one that the history
// has at all, then one whose count in the news is closest to a few, and then the one that the history has most often.
func (s *Story) recurring(features func(paper.Record) []string) string {
	const few = 3
	inNews, inHistory := map[string]int{}, map[string]int{}
	for _, r := range s.news {
		for _, feature := range features(r) {
			inNews[feature]++
		}
	}
	if len(inNews) == 0 {
		return ""
	}
	for _, r := range s.history {
		for _, feature := range features(r) {
			inHistory[feature]++
		}
	}
	distance := func(feature string) int { return max(inNews[feature]-few, few-inNews[feature]) }
	return slices.MinFunc(slices.Sorted(maps.Keys(inNews)), func(a, b string) int {
		return cmp.Or(min(inHistory[b], 1)-min(inHistory[a], 1), distance(a)-distance(b), inHistory[b]-inHistory[a])
	})
}

func titlePhrases(r paper.Record) (phrases []string) {
	words := text.Words(r.Title)
	for i := 1; i < len(words); i++ {
		if len(words[i-1]) > 2 && len(words[i]) > 2 && !text.IsStopWord(words[i-1]) && !text.IsStopWord(words[i]) {
			phrases = append(phrases, words[i-1]+" "+words[i])
		}
	}
	return phrases
}

func citedIDs(r paper.Record) (ids []string) {
	for _, ref := range r.References {
		if own := ref.IDs(); len(own) > 0 {
			ids = append(ids, string(own[0]))
		}
	}
	return ids
}
