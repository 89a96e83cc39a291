package views

import (
	"fmt"
	"strconv"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/relevance"
	"citewatch/views/words"
)

// CitingEntries lists the papers that cite a work, with what they say of it.
func CitingEntries(cited library.Paper, citing []library.Paper, sentences map[library.PaperID][]string) []Entry {
	team := paper.NewTeam(cited.Authors)
	return entries(citing, func(p library.Paper) Entry {
		e := Entry{Paper: p}
		if team.HasAny(paper.Names{}.Read(p.Authors)) {
			e.whys = plainReason("A self-citation")
		}
		const sentencesShown = 3
		for _, sentence := range sentences[p.ID][:min(len(sentences[p.ID]), sentencesShown)] {
			e.whys = append(e.whys, words.Why{Quote: words.Passage(sentence)})
		}
		return e
	})
}

// SharingEntries lists the papers that share references with one.
func SharingEntries(coupled []relevance.Coupled) []Entry {
	return entries(coupled, func(c relevance.Coupled) Entry {
		return Entry{Paper: c.Paper, whys: plainReason("Shares " + words.Count(c.Shared, "reference"))}
	})
}

// CoCitedEntries lists the works that are cited together with one.
func CoCitedEntries(coupled []relevance.Coupled) []Entry {
	return entries(coupled, func(c relevance.Coupled) Entry {
		return Entry{Paper: c.Paper, whys: plainReason(fmt.Sprintf("Cited together in %s (%.0f%% overlap)", words.Count(c.Shared, "paper"), 100*c.Degree))}
	})
}

func yearBars(years []library.Year) (bars []bar, own int) {
	// One mistaken date can make the span thousands of years.
	const mostBars = 200
	for _, year := range years {
		if own += year.Own; len(years) <= mostBars || year.Citations > 0 {
			bars = append(bars, bar{label: either(year.Year == 0, "No date", strconv.Itoa(year.Year)), value: year.Citations, faint: year.Own})
		}
	}
	return bars[max(0, len(bars)-mostBars):], own
}
