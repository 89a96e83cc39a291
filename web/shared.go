package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/lab"
	"citewatch/domain/profile"
	"citewatch/views"
	"citewatch/views/route"
)

// sharedInterestList names the list of a shared profile's interests.
const sharedInterestList = "interests"

func (s *server) sharedInterests(c echo.Context, owner account.UserID, id profile.ID) (lab.Interests, views.Paging, error) {
	paging, wanted := askedPageOf(c, sharedInterestList, pageSize)
	interests, err := lab.InterestsOf(ctx(c), s.Pool, owner, id, wanted)
	paging.Total = interests.Shown
	return interests, paging, err
}

func (s *server) shareForm(c echo.Context) (err error) {
	page := views.ShareProfile{Chosen: fieldID[lab.ID](c, "lab")}
	if page.Profile, err = profile.Get(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c)); err != nil {
		return err
	}
	if page.Profile.SharedID != 0 {
		return redirect(c, route.Shared(page.Profile.SharedID))
	}
	if page.Labs, err = lab.ForUser(ctx(c), s.Pool, me(c).ID); err != nil {
		return err
	}
	if page.Interests, page.Paging, err = s.sharedInterests(c, me(c).ID, page.Profile.ID); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

func (s *server) shareProfile(c echo.Context) error {
	id, err := lab.Share(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c), fieldID[lab.ID](c, "lab"))
	if err != nil {
		return err
	}
	return s.done(c, route.Shared(id), "It is shared. The members find it on the lab's page, and can follow it there.")
}

func (s *server) myShared(c echo.Context) (lab.Shared, error) {
	return lab.GetShared(ctx(c), s.Pool, me(c).ID, pathID[profile.SharedID](c))
}

func (s *server) shared(c echo.Context) error {
	return s.showShared(c, views.SharedProfile{Box: askedBox(c)})
}

func (s *server) showShared(c echo.Context, page views.SharedProfile) (err error) {
	const papersShown = 5
	user := me(c).ID
	if page.Shared, err = s.myShared(c); err != nil {
		return err
	}
	setPageAddress(c, route.Shared(page.ID))
	if page.Following != 0 {
		following, err := profile.GetWithFollowed(ctx(c), s.Pool, user, page.Following)
		if err != nil {
			return err
		}
		page.Paused = following.Paused
	}
	paging, wanted := askedPage(c, papersShown)
	found, total, err := lab.Latest(ctx(c), s.Pool, user, page.Shared, wanted)
	if err != nil {
		return err
	}
	page.Found, page.Paging = found, paging.Counted(total)
	if page.Interests, page.InterestPaging, err = s.sharedInterests(c, page.Owner, page.ProfileID); err != nil {
		return err
	}
	if page.People, err = lab.Members(ctx(c), s.Pool, user, page.LabID); err != nil {
		return err
	}
	if page.Channels, err = delivery.LabChannels(ctx(c), s.Pool, page.ProfileID); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

func (s *server) followShared(c echo.Context) error {
	id := pathID[profile.SharedID](c)
	if err := lab.Follow(ctx(c), s.Pool, me(c).ID, id); err != nil {
		return err
	}
	return s.done(c, route.Shared(id), "What it finds from now on comes to your inbox and your digest.")
}

func (s *server) unfollowShared(c echo.Context) error {
	id := pathID[profile.SharedID](c)
	if err := lab.Unfollow(ctx(c), s.Pool, me(c).ID, id); err != nil {
		return err
	}
	return s.done(c, route.Shared(id), "You no longer follow it.")
}

func (s *server) setEditors(c echo.Context) error {
	id := pathID[profile.SharedID](c)
	if err := lab.SetEditors(ctx(c), s.Pool, me(c).ID, id, fieldIDs[account.UserID](c, "editor")); err != nil {
		return err
	}
	return s.doneWithToast(c, route.Shared(id)+"#editors", views.Outcome{Message: "The editors are saved."})
}

func (s *server) stopSharing(c echo.Context) error {
	shared, err := s.myShared(c)
	if err == nil {
		err = lab.Unshare(ctx(c), s.Pool, me(c).ID, shared.ID)
	}
	if err != nil {
		return err
	}
	return s.done(c, route.Profile(shared.ProfileID), "The profile is yours alone again.")
}
