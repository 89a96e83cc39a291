package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
	"citewatch/domain/text"
)

const (
	// Shorter words are one slip away from too many others, and longer ones are not words.
	minCorrectedLetters, maxCorrectedLetters = 4, 30
	maxCorrectedWords                        = 12
	// Papers have typos too, so a word that a few of them have is still corrected to one this many times as common.
	commonerBy = 30
)

// Respell returns a query with each word that hardly any public paper has replaced by the
// commonest word of theirs that is one slip of the keyboard away. It may change nothing.
func Respell(ctx context.Context, db postgres.DB, typed string) (string, error) {
	words := query.Respellable(typed)
	for _, word := range slices.Backward(words[:min(len(words), maxCorrectedWords)]) {
		if !isCorrectable(word.Word) {
			continue
		}
		corrected, err := correct(ctx, db, word)
		if err != nil {
			return "", fmt.Errorf("check the spelling: %w", err)
		}
		if corrected != "" {
			typed = typed[:word.Start] + corrected + typed[word.End:]
		}
	}
	return typed, nil
}

func isCorrectable(word string) bool {
	onlyLetters := strings.Trim(word, alphabet) == ""
	return onlyLetters && len(word) >= minCorrectedLetters && len(word) <= maxCorrectedLetters && !text.IsStopWord(word)
}

// correct returns the word that was probably meant, or "" if there is none.
func correct(ctx context.Context, db postgres.DB, typed text.Token) (string, error) {
	candidates := text.Tokens(strings.Join(typosOf(typed.Word), " "))
	stems := []string{typed.Stem}
	for _, candidate := range candidates {
		stems = append(stems, candidate.Stem)
	}
	stats, err := readStatistics(ctx, db, stems)
	if err != nil {
		return "", err
	}
	candidates = slices.DeleteFunc(candidates, func(c text.Token) bool { return stats.Having[c.Stem] <= commonerBy*stats.Having[typed.Stem] })
	slices.SortStableFunc(candidates, func(a, b text.Token) int { return cmp.Compare(stats.Having[b.Stem], stats.Having[a.Stem]) })
	// Many non-words have a common stem, so some paper must spell the candidate just so.
	for _, candidate := range candidates {
		spelled, err := throughIndex(ctx, db, pgx.RowTo[bool],
			`SELECT true FROM paper_words WHERE lexemes @@ $1::tsquery AND owner_id IS NULL LIMIT 1`, library.SpellingQuery(candidate.Word))
		if len(spelled) > 0 || err != nil {
			return candidate.Word, err
		}
	}
	return "", nil
}

const alphabet = "abcdefghijklmnopqrstuvwxyz"

// typosOf returns the word with two letters swapped, or with one added, changed or dropped.
func typosOf(word string) []string {
	var typos []string
	for i := range len(word) + 1 {
		before, after := word[:i], word[i:]
		if len(after) > 1 {
			typos = append(typos, before+after[1:2]+after[:1]+after[2:])
		}
		for _, letter := range alphabet {
			typos = append(typos, before+string(letter)+after)
			if after != "" {
				typos = append(typos, before+string(letter)+after[1:])
			}
		}
		if after != "" {
			typos = append(typos, before+after[1:])
		}
	}
	return typos
}
