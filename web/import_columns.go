package web

import (
	"errors"

	"github.com/labstack/echo/v4"

	"citewatch/domain/format"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/upload"
	"citewatch/views"
	"citewatch/views/route"
)

func chosenColumns(c echo.Context) format.Columns {
	column := func(name string) int { return max(0, number(c, name)) }
	return format.Columns{Title: column("title"), Authors: column("authors"), Year: column("year"), Venue: column("venue"),
		Abstract: column("abstract"), DOI: column("doi"), NoHeadings: field(c, "no_headings") != ""}
}

func (s *server) addColumnQuestion(c echo.Context, page *views.ImportReport) error {
	question, err := page.Question(ctx(c), s.Pool)
	if errors.Is(err, postgres.ErrNotFound) {
		return nil // it was answered just now
	}
	page.Columns = &views.Columns{Question: question, Upload: page.ID, Chosen: question.Sheet.Recognised, Problem: page.Problem}
	if posted(c) {
		page.Columns.Chosen = chosenColumns(c)
	}
	return err
}

func (s *server) chooseColumns(c echo.Context) error {
	u, err := upload.Get(ctx(c), s.Pool, me(c).ID, pathID[upload.ID](c))
	if err != nil {
		return err
	}
	var chosen *format.Columns
	if field(c, "skip") == "" {
		chosen = new(chosenColumns(c))
	}
	err = u.Answer(ctx(c), s.Pool, fieldID[int64](c, "file"), chosen)
	if message, ok := refused(c, err); ok {
		return s.showImportReport(c, message)
	}
	if err != nil {
		return err
	}
	return redirect(c, route.Upload(u.ID))
}
