package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/invalid"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/views"
	"citewatch/views/route"
)

func (s *server) moveForm(c echo.Context) error { return s.showMove(c, views.Move{}) }

func (s *server) showMove(c echo.Context, page views.Move) (err error) {
	if page.From, err = profile.Get(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c)); err != nil {
		return err
	}
	if page.Others, err = s.otherProfiles(c, page.From.ID); err != nil {
		return err
	}
	paging, wanted := askedPage(c, 2*rowsOnAPage)
	if page.Interests, paging.Total, err = profile.PageOfInterests(ctx(c), s.Pool, me(c).ID, page.From.ID, profile.Kinds, wanted); err != nil {
		return err
	}
	page.Paging = paging.Counted(paging.Total)
	if page.Names, err = profile.Names(ctx(c), s.Pool, me(c).ID, page.Interests); err != nil {
		return err
	}
	page.Into, page.NewName = fieldID[profile.ID](c, "into"), field(c, "new_profile")
	if page.Mistake.Field == "into" && (page.NewName != "" || len(page.Others) == 0) {
		page.Mistake.Field = "new_profile"
	}
	return s.render(c, page.Page())
}

func (s *server) moveInterests(c echo.Context) error {
	ticked, target, newName := fieldIDs[profile.InterestID](c, "interest"), fieldID[profile.ID](c, "into"), field(c, "new_profile")
	if target != 0 && newName != "" {
		mistake, _ := refusedAt(c, "new_profile", invalid.Input("Either choose a profile or name a new one, but not both."))
		return s.showMove(c, views.Move{Ticked: ticked, Mistake: mistake})
	}
	into, err := edit.Move(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c), target, newName, ticked)
	atFault := "into"
	if hasTarget := target != 0 || newName != ""; hasTarget && len(ticked) == 0 {
		atFault = "interest"
	}
	if mistake, ok := refusedAt(c, atFault, err); ok {
		return s.showMove(c, views.Move{Ticked: ticked, Mistake: mistake})
	}
	if err != nil {
		return err
	}
	return s.done(c, route.Profile(into), "The interests are moved here, with the papers that they have found.")
}

func (s *server) mergeProfile(c echo.Context) error {
	into := fieldID[profile.ID](c, "into")
	err := edit.Merge(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c), into)
	if mistake, ok := refusedAt(c, "into", err); ok {
		return s.showProfileSettings(c, views.ProfileSettings{Into: into, Mistake: mistake})
	}
	if err != nil {
		return err
	}
	return s.done(c, route.Profile(into), "The profiles are merged.")
}
