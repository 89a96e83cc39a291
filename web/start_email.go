package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/start"
	"citewatch/views"
	"citewatch/views/email"
	"citewatch/views/words"
)

// samplePolicy is for an email, which has its styles inline. It may do nothing else, and only this site may frame it.
const samplePolicy = "default-src 'none'; style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'; frame-ancestors 'self'; sandbox allow-same-origin"

func (g guidedStart) emailForm(c echo.Context) error { return g.showEmail(c, me(c).Schedule, "") }

func (g guidedStart) showEmail(c echo.Context, schedule account.Schedule, problem string) (err error) {
	page := views.StartEmail{Schedule: schedule, Problem: problem}
	if _, page.StartSteps, err = g.startProgress(c); err != nil {
		return err
	}
	if page.TimeZones, err = g.timeZones(c); err != nil {
		return err
	}
	if me(c).Admin {
		model, err := g.Encoder.Status(ctx(c), g.Pool)
		if err != nil {
			return err
		}
		page.Model = &model
	}
	c.Response().Header().Set("Content-Security-Policy", contentSecurityPolicy+"; frame-src 'self'")
	return g.render(c, page.Page())
}

func (g guidedStart) sampleDigest(c echo.Context) error {
	state, err := start.Of(ctx(c), g.Pool, me(c).ID)
	if err != nil {
		return err
	}
	contents, err := state.Sample(ctx(c), g.Pool)
	if err != nil {
		return err
	}
	html, err := email.Sample(ctx(c), email.Digest{BaseURL: g.BaseURL.String(), User: me(c), Contents: contents})
	if err != nil {
		return err
	}
	c.Response().Header().Set("Content-Security-Policy", samplePolicy)
	return c.HTML(http.StatusOK, html)
}

func (g guidedStart) finish(c echo.Context) error {
	schedule := scheduleOf(c)
	err := account.SetSchedule(ctx(c), g.Pool, me(c).ID, schedule)
	if message, ok := refused(c, err); ok {
		return g.showEmail(c, schedule, message)
	}
	if err == nil {
		err = start.Finish(ctx(c), g.Pool, me(c).ID)
	}
	if err != nil {
		return err
	}
	if schedule.Cadence == account.Off {
		return g.done(c, "/", "You are set up. New papers will wait for you here, and you get no email.")
	}
	return g.done(c, "/", "You are set up. New papers will appear here, and go into a digest "+words.Cadence(schedule)+".")
}
