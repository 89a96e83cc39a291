package web

import (
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/lab"
	"citewatch/domain/profile"
	"citewatch/views"
	"citewatch/views/email"
	"citewatch/views/route"
	"citewatch/views/words"
)

func (s *server) labs(c echo.Context) error { return s.showLabs(c, views.Labs{}) }

func (s *server) showLabs(c echo.Context, page views.Labs) (err error) {
	if page.List, err = lab.ForUser(ctx(c), s.Pool, me(c).ID); err != nil {
		return err
	}
	if page.Invitations, err = lab.InvitationsFor(ctx(c), s.Pool, me(c)); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

func (s *server) createLab(c echo.Context) error {
	id, err := lab.Create(ctx(c), s.Pool, me(c), field(c, "name"))
	if mistake, ok := refusedAt(c, "name", err); ok {
		return s.showLabs(c, views.Labs{Name: field(c, "name"), Mistake: mistake})
	}
	if err != nil {
		return err
	}
	return redirect(c, route.Lab(id))
}

func (s *server) lab(c echo.Context) error { return s.showLab(c, views.Lab{}) }

func (s *server) showLab(c echo.Context, page views.Lab) (err error) {
	user, id := me(c).ID, pathID[lab.ID](c)
	if page.Lab, err = lab.Get(ctx(c), s.Pool, user, id); err != nil {
		return err
	}
	setPageAddress(c, route.Lab(id))
	if page.Shared, err = lab.Profiles(ctx(c), s.Pool, user, id); err != nil {
		return err
	}
	if page.ReadingLists, err = lab.Lists(ctx(c), s.Pool, user, id); err != nil {
		return err
	}
	if page.People, err = lab.Members(ctx(c), s.Pool, user, id); err != nil {
		return err
	}
	if page.Invitations, err = lab.InvitationsTo(ctx(c), s.Pool, user, id); err != nil {
		return err
	}
	own, err := profile.List(ctx(c), s.Pool, user)
	if err != nil {
		return err
	}
	page.Shareable = slices.DeleteFunc(own, func(p profile.Profile) bool { return p.SharedID != 0 })
	return s.render(c, page.Page())
}

// refuseInLab shows a lab's page with a mistake beside a field, or passes on any other error. Only a manager has most of its fields.
func (s *server) refuseInLab(c echo.Context, name string, err error) error {
	mistake, ok := refusedAt(c, name, err)
	if !ok || errors.Is(err, lab.ErrNotManager) {
		return err
	}
	return s.showLab(c, views.Lab{Typed: c.FormValue(name), Mistake: mistake})
}

func (s *server) renameLab(c echo.Context) error {
	id := pathID[lab.ID](c)
	if err := lab.Rename(ctx(c), s.Pool, me(c).ID, id, field(c, "name")); err != nil {
		return s.refuseInLab(c, "name", err)
	}
	return s.done(c, route.Lab(id), "The lab is renamed.")
}

func (s *server) inviteToLab(c echo.Context) error {
	id := pathID[lab.ID](c)
	invited, err := lab.Invite(ctx(c), s.Pool, me(c).ID, id, c.FormValue("addresses"), func(tx pgx.Tx, i lab.Invitation) error {
		message, err := email.LabInvitation(ctx(c), i, s.BaseURL.String())
		if err != nil {
			return err
		}
		return delivery.AddAccountMail(ctx(c), tx, message)
	})
	if err != nil {
		return s.refuseInLab(c, "addresses", err)
	}
	switch invited {
	case 0:
		return s.done(c, route.Lab(id), "Everyone whom you named is a member, or invited already.")
	case 1:
		return s.done(c, route.Lab(id), "1 person is invited.")
	}
	return s.done(c, route.Lab(id), words.Number(invited)+" people are invited.")
}

func (s *server) withdrawFromLab(c echo.Context) error {
	id := pathID[lab.ID](c)
	if err := lab.Withdraw(ctx(c), s.Pool, me(c).ID, id, field(c, "email")); err != nil {
		return err
	}
	return s.done(c, route.Lab(id), "That address has no invitation now.")
}

func (s *server) joinLab(c echo.Context) error {
	id := pathID[lab.ID](c)
	if err := lab.Accept(ctx(c), s.Pool, me(c), id); err != nil {
		return err
	}
	return s.done(c, route.Lab(id), "You have joined. Follow the profiles whose papers you want.")
}

func (s *server) declineLab(c echo.Context) error {
	if err := lab.Decline(ctx(c), s.Pool, me(c), pathID[lab.ID](c)); err != nil {
		return err
	}
	return s.done(c, route.Labs, "The invitation is declined.")
}

func (s *server) leaveLab(c echo.Context) error {
	if err := lab.Leave(ctx(c), s.Pool, me(c).ID, pathID[lab.ID](c)); err != nil {
		return err
	}
	return s.done(c, route.Labs, "You have left the lab.")
}

// askedMember returns the member whom the form names.
func (s *server) askedMember(c echo.Context) (lab.Member, error) {
	return lab.GetMember(ctx(c), s.Pool, me(c).ID, pathID[lab.ID](c), fieldID[account.UserID](c, "member"))
}

func (s *server) removeMember(c echo.Context) error {
	member, err := s.askedMember(c)
	if err != nil {
		return err
	}
	if member.UserID == me(c).ID {
		return s.leaveLab(c)
	}
	id := pathID[lab.ID](c)
	if err := lab.RemoveMember(ctx(c), s.Pool, me(c).ID, id, member.UserID); err != nil {
		return err
	}
	return s.done(c, route.Lab(id), member.Email+" is no longer in the lab.")
}

func (s *server) setManager(c echo.Context) error {
	id, manager := pathID[lab.ID](c), field(c, "manager") != ""
	member, err := s.askedMember(c)
	if err == nil {
		err = lab.SetManager(ctx(c), s.Pool, me(c).ID, id, member.UserID, manager)
	}
	if err != nil {
		return err
	}
	if manager {
		return s.done(c, route.Lab(id), member.Email+" can now invite and remove members.")
	}
	return s.done(c, route.Lab(id), member.Email+" is now a plain member.")
}
