package web

import (
	"slices"

	"github.com/labstack/echo/v4"

	"citewatch/domain/library"
	"citewatch/views"
)

// A page has pageSize papers, or rowsOnAPage things that take a line or two.
const pageSize, rowsOnAPage = 25, 50

// askedPage returns the page of a list that was asked for. Its total is for the caller to fill in.
func askedPage(c echo.Context, size int) (views.Paging, library.Page) {
	return askedPageOf(c, "", size)
}

// askedPageOf is askedPage for a further list on a page, which has a name.
func askedPageOf(c echo.Context, list string, size int) (views.Paging, library.Page) {
	paging := views.PagingOf(list, size, c.QueryParams())
	return paging, paging.Page()
}

// loadPage returns the page of a list that is not counted. It reads a row more, to tell whether another page follows.
func loadPage[T any](c echo.Context, list string, size int, read func(library.Page) ([]T, error)) ([]T, views.Paging, error) {
	paging, wanted := askedPageOf(c, list, size)
	wanted.Size++
	rows, err := read(wanted)
	paging.Total, paging.Open = wanted.Offset+len(rows), len(rows) > size
	return rows[:min(len(rows), size)], paging, err
}

// loadPageOfWorks returns the page of a list of papers, which read counts as far as a page's Reach.
// Papers leave such a list as they are answered, so going by the page's number would skip some.
// The address therefore names the works that the page began with, and it starts at the first of those that is still listed.
func loadPageOfWorks(c echo.Context, read func(library.Page) ([]library.WorkID, int, error)) ([]library.WorkID, views.Paging, error) {
	paging, wanted := askedPage(c, pageSize)
	if starts := fieldIDs[library.WorkID](c, views.StartParameter); len(starts) > 0 {
		latest, _, err := read(library.Page{Size: wanted.Reach()})
		if err != nil {
			return nil, paging, err
		}
		// If none of them is left, the list begins again, since it is better to repeat papers than to skip them.
		at := max(0, slices.IndexFunc(latest, func(work library.WorkID) bool { return slices.Contains(starts, work) }))
		wanted.Offset, paging.Number = at, 1+(at+pageSize-1)/pageSize
	}
	paging.Above = wanted.Offset
	wanted.Size++
	works, total, err := read(wanted)
	if len(works) > pageSize {
		works, paging.Next = works[:pageSize], works[pageSize]
	}
	// The pages before this one count as full.
	return works, paging.Counted(total + paging.Page().Offset - wanted.Offset), err
}

// cutToPage returns the page that was asked for of a list that is at hand.
func cutToPage[T any](c echo.Context, list string, size int, all []T) ([]T, views.Paging) {
	paging, wanted := askedPageOf(c, list, size)
	paging.Total = len(all)
	return library.Cut(all, wanted), paging
}
