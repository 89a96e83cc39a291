package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/citereport"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/views"
	"citewatch/views/route"
)

// wholeSentences bounds even a list that is to be printed. The CSV has them all.
const wholeSentences = 1000

func (s *server) ownCitations(c echo.Context) error {
	trackers, err := citereport.Trackers(ctx(c), s.Pool, me(c).ID)
	if err != nil {
		return err
	}
	if len(trackers) == 1 || len(trackers) > 1 && trackers[0].Own {
		return redirect(c, route.CitationReport(trackers[0].ID))
	}
	return s.render(c, views.CitationStart(trackers))
}

// citationHead reads the profile and the filter that a page of a report is asked for.
func (s *server) citationHead(c echo.Context) (h views.CitationHead, err error) {
	if h.Subject, err = citereport.SubjectOf(ctx(c), s.Pool, me(c), pathID[profile.ID](c)); err != nil {
		return h, err
	}
	if h.Trackers, err = citereport.Trackers(ctx(c), s.Pool, me(c).ID); err != nil {
		return h, err
	}
	h.From, h.Until, h.Whole = field(c, "from"), field(c, "until"), field(c, views.WholeParameter) != ""
	h.Filter.WithoutSelf = field(c, views.WithoutSelfParameter) != ""
	h.Filter.Period, err = citereport.ParsePeriod(h.From, h.Until)
	if problem, ok := refused(c, err); ok {
		h.Problem, err = problem, nil
	}
	return h, err
}

func (s *server) citationReport(c echo.Context) (err error) {
	var page views.CitationReport
	if page.CitationHead, err = s.citationHead(c); err != nil {
		return err
	}
	if page.Problem != "" || page.Subject.Empty() {
		return s.render(c, page.Page())
	}
	if page.Report, err = page.Subject.Report(ctx(c), s.Pool, page.Filter); err != nil {
		return err
	}
	// With no citations there is no file, and the page says so.
	byPaper := field(c, "table") == "papers"
	if hasRows := byPaper || page.Report.Citations > 0; field(c, "format") == "csv" && hasRows {
		return s.sendCitations(c, page.Report, byPaper)
	}
	citers, sentences := 10, 3
	if page.Whole {
		citers, sentences = 20, rowsOnAPage
	}
	page.People, page.Venues = page.Report.TopPeople(citers), page.Report.TopVenues(citers/2)
	if page.Quoted, page.QuotedTotal, err = page.Report.Quoted(ctx(c), s.Pool, library.Page{Size: sentences}); err != nil {
		return err
	}
	if page.Coverage, err = page.Report.Coverage(ctx(c), s.Pool); err != nil {
		return err
	}
	if page.Subject.Own {
		proposals, err := page.Subject.Proposals(ctx(c), s.Pool)
		if err != nil {
			return err
		}
		page.Uncounted = proposals.Likely()
		if len(proposals.Names) == 1 {
			page.Author = proposals.Names[0]
		}
	}
	return s.render(c, page.Page())
}

func (s *server) sendCitations(c echo.Context, report citereport.Report, byPaper bool) error {
	const mediaType = "text/csv; charset=utf-8"
	if byPaper {
		attach(c, "citewatch-citations-by-paper.csv", mediaType)
		return report.WriteRows(c.Response())
	}
	attach(c, "citewatch-citations.csv", mediaType)
	return report.WriteCitations(ctx(c), s.Pool, c.Response())
}

func (s *server) citingSentences(c echo.Context) (err error) {
	var page views.CitingSentences
	if page.CitationHead, err = s.citationHead(c); err != nil {
		return err
	}
	if page.Problem != "" {
		return s.render(c, page.Page())
	}
	report, err := page.Subject.Report(ctx(c), s.Pool, page.Filter)
	if err != nil {
		return err
	}
	size := pageSize
	if page.Whole {
		size = wholeSentences
	}
	paging, wanted := askedPage(c, size)
	if work := fieldID[library.WorkID](c, views.CitedParameter); work != 0 {
		cited, citations, total, err := report.Of(ctx(c), s.Pool, work, wanted)
		if paging.Total = total; err != nil {
			return err
		}
		return s.render(c, page.CitationsOf(cited, citations, paging))
	}
	if page.Quoted, paging.Total, err = report.Quoted(ctx(c), s.Pool, wanted); err != nil {
		return err
	}
	page.Paging, page.Citations = paging, report.Citations
	return s.render(c, page.Page())
}

func (s *server) notCiting(c echo.Context) (err error) {
	var page views.NotCiting
	if page.CitationHead, err = s.citationHead(c); err != nil {
		return err
	}
	if page.Problem != "" {
		return s.render(c, page.Page())
	}
	if page.Found, err = page.Subject.NotCiting(ctx(c), s.Pool, page.Filter.Period); err != nil {
		return err
	}
	page.Found.Papers, page.Paging = cutToPage(c, "", pageSize, page.Found.Papers)
	var works []library.WorkID
	for _, p := range page.Found.Papers {
		works = append(works, p.WorkID)
	}
	if page.Papers, err = library.Papers(ctx(c), s.Pool, me(c).ID, works); err != nil {
		return err
	}
	return s.render(c, page.Page())
}
