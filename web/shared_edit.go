package web

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"citewatch/domain/lab"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/profile/addbox"
	"citewatch/domain/query/strategy"
	"citewatch/views"
	"citewatch/views/route"
	"citewatch/views/words"
)

// editedShared returns the profile in the address, if the user may change it.
func (s *server) editedShared(c echo.Context) (lab.Shared, error) {
	shared, err := s.myShared(c)
	if err != nil {
		return shared, err
	}
	return shared, shared.CheckEdits()
}

func (s *server) sharedAddForm(c echo.Context) error {
	shared, err := s.editedShared(c)
	if err != nil {
		return err
	}
	return s.render(c, views.AddQuestions{Into: views.SharedTarget(shared)}.Page())
}

// addToShared is addTyped for an editor. It offers only public papers, since the editor's own are not the lab's to see.
func (s *server) addToShared(c echo.Context) error {
	shared, err := s.editedShared(c)
	if err != nil {
		return err
	}
	page, err := s.readAddBox(c, views.SharedTarget(shared), profile.Sized{}, library.Public)
	if mistake, ok := refusedAt(c, views.AddField, err); ok {
		return s.render(c, views.AddQuestions{Into: page.Into, Box: views.AddBox{Typed: page.Box.Typed, Mistake: mistake}}.Page())
	}
	if err != nil {
		return err
	}
	return s.addOrAsk(c, page, func(drafts []profile.Draft) (string, error) {
		added, err := lab.Add(ctx(c), s.Pool, me(c).ID, shared.ID, drafts)
		if err == nil {
			s.leaveOutcome(c, views.Outcome{Message: sharedAdditionOutcome(added)})
		}
		return route.With(page.Into.Address, route.Added, fmt.Sprint(len(added.New))) + "#" + sharedInterestList, err
	})
}

func sharedAdditionOutcome(added addbox.Addition) string {
	if len(added.New) == 0 {
		return "The profile has that already."
	}
	return "Added " + words.Count(len(added.New), "interest") + "."
}

func (s *server) removeFromShared(c echo.Context) error {
	id, interest := pathID[profile.SharedID](c), fieldID[profile.InterestID](c, "interest")
	if err := lab.Remove(ctx(c), s.Pool, me(c).ID, id, interest); err != nil {
		return err
	}
	return s.doneWithToast(c, backTo(c, route.Shared(id)), views.Outcome{Message: "Removed from the profile.", Undo: fmt.Sprint(route.Shared(id), "/restore?interest=", interest)})
}

func (s *server) restoreToShared(c echo.Context) error {
	id := pathID[profile.SharedID](c)
	if err := lab.Restore(ctx(c), s.Pool, me(c).ID, id, fieldID[profile.InterestID](c, "interest")); err != nil {
		return err
	}
	return s.doneWithToast(c, backTo(c, route.Shared(id)), views.Outcome{Message: "It is in the profile again."})
}

func (s *server) rewordShared(c echo.Context) error {
	id := pathID[profile.SharedID](c)
	typed := lab.Rewording{Interest: fieldID[profile.InterestID](c, "interest"), Version: number(c, "version"), Typed: strategy.Tidy(c.FormValue("value"))}
	err := lab.Reword(ctx(c), s.Pool, s.Encoder, me(c).ID, id, typed)
	if mistake, ok := refusedAt(c, "value", err); ok {
		return s.showShared(c, views.SharedProfile{Refused: typed, Mistake: mistake})
	}
	if err != nil {
		return err
	}
	return s.doneWithToast(c, route.Shared(id)+"#"+sharedInterestList, views.Outcome{Message: "The interest is changed."})
}
