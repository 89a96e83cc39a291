package web

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/upload"
	"citewatch/domain/relevance"
	"citewatch/views"
)

func (s *server) importReport(c echo.Context) error { return s.showReport(c, "") }

func (s *server) showReport(c echo.Context, problem string) (err error) {
	page := views.Report{Problem: problem}
	if page.Upload, err = upload.Get(ctx(c), s.Pool, me(c).ID, pathID[upload.ID](c)); err != nil {
		return err
	}
	if page.Counts, err = page.Upload.Counts(ctx(c), s.Pool); err != nil {
		return err
	}
	if page.Remarks, err = page.Entries(ctx(c), s.Pool, library.Page{}, upload.Unreadable, upload.Warning); err != nil {
		return err
	}
	if page.Listed = upload.Outcome(field(c, "list")); page.Listed != "" {
		err = s.addListed(c, &page)
	} else {
		err = s.addTopics(c, &page)
	}
	if err != nil {
		return err
	}
	return s.render(c, page.Page())
}

func (s *server) addListed(c echo.Context, page *views.Report) error {
	const shown = 200
	place, wanted := paging(c, shown)
	entries, err := page.Entries(ctx(c), s.Pool, wanted, page.Listed)
	if err != nil {
		return err
	}
	works := make([]library.WorkID, len(entries))
	for i, entry := range entries {
		works[i] = entry.WorkID
	}
	place.Total = page.Counts[page.Listed]
	page.Paging = place
	page.Papers, err = library.InOrder(ctx(c), s.Pool, me(c).ID, works)
	return err
}

func (s *server) addTopics(c echo.Context, page *views.Report) error {
	const atLeast, inAll = 3, 12
	profiles, err := profile.List(ctx(c), s.Pool, me(c).ID)
	if err != nil {
		return err
	}
	for _, id := range page.ProfileIDs {
		at := slices.IndexFunc(profiles, func(p profile.Profile) bool { return p.ID == id })
		if at < 0 {
			continue // dropped
		}
		best, err := relevance.BestRecent(ctx(c), s.Pool, me(c).ID, id, max(atLeast, inAll/len(page.ProfileIDs)))
		if err != nil {
			return err
		}
		page.Topics = append(page.Topics, views.Topic{Profile: profiles[at], Best: best})
	}
	return nil
}

func (s *server) keepTopics(c echo.Context) error {
	u, err := upload.Get(ctx(c), s.Pool, me(c).ID, pathID[upload.ID](c))
	if err != nil {
		return err
	}
	err = postgres.InTx(ctx(c), s.Pool, func(tx pgx.Tx) (err error) {
		if err := account.Lock(ctx(c), tx, me(c).ID); err != nil {
			return err
		}
		var kept []profile.ID
		for _, id := range u.ProfileIDs {
			switch name := field(c, fmt.Sprint("name-", id)); {
			case name == "": // it was not on the form
			case field(c, fmt.Sprint("keep-", id)) != "":
				kept, err = append(kept, id), profile.Rename(ctx(c), tx, me(c).ID, id, name)
			default:
				err = u.DropTopic(ctx(c), tx, id)
			}
			if err != nil && !errors.Is(err, postgres.ErrNotFound) {
				return err
			}
		}
		if field(c, "amount") == "" {
			return nil
		}
		return relevance.ShareAmount(ctx(c), tx, me(c).ID, kept, number(c, "amount"))
	})
	if message, ok := refused(c, err); ok {
		return s.showReport(c, message)
	}
	if err != nil {
		return err
	}
	return redirect(c, "/welcome")
}
