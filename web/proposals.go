package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/source"
	"citewatch/views/route"
)

// proposals returns the first few sources that would serve a profile, and whether the user may add them.
func (s *server) proposals(c echo.Context, id profile.ID, sources []source.Source) ([]source.Proposal, bool, error) {
	papers, err := profile.Origins(ctx(c), s.Pool, me(c).ID, id)
	if err != nil {
		return nil, false, err
	}
	return s.proposalsForPapers(c, papers, sources)
}

func (s *server) proposalsForPapers(c echo.Context, papers []paper.Record, sources []source.Source) ([]source.Proposal, bool, error) {
	const shown = 5
	settings, err := account.LoadSettings(ctx(c), s.Pool)
	proposals := source.Propose(s.Kinds, sources, papers)
	return proposals[:min(len(proposals), shown)], me(c).Admin || settings.UsersAddSources, err
}

func (s *server) followProposal(c echo.Context) error {
	p, err := profile.Get(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c))
	if err != nil {
		return err
	}
	sources, err := source.List(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	proposals, allowed, err := s.proposals(c, p.ID, sources)
	if err != nil {
		return err
	}
	return s.addProposedSource(c, proposals, allowed, route.Profile(p.ID))
}

// addProposedSource adds only what a page offers, so that it is no way to add a folder or an address.
func (s *server) addProposedSource(c echo.Context, proposals []source.Proposal, allowed bool, back string) error {
	if !allowed {
		return echo.ErrForbidden
	}
	for _, proposal := range proposals {
		if proposal.Kind.Name == field(c, "kind") && proposal.Target.Value == field(c, "target") {
			if _, err := source.Add(ctx(c), s.Pool, proposal.Kind, proposal.Target.Value, proposal.Kind.Defaults()); err != nil {
				return err
			}
			return s.done(c, back, proposal.Target.Name+" is now being crawled.")
		}
	}
	return redirect(c, back)
}
