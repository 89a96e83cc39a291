package web

import (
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
	runs, err := profile.Runs(ctx(c), s.Pool, me(c).ID, p.ID)
	if err != nil {
		return err
	}
	if field(c, "format") != "csv" {
		place, wanted := paging(c, 60)
		place.Total = len(runs)
		return s.render(c, views.RunLog(p, runs[min(wanted.Offset, len(runs)):min(wanted.Offset+wanted.Size, len(runs))], place))
	}
	rows := [][]string{{"Date", "Interests", "Papers checked", "Found", "New", "Not read"}}
	for _, run := range runs {
		rows = append(rows, []string{run.RanAt.In(me(c).Location()).Format(time.RFC3339), strings.Join(run.Interests, "\n"),
			strconv.Itoa(run.Examined), strconv.Itoa(run.Found), strconv.Itoa(run.New), strings.Join(run.Failing, "\n")})
	}
	attach(c, "citewatch-log.csv", "text/csv; charset=utf-8")
	return export.WriteSheet(c.Response(), rows)
}
