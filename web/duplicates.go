package web

import (
	"errors"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/views"
	"citewatch/views/route"
)

func (s *server) confirmMerge(c echo.Context) error {
	other, err := s.otherWork(c)
	if err != nil {
		return err
	}
	var sides [2]views.MergeSide
	for i, work := range []library.WorkID{pathID[library.WorkID](c), other} {
		if sides[i].Paper, err = library.Get(ctx(c), s.Pool, library.Public, work); err != nil {
			return err
		}
		if sides[i].Followers, err = profile.CountTrackers(ctx(c), s.Pool, sides[i].WorkID); err != nil {
			return err
		}
	}
	if sides[0].WorkID == sides[1].WorkID {
		return s.done(c, route.Work(other), "Both addresses lead to this one work, so there is nothing to merge.")
	}
	likeness := paper.Compare(paper.TraitsOf(sides[0].Record()), paper.TraitsOf(sides[1].Record()))
	return s.render(c, views.ConfirmMerge(sides[0], sides[1], likeness.Relation == paper.Different))
}

func (s *server) mergeWorks(c echo.Context) error {
	other, err := s.otherWork(c)
	if err != nil {
		return err
	}
	merged, err := library.Merge(ctx(c), s.Pool, pathID[library.WorkID](c), other)
	if err != nil {
		return err
	}
	return s.done(c, route.Work(merged), "The two are now one work.")
}

// otherWork returns the public work that a form names.
func (s *server) otherWork(c echo.Context) (library.WorkID, error) {
	other, err := s.workNamed(c, field(c, "other"))
	if errors.Is(err, postgres.ErrNotFound) {
		return 0, invalid.Input("The library has no work at “%s”. Give the address of its page here, or its DOI.", field(c, "other"))
	}
	return other, err
}

// workNamed finds a public work by the address of its page, or by an identifier.
func (s *server) workNamed(c echo.Context, typed string) (library.WorkID, error) {
	if _, rest, isPage := strings.Cut(typed, "/works/"); isPage {
		if id, err := strconv.ParseInt(rest[:strings.IndexAny(rest+"?", "?#/")], 10, 64); err == nil {
			work, err := library.Get(ctx(c), s.Pool, library.Public, library.WorkID(id))
			return work.WorkID, err
		}
	}
	return library.Find(ctx(c), s.Pool, library.Public, paper.ParseID(typed))
}

func (s *server) splitWork(c echo.Context) error {
	work := pathID[library.WorkID](c)
	part, err := library.Split(ctx(c), s.Pool, work, fieldIDs[library.RecordID](c, "record"))
	if errors.Is(err, postgres.ErrNotFound) {
		return s.done(c, route.Work(work), "This work's records have changed since the page was shown, so nothing was split.")
	}
	if err != nil {
		return err
	}
	return s.done(c, route.Work(part), "This is now a work of its own, and will not be merged back.")
}

func (s *server) undoMerge(c echo.Context) error {
	part, err := library.UndoMerge(ctx(c), s.Pool, pathID[library.MergeID](c))
	if errors.Is(err, postgres.ErrNotFound) {
		return invalid.Input("That merge has been undone already, or the work has been split since. Open its page again.")
	}
	if err != nil {
		return err
	}
	return s.done(c, route.Work(part), "The merge is undone. This is a work of its own again.")
}

func (s *server) reportWork(c echo.Context) (err error) {
	var other library.WorkID
	if field(c, "other") != "" {
		if other, err = s.otherWork(c); err != nil {
			return err
		}
	}
	work := pathID[library.WorkID](c)
	if err := library.ReportIdentity(ctx(c), s.Pool, me(c).ID, work, other, field(c, "note")); err != nil {
		return err
	}
	return s.done(c, route.Work(work), "Thank you. The admins will see your report.")
}

func (s *server) duplicateReports(c echo.Context) error {
	questions, paging, err := loadPage(c, "", pageSize, func(wanted library.Page) ([]library.IdentityQuestion, error) {
		return library.IdentityQuestions(ctx(c), s.Pool, wanted)
	})
	if err != nil {
		return err
	}
	return s.render(c, views.DuplicateReports(questions, paging))
}

func (s *server) dismissReport(c echo.Context) error {
	if err := library.DismissIdentityQuestion(ctx(c), s.Pool, fieldID[library.WorkID](c, "work"), fieldID[library.WorkID](c, "other")); err != nil {
		return err
	}
	return s.done(c, "/admin/reports", "The report is dismissed.")
}
