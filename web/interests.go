package web

import (
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/labstack/echo/v4"

	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/source/lookup"
	"citewatch/domain/source/poll"
	"citewatch/views"
	"citewatch/views/route"
)

// describe adds to each interest its work, and how its poll and look-up stand.
func (s *server) describe(c echo.Context, interests []profile.Interest) ([]views.Interest, error) {
	works, err := profile.WorksOf(ctx(c), s.Pool, me(c).ID, interests)
	if err != nil {
		return nil, err
	}
	var unrecorded []library.WorkID
	for _, work := range works {
		if work.ID == 0 {
			unrecorded = append(unrecorded, work.WorkID)
		}
	}
	lookups, err := lookup.ForWorks(ctx(c), s.Pool, me(c).ID, unrecorded)
	if err != nil {
		return nil, err
	}
	polls, err := poll.ByInterest(ctx(c), s.Pool, interests)
	described := make([]views.Interest, len(interests))
	for i, interest := range interests {
		described[i] = views.Interest{Interest: interest, Work: works[interest.WorkID]}
		if p, ok := polls[interest.ID]; ok {
			described[i].Poll = &p
		}
		if l, ok := lookups[interest.WorkID]; ok {
			described[i].Lookup = &l
		}
	}
	return described, err
}

func (s *server) myInterest(c echo.Context) (profile.Interest, error) {
	return profile.GetInterest(ctx(c), s.Pool, me(c).ID, pathID[profile.InterestID](c))
}

func (s *server) interest(c echo.Context) error {
	interest, err := s.myInterest(c)
	if err != nil {
		return err
	}
	p, err := profile.Get(ctx(c), s.Pool, me(c).ID, interest.ProfileID)
	if err != nil {
		return err
	}
	described, err := s.describe(c, []profile.Interest{interest})
	if err != nil {
		return err
	}
	preview, err := s.preview(c, interest, pageSize)
	if err != nil {
		return err
	}
	return s.render(c, views.InterestPage(p, described[0], preview))
}

func (s *server) checkInterest(c echo.Context) error {
	id := pathID[profile.InterestID](c)
	if err := poll.Now(ctx(c), s.Pool, me(c).ID, id); err != nil {
		return err
	}
	return s.done(c, route.Interest(id), "It is being checked now.")
}

// chooseNamesake replaces an author's name with the one person whom the user means.
func (s *server) chooseNamesake(c echo.Context) error {
	name, err := s.myInterest(c)
	if err != nil {
		return err
	}
	person, err := profile.ParseDraft(profile.Author, field(c, "author"))
	if err != nil {
		return err
	}
	var added profile.InterestID
	if err := pgx.BeginFunc(ctx(c), s.Pool, func(tx pgx.Tx) (err error) {
		if err := profile.Remove(ctx(c), tx, me(c).ID, name.ID); err != nil {
			return err
		}
		added, err = profile.Add(ctx(c), tx, me(c).ID, name.ProfileID, person)
		return err
	}); err != nil {
		return err
	}
	return redirect(c, route.Interest(added))
}

func (s *server) removeInterest(c echo.Context) error {
	interest, err := s.myInterest(c)
	if err == nil {
		err = profile.Remove(ctx(c), s.Pool, me(c).ID, interest.ID)
	}
	if err != nil {
		return err
	}
	return s.done(c, fmt.Sprint(route.Profile(interest.ProfileID), "#", interest.Kind), "The interest is removed.")
}
