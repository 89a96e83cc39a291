package start

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/meaning"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/text"
)

// An Answer says what a user works on. Any of its parts may be empty.
type Answer struct {
	Sentence string
	// Pasted has identifiers, references, a bibliography or an ORCID.
	Pasted string
	Files  []File
}

// A File is read twice: to tell whether it has come before, and to import it.
type File struct {
	Name    string
	Content io.ReadSeeker
}

const (
	// maxNamedSeeds is how many papers count as a few. More are a library, which is sorted into topics.
	maxNamedSeeds = 30
	// maxPastedKept is the longest pasted text, in bytes, that is shown again to someone who comes back to it.
	maxPastedKept = 64 << 10
)

// SaveAnswer makes a profile of a sentence and a few identifiers, and imports any other papers. Said again, it changes that profile.
// The start goes on from next, unless a new import has yet to be looked over.
func SaveAnswer(ctx context.Context, db postgres.DB, encoder *meaning.Encoder, user account.UserID, a Answer, next Step) (Start, error) {
	a, err := a.tidied()
	if err != nil {
		return Start{}, err
	}
	// The first use of a text model records it in the database. That happens here, so that a refusal cannot roll it back.
	if _, err := encoder.Available(ctx, db); err != nil {
		return Start{}, err
	}
	return postgres.Transact(ctx, db, func(tx pgx.Tx) (Start, error) {
		// Storing a large file takes seconds, so it comes before the user's lock, which their other clicks and the matcher need.
		// This lock only keeps a second press from importing the same files again.
		if err := postgres.Lock(ctx, tx, fmt.Sprint("the start of user ", user)); err != nil {
			return Start{}, err
		}
		imported, err := importPapers(ctx, tx, user, a)
		if err != nil {
			return Start{}, err
		}
		if err := account.Lock(ctx, tx, user); err != nil {
			return Start{}, err
		}
		s, err := Of(ctx, tx, user)
		if err != nil {
			return Start{}, err
		}
		s.UploadID, s.UploadHash = imported.id, imported.hash
		if a.isEmpty() && s.UploadID == 0 {
			return Start{}, invalid.Input("Write a sentence about your subject, or give a few papers.")
		}
		if err := s.fillProfile(ctx, tx, encoder, a); err != nil {
			return Start{}, err
		}
		if awaitsImport := imported.isNew || s.UploadID != 0 && s.Step == Subject; awaitsImport {
			s.Step = Subject
		} else {
			s.Step = next
		}
		s.Sentence, s.Pasted = a.Sentence, a.pastedToKeep()
		return s, s.save(ctx, tx)
	})
}

// tidied checks the sentence, and moves it to the pasted text if it only names papers or an ORCID.
func (a Answer) tidied() (Answer, error) {
	if namesPapers := namedSeeds(a.Sentence) != nil || paper.ParseAs(paper.ORCID, text.Tidy(a.Sentence)) != ""; namesPapers {
		a.Sentence, a.Pasted = "", a.Sentence+"\n"+a.Pasted
	}
	a.Sentence = text.Tidy(a.Sentence)
	a.Pasted = strings.TrimSpace(strings.ReplaceAll(a.Pasted, "\x00", ""))
	if a.Sentence == "" {
		return a, nil
	}
	_, err := profile.ParseDraft(profile.Description, a.Sentence)
	return a, err
}

func (a Answer) isEmpty() bool { return a.Sentence == "" && a.Pasted == "" && len(a.Files) == 0 }

// pastedToKeep returns the pasted text as it is shown again, or nothing if it is too long for that.
func (a Answer) pastedToKeep() string {
	if len(a.Pasted) > maxPastedKept {
		return ""
	}
	return strings.ToValidUTF8(a.Pasted, "")
}

// namedSeeds returns a seed for each line of a text, if it is a short list of identifiers and nothing else.
func namedSeeds(pasted string) []profile.Draft {
	var seeds []profile.Draft
	for line := range strings.Lines(pasted) {
		if line = text.Tidy(line); line == "" {
			continue
		}
		seed, err := profile.ParseDraft(profile.Seed, line)
		several := strings.ContainsAny(strings.Replace(line, ": ", ":", 1), " ,")
		if err != nil || several || paper.ParseAs(paper.ORCID, line) != "" || len(seeds) == maxNamedSeeds {
			return nil
		}
		seeds = append(seeds, seed)
	}
	return seeds
}
