package start

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/profile"
	"citewatch/domain/text"
)

// rename has the profile's name follow its sentence, unless the user has named it.
func (s Start) rename(ctx context.Context, tx pgx.Tx, name string) error {
	profiles, err := profile.ListWithFollowed(ctx, tx, s.UserID)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(profiles, func(p profile.Profile) bool { return p.ID == s.ProfileID })
	if at < 0 || profiles[at].Name != nameFor(s.Sentence) {
		return nil
	}
	return profile.Rename(ctx, tx, s.UserID, s.ProfileID, freeName(name, slices.Delete(profiles, at, at+1)))
}

func freeName(name string, others []profile.Profile) string {
	free := name
	for n := 2; slices.ContainsFunc(others, func(p profile.Profile) bool { return strings.EqualFold(p.Name, free) }); n++ {
		free = fmt.Sprint(name, " ", n)
	}
	return free
}

// nameFor names a profile by how its sentence starts.
func nameFor(sentence string) string {
	const longest = 48
	subject := text.Tidy(profile.SubjectOf(sentence))
	for _, end := range []string{". ", ", ", "; ", ": ", " ("} {
		if before, _, _ := strings.Cut(subject, end); strings.Contains(before, " ") {
			subject = before
		}
	}
	name := []rune(strings.Trim(wholePhrases(subject, longest), " .,;:!?"))
	if len(name) == 0 {
		return "My research"
	}
	if first := strings.Fields(string(name))[0]; first == strings.ToLower(first) { // but not mRNA
		name[0] = unicode.ToUpper(name[0])
	}
	return string(name)
}

// wholePhrases shortens a text, if it can before a small word such as "in", so that it does not end in half a term.
// It keeps at least half of what would fit, since the first few words alone may say nothing.
func wholePhrases(s string, longest int) string {
	short := text.Shorten(s, longest)
	if short == s {
		return s
	}
	words := strings.Fields(s)
	isSmall := func(at int) bool { return text.IsStopWord(text.Fold(words[at])) }
	for end := min(len(strings.Fields(short)), len(words)-1); end >= 2; end-- {
		if kept := strings.Join(words[:end], " "); isSmall(end) && !isSmall(end-1) && utf8.RuneCountInString(kept) >= longest/2 {
			return kept
		}
	}
	return short
}
