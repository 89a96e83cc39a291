package profile

import (
	"context"

	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
)

func keywordRules() rules {
	return rules{limit: 2000, parse: parseKeywords, hits: keywordHits, strength: keywordStrength,
		query: func(d Draft) (query.Query, error) { return query.Parse(d.Value) }}
}

func parseKeywords(typed string) (string, error) {
	if _, err := query.Parse(typed); err != nil {
		return "", invalid.Input("The query cannot be read: %w", err)
	}
	return typed, nil
}

func keywordHits(ctx context.Context, db postgres.DB, s *Search) ([]Hit, error) {
	interests, err := s.interests(ctx, db, Keywords)
	if err != nil {
		return nil, err
	}
	return s.queryHits(interests, func(i Interest, q query.Query, _ library.PaperID, document *query.Document) Explanation {
		return Explanation{Kind: Keywords, Query: i.Value, Evidence: query.Why(q, document)}
	}), nil
}

var sectionStrength = map[string]float64{"title": 0.8, "abstract": 0.5}

// keywordStrength goes by the most prominent place of the words.
func keywordStrength(e Explanation) float64 {
	strength := 0.3
	for _, evidence := range e.Evidence {
		strength = max(strength, sectionStrength[evidence.Section])
	}
	return strength + query.Aptness(e.Evidence)
}
