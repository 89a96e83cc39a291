package web

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/labstack/echo/v4"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/postgres/backup"
	"citewatch/domain/source"
	"citewatch/domain/task"
	"citewatch/views"
)

func (s *server) system(c echo.Context) (err error) {
	var page views.System
	if page.LibrarySize, err = library.Size(ctx(c), s.Pool); err != nil {
		return err
	}
	if reindex, err := library.LastReindex(ctx(c), s.Pool); err == nil {
		page.Reindex = &reindex
	} else if !errors.Is(err, postgres.ErrNotFound) {
		return err
	}
	if page.Jobs, err = postgres.Transact(ctx(c), s.Pool, func(tx pgx.Tx) ([]task.Job, error) { return task.Unfinished(ctx(c), tx) }); err != nil {
		return err
	}
	if page.Aside, err = task.ListSetAside(ctx(c), s.Pool); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

func (s *server) reindex(c echo.Context) error {
	scope := library.Scope{WorkID: fieldID[library.WorkID](c, "work")}
	if id := fieldID[source.ID](c, "source"); id != 0 {
		scope.Origin = source.Source{ID: id}.Origin()
	}
	if err := library.StartReindex(ctx(c), s.Pool, scope); err != nil {
		return err
	}
	return redirect(c, "/admin/system")
}

func (s *server) cancelReindex(c echo.Context) error {
	if err := library.CancelReindex(ctx(c), s.Pool); err != nil {
		return err
	}
	return redirect(c, "/admin/system")
}

func (s *server) changeJob(change func(context.Context, pgx.Tx, int64) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := pgx.BeginFunc(ctx(c), s.Pool, func(tx pgx.Tx) error { return change(ctx(c), tx, pathID[int64](c)) }); err != nil {
			return err
		}
		return redirect(c, "/admin/system")
	}
}

func (s *server) backup(c echo.Context) error {
	attach(c, "citewatch-backup-"+time.Now().UTC().Format(time.DateOnly)+".zip", "application/zip")
	return backup.Write(ctx(c), s.Pool, c.Response())
}
