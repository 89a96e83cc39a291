package words

import (
	"citewatch/domain/format/tex"
	"citewatch/domain/text"
)

// How many characters of a field are shown. What lies beyond is still matched and exported.
const (
	TitleLength   = 1000
	venueLength   = 300
	NameLength    = 200
	PassageLength = 700
	// mentionLength is for a title or a query within a sentence.
	mentionLength  = 110
	maxAddressSize = 2000
)

// Title returns a title as plain text.
func Title(title string) string { return tex.Readable(text.Shorten(title, TitleLength)) }

// Link returns an address, or nothing if it is too long for a browser to follow.
func Link(address string) string {
	if len(address) > maxAddressSize {
		return ""
	}
	return address
}

// short returns a sentence in which no piece is longer than a passage.
func (s Sentence) short() Sentence {
	for i := range s {
		s[i].Text = text.Shorten(s[i].Text, PassageLength)
	}
	return s
}
