package migrations_test

import (
	"testing"

	"citewatch/domain/postgres/pgtest"
)

// earlierPauses are invented, in the wording of the first release.
const earlierPauses = `
	INSERT INTO users (email, bounce, confirmed, next_digest_at, unsubscribe_token) SELECT email, 'send failed: sending SMTP RCPT TO command: ' || reply, true, now(), email
	FROM (VALUES ('ida@example.org', '550 "5.1.0 <alerts@example.org>: Sender address rejected"'), ('bo@example.org', '550 "5.1.1 Sender address rejected"'),
	             ('gone@example.org', '550 "5.1.1 User unknown"'), ('sender@example.org', '550 "5.1.10 <sender@example.org> not found"')) pauses (email, reply)`

func TestAnUpgradeResumesThosePausedForTheSendersFault(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	must := mustIn(t)
	db := databaseAt(t, pgtest.URL(t), 19)
	must(db.ExecContext(ctx, earlierPauses))
	migrateTo(t, db, 20)
	var paused string
	must(nil, db.QueryRowContext(ctx, `SELECT string_agg(email, ' ' ORDER BY email) FROM users WHERE NOT takes_mail`).Scan(&paused))
	if paused != "gone@example.org sender@example.org" {
		t.Errorf("these are still paused: %s", paused)
	}
}
