package web

import (
	"context"

	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/upload"
	"citewatch/domain/start"
	"citewatch/views"
	"citewatch/views/route"
)

// changeImport cancels, retries or undoes one.
func (s *server) changeImport(change func(context.Context, postgres.DB, account.UserID, upload.ID) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		id := pathID[upload.ID](c)
		if err := change(ctx(c), s.Pool, me(c).ID, id); err != nil {
			return err
		}
		if err := start.ForgetIfEmpty(ctx(c), s.Pool, me(c).ID); err != nil {
			return err
		}
		return redirect(c, route.Upload(id))
	}
}

func (s *server) unimportForm(c echo.Context) error {
	p, err := library.Get(ctx(c), s.Pool, me(c).ID, pathID[library.WorkID](c))
	if err != nil {
		return err
	}
	inZotero, err := upload.IsSynced(ctx(c), s.Pool, me(c).ID, p.WorkID)
	if err != nil {
		return err
	}
	return s.render(c, views.Unimport(p, inZotero))
}

func (s *server) unimport(c echo.Context) error {
	if err := upload.RemovePaper(ctx(c), s.Pool, me(c).ID, pathID[library.WorkID](c)); err != nil {
		return err
	}
	return s.done(c, "/saved?list=imported", "The paper is removed from your imports.")
}
