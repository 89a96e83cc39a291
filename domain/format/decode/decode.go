// Package decode is the one place where the bytes of a file, a feed or a web page become text.
// The rules are a browser's: a byte order mark, the charset that a page declares, UTF-8, or else Windows-1252.
package decode

import (
	"bytes"
	"regexp"
	"slices"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// UTF8 is the content type of what has been decoded already.
const UTF8 = "text/plain; charset=utf-8"

// New returns the decoder for a text that begins with start. contentType may be empty.
func New(start []byte, contentType string) transform.Transformer {
	encoding, _, _ := charset.DetermineEncoding(excerpt(start), contentType)
	return unicode.BOMOverride(encoding.NewDecoder())
}

// Bytes returns a whole text as UTF-8.
func Bytes(data []byte, contentType string) []byte {
	decoded, _, _ := transform.Bytes(New(data, contentType), data) // a decoder replaces what it cannot read
	return decoded
}

var (
	xmlCharset = regexp.MustCompile(`^\s*<\?xml\s[^>]*encoding=["']([\w-]+)`)
	// defaultCharset is what publishers' templates claim whatever the bytes are. Any other claim was made on purpose.
	defaultCharset = regexp.MustCompile(`(?i)^(?:utf-?\d+|iso-8859-1|latin-?1|windows-1252|(?:us-)?ascii)$`)
)

// XML is Bytes for a fetched document that may declare its charset.
func XML(data []byte) []byte {
	contentType := ""
	if found := xmlCharset.FindSubmatch(data); found != nil && !defaultCharset.Match(found[1]) {
		contentType = "text/xml; charset=" + string(found[1])
	}
	return Bytes(data, contentType)
}

// excerpt fits what tells into the one kilobyte that the library looks at: the head, where a page
// declares its charset, and the first letters beyond ASCII. The last letter makes plain ASCII count as UTF-8.
func excerpt(start []byte) []byte {
	const headBytes, tellingBytes = 900, 1024
	telling := bytes.TrimLeftFunc(start, func(r rune) bool { return r < utf8.RuneSelf })
	head := start[:min(len(start)-len(telling), headBytes)]
	return slices.Concat(head, telling[:min(len(telling), tellingBytes)], []byte("é\n"))
}

// IsAssumed reports whether a file that begins with start is taken for Windows-1252 because it is in no encoding that is known.
func IsAssumed(start []byte) bool {
	_, name, _ := charset.DetermineEncoding(excerpt(start), "")
	return name == "windows-1252"
}
