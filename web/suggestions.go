package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/views"
	"citewatch/views/route"
	"citewatch/views/words"
)

func (s *server) configureSuggestions(c echo.Context) error {
	id := pathID[profile.ID](c)
	if _, err := profile.Get(ctx(c), s.Pool, me(c).ID, id); err != nil {
		return err
	}
	settings := relevance.Settings{
		Method:   relevance.Method(field(c, "method")),
		Amount:   float64(number(c, "amount")),
		Appetite: relevance.Appetite(field(c, "appetite")),
	}
	err := relevance.Configure(ctx(c), s.Pool, me(c).ID, id, settings)
	if mistake, ok := refusedAt(c, "amount", err); ok {
		return s.showProfileSettings(c, views.ProfileSettings{Suggestions: settings, TypedAmount: field(c, "amount"), Mistake: mistake})
	}
	if err != nil {
		return err
	}
	return s.done(c, route.ProfileSettings(id), savedForNews)
}

func (s *server) acceptAmount(c echo.Context) error {
	if _, err := profile.Get(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c)); err != nil {
		return err
	}
	amount := number(c, "amount")
	if err := relevance.SetAmount(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c), amount); err != nil {
		return err
	}
	return s.done(c, localAddress(field(c, "back")), "The profile now suggests about "+words.Count(amount, "paper")+" a week.")
}

func (s *server) keepAmount(c echo.Context) error {
	if err := relevance.KeepAmount(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c)); err != nil {
		return err
	}
	return s.done(c, localAddress(field(c, "back")), "The amount stays as it is.")
}

func (s *server) learned(c echo.Context) (err error) {
	var page views.ProfileLearned
	if page.Sized, err = s.mySizedProfile(c); err != nil {
		return err
	}
	if page.Learned, err = relevance.LearnedBy(ctx(c), s.Pool, me(c).ID, page.ID); err != nil {
		return err
	}
	if err := page.Learned.TitleReferences(ctx(c), s.Pool, me(c).ID, page.ID); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

func (s *server) ignoreTrait(c echo.Context) error {
	id := pathID[profile.ID](c)
	if err := relevance.Strike(ctx(c), s.Pool, me(c).ID, id, relevance.Trait{Feature: field(c, "feature"), Label: field(c, "label")}); err != nil {
		return err
	}
	return redirect(c, route.Learned(id))
}

func (s *server) restoreTrait(c echo.Context) error {
	id := pathID[profile.ID](c)
	if err := relevance.Unstrike(ctx(c), s.Pool, me(c).ID, id, field(c, "feature")); err != nil {
		return err
	}
	return redirect(c, route.Learned(id))
}

func (s *server) nearMisses(c echo.Context) (err error) {
	const bestShown = 5
	var page views.NearMisses
	if page.Profile, err = profile.Get(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c)); err != nil {
		return err
	}
	if page.Misses, err = relevance.NearMisses(ctx(c), s.Pool, me(c).ID, page.ID, pageSize); err != nil {
		return err
	}
	if page.Best, err = relevance.BestRecent(ctx(c), s.Pool, me(c).ID, page.ID, bestShown); err != nil {
		return err
	}
	return s.render(c, page.Page())
}
