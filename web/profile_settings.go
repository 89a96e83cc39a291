package web

import (
	"cmp"
	"slices"

	"github.com/labstack/echo/v4"

	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/relevance"
	"citewatch/views"
	"citewatch/views/route"
)

func (s *server) profileSettings(c echo.Context) error {
	return s.showProfileSettings(c, views.ProfileSettings{})
}

// showProfileSettings fills in all that a refused form has not.
func (s *server) showProfileSettings(c echo.Context, page views.ProfileSettings) (err error) {
	if page.Sized, err = s.mySizedProfile(c); err != nil {
		return err
	}
	setPageAddress(c, route.ProfileSettings(page.ID))
	if page.FeedToken != "" {
		forgetForBack(c) // the feed's address needs no sign-in
	}
	stored, err := relevance.SettingsOf(ctx(c), s.Pool, me(c).ID, page.ID)
	if err != nil {
		return err
	}
	page.Suggestions = cmp.Or(page.Suggestions, stored)
	if page.Others, err = s.otherProfiles(c, page.ID); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

func (s *server) otherProfiles(c echo.Context, id profile.ID) ([]profile.Profile, error) {
	all, err := profile.List(ctx(c), s.Pool, me(c).ID)
	return slices.DeleteFunc(all, func(p profile.Profile) bool { return p.ID == id }), err
}

func (s *server) renameProfile(c echo.Context) error {
	id, name := pathID[profile.ID](c), field(c, "name")
	err := profile.Rename(ctx(c), s.Pool, me(c).ID, id, name)
	if mistake, ok := refusedAt(c, "name", err); ok {
		return s.showProfileSettings(c, views.ProfileSettings{TypedName: name, Mistake: mistake})
	}
	if err != nil {
		return err
	}
	return s.done(c, route.ProfileSettings(id), "The profile is renamed.")
}

func (s *server) pauseProfile(paused bool) echo.HandlerFunc {
	return func(c echo.Context) error {
		id := pathID[profile.ID](c)
		if err := profile.SetPaused(ctx(c), s.Pool, me(c).ID, id, paused); err != nil {
			return err
		}
		said := "What this profile finds from now on is emailed again."
		if paused {
			said = "This profile emails nothing until you resume it."
		}
		return s.done(c, backTo(c, route.Profile(id)), said)
	}
}

func (s *server) deleteProfile(c echo.Context) error {
	// Only an own one: "deleted" would mislead a follower, who stops following on the shared profile's page.
	p, err := profile.Get(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c))
	if err != nil {
		return err
	}
	if err := edit.DeleteProfile(ctx(c), s.Pool, me(c).ID, p.ID); err != nil {
		return err
	}
	return s.done(c, "/profiles", "The profile is deleted.")
}

func (s *server) saveReportsQuiet(c echo.Context) error {
	id, reports := pathID[profile.ID](c), field(c, "quiet") != ""
	if err := profile.SetReportsQuiet(ctx(c), s.Pool, me(c).ID, id, reports); err != nil {
		return err
	}
	if reports {
		return s.done(c, route.ProfileSettings(id), "Your digests will say when this profile ran and found nothing.")
	}
	return s.done(c, route.ProfileSettings(id), "You will hear of this profile only when it finds something.")
}

func (s *server) saveDetailsAreNews(c echo.Context) error {
	id := pathID[profile.ID](c)
	if err := profile.SetDetailsAreNews(ctx(c), s.Pool, me(c).ID, id, field(c, "details") != ""); err != nil {
		return err
	}
	return s.done(c, route.ProfileSettings(id), savedForNews)
}
