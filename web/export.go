package web

import (
	"mime"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"citewatch/domain/format/export"
	"citewatch/domain/invalid"
	"citewatch/domain/lab"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/views"
)

// A period is between two moments, either of which may be open.
type period struct{ from, before *time.Time }

// empty is the refusal to export a list that has no papers within the period.
func (p period) empty() error {
	if p.from == nil && p.before == nil {
		return invalid.Input("This list has no papers, so there is nothing to export.")
	}
	return invalid.Input("This list has no papers in that range of dates, so there is nothing to export. Widen the range, or leave the dates empty.")
}

// export shows the form until a format is picked, and then sends the file.
func (s *server) export(c echo.Context) error {
	page := views.Export{
		List:    field(c, "list"),
		Given:   c.QueryParams(),
		Profile: fieldID[profile.ID](c, "profile"),
		From:    field(c, "from"),
		Until:   field(c, "until"),
	}
	if page.List == "lab" {
		return s.exportLabList(c, page)
	}
	list, err := s.listToExport(c, page.List, page.Profile)
	if err != nil {
		return err
	}
	page.Title, page.Dates = list.title, list.dates
	format, picked := export.Named(field(c, "format"))
	var within period
	if page.Dates != "" {
		within, err = parsePeriod(page.From, page.Until, me(c).Location())
	}
	if page.Problem, _ = refused(c, err); err != nil || !picked {
		return s.render(c, page.Page())
	}
	works, err := list.works(within)
	if err != nil {
		return err
	}
	if len(works) == 0 {
		page.Problem, _ = refused(c, within.empty())
		return s.render(c, page.Page())
	}
	attach(c, "citewatch-"+page.List+format.Extension, format.MediaType)
	return format.Write(c.Response(), library.EachOfBibliography(ctx(c), s.Pool, me(c).ID, works))
}

// exportLabList sends public records with the lab's notes, where other lists have the user's own of both.
func (s *server) exportLabList(c echo.Context, page views.Export) error {
	list, err := lab.GetList(ctx(c), s.Pool, me(c).ID, fieldID[lab.ListID](c, "id"))
	if err != nil {
		return err
	}
	page.Title = "The papers on “" + list.Name + "”, with everyone's notes"
	format, picked := export.Named(field(c, "format"))
	if picked && list.Papers == 0 {
		page.Problem, _ = refused(c, period{}.empty())
	}
	if !picked || page.Problem != "" {
		return s.render(c, page.Page())
	}
	attach(c, "citewatch-list"+format.Extension, format.MediaType)
	return format.Write(c.Response(), list.Bibliography(ctx(c), s.Pool))
}

// parsePeriod reads two days, both included.
func parsePeriod(from, until string, zone *time.Location) (p period, err error) {
	day := func(typed string, shift int) *time.Time {
		if typed == "" {
			return nil
		}
		start, mistake := time.ParseInLocation(time.DateOnly, typed, zone)
		if mistake != nil {
			err = invalid.Input("“%s” is not a date. Write it as YYYY-MM-DD.", typed)
		}
		return new(start.AddDate(0, 0, shift))
	}
	if p = (period{day(from, 0), day(until, 1)}); err == nil && p.from != nil && p.before != nil && !p.from.Before(*p.before) {
		err = invalid.Input("The first date is after the second.")
	}
	return p, err
}

// attach starts a response that the browser saves as a file.
func attach(c echo.Context, name, mediaType string) {
	c.Response().Header().Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	c.Response().Header().Set(echo.HeaderContentType, mediaType)
	c.Response().WriteHeader(http.StatusOK)
}
