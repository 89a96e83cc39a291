package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/novelty"
	"citewatch/views"
	"citewatch/views/route"
)

// verdictPaths are where, under a work's address, each verdict on its novelty is posted.
var verdictPaths = map[novelty.Verdict]string{novelty.Knew: "/knew", novelty.WasNew: "/new", novelty.Unjudged: "/unjudge"}

func (s *server) giveVerdict(verdict novelty.Verdict) echo.HandlerFunc {
	return func(c echo.Context) error {
		work := pathID[library.WorkID](c)
		before, err := novelty.VerdictOn(ctx(c), s.Pool, me(c).ID, work)
		if err != nil {
			return err
		}
		released := false
		if verdict == novelty.Unjudged {
			err = inbox.WithdrawVerdict(ctx(c), s.Pool, me(c).ID, work)
		} else {
			released, err = inbox.JudgeNovelty(ctx(c), s.Pool, me(c).ID, work, verdict == novelty.Knew)
		}
		if err != nil {
			return err
		}
		outcome, label := views.Outcome{Message: "What you said of it is taken back."}, ""
		switch verdict {
		case novelty.Knew:
			outcome.Message, label = "Noted that you knew it.", "You knew it"
		case novelty.WasNew:
			outcome.Message = "Noted that it was new to you."
		}
		if released {
			outcome.Message, label = outcome.Message+" It will be in your next digest.", "New to you"
		}
		if before != verdict {
			outcome.Undo = route.Work(work) + verdictPaths[before]
		}
		return s.respondInPlace(c, outcome, views.UpdatedVerdict(work, label))
	}
}
