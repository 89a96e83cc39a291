package views

import (
	"html"
	"strings"

	"github.com/a-h/templ"

	"citewatch/domain/format/tex"
	"citewatch/domain/text"
	"citewatch/views/route"
	"citewatch/views/words"
)

// abstractInList is how many characters of an abstract a list has. The paper's page has more.
const abstractInList = 3000

// prose shows a title or the like, whose formulas read as plain text until the browser has typeset them.
func prose(s string) templ.Component { return proseWithin(s, words.TitleLength) }

// proseWithin is prose cut at some number of characters, or sooner if its markup would be many times as long as that.
func proseWithin(s string, length int) templ.Component {
	most := 3 * length
	markup := proseHTML(text.Shorten(s, length))
	for len(markup) > most {
		length = length * 3 / 4
		markup = proseHTML(text.Shorten(s, length))
	}
	return templ.Raw(markup)
}

// brief is for where a name is repeated, or only needs to be recognised.
func brief(s string) string { return text.Shorten(s, words.NameLength) }

func proseHTML(s string) string {
	var markup strings.Builder
	for stretch, isFormula := range tex.Split(s) {
		if isFormula {
			markup.WriteString(`<span data-tex="` + html.EscapeString(stretch) + `">` + html.EscapeString(tex.Plain(stretch)) + `</span>`)
		} else {
			markup.WriteString(html.EscapeString(stretch))
		}
	}
	return markup.String()
}

// sentence is written by hand because templ puts spaces between the pieces of a loop.
func sentence(s words.Sentence) templ.Component {
	var markup strings.Builder
	for _, piece := range s {
		part := proseHTML(piece.Text)
		switch {
		case piece.Key:
			part = "<mark>" + part + "</mark>"
		case piece.Work != 0:
			part = `<a href="` + route.Work(piece.Work) + `"><cite>` + part + "</cite></a>"
		case piece.Title:
			part = "<cite>" + part + "</cite>"
		}
		markup.WriteString(part)
	}
	return templ.Raw(markup.String())
}
