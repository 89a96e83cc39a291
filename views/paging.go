package views

import (
	"context"
	"net/url"
	"strconv"

	"citewatch/domain/library"
	"citewatch/views/route"
	"citewatch/views/words"
)

// A Paging is the reader's place in a long list.
type Paging struct {
	Number, Size, Total int
	// Open is set if the list was not counted to its end, and so has at least Total.
	Open bool
	// List is empty for a page's main list. Any other has its own parameter in the address, and an element with this id to return to.
	List string
	// Next is the first work of the next page, in a list that the reader can change without leaving it.
	Next library.WorkID
	// Above is how many of such a list come before this page.
	Above int
}

// StartParameter names the work at which a page of the main list starts, wherever that work now stands.
const StartParameter = "start"

// The lists that a handler reads and a page names.
const (
	NoticeList = "notices"
	RemarkList = "remarks"
	CitingList = "citing"
)

// PagingOf returns the place in a list that an address asks for.
func PagingOf(list string, size int, query url.Values) Paging {
	const lastPage = 1_000_000
	p := Paging{Size: size, List: list}
	number, _ := strconv.Atoi(query.Get(p.parameter())) // what is no number is the first page
	p.Number = min(max(1, number), lastPage)
	return p
}

// Page returns the stretch of the list that is to be shown.
func (p Paging) Page() library.Page {
	return library.Page{Offset: (p.Number - 1) * p.Size, Size: p.Size}
}

// Counted returns p with a total that was counted as far as its page's Reach.
func (p Paging) Counted(total int) Paging {
	p.Total, p.Open = total, total >= p.Page().Reach()
	return p
}

func (p Paging) parameter() string {
	if p.List == "" {
		return "page"
	}
	return p.List + "_page"
}

func (p Paging) last() int {
	if p.Size == 0 {
		return 1
	}
	return max(1, (p.Total+p.Size-1)/p.Size)
}

func (p Paging) label() string {
	if p.Open || p.Number > p.last() {
		return "Page " + words.Number(p.Number)
	}
	return "Page " + words.Number(p.Number) + " of " + words.Number(p.last())
}

// address leads to another page of the list, and leaves all else as it is.
func (p Paging) address(ctx context.Context, number int) string {
	address := route.With(frame(ctx).Address, p.parameter(), strconv.Itoa(number))
	switch {
	case p.List != "":
		return address + "#" + p.List
	case number > p.Number && p.Next != 0:
		return route.With(address, StartParameter, id(p.Next))
	}
	return route.With(address, StartParameter, "")
}

func askedPaging(ctx context.Context, list string, size int) Paging {
	address, err := url.Parse(frame(ctx).Address)
	if err != nil {
		return PagingOf(list, size, nil)
	}
	return PagingOf(list, size, address.Query())
}

// paginate returns the page that the address asks for of a list that is at hand.
func paginate[T any](ctx context.Context, list string, items []T, size int) ([]T, Paging) {
	p := askedPaging(ctx, list, size)
	p.Total = len(items)
	return library.Cut(items, p.Page()), p
}

// paginateByWeight is paginate for items that differ much in length. A page has as many as fit its room, and at least one.
func paginateByWeight[T any](ctx context.Context, list string, items []T, room int, weight func(T) int) (shown []T, p Paging) {
	p = askedPaging(ctx, list, 1)
	used := 0
	for i, item := range items {
		if used += weight(item); i == 0 || used > room {
			p.Total, used = p.Total+1, weight(item)
		}
		if p.Total == p.Number {
			shown = append(shown, item)
		}
	}
	return shown, p
}

// putFirst brings the items that need attention to the first page, and otherwise keeps their order.
func putFirst[T any](items []T, urgent func(T) bool) []T {
	var first, rest []T
	for _, item := range items {
		if urgent(item) {
			first = append(first, item)
		} else {
			rest = append(rest, item)
		}
	}
	return append(first, rest...)
}
