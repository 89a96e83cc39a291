package profile

import (
	"context"
	"fmt"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
)

// Citers are whoever cites any paper by a person, who is given as an author is. One with an id is also polled.
func citersRules() rules {
	return rules{limit: 200, parse: parseAuthor, aboutPerson: true, hits: citersHits, polled: hasAuthorID}
}

// A citedWork is one that a paper of the search cites, with what one owner, or everyone, knows of its authors.
type citedWork struct {
	PaperID   library.PaperID
	WorkID    library.WorkID
	Owner     account.UserID
	Byline    string
	AuthorIDs []paper.ID `db:"author_ids"`
	Sentence  string
}

// citedWorksSQL selects the works that the papers $1 cite. It reads their authors' ids only if $2 is set.
const citedWorksSQL = `
	SELECT c.paper_id, c.cited_id AS work_id, coalesce(w.owner_id, 0) AS owner, w.authors AS byline,
	coalesce(c.reference->'contexts'->>0, '') AS sentence,
	       ARRAY (SELECT json_array_elements_text(head->'author_ids') FROM records WHERE work_id = c.cited_id AND owner_id IS NULL AND $2) AS author_ids
	FROM citations c, LATERAL (SELECT p.owner_id, own.authors FROM papers p JOIN paper_words own ON own.paper_id = p.id WHERE p.work_id = c.cited_id
	                           UNION ALL SELECT owner_id, authors FROM cited_words WHERE work_id = c.cited_id) w
	WHERE c.paper_id = ANY ($1) ORDER BY c.paper_id, c.position`

func citersHits(ctx context.Context, db postgres.DB, s *Search) ([]Hit, error) {
	interests, err := s.interests(ctx, db, Citers)
	if err != nil || len(interests) == 0 {
		return nil, err
	}
	needsIDs := slices.ContainsFunc(interests, func(i Interest) bool { return hasAuthorID(i.Draft) })
	cited, err := postgres.All[citedWork](ctx, db, citedWorksSQL, s.Papers.ids, needsIDs)
	if err != nil {
		return nil, fmt.Errorf("read the authors of cited works: %w", err)
	}
	byID, byName := s.matchCitedAuthors(indexPeople(interests), cited)
	hits, err := withoutNamesakes(ctx, db, byName)
	if err != nil {
		return nil, err
	}
	hits = append(hits, byID...)
	if err := nameCitedWorks(ctx, db, s, hits); err != nil {
		return nil, err
	}
	sighted, err := s.sightings(ctx, db, Citers)
	for i, hit := range sighted {
		sighted[i].Explanation = Explanation{Kind: Citers, Author: hit.Interest.Title()}
	}
	return append(hits, sighted...), err
}

// A peopleIndex files interests under the person's surnames or id. An id never looks like a surname.
type peopleIndex struct {
	interests map[string][]Interest
	// names has the parsed name for each interest's Value.
	names map[string]query.Author
}

func indexPeople(interests []Interest) peopleIndex {
	index := peopleIndex{interests: map[string][]Interest{}, names: map[string]query.Author{}}
	for _, i := range interests {
		keys := []string{string(i.AuthorID())}
		if name, err := query.ByAuthor(i.Value); err == nil && i.FollowsName() {
			keys = name.Person.Surnames()
			index.names[i.Value] = name
		}
		for _, key := range keys {
			index.interests[key] = append(index.interests[key], i)
		}
	}
	return index
}

// matchCitedAuthors finds the followed people among the authors of cited works. A match by name may yet be a namesake.
func (s *Search) matchCitedAuthors(people peopleIndex, cited []citedWork) (byID []Hit, byName []nameHit) {
	for _, c := range cited {
		keys := paper.SurnamesIn(c.Byline)
		for _, id := range c.AuthorIDs {
			keys = append(keys, string(id))
		}
		for _, key := range keys {
			for _, i := range people.interests[key] {
				visible := c.Owner == library.Public || c.Owner == i.UserID
				if !visible || !s.Counts(i, c.PaperID) {
					continue
				}
				hit := Hit{i, c.PaperID, Explanation{Kind: Citers, Work: c.WorkID, Author: i.Title(), Sentence: c.Sentence}}
				if !i.FollowsName() {
					byID = append(byID, hit)
				} else if people.names[i.Value].IsIn(c.Byline) {
					byName = append(byName, nameHit{hit, c.WorkID})
				}
			}
		}
	}
	return byID, byName
}
