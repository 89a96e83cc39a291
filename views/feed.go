package views

import (
	"slices"
	"strings"

	"citewatch/domain/format/tex"
	"citewatch/domain/inbox"
	"citewatch/domain/lab"
	"citewatch/domain/profile"
	"citewatch/views/words"
)

// withheldWording stands in for a reason that would tell of a private paper.
var withheldWording = map[profile.Kind]string{
	profile.Keywords: "Matches your keywords",
	profile.Citation: "Cites a paper that you track",
	profile.Seed:     "Close to one of your papers, or to your description",
}

// FeedText returns the title and the summary of a feed's entry.
func FeedText(a inbox.FeedAlert) (title, summary string) {
	if a.ID == 0 {
		return "A paper that only you can see", "Sign in to citewatch to read about it. A feed says nothing of private papers."
	}
	lines := []string{words.Source(a.Paper)}
	for _, why := range words.Reasons(inbox.Alert{Reasons: a.Reasons}) {
		lines = append(lines, why.Sentence.String()+".")
	}
	for _, kind := range a.Withheld {
		lines = append(lines, withheldWording[kind]+".")
	}
	return words.Title(a.Title), tex.Readable(strings.TrimSpace(strings.Join(append(lines, a.Abstract), "\n\n")))
}

// ListFeedSummary returns the summary of a paper in the feed of a lab's list.
func ListFeedSummary(e lab.Entry) string {
	parts := slices.DeleteFunc([]string{words.Source(e.Paper), e.SignedNotes(), tex.Readable(e.Abstract)}, func(part string) bool { return part == "" })
	return strings.Join(parts, "\n\n")
}
