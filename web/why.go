package web

import (
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/labstack/echo/v4"

	"citewatch/domain/inbox/why"
	"citewatch/domain/library"
	"citewatch/domain/novelty"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/tryout"
	"citewatch/domain/source"
	"citewatch/domain/source/lookup"
	"citewatch/views"
	"citewatch/views/route"
)

func (s *server) askWhy(c echo.Context) error {
	page := views.AskWhy{Typed: field(c, "id"), ID: paper.ParseID(field(c, "id"))}
	if page.Typed == "" {
		return s.render(c, page.Page())
	}
	var work library.WorkID
	var err error
	if page.ID == "" {
		work, err = tryout.FindWork(ctx(c), s.Pool, me(c).ID, page.Typed)
	} else {
		work, err = library.FindRecorded(ctx(c), s.Pool, me(c).ID, page.ID)
	}
	if err == nil {
		return redirect(c, route.Why(work))
	}
	if !errors.Is(err, postgres.ErrNotFound) {
		return err
	}
	if page.ID == "" {
		return s.render(c, page.Page())
	}
	asked, err := lookup.ForID(ctx(c), s.Pool, me(c).ID, page.ID)
	if err == nil {
		page.Lookup = &asked
	} else if !errors.Is(err, postgres.ErrNotFound) {
		return err
	}
	if page.Sources, err = source.List(ctx(c), s.Pool); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

func (s *server) lookUpMissing(c echo.Context) error {
	if id := paper.ParseID(field(c, "id")); id != "" {
		if err := pgx.BeginFunc(ctx(c), s.Pool, func(tx pgx.Tx) error { return lookup.Ask(ctx(c), tx, me(c).ID, []paper.ID{id}) }); err != nil {
			return err
		}
	}
	return redirect(c, route.AskWhy(field(c, "id")))
}

func (s *server) why(c echo.Context) (err error) {
	var page views.Why
	if page.Answer, err = why.Of(ctx(c), s.Pool, me(c), pathID[library.WorkID](c)); err != nil {
		return err
	}
	if page.Novelty, err = novelty.Assess(ctx(c), s.Pool, me(c).ID, page.WorkID); err != nil {
		return err
	}
	if page.Outcome == why.NeverCrawled {
		if page.Sources, err = source.List(ctx(c), s.Pool); err != nil {
			return err
		}
		if page.Proposals, page.CanAddSources, err = s.proposalsForWork(c, page.WorkID, page.Sources); err != nil {
			return err
		}
	}
	return s.render(c, page.Page())
}

func (s *server) applyRemedy(c echo.Context) error {
	work, remedy := pathID[library.WorkID](c), why.Remedy(field(c, "remedy"))
	if err := why.Apply(ctx(c), s.Pool, me(c), work, remedy); err != nil {
		return err
	}
	return s.done(c, route.Why(work), views.RemedyOutcome(remedy))
}

func (s *server) proposalsForWork(c echo.Context, work library.WorkID, sources []source.Source) ([]source.Proposal, bool, error) {
	papers, err := library.Versions(ctx(c), s.Pool, library.Public, work)
	if err != nil {
		return nil, false, err
	}
	return s.proposalsForPapers(c, papers, sources)
}

func (s *server) followSourceOfWork(c echo.Context) error {
	p, err := library.Get(ctx(c), s.Pool, me(c).ID, pathID[library.WorkID](c))
	if err != nil {
		return err
	}
	sources, err := source.List(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	proposals, allowed, err := s.proposalsForWork(c, p.WorkID, sources)
	if err != nil {
		return err
	}
	return s.addProposedSource(c, proposals, allowed, route.Why(p.WorkID))
}
