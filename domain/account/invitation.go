package account

import (
	"context"
	"strings"
	"time"

	"citewatch/domain/postgres"
)

// An Invitation is an address that has a working link with which to open an account. It tells of the newest such link.
type Invitation struct {
	Email string
	// Purpose is Invite or SignUp.
	Purpose Purpose
	// Inviter is the admin's address, if it is known.
	Inviter   string
	ExpiresAt time.Time
	// Refusal is what the mail server said if it refused the address.
	Refusal string
	// Waiting is set until a mail server has accepted or refused the message.
	Waiting bool
}

const isInvitation = `purpose IN ('invite', 'sign-up')`

// Invitations returns those whose address contains part, at most limit of them. The admins' come before sign-ups, and refused ones first.
func Invitations(ctx context.Context, db postgres.DB, part string, offset, limit int) ([]Invitation, error) {
	return postgres.All[Invitation](ctx, db, `
		SELECT * FROM (
			SELECT DISTINCT ON (l.email) l.email, purpose, coalesce(u.email, '') AS inviter, expires_at, refusal,
			       EXISTS (SELECT FROM deliveries WHERE link_hash = token_hash) AS waiting
			FROM links l LEFT JOIN users u ON u.id = inviter_id
			WHERE `+isInvitation+` AND expires_at > now() AND strpos(l.email, $1) > 0
			ORDER BY l.email, purpose = 'sign-up', expires_at DESC
		) newest ORDER BY purpose = 'sign-up', refusal = '', email LIMIT $2 OFFSET $3`, strings.ToLower(strings.TrimSpace(part)), limit, offset)
}

// WithdrawInvitations ends every link that would open an account for an address, and reports whether there was one.
func WithdrawInvitations(ctx context.Context, db postgres.DB, email string) (bool, error) {
	return postgres.Value[bool](ctx, db, `
		WITH withdrawn AS (DELETE FROM links WHERE email = $1 AND `+isInvitation+` RETURNING 1) SELECT EXISTS (TABLE withdrawn)`, email)
}
