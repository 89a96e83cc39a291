package web

import (
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/meaning"
	"citewatch/domain/start"
	"citewatch/views"
	"citewatch/views/route"
)

// papers lists the best recent papers while the sources are being read. A paper that has been shown keeps its place:
// htmx asks only for new ones to put below, and a rating without JavaScript comes back to the same list.
func (g guidedStart) papers(c echo.Context, state start.Start, steps views.StartSteps) (err error) {
	page := views.StartPapers{StartSteps: steps, Shown: shownWorks(c)}
	if page.Progress, err = start.ProgressOf(ctx(c), g.Pool); err != nil {
		return err
	}
	if page.Seeds, err = state.Seeds(ctx(c), g.Pool); err != nil {
		return err
	}
	if !page.InProgress() {
		model, err := g.Encoder.Status(ctx(c), g.Pool)
		if err != nil {
			return err
		}
		page.ModelComing = model.State() == meaning.Downloading || model.State() == meaning.Encoding
	}
	wish := start.PickOptions{Shown: page.Shown, Best: start.Best, Settled: !page.InProgress()}
	if afterRating := len(page.Shown) > 0 && field(c, "seen") == ""; afterRating {
		wish.Best = 0
	} else if page.InProgress() {
		wish.Best = page.Progress.BestSoFar()
	}
	if nothingNew := page.InProgress() && field(c, "seen") == page.Seen(); isHTMX(c) && (nothingNew || len(page.Shown) == start.MostShown) {
		return g.render(c, page.Update())
	}
	if page.Papers, err = state.Pick(ctx(c), g.Pool, wish); err != nil {
		return err
	}
	page.Shown = nil
	for _, a := range page.Papers {
		page.Shown = append(page.Shown, a.WorkID)
	}
	c.Set(addressKey, page.Address())
	if isHTMX(c) {
		page.Papers = slices.DeleteFunc(page.Papers, func(a inbox.Alert) bool { return slices.Contains(wish.Shown, a.WorkID) })
		return g.render(c, page.Update())
	}
	if page.Unread, err = state.UnreadField(ctx(c), g.Pool, g.catalogue, g.Encoder); err != nil {
		return err
	}
	return g.render(c, page.Page())
}

func shownWorks(c echo.Context) []library.WorkID {
	works := parseIDs[library.WorkID](strings.Split(field(c, "shown"), "-"))
	return works[:min(len(works), start.MostShown)]
}

func (g guidedStart) leavePapers(c echo.Context) error {
	if err := start.Advance(ctx(c), g.Pool, me(c).ID, start.Email); err != nil {
		return err
	}
	return redirect(c, route.StartStep(start.Email))
}
