package web

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/views"
	"citewatch/views/route"
)

func (s *server) marked(c echo.Context) (err error) {
	page := views.Marked{Mark: cmp.Or(inbox.Mark(field(c, "list")), inbox.Saved), Tag: field(c, "tag")}
	var works []library.WorkID
	if works, page.Paging, err = loadPageOfWorks(c, func(wanted library.Page) ([]library.WorkID, int, error) {
		return inbox.Marked(ctx(c), s.Pool, me(c).ID, page.Mark, page.Tag, wanted)
	}); err != nil {
		return err
	}
	papers, err := library.InOrder(ctx(c), s.Pool, me(c).ID, works)
	if err != nil {
		return err
	}
	page.Entries = views.PaperEntries(papers)
	if page.Mark == inbox.Saved {
		if page.Tags, err = inbox.Tags(ctx(c), s.Pool, me(c).ID); err != nil {
			return err
		}
	}
	return s.render(c, page.Page())
}

// askedMark reads a mark button.
func askedMark(c echo.Context) (mark inbox.Mark, on bool) {
	return inbox.Mark(cmp.Or(field(c, "mark"), field(c, "unmark"))), field(c, "mark") != ""
}

func (s *server) mark(c echo.Context) error {
	mark, on := askedMark(c)
	return s.setMarks(c, []library.WorkID{pathID[library.WorkID](c)}, mark, on)
}

// markSelected marks the ticked papers of a list, or as read those that it shows above one.
func (s *server) markSelected(c echo.Context) error {
	if below := fieldID[library.WorkID](c, "above"); below != 0 {
		shown := fieldIDs[library.WorkID](c, "shown")
		return s.setMarks(c, shown[:max(0, slices.Index(shown, below))], inbox.Read, true)
	}
	mark, on := askedMark(c)
	return s.setMarks(c, fieldIDs[library.WorkID](c, "work"), mark, on)
}

func (s *server) setMarks(c echo.Context, works []library.WorkID, mark inbox.Mark, on bool) error {
	papers, changed, err := inbox.SetMarks(ctx(c), s.Pool, me(c).ID, works, mark, on)
	if err != nil {
		return err
	}
	outcome := views.Outcome{Message: views.MarkOutcome(mark, on, len(changed))}
	if len(changed) > 0 {
		opposite := "mark"
		if on {
			opposite = "unmark"
		}
		undo := url.Values{opposite: {string(mark)}}
		for _, work := range changed {
			undo.Add("work", fmt.Sprint(work))
		}
		outcome.Undo = route.MarkSelected + "?" + undo.Encode()
	}
	return s.respondInPlace(c, outcome, views.UpdatedMarks(papers, mark))
}

// markAllRead leaves alone what has come since the list was shown.
func (s *server) markAllRead(c echo.Context) error {
	view := readInboxView(c)
	filter, err := view.Filter()
	if err != nil {
		return err
	}
	through, err := strconv.ParseInt(field(c, "through"), 10, 64)
	if err != nil {
		return echo.ErrNotFound
	}
	filter.Through = new(time.UnixMicro(through))
	batch, marked, err := inbox.MarkAllRead(ctx(c), s.Pool, me(c), filter)
	if err != nil {
		return err
	}
	outcome := views.Outcome{Message: views.MarkOutcome(inbox.Read, true, marked)}
	if marked > 0 {
		outcome.Undo = fmt.Sprint(route.UnmarkAll, "?batch=", batch)
	}
	return s.doneWithToast(c, view.Address(), outcome)
}

func (s *server) unmarkAll(c echo.Context) error {
	unmarked, err := inbox.UnmarkBatch(ctx(c), s.Pool, me(c).ID, fieldID[inbox.BatchID](c, "batch"))
	if err != nil {
		return err
	}
	return s.respondInPlace(c, views.Outcome{Message: views.MarkOutcome(inbox.Read, false, unmarked)})
}
