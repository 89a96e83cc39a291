package pdftest

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

// A File is a PDF whose text is placed by hand.
type File struct {
	// Title and Author are the document's properties.
	Title, Author string
	Pages         []Page
	// Locked makes a file that no password opens.
	Locked bool
}

// A Page is the operators that draw it. It is 600 points wide and 800 high.
type Page string

// A Font is one of those that every reader of PDFs has.
type Font string

// The fonts of a File.
const (
	Roman  Font = "Times-Roman"
	Bold   Font = "Times-Bold"
	Italic Font = "Times-Italic"
)

// Text draws s with its baseline y points from the top. It may have the characters of
// Windows-1252, and superscripts between carets, as in "otters^3-5^".
func Text(font Font, size, x, y float64, s string) Page {
	var operators strings.Builder
	for i, part := range strings.Split(s, "^") {
		raised := float64(i % 2)
		fmt.Fprintf(&operators, "/%s %.2f Tf %.2f Ts %s Tj ", font, size*(1-0.3*raised), 0.35*size*raised, literal(part))
	}
	return Page(fmt.Sprintf("BT %.2f %.2f Td %s ET\n", x, 800-y, &operators))
}

// Sideways draws s up the left margin, as arXiv does its stamp.
func Sideways(s string) Page { return "q 0 1 -1 0 30 -500 cm\n" + Text(Roman, 20, 700, 800, s) + "Q\n" }

// Endless returns a page that pdfium would take hours over.
func Endless() Page { return Page(strings.Repeat("/Idle Do\n", 100_000)) }

func stream(entries string, content Page) string {
	return fmt.Sprintf("<<%s /Length %d>>\nstream\n%s\nendstream", entries, len(content), content)
}

func literal(s string) string {
	encoded, _ := encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder()).String(s) // it replaces what would fail
	return "(" + strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`).Replace(encoded) + ")"
}

// Bytes writes the file, with its properties first and its pages in order.
func (f File) Bytes() []byte {
	const firstPage = 4
	var fonts, kids string
	for _, font := range []Font{Roman, Bold, Italic} {
		fonts += fmt.Sprintf("/%s <</Type /Font /Subtype /Type1 /BaseFont /%[1]s /Encoding /WinAnsiEncoding>> ", font)
	}
	var pages []string
	for i, page := range f.Pages {
		kids += fmt.Sprintf("%d 0 R ", firstPage+2*i)
		pages = append(pages, fmt.Sprintf("<</Type /Page /Parent 3 0 R /Contents %d 0 R>>", firstPage+2*i+1),
			stream("", page))
	}
	objects := append([]string{
		fmt.Sprintf("<</Title %s /Author %s /Producer (pdftest)>>", literal(f.Title), literal(f.Author)),
		"<</Type /Catalog /Pages 3 0 R>>",
		fmt.Sprintf("<</Type /Pages /Kids [%s] /Count %d /MediaBox [0 0 600 800] /Resources <</Font <<%s>> /XObject <</Idle %d 0 R>>>>>>",
			kids, len(f.Pages), fonts, firstPage+len(pages)),
	}, pages...)
	idle := ""
	if slices.Contains(f.Pages, Endless()) {
		idle = strings.Repeat("0 w\n", 250_000)
	}
	objects = append(objects, stream("/Subtype /Form /BBox [0 0 1 1]", Page(idle)))

	file := bytes.NewBufferString("%PDF-1.4\n")
	table := "0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	lock := ""
	if f.Locked {
		lock = fmt.Sprintf("/Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O (%032d) /U (%032[1]d)>> /ID [(a) (a)]", 0)
	}
	fmt.Fprintf(file, "xref\n0 %d\n%strailer\n<</Size %[1]d /Info 1 0 R /Root 2 0 R %[3]s>>\nstartxref\n%d\n%%%%EOF\n",
		len(objects)+1, table, lock, file.Len())
	return file.Bytes()
}
