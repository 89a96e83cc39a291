package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/format/zoteroapi"
	"citewatch/domain/profile"
	"citewatch/domain/zotero"
	"citewatch/views"
	"citewatch/views/route"
)

func (s *server) zotero(c echo.Context) error { return s.showZotero(c, views.Mistake{}) }

func (s *server) showZotero(c echo.Context, mistake views.Mistake) (err error) {
	setPageAddress(c, route.Zotero)
	page := views.Zotero{Mistake: mistake, AfterSyncNow: field(c, "after") == "sync"}
	if page.Overview, err = zotero.Describe(ctx(c), s.Pool, me(c).ID); err != nil {
		return err
	}
	if page.Profiles, err = profile.List(ctx(c), s.Pool, me(c).ID); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

// zoteroChanged answers a form of the page: with the mistake beside one of its fields, or with what has been done.
func (s *server) zoteroChanged(c echo.Context, err error, field, flash string) error {
	if mistake, mendable := refusedAt(c, field, err); mendable {
		return s.showZotero(c, mistake)
	}
	if err != nil {
		return err
	}
	return s.done(c, route.Zotero, flash)
}

func (s *server) offerZoteroKey(c echo.Context) error {
	return s.zoteroChanged(c, zotero.OfferKey(ctx(c), s.Pool, me(c).ID, c.Request().PostFormValue("key")), "key", "")
}

func (s *server) chooseZoteroLibrary(c echo.Context) error {
	return s.zoteroChanged(c, zotero.ChooseLibrary(ctx(c), s.Pool, me(c).ID, field(c, "library")), "library", "")
}

func (s *server) takeZoteroSeeds(c echo.Context) error {
	err := zotero.TakeSeeds(ctx(c), s.Pool, me(c).ID, zoteroapi.Key(field(c, "collection")), fieldID[profile.ID](c, "profile"))
	return s.zoteroChanged(c, err, "collection", "The collection's papers are being added as seeds.")
}

func (s *server) stopZoteroSeeds(c echo.Context) error {
	err := zotero.StopSeeds(ctx(c), s.Pool, me(c).ID, zoteroapi.Key(field(c, "collection")), fieldID[profile.ID](c, "profile"))
	return s.zoteroChanged(c, err, "collection", "The collection's seeds are being removed. Choose it again to get them back.")
}

func (s *server) saveIntoZotero(c echo.Context) error {
	into, flash := zoteroapi.Key(field(c, "into")), "The papers that you save will go to Zotero."
	if into == "" {
		flash = "The papers that you save will not go to Zotero. Those that are there stay."
	}
	return s.zoteroChanged(c, zotero.SaveInto(ctx(c), s.Pool, me(c).ID, into, field(c, "earlier") != ""), "into", flash)
}

func (s *server) syncZotero(c echo.Context) error {
	if err := zotero.SyncNow(ctx(c), s.Pool, me(c).ID); err != nil {
		return err
	}
	return redirect(c, route.ZoteroAfterSync)
}

func (s *server) disconnectZotero(c echo.Context) error {
	if _, err := zotero.Disconnect(ctx(c), s.Pool, me(c).ID); err != nil {
		return err
	}
	return s.done(c, route.Zotero, "Your key is deleted from citewatch. You can revoke it at zotero.org too.")
}
