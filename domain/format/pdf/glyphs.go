package pdf

import (
	"errors"
	"math"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"citewatch/domain/format/pdf/layout"
)

// lineEndHyphen is how pdfium gives a hyphen that ends a line.
const lineEndHyphen = '\x02'

// maxPageCharacters is reached only by the labels of a dense figure.
const maxPageCharacters = 50_000

// A textPage is the characters of one page, in the order that pdfium would read them.
type textPage struct {
	engine engine
	handle references.FPDF_TEXTPAGE
	fonts  layout.Fonts
}

// appendGlyphs makes as few calls as it can, for they take longer than pdfium's own work:
// within a word, a character keeps the setting of the one before if their boxes are level.
func (p textPage) appendGlyphs(glyphs []layout.Glyph) ([]layout.Glyph, error) {
	count, err := p.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: p.handle})
	if err != nil {
		return nil, err
	}
	var (
		glyph   layout.Glyph
		lastBox structs.FPDF_FS_RECTF
	)
	for i := range min(count.Count, maxPageCharacters) {
		code, err := p.engine.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: p.handle, Index: i})
		if err != nil {
			return nil, err
		}
		switch r := rune(code.Unicode); {
		case r == '\r' || r == '\n':
			continue // pdfium also breaks lines at superscripts
		case unicode.Is(unicode.Zs, r) || r == '\t':
			glyph.AfterSpace = true
			continue
		case r == lineEndHyphen:
			glyph.Rune = '-'
		case utf16.IsSurrogate(r) && len(glyphs) > 0 && utf16.IsSurrogate(glyph.Rune):
			glyph.Rune = utf16.DecodeRune(glyph.Rune, r)
			glyphs[len(glyphs)-1].Rune = glyph.Rune
			continue
		default:
			glyph.Rune = r
		}

		loose, err := p.engine.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: p.handle, Index: i})
		if err != nil {
			return nil, err
		}
		box := loose.Rect
		if glyph.Font == nil || box.Top != lastBox.Top || box.Bottom != lastBox.Bottom || glyph.AfterSpace {
			if glyph.Setting, err = p.setting(i); err != nil {
				return nil, err
			}
		}
		from, _ := turn(float64(box.Left), float64(box.Bottom), glyph.Angle)
		to, _ := turn(float64(box.Right), float64(box.Top), glyph.Angle)
		glyph.Left, glyph.Right = min(from, to), max(from, to)
		glyphs = append(glyphs, glyph)
		glyph.AfterSpace, lastBox = false, box
	}
	return glyphs, nil
}

func (p textPage) setting(i int) (layout.Setting, error) {
	origin, originErr := p.engine.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: p.handle, Index: i})
	size, sizeErr := p.engine.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: p.handle, Index: i})
	transform, matrixErr := p.engine.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: p.handle, Index: i})
	if err := errors.Join(originErr, sizeErr, matrixErr); err != nil {
		return layout.Setting{}, err
	}
	m := transform.Matrix
	setting := layout.Setting{
		// The nominal size is often 1, with the real one in the matrix.
		Size: math.Abs(size.FontSize) * math.Hypot(float64(m.C), float64(m.D)),
		// The angle is rounded to ten degrees, so that a crooked scan keeps its lines.
		Angle: int(math.Round(math.Atan2(float64(m.B), float64(m.A))/math.Pi*18)) * 10,
	}
	_, up := turn(origin.X, origin.Y, setting.Angle)
	setting.Baseline = -up
	setting.Font = p.fonts.Named("") // a font need not have a name
	if font, err := p.engine.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: p.handle, Index: i}); err == nil {
		setting.Font = p.fonts.Named(font.FontName)
	}
	return setting, nil
}

// turn gives a point as it lies for the reader of text that is set at an angle.
func turn(x, y float64, degrees int) (along, up float64) {
	sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
	return x*cos + y*sin, y*cos - x*sin
}
