package web

import (
	"fmt"
	"net/url"

	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/lab"
	"citewatch/domain/library"
	"citewatch/views"
	"citewatch/views/route"
)

func (s *server) sharePaperForm(c echo.Context) error { return s.showSharePaper(c, views.SharePaper{}) }

func (s *server) showSharePaper(c echo.Context, page views.SharePaper) (err error) {
	user := me(c).ID
	if page.Paper, err = library.Get(ctx(c), s.Pool, user, pathID[library.WorkID](c)); err != nil {
		return err
	}
	if err := lab.CheckShareable(page.Paper); err != nil {
		return err
	}
	if page.Colleagues, err = lab.Colleagues(ctx(c), s.Pool, user); err != nil {
		return err
	}
	if page.Lists, err = lab.Lists(ctx(c), s.Pool, user, 0); err != nil {
		return err
	}
	page.Back = backTo(c, route.Work(page.WorkID))
	return s.render(c, page.Page())
}

func (s *server) sendToColleagues(c echo.Context) error {
	work, to, note := pathID[library.WorkID](c), fieldIDs[account.UserID](c, "to"), c.FormValue("note")
	sending, err := lab.Send(ctx(c), s.Pool, me(c), work, to, note)
	if mistake, ok := refusedAt(c, "note", err); ok {
		return s.showSharePaper(c, views.SharePaper{To: to, Note: note, Mistake: mistake})
	}
	if err != nil {
		return err
	}
	outcome := views.Outcome{Message: views.SendingOutcome(sending)}
	// The address for undoing travels in a cookie.
	const mostUndone = 100
	if len(sending.Got) > 0 && len(sending.Got) <= mostUndone {
		got := url.Values{}
		for _, m := range sending.Got {
			got.Add("to", fmt.Sprint(m.UserID))
		}
		outcome.Undo = route.Work(work) + "/unsend?" + got.Encode()
	}
	return s.doneWithToast(c, backTo(c, route.Work(work)), outcome)
}

func (s *server) takeBackSent(c echo.Context) error {
	work := pathID[library.WorkID](c)
	tooLate, err := lab.TakeBack(ctx(c), s.Pool, me(c), work, fieldIDs[account.UserID](c, "to"))
	if err != nil {
		return err
	}
	return s.doneWithToast(c, backTo(c, route.Work(work)), views.Outcome{Message: views.TakingBackOutcome(tooLate)})
}

func (s *server) addToList(c echo.Context) error {
	work, id, note := pathID[library.WorkID](c), fieldID[lab.ListID](c, "list"), c.FormValue("list_note")
	added, err := lab.AddToList(ctx(c), s.Pool, me(c).ID, id, work, note)
	if mistake, ok := refusedAt(c, "list_note", err); ok {
		return s.showSharePaper(c, views.SharePaper{List: id, Note: note, Mistake: mistake})
	}
	if err != nil {
		return err
	}
	outcome := views.Outcome{Message: "It is on the list.", Undo: route.With(route.OnList(id, "undo", work), "part", fmt.Sprint(added.Part))}
	switch {
	case added.Had && added.Part == 0:
		outcome = views.Outcome{Message: "It was on the list already."}
	case added.Had:
		outcome = views.Outcome{Message: "It was on the list already. Your note is added.", Undo: route.With(outcome.Undo, "had", "yes")}
	}
	return s.doneWithToast(c, backTo(c, route.Work(work)), outcome)
}

func (s *server) undoAddToList(c echo.Context) error {
	id, added := pathID[lab.ListID](c), lab.Addition{Had: field(c, "had") != "", Part: fieldID[lab.PartID](c, "part")}
	if err := lab.UndoAddition(ctx(c), s.Pool, me(c).ID, id, fieldID[library.WorkID](c, "work"), added); err != nil {
		return err
	}
	return s.doneWithToast(c, backTo(c, route.List(id)), views.Outcome{Message: "What you added to the list is taken back."})
}
