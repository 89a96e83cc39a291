package text

import (
	"strings"
)

// A Gap is what stands between two words.
type Gap uint8

// The kinds of gap.
const (
	// Break is punctuation, across which two words are never one.
	Break Gap = iota
	Space
	// Tight is a hyphen, a bracket as in Ca(2+), markup, or nothing at all as in TNFα.
	Tight
	Apostrophe
)

func gapOf(between string) Gap {
	switch between = withoutMarkup(between); between {
	case "", "-", "--", "‐", "‑", "‒", "–", "−", "(", ")", "[", "]", ")-", "]-":
		return Tight
	case "'", "’":
		return Apostrophe
	}
	// A hyphen before a space is left where a word was broken at the end of a line.
	if strings.TrimSpace(strings.TrimPrefix(between, "-")) == "" && !strings.Contains(between, "\n") {
		return Space
	}
	return Break
}

// gapWithin is the gap between two tokens that touch: around a Greek letter, or between characters of Chinese or Japanese.
func gapWithin(before, after string) Gap {
	if isGreekName(before) || isGreekName(after) {
		return Tight
	}
	return Break
}
