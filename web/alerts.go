package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/delivery"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/domain/source"
	"citewatch/domain/start"
	"citewatch/views"
)

const noticesOnAPage = 20

func readInboxView(c echo.Context) views.InboxView {
	return views.InboxView{Profile: fieldID[profile.ID](c, "profile"), All: field(c, "show") == "all", Reason: field(c, "reason"),
		BestFirst: field(c, "order") == "best", Query: field(c, "q")}
}

func (s *server) forYou(c echo.Context) error { return s.showInbox(c, readInboxView(c)) }

// profilePapers is all that a profile has found, read or not.
func (s *server) profilePapers(c echo.Context) error {
	return s.showInbox(c, views.InboxView{Profile: pathID[profile.ID](c), All: true})
}

func (s *server) showInbox(c echo.Context, view views.InboxView) (err error) {
	page, user := views.Alerts{View: view}, me(c)
	if view.Profile != 0 {
		if _, err := profile.GetWithFollowed(ctx(c), s.Pool, user.ID, view.Profile); err != nil {
			return err
		}
	} else if number(c, "page") <= 1 {
		paging, wanted := askedPageOf(c, views.NoticeList, noticesOnAPage)
		if page.Notices, paging.Total, err = inbox.Notices(ctx(c), s.Pool, user.ID, 0, wanted); err != nil {
			return err
		}
		page.NoticePaging = paging
	}
	// What is unread is counted first, so that "Mark all as read" covers nothing that the list might lack.
	if page.Unread, err = inbox.CountUnread(ctx(c), s.Pool, user.ID); err != nil {
		return err
	}
	filter, err := view.Filter()
	if page.Problem, _ = refused(c, err); err != nil {
		return s.showAlerts(c, page)
	}
	if err := s.addAlerts(c, &page, filter); err != nil {
		return err
	}
	if page.Paging.Total == 0 && filter.Unread {
		filter.Unread, filter.BestFirst = false, false
		_, all, err := inbox.Works(ctx(c), s.Pool, user, filter, library.Page{Size: 1})
		if err != nil {
			return err
		}
		page.HasRead = all > 0
	}
	if page.AwaitsFirstPaper() {
		begun, err := start.Of(ctx(c), s.Pool, user.ID)
		if err != nil {
			return err
		}
		page.StartBegun = begun.Begun()
	}
	return s.showAlerts(c, page)
}

func (s *server) heldBack(c echo.Context) (err error) {
	page := views.Alerts{Held: true}
	if page.Unread, err = inbox.CountUnread(ctx(c), s.Pool, me(c).ID); err != nil {
		return err
	}
	if err := s.addAlerts(c, &page, inbox.Filter{Statuses: []inbox.Status{inbox.Held}}); err != nil {
		return err
	}
	return s.showAlerts(c, page)
}

func (s *server) addAlerts(c echo.Context, page *views.Alerts, filter inbox.Filter) (err error) {
	var works []library.WorkID
	if works, page.Paging, err = loadPageOfWorks(c, func(wanted library.Page) ([]library.WorkID, int, error) {
		return inbox.Works(ctx(c), s.Pool, me(c), filter, wanted)
	}); err != nil {
		return err
	}
	if isHTMX(c) {
		page.ShownDay = field(c, "shown_day")
	}
	page.Alerts, err = inbox.Alerts(ctx(c), s.Pool, me(c).ID, works)
	return err
}

// showAlerts adds what stands around the list.
func (s *server) showAlerts(c echo.Context, page views.Alerts) (err error) {
	user := me(c)
	if page.Profiles, err = profile.ListWithFollowed(ctx(c), s.Pool, user.ID); err != nil {
		return err
	}
	if page.HeldBack, err = inbox.CountHeld(ctx(c), s.Pool, user.ID); err != nil {
		return err
	}
	if page.Troubles, err = delivery.Troubles(ctx(c), s.Pool, user.ID); err != nil {
		return err
	}
	if page.Amounts, err = relevance.ProposedAmounts(ctx(c), s.Pool, user.ID); err != nil {
		return err
	}
	if page.Sources, err = source.List(ctx(c), s.Pool); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

func (s *server) coverage(c echo.Context) error {
	sources, err := source.List(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	return s.render(c, views.Coverage(sources))
}
