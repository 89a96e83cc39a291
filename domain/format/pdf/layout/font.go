package layout

import "regexp"

// A Font is a typeface in one weight and slant.
type Font struct {
	Name         string
	Bold, Italic bool
	texEncoded   bool
}

var (
	// TeX's fonts and those of some typesetting houses abbreviate: CMBX10, NimbusRomNo9L-Medi, AdvOT3b30f6db.B.
	boldName = regexp.MustCompile(`(?i:bold|black|heavy|demi|semib|-medi|^(?:cm|sf|ec)(?:ss)?b)|` +
		`[-.,](?:Bd?|BI|BdIt|BdCn|Sb|Md)$|^Lin\w+[TO]BI?$|^Adv.*[a-z\d]B$`)
	italicName = regexp.MustCompile(`(?i:ital|obli|^(?:cm|sf|ec)(?:bx)?(?:ti|sl|mi))|[-.,](?:B?I|\w*It)$|^Lin\w+[TO]B?I$`)
	// The bitmap fonts of old TeX installations have no names.
	texName = regexp.MustCompile(`^(?i:cm(?:r|bx|ti|ss|sl)|(?:sf|ec)[a-z]{2}\d|$)`)
	// subset is added to the name of a font that is embedded in part.
	subset = regexp.MustCompile(`^[A-Z]{6}\+|\+[\da-f]{2}$`)
)

// Fonts remembers the fonts of a document by their names in it.
type Fonts map[string]*Font

// Named tells a font's weight and slant from its name, since its descriptor is often wrong.
func (f Fonts) Named(name string) *Font {
	if f[name] == nil {
		plain := subset.ReplaceAllString(name, "")
		f[name] = &Font{plain, boldName.MatchString(plain), italicName.MatchString(plain), texName.MatchString(plain)}
	}
	return f[name]
}
