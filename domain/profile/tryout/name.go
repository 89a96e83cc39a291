package tryout

import (
	"context"
	"fmt"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/query"
	"citewatch/domain/search"
)

// papersOfName is how many of the newest papers under a name are judged.
const papersOfName = 1000

// UnderName says, of each of the newest papers under a followed name, whether it is that person's or a namesake's.
// For the citations of an author it also judges the works that are only cited.
func UnderName(ctx context.Context, db postgres.DB, user account.UserID, d profile.Draft) ([]profile.Attribution, error) {
	name, err := query.ByAuthor(d.Value)
	if err != nil {
		return nil, err
	}
	requests := []search.Request{{Query: name, Order: search.Newest}}
	if d.Kind == profile.Citers {
		requests = append(requests, search.Request{Query: name, Order: search.Newest, CitedOnly: true})
	}
	var works []library.WorkID
	for _, request := range requests {
		found, err := search.Works(ctx, db, user, request)
		if err != nil {
			return nil, fmt.Errorf("list the papers under a name: %w", err)
		}
		works = append(works, found...)
	}
	return profile.Attribute(ctx, db, user, d.Value, works[:min(len(works), papersOfName)])
}
