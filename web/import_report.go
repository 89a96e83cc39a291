package web

import (
	"fmt"
	"slices"

	"github.com/labstack/echo/v4"

	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/profile/upload"
	"citewatch/domain/relevance"
	"citewatch/domain/start"
	"citewatch/views"
	"citewatch/views/route"
)

func (s *server) importReport(c echo.Context) error { return s.showImportReport(c, "") }

func (s *server) showImportReport(c echo.Context, problem string) (err error) {
	page := views.ImportReport{Problem: problem, Amount: field(c, "amount")}
	if page.Upload, err = upload.Get(ctx(c), s.Pool, me(c).ID, pathID[upload.ID](c)); err != nil {
		return err
	}
	setPageAddress(c, route.Upload(page.ID))
	if page.Listed = upload.Outcome(field(c, "list")); page.Listed != "" && !page.Undone() {
		return s.showImportedPapers(c, page)
	}
	state, steps, err := s.startProgress(c)
	if err != nil {
		return err
	}
	if state.UploadID == page.ID {
		page.Start = &steps
	}
	if page.SetAside, err = page.IsSetAside(ctx(c), s.Pool); err != nil {
		return err
	}
	if page.Counts, err = page.Upload.Counts(ctx(c), s.Pool); err != nil {
		return err
	}
	if page.Remarks, page.Paging, err = loadPage(c, views.RemarkList, rowsOnAPage, func(wanted library.Page) ([]upload.Entry, error) {
		return page.Entries(ctx(c), s.Pool, wanted, upload.Unreadable, upload.Warning)
	}); err != nil {
		return err
	}
	if page.Stage == upload.Asking {
		err = s.addColumnQuestion(c, &page)
	} else {
		err = s.addTopics(c, &page)
	}
	if err != nil {
		return err
	}
	return s.render(c, page.Page())
}

// showImportedPapers shows the papers with one outcome.
func (s *server) showImportedPapers(c echo.Context, page views.ImportReport) error {
	entries, paging, err := loadPage(c, "", rowsOnAPage, func(wanted library.Page) ([]upload.Entry, error) {
		return page.Entries(ctx(c), s.Pool, wanted, page.Listed)
	})
	if err != nil {
		return err
	}
	works := make([]library.WorkID, len(entries))
	for i, entry := range entries {
		works[i] = entry.WorkID
	}
	page.Paging = paging
	if page.Papers, err = library.InOrder(ctx(c), s.Pool, me(c).ID, works); err != nil {
		return err
	}
	return s.render(c, page.ListPage())
}

func (s *server) addTopics(c echo.Context, page *views.ImportReport) error {
	const atLeast, inAll = 3, 12
	profiles, err := profile.List(ctx(c), s.Pool, me(c).ID)
	if err != nil {
		return err
	}
	filled, err := page.Filled(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	for _, f := range filled {
		at := slices.IndexFunc(profiles, func(p profile.Profile) bool { return p.ID == f.ProfileID })
		if at < 0 {
			continue // deleted just now
		}
		topic := views.Topic{Profile: profiles[at], Added: f.Added, Choice: upload.Choice{Name: profiles[at].Name, Keep: true}}
		if topic.Interests, err = profile.CountInterests(ctx(c), s.Pool, me(c).ID, f.ProfileID); err != nil {
			return err
		}
		if typed, ok := topicChoice(c, f.ProfileID); ok {
			topic.Choice = typed
		}
		if topic.Best, err = relevance.BestRecent(ctx(c), s.Pool, me(c).ID, f.ProfileID, max(atLeast, inAll/len(filled))); err != nil {
			return err
		}
		page.Topics = append(page.Topics, topic)
	}
	return nil
}

// topicChoice returns what the form says of a topic, and whether the topic was on it.
func topicChoice(c echo.Context, id profile.ID) (upload.Choice, bool) {
	name := fmt.Sprint("name-", id)
	choice := upload.Choice{Name: field(c, name), Keep: field(c, fmt.Sprint("keep-", id)) != ""}
	return choice, c.Request().PostForm.Has(name)
}

func (s *server) keepTopics(c echo.Context) error {
	u, err := upload.Get(ctx(c), s.Pool, me(c).ID, pathID[upload.ID](c))
	if err != nil {
		return err
	}
	filled, err := u.Filled(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	choices := map[profile.ID]upload.Choice{}
	for _, f := range filled {
		if choice, ok := topicChoice(c, f.ProfileID); ok {
			choices[f.ProfileID] = choice
		}
	}
	var amount *int
	if field(c, "amount") != "" {
		amount = new(number(c, "amount"))
	}
	err = u.KeepTopics(ctx(c), s.Pool, choices, amount)
	if message, ok := refused(c, err); ok {
		return s.showImportReport(c, message)
	}
	if err != nil {
		return err
	}
	state, steps, err := s.startProgress(c)
	if err != nil {
		return err
	}
	if state.UploadID != u.ID {
		return s.done(c, "/profiles", "Your topics are saved.")
	}
	next := steps.After(start.Subject)
	if err := start.Advance(ctx(c), s.Pool, me(c).ID, next); err != nil {
		return err
	}
	return redirect(c, route.StartStep(next))
}
