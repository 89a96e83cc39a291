package web

import (
	"errors"

	"github.com/labstack/echo/v4"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/query"
	"citewatch/domain/query/strategy"
	"citewatch/domain/search"
	"citewatch/domain/source"
	"citewatch/domain/text/discourse"
	"citewatch/views"
	"citewatch/views/route"
)

func readSearchForm(c echo.Context) views.SearchForm {
	purpose, _ := discourse.ParsePurpose(field(c, "purpose")) // an unknown one is none
	return views.SearchForm{Query: field(c, "q"), Purpose: purpose, Order: search.Order(field(c, "order")), CitedOnly: field(c, "in") == route.CitedOnly,
		ByMeaning: field(c, "in") == route.ByMeaning,
		Author:    field(c, "author"), Venue: field(c, "venue"), From: field(c, "from"), Until: field(c, "until"), Source: fieldID[source.ID](c, "source")}
}

func (s *server) search(c echo.Context) (err error) {
	page := views.Search{SearchForm: readSearchForm(c)}
	if page.Sources, err = source.List(ctx(c), s.Pool); err != nil {
		return err
	}
	if page.ByMeaning {
		return s.searchByMeaning(c, page)
	}
	if page.Blank() {
		newest, size, err := library.Newest(ctx(c), s.Pool, me(c).ID, pageSize)
		if err != nil {
			return err
		}
		page.Entries, page.LibrarySize = views.PaperEntries(newest), size
		return s.render(c, page.Page())
	}
	if id := page.Typed().Identifier(); id != "" {
		work, err := library.Find(ctx(c), s.Pool, me(c).ID, id)
		if err == nil {
			return redirect(c, route.Work(work))
		}
		if !errors.Is(err, postgres.ErrNotFound) {
			return err
		}
		if id.Scheme() == paper.DOI || id.Scheme() == paper.ArXiv {
			page.Missing = id
			return s.render(c, page.Page())
		}
	}
	request, mistake := page.Typed().Request()
	if mistake != nil {
		return s.refuseSearch(c, page, mistake)
	}
	paging, wanted := askedPage(c, pageSize)
	results, total, err := search.Page(ctx(c), s.Pool, me(c).ID, request, wanted)
	if err != nil {
		return err
	}
	if page.Respelled, err = s.respelled(c, page.SearchForm, total); err != nil {
		return err
	}
	if author, isName := views.AsAuthor(page.Query); isName && total < pageSize && !page.CitedOnly {
		if page.ByAuthorOfThatName, err = search.Count(ctx(c), s.Pool, me(c).ID, search.Request{Query: author}); err != nil {
			return err
		}
	}
	if page.AwaitsUpgradeReindex, err = library.AwaitsUpgradeReindex(ctx(c), s.Pool); err != nil {
		return err
	}
	paging.Total = total
	page.Reading, page.Entries, page.Paging = query.Explain(request.Query), views.ResultEntries(results), paging
	return s.showResults(c, page)
}

// showResults tells the page which of the things that it offers to track are tracked already.
func (s *server) showResults(c echo.Context, page views.Search) (err error) {
	offered := []profile.Draft{page.Draft()}
	if page.CitedOnly {
		offered = citationDrafts(page.Entries)
	}
	if page.Tracked, err = profile.TrackedAmong(ctx(c), s.Pool, me(c).ID, offered...); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

func citationDrafts(entries []views.Entry) []profile.Draft {
	drafts := make([]profile.Draft, len(entries))
	for i, e := range entries {
		drafts[i] = profile.Draft{Kind: profile.Citation, WorkID: e.WorkID}
	}
	return drafts
}

func (s *server) refuseSearch(c echo.Context, page views.Search, mistake error) error {
	atFault := "q"
	if filter, ok := errors.AsType[*search.FilterError](mistake); ok {
		atFault = filter.Field
	}
	page.Mistake, _ = refusedAt(c, atFault, mistake)
	return s.render(c, page.Page())
}

// respelled returns a spelling of the query that finds more, if the query found little and there is one.
func (s *server) respelled(c echo.Context, form views.SearchForm, found int) (string, error) {
	if found >= pageSize || form.Dialect() != strategy.Own {
		return "", nil
	}
	mended, err := search.Respell(ctx(c), s.Pool, form.Query)
	if err != nil || mended == form.Query {
		return "", err
	}
	form.Query = mended
	request, mistake := form.Typed().Request()
	if mistake != nil {
		return "", nil //nolint:nilerr // what cannot be read is not offered
	}
	if instead, err := search.Count(ctx(c), s.Pool, me(c).ID, request); err != nil || instead <= found {
		return "", err
	}
	return mended, nil
}

func (s *server) author(c echo.Context) error {
	author, err := query.ByAuthor(field(c, "name"))
	if err != nil {
		return echo.ErrNotFound
	}
	paging, wanted := askedPage(c, pageSize)
	results, total, err := search.Page(ctx(c), s.Pool, me(c).ID, search.Request{Query: author, Order: search.Newest}, wanted)
	if err != nil {
		return err
	}
	paging.Total = total
	tracked, err := profile.TrackedAmong(ctx(c), s.Pool, me(c).ID, profile.Draft{Kind: profile.Author}, profile.Draft{Kind: profile.Citers})
	if err != nil {
		return err
	}
	return s.render(c, views.Author(author.Typed, tracked, views.PaperEntries(search.PapersOf(results)), paging))
}
