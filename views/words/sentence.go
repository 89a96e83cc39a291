package words

import (
	"slices"
	"strings"

	"citewatch/domain/library"
	"citewatch/domain/query"
	"citewatch/domain/text"
)

// A Sentence is a run of text in which some pieces stand out.
type Sentence []Piece

// A Piece is a run of a Sentence.
type Piece struct {
	Text string
	// Key marks what matched. Title marks the name of a work or a page, which may lead to one.
	Key, Title bool
	Work       library.WorkID
}

// String returns the sentence as plain text.
func (s Sentence) String() string {
	var plain strings.Builder
	for _, piece := range s {
		if piece.Title || piece.Key {
			plain.WriteString("“" + piece.Text + "”")
		} else {
			plain.WriteString(piece.Text)
		}
	}
	return plain.String()
}

func plain(s string) Piece { return Piece{Text: s} }

func titled(title string, work library.WorkID) Piece {
	return Piece{Text: text.Shorten(title, mentionLength), Title: true, Work: work}
}

// Quoted returns a passage, in quotation marks, with its matches standing out.
func Quoted(q query.Quote) Sentence {
	sentence := Sentence{plain("“")}
	for _, stretch := range q {
		sentence = append(sentence, Piece{Text: text.Shorten(stretch.Text, PassageLength+1), Key: stretch.Marked})
	}
	return append(sentence, plain("”"))
}

// Unlinked returns the sentence with titles that lead nowhere, for where all of it is one control.
func (s Sentence) Unlinked() Sentence {
	unlinked := slices.Clone(s)
	for i := range unlinked {
		unlinked[i].Work = 0
	}
	return unlinked
}
