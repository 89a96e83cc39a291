package lab

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// MaxNoteLength is in characters, for a colleague and on a list alike.
const MaxNoteLength = 2000

const selectColleagues = `
	SELECT id AS user_id, email FROM users WHERE id <> $1 AND NOT disabled AND id IN (SELECT user_id FROM lab_members WHERE ` + isMember + `)`

// Colleagues returns everyone who is in a lab with a user, by address.
func Colleagues(ctx context.Context, db postgres.DB, user account.UserID) ([]Member, error) {
	return postgres.All[Member](ctx, db, selectColleagues+` ORDER BY email`, user)
}

// A SendResult says who got a paper, and who had it already.
type SendResult struct{ Got, Had []Member }

// Send puts a paper, with a note, into the inbox of each colleague who does not have it yet.
func Send(ctx context.Context, db postgres.DB, sender account.User, work library.WorkID, to []account.UserID, typedNote string) (SendResult, error) {
	note, err := parseNote(typedNote)
	if err != nil {
		return SendResult{}, err
	}
	return postgres.Transact(ctx, db, func(tx pgx.Tx) (s SendResult, err error) {
		colleagues, work, err := lockColleagues(ctx, tx, sender.ID, to, work)
		if err != nil {
			return s, err
		}
		for _, c := range colleagues {
			if err := account.CountSentPaper(ctx, tx, sender.ID); err != nil {
				return s, err
			}
			got, err := inbox.Recommend(ctx, tx, c.UserID, work, sender.ID, note)
			if err != nil {
				return s, err
			}
			if got {
				s.Got = append(s.Got, c)
			} else {
				s.Had = append(s.Had, c)
			}
		}
		return s, nil
	})
}

// TakeBack undoes Send, and returns the colleagues for whom it came too late: a digest has taken the paper.
func TakeBack(ctx context.Context, db postgres.DB, sender account.User, work library.WorkID, from []account.UserID) ([]Member, error) {
	return postgres.Transact(ctx, db, func(tx pgx.Tx) (tooLate []Member, err error) {
		colleagues, work, err := lockColleagues(ctx, tx, sender.ID, from, work)
		if err != nil {
			return nil, err
		}
		for _, c := range colleagues {
			stays, err := inbox.Unrecommend(ctx, tx, c.UserID, work, sender.ID)
			if err != nil {
				return nil, err
			}
			if stays {
				tooLate = append(tooLate, c)
			}
		}
		return tooLate, nil
	})
}

// lockColleagues locks the chosen colleagues and pins the work. It returns the work's present id, which a merge may have changed.
func lockColleagues(ctx context.Context, tx pgx.Tx, user account.UserID, ids []account.UserID,
	work library.WorkID) ([]Member, library.WorkID, error) {
	if _, err := library.Get(ctx, tx, user, work); err != nil {
		return nil, 0, err
	}
	if len(ids) == 0 {
		return nil, 0, invalid.Input("Tick whom you want to send it to.")
	}
	colleagues, err := postgres.All[Member](ctx, tx, selectColleagues+` AND id = ANY ($2) ORDER BY id`, user, ids)
	if err != nil {
		return nil, 0, err
	}
	if len(colleagues) < len(slices.Compact(slices.Sorted(slices.Values(ids)))) {
		return nil, 0, invalid.Input("Someone whom you ticked is no longer in a lab with you, so nothing was done.")
	}
	for _, c := range colleagues {
		if err := account.Lock(ctx, tx, c.UserID); err != nil {
			return nil, 0, err
		}
	}
	p, err := pinPublic(ctx, tx, user, work)
	return colleagues, p.WorkID, err
}

// pinPublic pins a work and returns the user's paper of it. It refuses a work that has no public record.
func pinPublic(ctx context.Context, tx pgx.Tx, user account.UserID, work library.WorkID) (library.Paper, error) {
	own, err := library.GetPinned(ctx, tx, user, work)
	if err != nil {
		return own, err
	}
	return own, CheckShareable(own)
}

// CheckShareable refuses a paper that has no public record.
func CheckShareable(p library.Paper) error {
	switch {
	case p.Private:
		return invalid.Input("Only you see this paper, so it cannot be passed on. What you have imported or uploaded stays yours.")
	case p.ID == 0:
		return invalid.Input("The library knows this paper only by name, so it cannot be passed on yet. Look it up first.")
	}
	return nil
}

func parseNote(typed string) (string, error) {
	note := inbox.ParseNotes("", typed).Note
	if length := utf8.RuneCountInString(note); length > MaxNoteLength {
		return "", invalid.Input("A note can have %d characters, and this has %d.", MaxNoteLength, length)
	}
	return note, nil
}
