package web

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"citewatch/domain/format/export"
	"citewatch/domain/profile"
	"citewatch/views"
)

func (s *server) runLog(c echo.Context) error {
	p, err := profile.Get(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c))
	if err != nil {
		return err
	}
	if field(c, "format") == "csv" {
		return s.sendRunLog(c, p.ID)
	}
	const interestsShown = 20
	paging, wanted := askedPage(c, pageSize)
	var runs []profile.Run
	if runs, paging.Total, err = profile.Runs(ctx(c), s.Pool, me(c).ID, p.ID, wanted, interestsShown); err != nil {
		return err
	}
	return s.render(c, views.RunLog(p, runs, paging))
}

func (s *server) sendRunLog(c echo.Context, id profile.ID) error {
	var unread error
	attach(c, "citewatch-log.csv", "text/csv; charset=utf-8")
	err := export.WriteSheet(c.Response(), []string{"Date", "Interests", "Papers checked", "Found", "New", "Not read"}, func(yield func([]string) bool) {
		for run, err := range profile.EachRun(ctx(c), s.Pool, me(c).ID, id) {
			if unread = err; err != nil {
				return
			}
			if !yield([]string{run.RanAt.In(me(c).Location()).Format(time.RFC3339), strings.Join(run.Interests, "\n"),
				strconv.Itoa(run.Examined), strconv.Itoa(run.Found), strconv.Itoa(run.New), strings.Join(run.Failing, "\n")}) {
				return
			}
		}
	})
	return cmp.Or(unread, err)
}
