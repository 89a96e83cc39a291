package email

import (
	"fmt"
	"strings"

	"citewatch/domain/format/tex"
	"citewatch/views/words"
)

// A plainDigest is the text part of a digest, as it is being written.
type plainDigest struct {
	Digest
	strings.Builder
}

func (d Digest) plainText() string {
	p := &plainDigest{Digest: d}
	p.paragraph("", d.heading())
	for _, trouble := range d.troubles() {
		p.line("")
		p.WriteString(trouble.plain("! "))
	}
	for i, e := range d.contents() {
		if i == 0 {
			p.line("")
		}
		p.paragraph("- ", e.name+": "+e.summary)
	}
	for _, s := range d.outline() {
		p.line("\n\n== %s (%s) ==", s.name, words.Number(s.papers))
		for _, b := range s.blocks {
			p.block(b)
		}
		p.more(s.notShown)
	}
	p.more(d.leftOut())
	for _, quiet := range d.quiet() {
		p.line("")
		p.WriteString(quiet.plain(""))
	}
	if len(d.Notices) > 0 {
		p.line("\n\n== %s ==\n", noticesHeading)
		for _, notice := range d.Notices {
			p.line("* %s\n  %s", tex.Readable(words.Notice(notice).String()), d.paperURL(notice.Paper))
		}
		p.more(d.AllNotices - len(d.Notices))
	}
	p.line("\n\n-- \nRead this digest in citewatch: %s", d.wholeURL())
	p.line("You get it %s. Change that: %s/settings\nUnsubscribe: %s", words.Cadence(d.User.Schedule), d.BaseURL, d.unsubscribeURL())
	return p.String()
}

func (p *plainDigest) block(b block) {
	indent := ""
	if b.shared != nil {
		p.line("")
		p.paragraph("", b.shared.String()+":")
		indent = "  "
	}
	for _, it := range b.items {
		p.item(indent, it)
	}
}

func (p *plainDigest) item(indent string, it item) {
	// The title keeps to one line, so that it can be searched for and copied.
	p.line("\n%s%s", indent, it.title())
	indent += "  "
	p.paragraph(indent+"! ", strings.Join(words.Warnings(it.Paper), ", "))
	whys := it.whys
	if it.full {
		var excerpt words.Sentence
		excerpt, whys = words.Excerpt(it.Abstract, whys)
		p.paragraph(indent, words.Authors(it.Authors))
		p.paragraph(indent, words.Source(it.Paper))
		p.paragraph(indent, excerpt.Unmarked())
	}
	for _, why := range whys {
		p.paragraph(indent+"* ", why.Sentence.String())
		p.paragraph(indent+"  > ", why.Quote.String())
	}
	for _, note := range it.SentNotes() {
		p.paragraph(indent+"  > ", note)
	}
	p.line("%s%s", indent, p.paperURL(it.Paper))
	if !it.full {
		p.line("%sSave or rate: %s", indent, p.saveURL(it.Alert))
		return
	}
	p.line("%sSave: %s", indent, p.saveURL(it.Alert))
	for _, rating := range ratings(it.Alert) {
		p.line("%s%s: %s", indent, words.Rating(rating), p.ratingURL(it.Alert, rating))
	}
}

func (p *plainDigest) more(count int) {
	if count > 0 {
		p.line("\nand %s more: %s", words.Number(count), p.wholeURL())
	}
}

func (p *plainDigest) line(format string, args ...any) { fmt.Fprintf(&p.Builder, format+"\n", args...) }

// paragraph leaves an empty one out.
func (p *plainDigest) paragraph(indent, text string) {
	if text != "" {
		p.WriteString(wrap(indent, tex.Readable(text)))
	}
}

// wrap breaks a paragraph into lines under a hanging indent.
func wrap(indent, paragraph string) string {
	const width = 76
	wrapped, column := indent, len(indent)
	for i, word := range strings.Fields(paragraph) {
		length := len([]rune(word))
		if i > 0 && column+1+length > width {
			wrapped, column = wrapped+"\n"+strings.Repeat(" ", len(indent)), len(indent)
		} else if i > 0 {
			wrapped, column = wrapped+" ", column+1
		}
		wrapped, column = wrapped+word, column+length
	}
	return wrapped + "\n"
}
