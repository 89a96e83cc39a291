package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/source"
	"citewatch/domain/source/fulltext"
	"citewatch/views"
	"citewatch/views/route"
)

func (s *server) sources(c echo.Context) error {
	sources, err := source.List(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	runs, err := source.LastRuns(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	followUps, err := source.FollowUps(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	reports, err := library.CountIdentityQuestions(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	model, err := s.Encoder.Status(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	return s.render(c, views.Sources(sources, runs, followUps, reports, model))
}

// sourceKind returns the kind of source with a name, or else the first.
func (s *server) sourceKind(name string) source.Kind {
	return s.Kinds[max(0, slices.IndexFunc(s.Kinds, func(k source.Kind) bool { return k.Name == name }))]
}

func (s *server) newSourceForm(c echo.Context) error { return s.showNewSource(c, nil) }

func (s *server) showNewSource(c echo.Context, failure error) (err error) {
	kind := s.sourceKind(field(c, "kind"))
	isBlankForm := field(c, "schedule") == ""
	page := views.NewSource{
		Kinds:    s.Kinds,
		Kind:     kind,
		Target:   field(c, "target"),
		Schedule: cmp.Or(field(c, "schedule"), kind.Schedule),
		Backfill: cmp.Or(field(c, "backfill"), strconv.Itoa(source.DefaultBackfillDays)),
		FullText: isBlankForm || field(c, "full_text") != "",
	}
	var ok bool
	if page.Problem, ok = refused(c, failure); failure != nil && !ok {
		return failure
	}
	if page.Test, err = s.askedTest(c); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

// askedTest returns the test that the page's address names, if any.
func (s *server) askedTest(c echo.Context) (*source.Test, error) {
	test, err := source.GetTest(ctx(c), s.Pool, fieldID[int64](c, "test"))
	if errors.Is(err, postgres.ErrNotFound) {
		return nil, nil
	}
	return &test, err
}

func (s *server) addSource(c echo.Context) error {
	settings := source.Settings{Schedule: field(c, "schedule"), BackfillDays: number(c, "backfill"), FullText: field(c, "full_text") != ""}
	id, err := source.Add(ctx(c), s.Pool, s.sourceKind(field(c, "kind")), field(c, "target"), settings)
	if errors.Is(err, source.ErrOnlyAName) {
		return s.testNewSource(c)
	}
	if err != nil {
		return s.showNewSource(c, err)
	}
	return redirect(c, route.Source(id))
}

func (s *server) testNewSource(c echo.Context) error {
	test, err := source.StartTest(ctx(c), s.Pool, s.sourceKind(field(c, "kind")), field(c, "target"))
	if err != nil {
		return s.showNewSource(c, err)
	}
	form := url.Values{"test": {fmt.Sprint(test)}}
	for _, name := range []string{"kind", "target", "schedule", "backfill", "full_text"} {
		form.Set(name, field(c, name))
	}
	return redirect(c, "/admin/sources/new?"+form.Encode())
}

func (s *server) source(c echo.Context) error { return s.showSource(c, "") }

func (s *server) showSource(c echo.Context, problem string) (err error) {
	const runsShown = 20
	page := views.Source{Problem: problem}
	if page.Source, err = source.Get(ctx(c), s.Pool, pathID[source.ID](c)); err != nil {
		return err
	}
	page.Schedule, page.Address, page.OfKind = cmp.Or(field(c, "schedule"), page.Schedule), cmp.Or(field(c, "target"), page.Target), s.sourceKind(page.Kind)
	if page.Runs, err = source.Runs(ctx(c), s.Pool, page.ID, runsShown); err != nil {
		return err
	}
	if page.FullTexts, err = fulltext.StateOf(ctx(c), s.Pool, page.ID); err != nil {
		return err
	}
	if page.Days, err = source.PapersByDay(ctx(c), s.Pool, page.ID); err != nil {
		return err
	}
	if page.Test, err = s.askedTest(c); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

func (s *server) configureSource(c echo.Context) error {
	id := pathID[source.ID](c)
	settings := source.Settings{Schedule: field(c, "schedule"), Paused: field(c, "paused") != "", FullText: field(c, "full_text") != ""}
	err := source.Configure(ctx(c), s.Pool, id, settings)
	if message, ok := refused(c, err); ok {
		return s.showSource(c, message)
	}
	if err != nil {
		return err
	}
	return s.done(c, route.Source(id), "Saved.")
}

func (s *server) changeSourceAddress(c echo.Context) error {
	found, err := source.Get(ctx(c), s.Pool, pathID[source.ID](c))
	if err != nil {
		return err
	}
	err = source.ChangeAddress(ctx(c), s.Pool, s.sourceKind(found.Kind), found, field(c, "target"))
	if message, ok := refused(c, err); ok {
		return s.showSource(c, message)
	}
	if err != nil {
		return err
	}
	return s.done(c, route.Source(found.ID), "Saved. The source goes on from where it had come.")
}

func (s *server) runSource(c echo.Context) error {
	id := pathID[source.ID](c)
	if err := source.RunNow(ctx(c), s.Pool, id); err != nil {
		return err
	}
	return s.done(c, route.Source(id), "A run has been started.")
}

func (s *server) testSource(c echo.Context) error {
	found, err := source.Get(ctx(c), s.Pool, pathID[source.ID](c))
	if err != nil {
		return err
	}
	test, err := source.StartTest(ctx(c), s.Pool, s.sourceKind(found.Kind), found.Target)
	if err != nil {
		return err
	}
	return redirect(c, route.With(route.Source(found.ID), "test", fmt.Sprint(test))+"#test")
}

func (s *server) deleteSource(c echo.Context) error {
	if err := source.Delete(ctx(c), s.Pool, pathID[source.ID](c)); err != nil {
		return err
	}
	return s.done(c, "/admin", "The source is deleted. Its papers stay in the library.")
}
