package web

import (
	"errors"
	"fmt"

	"github.com/labstack/echo/v4"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/views"
	"citewatch/views/route"
)

// rate takes "profile" from a pair of buttons, and "teach" where the user has chosen one for a paper that none has found.
func (s *server) rate(c echo.Context) error {
	buttons := views.Rating{Work: pathID[library.WorkID](c), Profile: fieldID[profile.ID](c, "profile"), Given: relevance.Rating(field(c, "rating"))}
	before, holder, err := relevance.RatingIn(ctx(c), s.Pool, me(c).ID, buttons.Profile, buttons.Work)
	if err != nil {
		return err
	}
	learner := buttons.Profile
	err = relevance.Rate(ctx(c), s.Pool, me(c).ID, learner, buttons.Work, buttons.Given)
	if hasNoProfile := learner == 0 && errors.Is(err, postgres.ErrNotFound); hasNoProfile {
		learner = fieldID[profile.ID](c, "teach")
		err = relevance.Rate(ctx(c), s.Pool, me(c).ID, learner, buttons.Work, buttons.Given)
	}
	if err != nil {
		return err
	}
	var outcome views.Outcome
	if before != buttons.Given {
		outcome.Undo = fmt.Sprint(route.Work(buttons.Work), "/rate?profile=", buttons.Profile, "&teach=", holder, "&rating=", before)
	}
	effect, err := relevance.EffectOf(ctx(c), s.Pool, me(c).ID, learner, buttons.Work)
	if err != nil {
		return err
	}
	outcome.Message = views.RatingOutcome(buttons.Given, effect)
	return s.respondInPlace(c, outcome, buttons.Buttons(true))
}

func (s *server) ratings(c echo.Context) (err error) {
	page := views.Ratings{Profile: fieldID[profile.ID](c, "profile")}
	if page.Profiles, err = profile.ListWithFollowed(ctx(c), s.Pool, me(c).ID); err != nil {
		return err
	}
	if page.Given, page.Paging, err = loadPage(c, "", pageSize, func(wanted library.Page) ([]relevance.GivenRating, error) {
		return relevance.RatingsOf(ctx(c), s.Pool, me(c).ID, page.Profile, wanted)
	}); err != nil {
		return err
	}
	return s.render(c, page.Page())
}
