package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/profile/addbox"
	"citewatch/domain/relevance"
	"citewatch/views"
)

// seedsOffered is the most papers that a page offers to be ticked.
const seedsOffered = 20

// closestToDescription lists the recent papers that are closest to a description.
func (s *server) closestToDescription(c echo.Context, description profile.Interest, limit int) ([]views.Entry, error) {
	// This also stores a new description's vector, so that its meaning counts at once, before a worker has encoded it.
	meant, err := s.Encoder.Description(ctx(c), s.Pool, description)
	if err != nil {
		return nil, err
	}
	closest, err := relevance.Described(ctx(c), s.Pool, me(c).ID, description.ProfileID, description.Value, meant, limit)
	return views.DescribedEntries(closest), err
}

func (s *server) addSeeds(c echo.Context) error {
	p, err := profile.Get(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c))
	if err != nil {
		return err
	}
	var added addbox.Addition
	seeds, err := tickedSeeds(c)
	if err == nil {
		added, err = addbox.Add(ctx(c), s.Pool, me(c).ID, p.ID, "", seeds)
	}
	if mistake, ok := refusedAt(c, views.SeedField, err); ok {
		return s.showInterest(c, fieldID[profile.InterestID](c, "interest"), views.InterestPage{Mistake: mistake})
	}
	if err != nil {
		return err
	}
	return s.reportAddition(c, added)
}

func tickedSeeds(c echo.Context) (seeds []profile.Draft, err error) {
	works := fieldIDs[library.WorkID](c, views.SeedField)
	switch ticked := len(c.Request().Form[views.SeedField]); {
	case ticked == 0:
		return nil, invalid.Input("Tick “Use as a seed” under at least one paper.")
	case ticked != len(works), ticked > seedsOffered: // no page offers that
		return nil, echo.ErrNotFound
	}
	for _, work := range works {
		seeds = append(seeds, profile.Draft{Kind: profile.Seed, WorkID: work})
	}
	return seeds, nil
}
