package words

import (
	"fmt"

	"citewatch/domain/meaning"
)

// Megabytes rounds a size.
func Megabytes(bytes int64) string { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }

// ModelState says in a word how the text model stands, and then what follows from that.
func ModelState(s meaning.Status) (word, detail string) {
	switch s.State() {
	case meaning.Downloading:
		if s.Download.Total == 0 {
			return "Downloading", "Nothing has come yet."
		}
		return "Downloading", Megabytes(s.Download.Done) + " of " + Megabytes(s.Download.Total) + " have come."
	case meaning.DownloadFailed:
		return "Download failed", AsSentence(s.Download.Problem)
	case meaning.Damaged:
		return "Not working", AsSentence(s.Problem)
	case meaning.Elsewhere:
		return "Not on this machine", "The library was read with " + s.Model + ", which this process does not find. " +
			"Search by meaning is off here, and new papers are read only by workers that have it."
	case meaning.Superseded:
		return "Another is in use", "Another process has brought " + s.Model + ", which is not the model that this one started with. Search by meaning is off here."
	case meaning.Encoding:
		return "Reading the library", s.Model + " has read " + Number(s.Papers-s.Waiting) + " of " + Count(s.Papers, "paper") + "."
	case meaning.InUse:
		return "In use", s.Model + " has read every paper, and reads new ones as they come."
	}
	return "Not installed", "Everything works on words and citations alone, so papers that say the same in other words are missed."
}
