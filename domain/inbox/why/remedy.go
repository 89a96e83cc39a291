package why

import (
	"context"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/inbox"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
)

// A Remedy is what one click can do about an answer.
type Remedy string

// The remedies. Resume and ReadLanguage also do what Send does.
const (
	NoRemedy     Remedy = ""
	Send         Remedy = "send"
	Resume       Remedy = "resume"
	ReadLanguage Remedy = "read-language"
	Release      Remedy = "release"
	Like         Remedy = "like"
	MailNow      Remedy = "mail-now"
)

// Remedy returns what would bring the user this paper, or else more like it.
func (a Answer) Remedy() Remedy {
	n := a.Nearest
	nothingToDo := a.Outcome == Sent || a.Outcome == Sending || a.Outcome == NoMail || a.Outcome == Matching
	switch {
	case nothingToDo, a.Inbox.Known != "":
		return NoRemedy
	case a.Outcome == Held:
		return Release
	case a.Outcome == Waiting:
		return MailNow
	case !n.Wants() && n.Verdict != nil:
		return Like
	case !n.Wants():
		return NoRemedy
	case n.Profile.Paused:
		return Resume
	case !n.Lists && n.Hit() == nil && a.Unread != "":
		return ReadLanguage
	}
	return Send
}

// Apply applies a remedy, provided that it is still the one for the work.
func Apply(ctx context.Context, db postgres.DB, user account.User, work library.WorkID, remedy Remedy) error {
	return account.WithLock(ctx, db, user.ID, func(tx pgx.Tx) error {
		p, err := library.GetPinned(ctx, tx, user.ID, work)
		if err != nil {
			return err
		}
		a, err := Of(ctx, tx, user, p.WorkID)
		if err != nil {
			return err
		}
		if remedy == NoRemedy || remedy != a.Remedy() {
			return invalid.Input("Things have changed since that page was shown. Go back and reload it.")
		}
		return a.apply(ctx, tx, user.ID)
	})
}

func (a Answer) apply(ctx context.Context, tx pgx.Tx, user account.UserID) (err error) {
	switch a.Remedy() {
	case Release:
		_, err = inbox.JudgeNovelty(ctx, tx, user, a.WorkID, false)
		return err
	case Like:
		return relevance.Rate(ctx, tx, user, a.Nearest.Profile.ID, a.WorkID, relevance.MoreLikeThis)
	case MailNow:
		return delivery.SendNow(ctx, tx, user)
	case Resume:
		err = profile.SetPaused(ctx, tx, user, a.Nearest.Profile.ID, false)
	case ReadLanguage:
		err = account.AddLanguage(ctx, tx, user, a.Unread)
	}
	if err != nil {
		return err
	}
	return inbox.Send(ctx, tx, user, a.WorkID, a.findings)
}
