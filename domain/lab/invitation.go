package lab

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
)

// An Invitation lets whoever has confirmed an address join a lab.
type Invitation struct {
	LabID     ID
	Lab       string
	Email     string
	Inviter   string
	ExpiresAt time.Time
}

// InvitationLife keeps an address that is later given to someone else from opening a lab.
const InvitationLife = 30 * 24 * time.Hour

const selectInvitations = `
	SELECT lab_id, l.name AS lab, i.email, u.email AS inviter, expires_at
	FROM lab_invitations i JOIN labs l ON l.id = lab_id JOIN users u ON u.id = inviter_id WHERE expires_at > now() AND `

// InvitationsFor returns the invitations that a user can accept.
func InvitationsFor(ctx context.Context, db postgres.DB, user account.User) ([]Invitation, error) {
	return postgres.All[Invitation](ctx, db, selectInvitations+`i.email = $1 AND $2 ORDER BY expires_at`, user.Email, user.Confirmed)
}

// InvitationsTo returns the open invitations of a lab that the user manages.
func InvitationsTo(ctx context.Context, db postgres.DB, user account.UserID, id ID) ([]Invitation, error) {
	return postgres.All[Invitation](ctx, db, selectInvitations+`
		lab_id = $2 AND EXISTS (SELECT FROM lab_roles WHERE (lab_id, user_id) = ($2, $1) AND manager) ORDER BY i.email`, user, id)
}

// listedAddress matches an address in a list: bare, or with a name as mail programs copy it, such as "Mörk, Ida" <ida@example.org>.
var listedAddress = regexp.MustCompile(`(?:"[^"]*"|[^<>@;\n])*<([^<>]*)>|[^\s,;]+`)

func parseAddresses(typed string) (addresses []string, err error) {
	for _, found := range listedAddress.FindAllStringSubmatch(typed, -1) {
		address, err := account.ParseEmail(cmp.Or(found[1], found[0]))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
		if len(addresses) > MaxMembers {
			return nil, errFull
		}
	}
	if len(addresses) == 0 {
		return nil, invalid.Input("Give the address of each person whom you want to invite.")
	}
	return addresses, nil
}

var errFull = invalid.Input("A lab can have %d members, counting those who are invited.", MaxMembers)

// A Notifier tells someone of their invitation, in the transaction that stores it.
type Notifier func(pgx.Tx, Invitation) error

// Invite invites some addresses, and returns how many of them were neither members nor invited.
// notify is called for each of those that has an account. The inviter is not told which do.
func Invite(ctx context.Context, db postgres.DB, user account.UserID, id ID, typed string, notify Notifier) (invited int, err error) {
	err = asManager(ctx, db, user, id, func(tx pgx.Tx, l Lab) error {
		addresses, err := parseAddresses(typed)
		if err != nil {
			return err
		}
		if err := postgres.Exec(ctx, tx, `DELETE FROM lab_invitations WHERE lab_id = $1 AND expires_at <= now()`, id); err != nil {
			return fmt.Errorf("delete old invitations: %w", err)
		}
		fresh, err := postgres.Column[string](ctx, tx, `
			INSERT INTO lab_invitations (lab_id, email, inviter_id, expires_at) SELECT $1, address, $2, now() + $4 FROM unnest($3::text[]) address
			WHERE address NOT IN (SELECT email FROM lab_members JOIN users u ON u.id = user_id WHERE lab_id = $1)
			ON CONFLICT DO NOTHING RETURNING email`, id, user, addresses, InvitationLife)
		if err != nil {
			return fmt.Errorf("store invitations: %w", err)
		}
		open, err := InvitationsTo(ctx, tx, user, id)
		if err != nil {
			return err
		}
		if l.Members+len(open) > MaxMembers {
			return errFull
		}
		invited = len(fresh)
		return notifyInvitees(ctx, tx, user, id, fresh, notify)
	})
	return invited, err
}

func notifyInvitees(ctx context.Context, tx pgx.Tx, user account.UserID, id ID, addresses []string, notify Notifier) error {
	if err := account.CountInvitations(ctx, tx, user, addresses); err != nil {
		return err
	}
	invitations, err := postgres.All[Invitation](ctx, tx, selectInvitations+`
		lab_id = $1 AND i.email IN (SELECT email FROM users WHERE email = ANY ($2) AND confirmed AND NOT disabled)`, id, addresses)
	if err != nil {
		return fmt.Errorf("find the invited who have accounts: %w", err)
	}
	for _, invitation := range invitations {
		if err := notify(tx, invitation); err != nil {
			return err
		}
	}
	return nil
}

// Withdraw ends the invitation of an address, if there is one.
func Withdraw(ctx context.Context, db postgres.DB, user account.UserID, id ID, email string) error {
	return asManager(ctx, db, user, id, func(tx pgx.Tx, _ Lab) error {
		return postgres.Exec(ctx, tx, `DELETE FROM lab_invitations WHERE lab_id = $1 AND email = $2`, id, email)
	})
}

const useInvitation = `DELETE FROM lab_invitations WHERE lab_id = $1 AND email = $2 AND $3 AND expires_at > now()`

// Accept has an invited user join. It does nothing for one who has just done so.
func Accept(ctx context.Context, db postgres.DB, user account.User, id ID) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if err := lock(ctx, tx, id); err != nil {
			return err
		}
		if err := account.Lock(ctx, tx, user.ID); err != nil {
			return err
		}
		tag, err := tx.Exec(ctx, useInvitation, id, user.Email, user.Confirmed)
		if err != nil {
			return fmt.Errorf("use an invitation: %w", err)
		}
		if tag.RowsAffected() == 0 {
			_, err := Get(ctx, tx, user.ID, id)
			return err
		}
		return join(ctx, tx, id, user.ID, false)
	})
}

// Decline ends a user's invitation.
func Decline(ctx context.Context, db postgres.DB, user account.User, id ID) error {
	return postgres.Change(ctx, db, useInvitation, id, user.Email, user.Confirmed)
}
