package migrations_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"citewatch/domain/postgres"
	"citewatch/domain/postgres/pgtest"
	"citewatch/domain/profile/upload"
)

func TestAFileThatWaitsDuringTheUpgradeKeepsItsContent(t *testing.T) {
	t.Parallel()
	ctx, address := t.Context(), pgtest.URL(t)
	must := mustIn(t)
	old := databaseAt(t, address, 23)
	must(old.ExecContext(ctx, `
		INSERT INTO users (email, confirmed, next_digest_at, unsubscribe_token) VALUES ('ida@example.org', true, now(), 'token');
		INSERT INTO uploads (user_id, name, purpose, author) VALUES (1, 'waiting', 'read', '')`))
	long := make([]byte, 9<<20)
	must(rand.NewChaCha8([32]byte{}).Read(long))
	contents := [][]byte{long, {}}
	for _, content := range contents {
		must(old.ExecContext(ctx, `INSERT INTO upload_files (upload_id, name, content) VALUES (1, 'invented', $1)`, content))
	}
	db, err := postgres.Open(ctx, address)
	must(db, err)
	defer db.Close()

	u := upload.Upload{ID: 1}
	for _, want := range contents {
		file, err := u.NextFile(ctx, db)
		must(file, err)
		got, err := io.ReadAll(file.Open(ctx, db))
		if err != nil || !bytes.Equal(got, want) || file.Fingerprint != fmt.Sprintf("%.8x", sha256.Sum256(want)) {
			t.Errorf("of %d bytes, got %d with the fingerprint %s: %v", len(want), len(got), file.Fingerprint, err)
		}
		must(nil, u.CloseFile(ctx, db, file.ID))
	}
}
