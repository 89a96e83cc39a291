package web

import (
	"cmp"
	"slices"

	"github.com/labstack/echo/v4"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/domain/source"
	"citewatch/views"
	"citewatch/views/route"
)

// How much of each list the overview of a profile shows.
const overviewPapers, overviewInterests, overviewBroken = 3, 5, 3

// mySizedProfile returns the profile in the address.
func (s *server) mySizedProfile(c echo.Context) (profile.Sized, error) {
	return profile.GetSized(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c))
}

func (s *server) profile(c echo.Context) error {
	p, err := profile.GetWithFollowed(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c))
	if err != nil {
		return err
	}
	if p.Follows != 0 {
		return redirect(c, route.Shared(p.SharedID))
	}
	return s.showProfile(c, askedBox(c))
}

// askedBox is the Add box as the address fills it.
func askedBox(c echo.Context) views.AddBox {
	box := views.AddBox{Typed: c.QueryParam(views.AddField)}
	if isLeftOver := box.Typed != "" && c.QueryParam(route.Added)+c.QueryParam(route.Had) != ""; isLeftOver {
		box.Mistake = views.MistakeIn(views.AddField, "This was not understood, and has not been added. Press Add to see why.")
	}
	return box
}

func (s *server) showProfile(c echo.Context, box views.AddBox) (err error) {
	page := views.Profile{Box: box}
	if page.Sized, err = s.mySizedProfile(c); err != nil {
		return err
	}
	setPageAddress(c, route.Profile(page.ID))
	if page.Just, err = s.justAdded(c, page.ID); err != nil {
		return err
	}
	for _, fill := range []func(echo.Context, *views.Profile) error{s.fillFound, s.fillFollowed, s.fillRemoved, s.fillSuggesting, s.fillWhereItLooks} {
		if err := fill(c, &page); err != nil {
			return err
		}
	}
	return s.render(c, page.Page())
}

func (s *server) fillFound(c echo.Context, page *views.Profile) (err error) {
	filter := inbox.Filter{Statuses: inbox.Shown, Profile: page.ID, Undismissed: true}
	page.Found, _, err = inbox.List(ctx(c), s.Pool, me(c), filter, library.Page{Size: overviewPapers})
	return err
}

func (s *server) fillFollowed(c echo.Context, page *views.Profile) error {
	for _, kind := range profile.Kinds {
		if page.OfKind[kind] == 0 {
			continue
		}
		list, err := s.interestList(c, page.Profile, kind, views.Paging{Number: 1, Size: overviewInterests})
		if err != nil {
			return err
		}
		page.Lists = append(page.Lists, list)
	}
	if page.Failing == 0 {
		return nil
	}
	broken, err := profile.FailingInterests(ctx(c), s.Pool, me(c).ID, page.ID, overviewBroken)
	if err == nil {
		page.Broken, err = s.withStatuses(c, broken)
	}
	return err
}

func (s *server) fillRemoved(c echo.Context, page *views.Profile) error {
	removed, paging, err := loadPage(c, "restorable", pageSize, func(wanted library.Page) ([]profile.Interest, error) {
		return profile.RecentlyRemoved(ctx(c), s.Pool, me(c).ID, page.ID, wanted)
	})
	if err != nil {
		return err
	}
	page.RemovedPaging = paging
	page.Removed, err = s.withStatuses(c, removed)
	return err
}

func (s *server) fillSuggesting(c echo.Context, page *views.Profile) error {
	settings, err := relevance.SettingsOf(ctx(c), s.Pool, me(c).ID, page.ID)
	if err != nil {
		return err
	}
	amounts, err := relevance.ProposedAmounts(ctx(c), s.Pool, me(c).ID)
	page.Method, page.Amounts = settings.Method, slices.DeleteFunc(amounts, func(p relevance.AmountProposal) bool { return p.ProfileID != page.ID })
	return err
}

func (s *server) fillWhereItLooks(c echo.Context, page *views.Profile) (err error) {
	if page.Sources, err = source.List(ctx(c), s.Pool); err == nil {
		page.Proposals, page.CanAddSources, err = s.proposals(c, page.ID, page.Sources)
	}
	return err
}

func (s *server) profileInterests(c echo.Context) error {
	p, err := profile.Get(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c))
	if err != nil {
		return err
	}
	kind := cmp.Or(profile.Kind(field(c, "kind")), profile.Seed)
	if !slices.Contains(profile.Kinds, kind) {
		return echo.ErrNotFound
	}
	paging, _ := askedPage(c, rowsOnAPage)
	list, err := s.interestList(c, p, kind, paging)
	if err != nil {
		return err
	}
	return s.render(c, list.Page())
}

func (s *server) interestList(c echo.Context, p profile.Profile, kind profile.Kind, paging views.Paging) (views.InterestList, error) {
	interests, total, err := profile.PageOfInterests(ctx(c), s.Pool, me(c).ID, p.ID, []profile.Kind{kind}, paging.Page())
	if err != nil {
		return views.InterestList{}, err
	}
	described, err := s.withStatuses(c, interests)
	return views.InterestList{Profile: p, Kind: kind, Interests: described, Paging: paging.Counted(total)}, err
}
