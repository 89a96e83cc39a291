package web

import (
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"citewatch/domain/library"
	"citewatch/domain/person"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/profile/tryout"
	"citewatch/views"
	"citewatch/views/route"
)

// previewName lists what a name brings, without what is taken for a namesake's.
func (s *server) previewName(c echo.Context, interest profile.Interest, p *views.Preview, page library.Page) error {
	all, err := tryout.UnderName(ctx(c), s.Pool, me(c).ID, interest.Draft)
	if err != nil {
		return err
	}
	kept := slices.DeleteFunc(slices.Clone(all), func(a profile.Attribution) bool { return a.Authorship == person.Namesakes })
	p.OfName, p.OfNamesakes = len(all), len(all)-len(kept)
	if interest.Kind == profile.Citers {
		citing, total, err := library.CitingAny(ctx(c), s.Pool, me(c).ID, attributedWorks(kept), page)
		p.Entries, p.Paging.Total = views.PaperEntries(citing), total
		return err
	}
	shown := library.Cut(kept, page)
	papers, err := library.Papers(ctx(c), s.Pool, me(c).ID, attributedWorks(shown))
	p.Entries, p.Paging.Total = views.AttributedEntries(interest, shown, papers), len(kept)
	return err
}

func attributedWorks(attributions []profile.Attribution) []library.WorkID {
	works := make([]library.WorkID, len(attributions))
	for i, a := range attributions {
		works[i] = a.WorkID
	}
	return works
}

// people shows the papers under a name in groups, each likely by one person.
func (s *server) people(c echo.Context) error {
	interest, err := profile.GetInterest(ctx(c), s.Pool, me(c).ID, pathID[profile.InterestID](c))
	if err != nil {
		return err
	}
	if !interest.FollowsName() {
		return redirect(c, route.Interest(interest.ID))
	}
	all, err := tryout.UnderName(ctx(c), s.Pool, me(c).ID, interest.Draft)
	if err != nil {
		return err
	}
	page := views.People{Interest: interest, Groups: profile.GroupByPerson(all)}
	if page.Papers, err = library.Papers(ctx(c), s.Pool, me(c).ID, attributedWorks(all)); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

// judgePeople takes a verdict for each group. A field is named after the group's works, as in "works:3,17".
func (s *server) judgePeople(c echo.Context) error {
	interest, err := profile.GetInterest(ctx(c), s.Pool, me(c).ID, pathID[profile.InterestID](c))
	if err != nil {
		return err
	}
	form, err := c.FormParams()
	if err != nil {
		return err
	}
	verdicts := map[library.WorkID]profile.Verdict{}
	for name := range form {
		if works, isGroup := strings.CutPrefix(name, views.GroupField); isGroup {
			for _, work := range parseIDs[library.WorkID](strings.Split(works, ",")) {
				verdicts[work] = verdictIn(c, name)
			}
		}
	}
	if err := edit.JudgeAuthorship(ctx(c), s.Pool, me(c).ID, interest.Value, verdicts); err != nil {
		return err
	}
	return s.done(c, backTo(c, route.Interest(interest.ID)), "Saved. New papers under this name are judged by these.")
}

func (s *server) judgeAuthorship(c echo.Context) error {
	work, listed, name, verdict := pathID[library.WorkID](c), fieldID[library.WorkID](c, "listed"), field(c, "name"), verdictIn(c, "theirs")
	before, err := profile.Verdicts(ctx(c), s.Pool, me(c).ID, name)
	if err != nil {
		return err
	}
	if err := edit.JudgeAuthorship(ctx(c), s.Pool, me(c).ID, name, map[library.WorkID]profile.Verdict{work: verdict}); err != nil {
		return err
	}
	outcome, label := views.Outcome{Message: "What you said of it is taken back."}, ""
	switch verdict {
	case profile.Theirs:
		outcome.Message, label = "Noted. Papers with the same co-authors will count as theirs too.", "This person"
	case profile.NotTheirs:
		outcome.Message, label = "Noted: that is another "+name+". Papers that are plainly that person's will be left out.", "Someone else"
	}
	if before[work] != verdict {
		outcome.Undo = route.With(route.Authorship(work, name, listed), "theirs", string(before[work]))
	}
	return s.respondInPlace(c, outcome, views.UpdatedVerdict(listed, label))
}

func verdictIn(c echo.Context, name string) profile.Verdict {
	if verdict := profile.Verdict(field(c, name)); verdict == profile.Theirs || verdict == profile.NotTheirs {
		return verdict
	}
	return profile.Undecided
}
