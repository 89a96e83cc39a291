package pdf

import (
	"bytes"
	"errors"
	"iter"

	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"citewatch/domain/format/pdf/article"
	"citewatch/domain/format/pdf/layout"
)

// A document is a PDF that is open in an engine.
type document struct {
	engine engine
	handle references.FPDF_DOCUMENT
	fonts  layout.Fonts
}

func openDocument(engine engine, data []byte) (document, error) {
	// Given a reader, pdfium does not copy the file into its own memory.
	opened, err := engine.OpenDocument(&requests.OpenDocument{FileReader: bytes.NewReader(data), FileReaderSize: int64(len(data))})
	if errors.Is(err, pdfiumerrors.ErrPassword) || errors.Is(err, pdfiumerrors.ErrSecurity) {
		return document{}, ErrEncrypted
	}
	if err != nil {
		return document{}, err
	}
	return document{engine, opened.Document, layout.Fonts{}}, nil
}

func (d document) properties() article.Properties {
	property := func(tag string) string {
		found, err := d.engine.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: d.handle, Tag: tag})
		if err != nil {
			return ""
		}
		return found.Value
	}
	return article.Properties{Title: property("Title"), Author: property("Author"), Subject: property("Subject")}
}

// pages yields the pages in order. An error ends the sequence.
func (d document) pages() iter.Seq2[layout.Page, error] {
	return func(yield func(layout.Page, error) bool) {
		count, err := d.engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: d.handle})
		if err != nil {
			yield(nil, err)
			return
		}
		var glyphs []layout.Glyph
		held := 0
		for number := range count.PageCount {
			glyphs, err = d.appendGlyphs(glyphs[:0], number)
			page := layout.NewPage(number, glyphs)
			held += page.Footprint()
			// Of a file with too many pages, the header is still read.
			pastHeaderOfLongFile := count.PageCount > maxPages && number == article.HeaderPages
			if held > textBytes || pastHeaderOfLongFile {
				err = ErrTooLong
			}
			if !yield(page, err) || err != nil {
				return
			}
		}
	}
}

func (d document) appendGlyphs(glyphs []layout.Glyph, number int) ([]layout.Glyph, error) {
	page := requests.Page{ByIndex: &requests.PageByIndex{Document: d.handle, Index: number}}
	loaded, err := d.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, err
	}
	if glyphs, err = (textPage{d.engine, loaded.TextPage, d.fonts}).appendGlyphs(glyphs); err != nil {
		return nil, err
	}
	_, err = d.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage})
	return glyphs, err
}
