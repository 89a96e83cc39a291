package start

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/profile/upload"
)

// A startImport is the import that a start has after an answer. Its id is 0 if it has none.
type startImport struct {
	id    upload.ID
	hash  string
	isNew bool
}

// importPapers imports the files, and the pasted text unless it only names seeds. What the start has imported is not imported again.
func importPapers(ctx context.Context, tx pgx.Tx, user account.UserID, a Answer) (startImport, error) {
	s, err := Of(ctx, tx, user)
	if err != nil {
		return startImport{}, err
	}
	earlier, err := s.earlierImport(ctx, tx)
	if err != nil {
		return startImport{}, fmt.Errorf("read the start's import: %w", err)
	}
	files := a.Files
	if a.Pasted != "" && namedSeeds(a.Pasted) == nil {
		files = append(slices.Clip(files), File{"Pasted text", strings.NewReader(a.Pasted)})
	}
	hash, err := hashOf(files)
	if err != nil {
		return startImport{}, err
	}
	// A browser cannot show again which files were picked, so leaving them out keeps them.
	unchanged := hash == earlier.hash || len(a.Files) == 0 && a.Pasted == s.Pasted
	if len(files) == 0 || earlier.id != 0 && unchanged {
		return earlier, nil
	}
	uploaded := make([]upload.File, len(files))
	for i, f := range files {
		uploaded[i] = upload.File{Name: f.Name, Content: f.Content}
	}
	id, err := upload.Start(ctx, tx, user, upload.Seeds, uploaded)
	return startImport{id: id, hash: hash, isNew: true}, err
}

// earlierImport returns the start's import, or none if that has ended without filling a profile, so that a new answer takes its place.
func (s Start) earlierImport(ctx context.Context, tx pgx.Tx) (startImport, error) {
	if s.UploadID == 0 {
		return startImport{}, nil
	}
	u, err := upload.Get(ctx, tx, s.UserID, s.UploadID)
	if err != nil {
		return startImport{}, err
	}
	filled, err := u.Filled(ctx, tx)
	if err != nil || u.Stage == upload.Done && len(filled) == 0 {
		return startImport{}, err
	}
	return startImport{id: s.UploadID, hash: s.UploadHash}, nil
}

// hashOf returns one hash of all the files' content, and leaves each file at its start.
func hashOf(files []File) (string, error) {
	hash := sha256.New()
	for _, f := range files {
		_, before := f.Content.Seek(0, io.SeekStart)
		_, reading := io.Copy(hash, f.Content)
		_, after := f.Content.Seek(0, io.SeekStart)
		if err := errors.Join(before, reading, after); err != nil {
			return "", fmt.Errorf("read an uploaded file: %w", err)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}
