package web

import (
	"slices"

	"github.com/labstack/echo/v4"

	"citewatch/domain/source"
	"citewatch/domain/source/subject"
	"citewatch/domain/start"
	"citewatch/views"
	"citewatch/views/route"
)

func (g guidedStart) sourcesForm(c echo.Context, state start.Start, steps views.StartSteps) error {
	if !steps.WithSources {
		return redirect(c, route.StartStep(start.Papers))
	}
	page, err := g.sourcesPage(c, state, steps)
	if err != nil {
		return err
	}
	page.Waits = page.Seeds.Awaited > 0 && field(c, "wait") != "no"
	for _, o := range page.Offers {
		// Someone who comes back has made their choice, and what they left out stays out.
		if o.Advised && (state.Step == start.Sources || state.Step == start.Subject) {
			page.Ticked = append(page.Ticked, o.Key())
		}
	}
	return g.render(c, page.Page())
}

func (g guidedStart) sourcesPage(c echo.Context, state start.Start, steps views.StartSteps) (page views.StartSources, err error) {
	page = views.StartSources{StartSteps: steps, Catalogue: g.catalogue.All()}
	if page.Seeds, err = state.Seeds(ctx(c), g.Pool); err != nil {
		return page, err
	}
	if page.Offers, err = state.Offers(ctx(c), g.Pool, g.catalogue, g.Encoder); err != nil {
		return page, err
	}
	page.Existing, err = source.List(ctx(c), g.Pool)
	return page, err
}

// acceptSources adds only what its page offers, so that it is no way to add a folder or an address.
func (g guidedStart) acceptSources(c echo.Context, state start.Start, steps views.StartSteps) error {
	if !steps.WithSources {
		return echo.ErrForbidden
	}
	page, err := g.sourcesPage(c, state, steps)
	if err != nil {
		return err
	}
	form, err := c.FormParams()
	if err != nil {
		return err
	}
	page.Ticked = slices.DeleteFunc(form["source"], func(key string) bool { return key == "" })
	for _, o := range page.Catalogue {
		listed := slices.ContainsFunc(page.Offers, func(other subject.Offer) bool { return other.Key() == o.Key() })
		if !listed && slices.Contains(page.Ticked, o.Key()) {
			page.Offers = append(page.Offers, o)
		}
	}
	if field(c, "do") == "list" {
		return g.render(c, page.Page())
	}
	err = start.AddSources(ctx(c), g.Pool, me(c).ID, page.Offers, page.Ticked)
	if message, ok := refused(c, err); ok {
		page.Problem = message
		return g.render(c, page.Page())
	}
	if err != nil {
		return err
	}
	return redirect(c, route.StartStep(start.Papers))
}
