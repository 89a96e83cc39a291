package web

import (
	"cmp"
	"errors"
	"mime/multipart"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/profile/upload"
	"citewatch/domain/start"
	"citewatch/views"
	"citewatch/views/route"
)

func (s *server) importForm(c echo.Context) error { return s.showImport(c, "") }

func (s *server) showImport(c echo.Context, problem string) error {
	profiles, err := profile.List(ctx(c), s.Pool, me(c).ID)
	if err != nil {
		return err
	}
	page := views.Import{
		First:   len(profiles) == 0,
		Purpose: cmp.Or(upload.Purpose(field(c, "purpose")), upload.Seeds),
		Pasted:  c.FormValue("pasted"),
		Problem: problem,
	}
	if page.Earlier, page.Paging, err = loadPage(c, "earlier", rowsOnAPage, func(wanted library.Page) ([]upload.Upload, error) {
		return upload.List(ctx(c), s.Pool, me(c).ID, wanted)
	}); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

func (s *server) startImport(c echo.Context) error {
	profiles, err := profile.List(ctx(c), s.Pool, me(c).ID)
	if err != nil {
		return err
	}
	picked, discard, err := pickedFiles(c)
	defer discard()
	var id upload.ID
	if err == nil {
		id, err = upload.Start(ctx(c), s.Pool, me(c).ID, upload.Purpose(field(c, "purpose")), withPasted(picked, c.FormValue("pasted")))
	}
	if message, ok := refused(c, err); ok {
		return s.showImport(c, message)
	}
	if err == nil && len(profiles) == 0 && upload.Purpose(field(c, "purpose")) == upload.Seeds {
		err = start.BeginWithImport(ctx(c), s.Pool, me(c).ID, id)
	}
	if err != nil {
		return err
	}
	return redirect(c, route.Upload(id))
}

func withPasted(picked []pickedFile, pasted string) (files []upload.File) {
	for _, file := range picked {
		files = append(files, upload.File{Name: file.name, Content: file})
	}
	if strings.TrimSpace(pasted) != "" {
		files = append(files, upload.File{Name: "Pasted text", Content: strings.NewReader(pasted)})
	}
	return files
}

type pickedFile struct {
	multipart.File
	name string
}

// formInMemory is how much of a form's files is kept in memory. The rest waits in temporary files.
const formInMemory = 1 << 20

// pickedFiles returns the files of a form. They can be read until discard is called, which it must be even after an error.
func pickedFiles(c echo.Context) (files []pickedFile, discard func(), err error) {
	var opened []pickedFile
	err = c.Request().ParseMultipartForm(formInMemory)
	form := cmp.Or(c.Request().MultipartForm, &multipart.Form{})
	discard = func() {
		for _, file := range opened {
			_ = file.Close() // it was only read
		}
		_ = form.RemoveAll() // the import does not depend on it
	}
	switch {
	case errors.Is(err, multipart.ErrMessageTooLarge):
		return nil, discard, invalid.Input("That is too many files or too much pasted text. Send up to 900 files at a time, and long text as a file.")
	case err != nil && !errors.Is(err, http.ErrNotMultipart):
		return nil, discard, err
	}
	for _, header := range form.File["files"] {
		file, err := header.Open()
		if err != nil {
			return nil, discard, err
		}
		opened = append(opened, pickedFile{file, header.Filename})
	}
	return opened, discard, nil
}
