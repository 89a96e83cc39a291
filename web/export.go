package web

import (
	"fmt"
	"mime"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"citewatch/domain/format/export"
	"citewatch/domain/inbox"
	"citewatch/domain/invalid"
	"citewatch/domain/lab"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/query"
	"citewatch/domain/search"
	"citewatch/views"
	"citewatch/views/route"
	"citewatch/views/words"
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
	page := views.Export{List: field(c, "list"), Given: c.QueryParams(), Profile: fieldID[profile.ID](c, "profile"), From: field(c, "from"), Until: field(c, "until")}
	if page.List == "lab" {
		return s.exportLabList(c, page)
	}
	list, err := s.exportedList(c, &page)
	if err != nil {
		return err
	}
	format, picked := export.Named(field(c, "format"))
	var within period
	if page.Dates != "" {
		within, err = parsePeriod(page.From, page.Until, me(c).Location())
	}
	if page.Problem, _ = refused(c, err); err != nil || !picked {
		return s.render(c, page.Page())
	}
	works, err := list(within)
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

// exportedList names the list on the page, and returns how to get its works.
func (s *server) exportedList(c echo.Context, page *views.Export) (func(period) ([]library.WorkID, error), error) {
	user, whose := me(c), "your profiles"
	if page.Profile != 0 {
		p, err := profile.GetWithFollowed(ctx(c), s.Pool, user.ID, page.Profile)
		if err != nil {
			return nil, err
		}
		whose = "“" + p.Name + "”"
	}
	switch mark := inbox.Mark(page.List); {
	case page.List == "alerts":
		page.Title, page.Dates = "Everything found by "+whose, "Found"
		return func(within period) ([]library.WorkID, error) {
			works, _, err := inbox.Works(ctx(c), s.Pool, user, inbox.Filter{Statuses: inbox.Shown, Profile: page.Profile, From: within.from, Before: within.before}, library.Page{})
			return works, err
		}, nil
	case page.List == "inbox":
		filter, err := readInboxView(c).Filter()
		if err != nil {
			return nil, err
		}
		page.Title = "The papers of the list that you came from, found by " + whose
		return func(period) ([]library.WorkID, error) {
			works, _, err := inbox.Works(ctx(c), s.Pool, user, filter, library.Page{})
			return works, err
		}, nil
	case page.List == "work":
		p, err := library.Get(ctx(c), s.Pool, user.ID, fieldID[library.WorkID](c, "work"))
		page.Title = words.Title(p.Title)
		return func(period) ([]library.WorkID, error) { return []library.WorkID{p.WorkID}, nil }, err
	case page.List == "citing":
		page.Title, page.Dates = "All that cites the papers tracked by "+whose, "Published"
		return func(within period) ([]library.WorkID, error) {
			return profile.CitingMine(ctx(c), s.Pool, user.ID, page.Profile, within.from, within.before)
		}, nil
	case page.List == "search" && readSearchForm(c).ByMeaning:
		form := readSearchForm(c)
		page.Title = "The papers closest in meaning to “" + words.Title(form.Query) + "”"
		return func(period) ([]library.WorkID, error) { return s.worksByMeaning(c, form) }, nil
	case page.List == "search":
		request, err := readSearchForm(c).Typed().Request()
		if err != nil {
			return nil, err
		}
		page.Title = "Every result for " + query.Explain(request.Query)
		return func(period) ([]library.WorkID, error) { return search.Works(ctx(c), s.Pool, user.ID, request) }, nil
	case page.List == "changes":
		compared, err := s.comparisonFor(c, fieldID[profile.InterestID](c, "interest"))
		if err != nil {
			return nil, err
		}
		lost, verb := field(c, "side") == route.Lost, "adds"
		if lost {
			verb = "loses"
		}
		page.Title = fmt.Sprintf("What version %d of “%s” %s", compared.Version.Version, compared.Version.Title(), verb)
		return func(period) ([]library.WorkID, error) {
			return search.Works(ctx(c), s.Pool, user.ID, compared.Side(lost))
		}, nil
	case slices.Contains(inbox.Marks, mark):
		tag := field(c, "tag")
		if page.Title = "The papers that you have " + page.List; tag != "" {
			page.Title += " with the tag “" + tag + "”"
		}
		return func(period) ([]library.WorkID, error) {
			works, _, err := inbox.Marked(ctx(c), s.Pool, user.ID, mark, tag, library.Page{})
			return works, err
		}, nil
	}
	return nil, echo.ErrNotFound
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
