// Package manual turns the Markdown of the docs into HTML for the app's Help.
// A page is served under its file's name, so the links between the files work there as they do in the repository.
package manual

import (
	"bytes"
	"fmt"
	"io/fs"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"citewatch/docs"
)

// Index is the file that lists the pages.
const Index = "README.md"

// A Page is one file of the manual. Raw HTML in the file is left out.
type Page struct{ Title, HTML string }

// Load renders the page with a file's name. The error is fs.ErrNotExist if there is none.
func Load(name string) (Page, error) {
	if !fs.ValidPath(name) || !strings.HasSuffix(name, ".md") {
		return Page{}, fs.ErrNotExist
	}
	source, err := docs.Files.ReadFile(name)
	if err != nil {
		return Page{}, err
	}
	markdown := goldmark.New(
		// The site's content security policy allows no style attributes.
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignNone))),
		goldmark.WithParserOptions(parser.WithAutoHeadingID()),
	)
	document := markdown.Parser().Parse(text.NewReader(source))
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		if block.Kind() == tables.KindTable {
			block.SetAttributeString("tabindex", "0") // a wide table scrolls, and the keyboard must reach it
		}
	}
	var html strings.Builder
	if err := markdown.Renderer().Render(&html, source, document); err != nil {
		return Page{}, fmt.Errorf("render %s: %w", name, err)
	}
	heading, _, _ := bytes.Cut(source, []byte("\n"))
	return Page{Title: strings.TrimPrefix(string(heading), "# "), HTML: html.String()}, nil
}
