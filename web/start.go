package web

import (
	"context"

	"github.com/labstack/echo/v4"

	"citewatch/domain/profile"
	"citewatch/domain/profile/upload"
	"citewatch/domain/source/subject"
	"citewatch/domain/start"
	"citewatch/views"
	"citewatch/views/route"
)

// A guidedStart serves the pages of the guided start.
type guidedStart struct {
	*server
	catalogue *subject.Catalogue
}

// startProgress returns the user's start, and what its pages show of the way through it.
func (s *server) startProgress(c echo.Context) (start.Start, views.StartSteps, error) {
	state, err := start.Of(ctx(c), s.Pool, me(c).ID)
	if err != nil {
		return state, views.StartSteps{}, err
	}
	var steps views.StartSteps
	if steps.Profiles, err = state.Profiles(ctx(c), s.Pool); err != nil {
		return state, steps, err
	}
	steps.WithSources, err = start.MayAddSources(ctx(c), s.Pool, me(c))
	return state, steps, err
}

// startAddress is the page from which a start that has begun goes on.
func startAddress(state start.Start) string {
	if state.Step == start.Subject && state.UploadID != 0 {
		return route.Upload(state.UploadID)
	}
	return route.StartStep(state.Step)
}

// startAddressOr returns the address of the start if the user is in the middle of it, and otherwise the one that is given.
func (s *server) startAddressOr(c echo.Context, address string) (string, error) {
	state, err := start.Of(ctx(c), s.Pool, me(c).ID)
	if state.Begun() {
		return route.Start, err
	}
	return address, err
}

func (g guidedStart) resume(c echo.Context) error {
	state, err := start.Of(ctx(c), g.Pool, me(c).ID)
	if err != nil {
		return err
	}
	if state.Begun() {
		return redirect(c, startAddress(state))
	}
	return redirect(c, route.StartStep(start.Subject))
}

// withProfiles sends whoever has no subject yet, or has deleted its profile, back to the first step.
func (g guidedStart) withProfiles(next func(echo.Context, start.Start, views.StartSteps) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		state, steps, err := g.startProgress(c)
		switch {
		case err != nil:
			return err
		case len(steps.Profiles) > 0:
			return next(c, state, steps)
		case isHTMX(c):
			c.Response().Header().Set("HX-Redirect", route.StartStep(start.Subject))
			return nil
		}
		return redirect(c, route.StartStep(start.Subject))
	}
}

func (g guidedStart) subjectForm(c echo.Context) error { return g.showSubject(c, "") }

func (g guidedStart) showSubject(c echo.Context, problem string) error {
	state, steps, err := g.startProgress(c)
	if err != nil {
		return err
	}
	page := views.StartSubject{StartSteps: steps, Sentence: state.Sentence, Pasted: state.Pasted, Problem: problem}
	if posted(c) {
		page.Sentence, page.Pasted = field(c, "sentence"), c.FormValue("pasted")
	}
	if state.UploadID != 0 {
		if page.Brought, err = upload.Get(ctx(c), g.Pool, me(c).ID, state.UploadID); err != nil {
			return err
		}
	}
	all, err := profile.List(ctx(c), g.Pool, me(c).ID)
	if err != nil {
		return err
	}
	page.Another = len(all) > len(steps.Profiles)
	// The text model reads the catalogue while the user types. If that fails, a page that needs it tries again and reports it.
	go func(ctx context.Context) { _ = g.catalogue.Prepare(ctx, g.Pool, g.Encoder) }(context.WithoutCancel(ctx(c)))
	return g.render(c, page.Page())
}

func (g guidedStart) saveSubject(c echo.Context) error {
	keepForBack(c)
	_, steps, err := g.startProgress(c)
	if err != nil {
		return err
	}
	picked, discard, err := pickedFiles(c)
	defer discard()
	var state start.Start
	if err == nil {
		answer := start.Answer{Sentence: field(c, "sentence"), Pasted: c.FormValue("pasted")}
		for _, file := range picked {
			answer.Files = append(answer.Files, start.File{Name: file.name, Content: file})
		}
		state, err = start.SaveAnswer(ctx(c), g.Pool, g.Encoder, me(c).ID, answer, steps.After(start.Subject))
	}
	if message, ok := refused(c, err); ok {
		return g.showSubject(c, message)
	}
	if err != nil {
		return err
	}
	return redirect(c, startAddress(state))
}
