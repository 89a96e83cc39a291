package web

import (
	"fmt"
	"slices"

	"github.com/labstack/echo/v4"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/query"
	"citewatch/domain/search"
	"citewatch/views/route"
	"citewatch/views/words"
)

// An exportList is a list of papers that can be saved as a file.
type exportList struct {
	title string
	// dates says which of a paper's dates a period limits. It is empty if the list takes no period.
	dates string
	// works is called only once a format has been picked.
	works func(period) ([]library.WorkID, error)
}

// listToExport returns the list with a name. Where the profile is 0, a list covers all the user's profiles.
func (s *server) listToExport(c echo.Context, name string, id profile.ID) (exportList, error) {
	whose := "your profiles"
	if id != 0 {
		p, err := profile.GetWithFollowed(ctx(c), s.Pool, me(c).ID, id)
		if err != nil {
			return exportList{}, err
		}
		whose = "“" + p.Name + "”"
	}
	switch name {
	case "alerts":
		return s.alertsToExport(c, id, whose), nil
	case "inbox":
		return s.inboxToExport(c, whose)
	case "citing":
		return s.citingToExport(c, id, whose), nil
	case "work":
		return s.workToExport(c)
	case "search":
		return s.resultsToExport(c)
	case "changes":
		return s.differenceToExport(c)
	}
	if mark := inbox.Mark(name); slices.Contains(inbox.Marks, mark) {
		return s.markedToExport(c, mark), nil
	}
	return exportList{}, echo.ErrNotFound
}

func (s *server) alertsToExport(c echo.Context, id profile.ID, whose string) exportList {
	return exportList{
		title: "Everything found by " + whose,
		dates: "Found",
		works: func(within period) ([]library.WorkID, error) {
			filter := inbox.Filter{Statuses: inbox.Shown, Profile: id, From: within.from, Before: within.before}
			works, _, err := inbox.Works(ctx(c), s.Pool, me(c), filter, library.Page{})
			return works, err
		},
	}
}

func (s *server) inboxToExport(c echo.Context, whose string) (exportList, error) {
	filter, err := readInboxView(c).Filter()
	if err != nil {
		return exportList{}, err
	}
	return exportList{
		title: "The papers of the list that you came from, found by " + whose,
		works: func(period) ([]library.WorkID, error) {
			works, _, err := inbox.Works(ctx(c), s.Pool, me(c), filter, library.Page{})
			return works, err
		},
	}, nil
}

func (s *server) citingToExport(c echo.Context, id profile.ID, whose string) exportList {
	return exportList{
		title: "All that cites the papers tracked by " + whose,
		dates: "Published",
		works: func(within period) ([]library.WorkID, error) {
			return profile.CitingMine(ctx(c), s.Pool, me(c).ID, id, within.from, within.before)
		},
	}
}

func (s *server) workToExport(c echo.Context) (exportList, error) {
	p, err := library.Get(ctx(c), s.Pool, me(c).ID, fieldID[library.WorkID](c, "work"))
	if err != nil {
		return exportList{}, err
	}
	return exportList{
		title: words.Title(p.Title),
		works: func(period) ([]library.WorkID, error) { return []library.WorkID{p.WorkID}, nil },
	}, nil
}

func (s *server) resultsToExport(c echo.Context) (exportList, error) {
	form := readSearchForm(c)
	if form.ByMeaning {
		return exportList{
			title: "The papers closest in meaning to “" + words.Title(form.Query) + "”",
			works: func(period) ([]library.WorkID, error) { return s.worksByMeaning(c, form) },
		}, nil
	}
	request, err := form.Typed().Request()
	if err != nil {
		return exportList{}, err
	}
	return exportList{
		title: "Every result for " + query.Explain(request.Query),
		works: func(period) ([]library.WorkID, error) { return search.Works(ctx(c), s.Pool, me(c).ID, request) },
	}, nil
}

func (s *server) differenceToExport(c echo.Context) (exportList, error) {
	compared, err := s.comparisonFor(c, fieldID[profile.InterestID](c, "interest"))
	if err != nil {
		return exportList{}, err
	}
	lost, verb := field(c, "side") == route.Lost, "adds"
	if lost {
		verb = "loses"
	}
	return exportList{
		title: fmt.Sprintf("What version %d of “%s” %s", compared.Version.Version, compared.Version.Title(), verb),
		works: func(period) ([]library.WorkID, error) {
			return search.Works(ctx(c), s.Pool, me(c).ID, compared.Side(lost))
		},
	}, nil
}

func (s *server) markedToExport(c echo.Context, mark inbox.Mark) exportList {
	title, tag := "The papers that you have "+string(mark), field(c, "tag")
	if tag != "" {
		title += " with the tag “" + tag + "”"
	}
	return exportList{
		title: title,
		works: func(period) ([]library.WorkID, error) {
			works, _, err := inbox.Marked(ctx(c), s.Pool, me(c).ID, mark, tag, library.Page{})
			return works, err
		},
	}
}
