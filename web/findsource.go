package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/profile"
	"citewatch/domain/profile/addbox"
	"citewatch/domain/search"
	"citewatch/views"
	"citewatch/views/route"
)

const sourcesShown = 10

// findSource takes its passage by POST, which keeps a draft out of addresses, histories and logs.
func (s *server) findSource(c echo.Context) error { return s.showFindSource(c, views.FindSource{}) }

func (s *server) showFindSource(c echo.Context, page views.FindSource) error {
	keepForBack(c)
	setPageAddress(c, route.FindSource)
	if page.Passage = field(c, "passage"); page.Passage == "" {
		return s.render(c, page.Page())
	}
	passage := search.ReadPassage(page.Passage)
	sources, err := search.Sources(ctx(c), s.Pool, me(c).ID, passage, sourcesShown)
	if err != nil {
		return err
	}
	if page.Profiles, err = profile.List(ctx(c), s.Pool, me(c).ID); err != nil {
		return err
	}
	page.Times, page.Entries = passage.Times, views.ResultEntries(sources)
	if page.Tracked, err = profile.TrackedAmong(ctx(c), s.Pool, me(c).ID, citationDrafts(page.Entries)...); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

// seedSources makes seeds of the results that were ticked.
func (s *server) seedSources(c echo.Context) error {
	form := views.FindSource{Into: fieldID[profile.ID](c, "profile"), NewName: field(c, "new_profile")}
	var added addbox.Addition
	seeds, err := tickedSeeds(c)
	atFault := views.SeedField
	if err == nil {
		added, err = addbox.Add(ctx(c), s.Pool, me(c).ID, form.Into, form.NewName, seeds)
		if form.NewName != "" {
			atFault = "new_profile"
		}
	}
	if mistake, ok := refusedAt(c, atFault, err); ok {
		form.Mistake = mistake
		for _, seed := range seeds {
			form.Ticked = append(form.Ticked, seed.WorkID)
		}
		return s.showFindSource(c, form)
	}
	if err != nil {
		return err
	}
	return s.reportAddition(c, added)
}
