package web

import (
	"fmt"
	"slices"

	"github.com/labstack/echo/v4"

	"citewatch/domain/citereport"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/text"
	"citewatch/views"
	"citewatch/views/route"
	"citewatch/views/words"
)

func (s *server) ownPapers(c echo.Context) (err error) {
	var page views.OwnPapers
	if page.CitationHead, err = s.citationHead(c); err != nil {
		return err
	}
	if page.Proposals, err = page.Subject.Proposals(ctx(c), s.Pool); err != nil {
		return err
	}
	open := page.Proposals.Works()
	works, paging, err := loadPageOfWorks(c, func(p library.Page) ([]library.WorkID, int, error) { return library.Cut(open, p), len(open), nil })
	if err != nil {
		return err
	}
	page.Paging, page.Waiting = paging, len(open)
	page.Proposals.Open = slices.DeleteFunc(page.Proposals.Open, func(p citereport.Proposal) bool { return !slices.Contains(works, p.WorkID) })
	page.Proposals.Answers, page.AnswerPaging = cutToPage(c, views.AnswerList, pageSize, page.Proposals.Answers)
	works = page.Proposals.Works()
	for _, a := range page.Proposals.Answers {
		works = append(works, a.WorkID)
	}
	if page.Papers, err = library.Papers(ctx(c), s.Pool, me(c).ID, works); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

func (s *server) answerOwn(c echo.Context) error {
	id, verdict := pathID[profile.ID](c), verdictIn(c, "mine")
	work, err := edit.AnswerOwn(ctx(c), s.Pool, me(c).ID, id, fieldID[library.WorkID](c, "work"), verdict)
	if err != nil {
		return err
	}
	back := localAddress(field(c, "back"))
	said := map[profile.Verdict]string{
		profile.Theirs:    "” is yours, and its citations are now tracked.",
		profile.NotTheirs: "” is not yours.",
		profile.Undecided: "” is unanswered again.",
	}
	outcome := views.Outcome{Message: "“" + text.Shorten(words.Title(work.Title), words.NameLength) + said[verdict],
		Undo: fmt.Sprint(route.OwnPapers(id), "?work=", work.WorkID, "&mine=", verdictIn(c, "given"))}
	subject, err := citereport.SubjectOf(ctx(c), s.Pool, me(c), id)
	if err != nil {
		return err
	}
	proposals, err := subject.Proposals(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	return s.respondInPlace(c, outcome,
		views.OwnQuestion(id, work.WorkID, verdict, back, true), views.OwnCount(len(proposals.Works()), proposals.Names, true))
}
