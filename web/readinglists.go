package web

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"citewatch/domain/lab"
	"citewatch/domain/library"
	"citewatch/views"
	"citewatch/views/route"
)

func (s *server) createList(c echo.Context) error {
	id, err := lab.CreateList(ctx(c), s.Pool, me(c).ID, pathID[lab.ID](c), field(c, "list"))
	if err != nil {
		return s.refuseInLab(c, "list", err)
	}
	return redirect(c, route.List(id))
}

func (s *server) myList(c echo.Context) (lab.List, error) {
	return lab.GetList(ctx(c), s.Pool, me(c).ID, pathID[lab.ListID](c))
}

func (s *server) list(c echo.Context) error { return s.showList(c, views.ReadingList{}) }

func (s *server) showList(c echo.Context, page views.ReadingList) (err error) {
	if page.List, err = s.myList(c); err != nil {
		return err
	}
	setPageAddress(c, route.List(page.ID))
	if page.FeedToken != "" {
		forgetForBack(c)
	}
	paging, wanted := askedPage(c, pageSize)
	if page.Entries, err = page.List.Entries(ctx(c), s.Pool, me(c).ID, wanted); err != nil {
		return err
	}
	paging.Total = page.Papers
	page.Paging = paging
	return s.render(c, page.Page())
}

func (s *server) renameList(c echo.Context) error {
	id, name := pathID[lab.ListID](c), field(c, "name")
	err := lab.RenameList(ctx(c), s.Pool, me(c).ID, id, name)
	if mistake, ok := refusedAt(c, "name", err); ok {
		return s.showList(c, views.ReadingList{Name: name, Mistake: mistake})
	}
	if err != nil {
		return err
	}
	return s.done(c, route.List(id), "The list is renamed.")
}

func (s *server) deleteList(c echo.Context) error {
	list, err := s.myList(c)
	if err == nil {
		err = lab.DeleteList(ctx(c), s.Pool, me(c).ID, list.ID)
	}
	if err != nil {
		return err
	}
	return s.done(c, route.Lab(list.LabID), "The list is deleted.")
}

func (s *server) setListFeed(c echo.Context) error {
	id := pathID[lab.ListID](c)
	if err := lab.SetListFeed(ctx(c), s.Pool, me(c).ID, id, field(c, "on") != ""); err != nil {
		return err
	}
	return redirect(c, route.List(id)+"#feed")
}

func (s *server) listNoteForm(c echo.Context) error { return s.showListNote(c, views.ListNote{}) }

func (s *server) showListNote(c echo.Context, page views.ListNote) (err error) {
	if page.List, err = s.myList(c); err != nil {
		return err
	}
	if page.Paper, err = library.Get(ctx(c), s.Pool, me(c).ID, fieldID[library.WorkID](c, "work")); err != nil {
		return err
	}
	if page.Back = backTo(c, route.List(page.List.ID)); !posted(c) {
		if page.Note, err = page.List.NoteOf(ctx(c), s.Pool, me(c).ID, page.Paper.WorkID); err != nil {
			return err
		}
	}
	return s.render(c, page.Page())
}

func (s *server) writeListNote(c echo.Context) error {
	id, note := pathID[lab.ListID](c), c.FormValue("note")
	putBack, err := lab.WriteNote(ctx(c), s.Pool, me(c).ID, id, fieldID[library.WorkID](c, "work"), note)
	if mistake, ok := refusedAt(c, "note", err); ok {
		return s.showListNote(c, views.ListNote{Note: note, Mistake: mistake})
	}
	if err != nil {
		return err
	}
	message := "Your note is saved."
	if putBack {
		message += " The paper had been taken off the list, and is now on it again."
	}
	return s.doneWithToast(c, backTo(c, route.List(id)), views.Outcome{Message: message})
}

func (s *server) removeFromList(c echo.Context) error {
	id, work := pathID[lab.ListID](c), fieldID[library.WorkID](c, "work")
	if err := lab.RemoveFromList(ctx(c), s.Pool, me(c).ID, id, work); err != nil {
		return err
	}
	return s.doneWithToast(c, backTo(c, route.List(id)), views.Outcome{Message: "Taken off the list.", Undo: route.With(route.Work(work)+"/list", "list", fmt.Sprint(id))})
}
