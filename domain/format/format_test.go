package format_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"iter"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"citewatch/domain/format"
	"citewatch/domain/paper"
)

// All files written out in these tests are invented.

func readAll(r io.Reader) (records []paper.Record, problems []paper.Problem, failure error) {
	for record, err := range format.Read(r) {
		if problem, ok := errors.AsType[*paper.Problem](err); ok {
			problems = append(problems, *problem)
		} else if err != nil {
			failure = err
		} else {
			records = append(records, record)
		}
	}
	return records, problems, failure
}

// mossIn holds the same paper in each format.
var mossIn = map[string]string{
	"JSON Lines":         `{"Title": "Moss", "messages": 1, "meta": {}}`,
	"after a bad line":   "title,year\n" + `{"title": "Moss"}`,
	"JSON with CR":       "{}\r" + `{"title": "Moss"}`,
	"Crossref":           `{"status":"ok","message-type":"work","message":{"DOI":"10.5555/fern.12","title":["Moss"]}}`,
	"an OpenAlex work":   `{"id":"https://openalex.org/W7","title":"Moss","display_name":"Moss","authorships":[]}`,
	"an OpenAlex list":   `{"meta":{"count":1},"results":[{"id":"https://openalex.org/W7","title":"Moss"}]}`,
	"Europe PMC":         `{"hitCount":1,"resultList":{"result":[{"id":"42","source":"MED","title":"Moss"}]}}`,
	"bioRxiv":            `{"messages":[{"status":"ok"}],"collection":[{"doi":"10.64898/2031.01.02.1","title":"Moss"}]}`,
	"PubMed":             `<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>42</PMID><Article><ArticleTitle>Moss</ArticleTitle></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>`,
	"OAI-PMH":            `<OAI-PMH><GetRecord><record><header><identifier>7</identifier></header><metadata><dc><title>Moss</title></dc></metadata></record></GetRecord></OAI-PMH>`,
	"a feed":             `<?xml version="1.0"?><!-- saved --><rss><channel><item><title>Moss</title></item></channel></rss>`,
	"EndNote's XML":      `<xml><records><record><titles><title>Moss</title></titles></record></records></xml>`,
	"EndNote's tags":     "%T Moss\n%D 2031",
	"Web of Science":     "PT J\nTI Moss\nER",
	"Ovid":               "<1>\nTitle\n  Moss\nSource\n  Bogs",
	"Zotero RDF":         `<rdf:RDF xmlns:z="http://www.zotero.org/namespaces/export#"><Book><z:itemType>book</z:itemType><title>Moss</title></Book></rdf:RDF>`,
	"a landing page":     `<!doctype html><meta name=citation_title content=Moss>`,
	"a publication list": `<li><b class=title>Moss</b> <a href="https://doi.org/10.5555/fern.12">DOI</a>`,
}

func TestTheFormatIsToldFromTheContent(t *testing.T) {
	for name, file := range mossIn {
		if records, _, err := readAll(strings.NewReader(file)); err != nil || len(records) != 1 || records[0].Title != "Moss" {
			t.Errorf("%s: got %+v, %v", name, records, err)
		}
	}
}

func packed(content string) string {
	var file bytes.Buffer
	writer := gzip.NewWriter(&file)
	_, _ = io.WriteString(writer, content)
	_ = writer.Close()
	return file.String()
}

func TestEncodings(t *testing.T) {
	const title = "Über die Moose der südlichen Wälder und ihre größten Bestände"
	for name, saved := range map[string]encoding.Encoding{
		"UTF-8 with a mark": unicode.UTF8BOM,
		"UTF-16":            unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"Windows-1252":      charmap.Windows1252,
	} {
		for _, content := range []string{
			strings.Repeat("\n", 5000) + `{"title": "` + title + `"}`,
			`<?xml version="1.0" encoding="ISO-8859-1"?><rss><channel><item><title>` + title + `</title></item></channel></rss>`,
		} {
			file, _ := saved.NewEncoder().String(content)
			if records, _, err := readAll(strings.NewReader(packed(file))); err != nil || len(records) != 1 || records[0].Title != title {
				t.Errorf("%s: got %+v, %v", name, records, err)
			}
		}
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	lines := packed(strings.Repeat(`{"title": "Moss"}`+"\n", 100))
	for file, want := range map[string]string{
		" \n":                             "empty",
		"<article><front>":                "JATS",
		`<?xml version="1.0"?><ledger/>`:  "<ledger>",
		"Dear Ida, the moss is well.":     "not known",
		"Rate exceeded.":                  "Rate exceeded.",
		"<title>Just a moment...</title>": "bot check",
		"<title>404 Not Found</title>":    "404 Not Found",
		"\x1f\x8bnot gzip at all":         "damaged",
		lines[:11]:                        "unexpected EOF",
		lines[:len(lines)-4]:              "unexpected EOF",
	} {
		if _, _, err := readAll(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, "{\"title\": \"Moss\"}\n"), nil }

func TestJSONLinesAreStreamed(t *testing.T) {
	next, stop := iter.Pull2(format.Read(endless{}))
	defer stop()
	if record, err, _ := next(); err != nil || record.Title != "Moss" {
		t.Errorf("got %+v, %v", record, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range mossIn {
		f.Add([]byte(file))
	}
	f.Fuzz(func(_ *testing.T, file []byte) { _, _, _ = readAll(bytes.NewReader(file)) })
}

func TestAFileInAnUnreadEncodingIsRefused(t *testing.T) {
	records, _, err := readAll(strings.NewReader("TY  - JOUR\nTI  - \xcb\xe8\xf8\xe0\xe9\xed\xe8\xea\xe8 \xe8 \xec\xf5\xe8\nER  - \n"))
	if records != nil || err == nil || !strings.Contains(err.Error(), "save it as UTF-8") {
		t.Errorf("got %+v, %v", records, err)
	}
}

func TestATitleThatWasGarbledBeforeDoesNotRefuseAUnicodeFile(t *testing.T) {
	const file = "TY  - JOUR\nTI  - Moss\nER  - \nTY  - JOUR\nTI  - Ð»Ð¸Ð½Ð¸Ð¸\nER  - \n"
	for _, saved := range []encoding.Encoding{unicode.UTF8, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		encoded, _ := saved.NewEncoder().String(file)
		if records, _, err := readAll(strings.NewReader(encoded)); err != nil || len(records) != 2 {
			t.Errorf("%v: got %+v, %v", saved, records, err)
		}
	}
}
