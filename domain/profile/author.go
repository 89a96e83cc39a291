package profile

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
)

// An author is a name, which is matched like a query, or one person's id, which is also polled.
func authorRules() rules {
	return rules{limit: 2000, parse: parseAuthor, aboutPerson: true, query: authorQuery, hits: authorHits, polled: hasAuthorID}
}

func hasAuthorID(d Draft) bool { return d.AuthorID() != "" }

// longNumber finds digits that are no ordinal such as "3rd": two in a row, or one at the end.
var longNumber = regexp.MustCompile(`\d\d|\d$`)

func parseAuthor(typed string) (string, error) {
	if id := paper.ParseAuthorID(typed); id != "" {
		return string(id), nil
	}
	if err := checkOnePerson(typed); err != nil {
		return "", err
	}
	// A mistyped identifier must not be taken for a name. A group may have any number in its name.
	isIdentifier := strings.ContainsAny(typed, "/@") || longNumber.MatchString(typed) && !paper.IsGroup(typed)
	if _, err := query.ByAuthor(typed); err != nil || isIdentifier {
		return "", invalid.Input("“%s” is not one person's name or an ORCID. Write “Ida Mörk”, “Mörk, I.” or 0000-0002-1825-0097.", typed)
	}
	return typed, nil
}

func checkOnePerson(name string) error {
	if !paper.NamesSeveral(name) {
		return nil
	}
	return invalid.Input("“%s” reads as several people. Follow each by themselves, or write one person as “Ida Mörk” or “Mörk, I.”", name)
}

// AuthorID returns the ORCID or OpenAlex id that an author or a watched address stands for, if any.
func (d Draft) AuthorID() paper.ID {
	if !d.Kind.AboutPerson() && d.Kind != URL {
		return ""
	}
	return paper.ParseAuthorID(d.Value)
}

func authorQuery(d Draft) (query.Query, error) {
	if d.AuthorID() != "" {
		return nil, nil
	}
	// The first release accepted several names as one.
	if err := checkOnePerson(d.Value); err != nil {
		return nil, err
	}
	return query.ByAuthor(d.Value)
}

func authorHits(ctx context.Context, db postgres.DB, s *Search) ([]Hit, error) {
	explain := func(i Interest, id library.PaperID) Explanation {
		name := i.Title()
		return Explanation{Kind: Author, Author: cmp.Or(paper.SharedAuthor(s.Papers.records[id].Authors, []string{name}), name)}
	}
	interests, err := s.interests(ctx, db, Author)
	if err != nil || len(interests) == 0 {
		return nil, err
	}
	byName, err := s.hitsOfNames(ctx, db, interests)
	if err != nil {
		return nil, err
	}

	followers := map[paper.ID][]Interest{}
	for _, i := range interests {
		followers[i.AuthorID()] = append(followers[i.AuthorID()], i)
	}
	var byID []Hit
	for _, id := range s.Papers.ids {
		for _, person := range s.Papers.records[id].AuthorIDs {
			for _, i := range followers[person] {
				if s.Counts(i, id) {
					byID = append(byID, Hit{i, id, explain(i, id)})
				}
			}
		}
	}
	sighted, err := s.sightings(ctx, db, Author)
	for i, hit := range sighted {
		sighted[i].Explanation = explain(hit.Interest, hit.PaperID)
	}
	return slices.Concat(byName, byID, sighted), err
}

// hitsOfNames finds the papers that bear a followed name, less those that the user's verdicts show to be a namesake's.
func (s *Search) hitsOfNames(ctx context.Context, db postgres.DB, interests []Interest) ([]Hit, error) {
	named := s.queryHits(interests, func(Interest, query.Query, *query.Document) Explanation {
		return Explanation{Kind: Author}
	})
	papers := make([]library.PaperID, len(named))
	for i, hit := range named {
		papers[i] = hit.PaperID
	}
	works, err := library.WorksOfPapers(ctx, db, papers)
	if err != nil {
		return nil, err
	}
	nameHits := make([]nameHit, len(named))
	for i, hit := range named {
		nameHits[i] = nameHit{hit, works[hit.PaperID]}
	}
	return withoutNamesakes(ctx, db, nameHits)
}
