package sheet_test

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"citewatch/domain/format/entry/entrytest"
	"citewatch/domain/format/sheet"
	"citewatch/domain/paper"
)

var readWorkbook = workbookBy(sheet.Columns{})

func workbookBy(columns sheet.Columns) func([]byte) ([]paper.Record, []paper.Problem, error) {
	return func(data []byte) ([]paper.Record, []paper.Problem, error) {
		text, parse, err := columns.OpenWorkbook(data)
		if err != nil {
			return nil, nil, err
		}
		source, _ := io.ReadAll(text) // it is in memory
		return entrytest.ReaderOf(parse)(source)
	}
}

// must panics, since a fuzz target may not use the test that built its fixtures.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// workbook has the sheets Sheet1, Sheet2 and so on.
func workbook(sheets ...[][]any) string {
	file := excelize.NewFile()
	for i, rows := range sheets {
		name := fmt.Sprint("Sheet", i+1)
		_, err := file.NewSheet(name)
		must(err)
		for j, row := range rows {
			must(file.SetSheetRow(name, fmt.Sprint("A", j+1), &row))
		}
	}
	saved, err := file.WriteToBuffer()
	must(err)
	return saved.String()
}

var papers = [][]any{{"SEARCH QUERY", "moss"}, {}, {"Title", "Author Names", "Year", "PMID"}, {"\"Moss\",\nwet", "Mörk I., Vale R.J.", 2031, 43000000}, {"Eels"}}

func TestAWorkbookIsReadFromItsSheetOfPapers(t *testing.T) {
	want := []paper.Record{{Title: `"Moss", wet`, Authors: []string{"I. Mörk", "R.J. Vale"}, Date: "2031", PMID: "43000000"}, {Title: "Eels"}}
	entrytest.Reads(t, readWorkbook, workbook([][]any{{"Read me"}}, [][]any{{"Kind", "Count"}, {"wet", 2}}, papers), want)
	entrytest.Reads(t, readWorkbook, workbook([][]any{{"10.5555/a"}}), []paper.Record{{ID: "doi:10.5555/a", DOI: "10.5555/a"}})

	records, problems, err := readWorkbook([]byte(workbook(papers, [][]any{{"Title"}, {"Reeds"}})))
	if err != nil || len(records) != 2 || len(problems) != 1 || !strings.Contains(problems[0].Reason, `"Sheet2"`) {
		t.Errorf("with two sheets of papers: got %+v, %+v, %v", records, problems, err)
	}
}

func TestADateCellIsReadHoweverItIsShown(t *testing.T) {
	for style, want := range map[*excelize.Style]paper.Date{
		{NumFmt: 14}: "2031-09-03", {NumFmt: 15}: "2031-09-03", {NumFmt: 17}: "2031-09", {NumFmt: 22}: "2031-09-03",
		{CustomNumFmt: new("dd/mm/yyyy")}: "2031-09-03", {CustomNumFmt: new(`[$-407]mmmm\ yy" AD"`)}: "2031-09", {CustomNumFmt: new("yyyy")}: "2031",
	} {
		file, err := excelize.OpenReader(strings.NewReader(workbook([][]any{{"Title", "Date"}, {"Moss", time.Date(2031, 9, 3, 0, 0, 0, 0, time.UTC)}})))
		must(err)
		id, err := file.NewStyle(style)
		must(errors.Join(err, file.SetCellStyle("Sheet1", "B2", "B2", id)))
		saved, err := file.WriteToBuffer()
		must(err)
		entrytest.Reads(t, readWorkbook, saved.String(), []paper.Record{{Title: "Moss", Date: want}})
	}
}

func TestNamesMayStandOnLinesOfTheirOwn(t *testing.T) {
	entrytest.Reads(t, readWorkbook, workbook([][]any{{"TI", "FA"}, {"Moss", "Mörk, Ida\n\nPaz Vale, Rui Jorge"}}),
		[]paper.Record{{Title: "Moss", Authors: []string{"Ida Mörk", "Rui Jorge Paz Vale"}}})
}

func TestASidewaysTableIsRefused(t *testing.T) {
	file := workbook([][]any{{"TITLE", "Moss"}, {"AUTHOR NAMES", "Mörk I."}, {"SOURCE", "Bogs"}, {"DOI", "10.5555/a"}})
	if records, _, err := readWorkbook([]byte(file)); err == nil || !strings.Contains(err.Error(), "a row for each field") {
		t.Errorf("got %+v, %v", records, err)
	}
}

func TestAWorkbookWithUnknownColumnsAsks(t *testing.T) {
	file := workbook([][]any{{"What", "When"}, {"Wet moss", 2031}})
	_, _, err := readWorkbook([]byte(file))
	if question, ok := errors.AsType[*sheet.UnknownColumnsError](err); !ok || question.Sample[0] != "Wet moss" {
		t.Errorf("got %v", err)
	}
	entrytest.Reads(t, workbookBy(sheet.Columns{Title: 1, Year: 2}), file, []paper.Record{{Title: "Wet moss", Date: "2031"}})
}

// withSheet replaces the XML of a workbook's first sheet by what write puts in the archive.
func withSheet(file string, write func(archive *zip.Writer, name string)) []byte {
	const name = "xl/worksheets/sheet1.xml"
	original, err := zip.NewReader(strings.NewReader(file), int64(len(file)))
	must(err)
	var saved bytes.Buffer
	archive := zip.NewWriter(&saved)
	for _, part := range original.File {
		if part.Name != name {
			must(archive.Copy(part))
		}
	}
	write(archive, name)
	must(archive.Close())
	return saved.Bytes()
}

func part(content string) func(*zip.Writer, string) {
	return func(archive *zip.Writer, name string) {
		w, err := archive.Create(name)
		must(err)
		_, err = io.WriteString(w, content)
		must(err)
	}
}

// fourGigabytes repeats one packed megabyte of spaces, and claims the given size.
func fourGigabytes(claimed uint64) func(*zip.Writer, string) {
	var block bytes.Buffer
	packer, _ := flate.NewWriter(&block, flate.BestCompression)
	_, err := packer.Write(bytes.Repeat([]byte(" "), 1<<20))
	must(errors.Join(err, packer.Flush()))
	const lastBlock = "\x03\x00"
	packed := strings.Repeat(block.String(), 4<<10) + lastBlock
	return func(archive *zip.Writer, name string) {
		w, err := archive.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, CompressedSize64: uint64(len(packed)), UncompressedSize64: claimed})
		must(err)
		_, err = io.WriteString(w, packed)
		must(err)
	}
}

func rowsOf(cell string, count int) string {
	return "<worksheet><sheetData>" + strings.Repeat("<row>"+cell+"</row>", count) + "</sheetData></worksheet>"
}

func TestAWorkbookThatUnpacksToGigabytesIsRefusedQuickly(t *testing.T) {
	base := workbook([][]any{{strings.Repeat("moss ", 6000)}})
	for name, c := range map[string]struct {
		write func(*zip.Writer, string)
		want  string
	}{
		"it says so":             {fourGigabytes(4 << 30), "over 128 MB"},
		"it claims to be small":  {fourGigabytes(1000), "damaged"},
		"its cells share text":   {part(rowsOf(strings.Repeat(`<c t="s"><v>0</v></c>`, 200_000), 1)), "over 128 MB"},
		"its rows are very wide": {part(rowsOf(`<c r="XFD1"><v>1</v></c>`, 200_000)), "over 128 MB"},
	} {
		// The memory that it asks for stands for the work done, on a machine of any speed.
		var before, after runtime.MemStats
		file := withSheet(base, c.write)
		runtime.ReadMemStats(&before)
		_, _, err := readWorkbook(file)
		runtime.ReadMemStats(&after)
		if megabytes := (after.TotalAlloc - before.TotalAlloc) >> 20; err == nil || !strings.Contains(err.Error(), c.want) || megabytes >= 1024 {
			t.Errorf("%s: got %v after asking for %d MB", name, err, megabytes)
		}
	}
}

func TestOtherArchivesAreNamed(t *testing.T) {
	for name, want := range map[string]string{"word/document.xml": "Word document", "content.xml": "OpenDocument", "moss.bib": "unpack it"} {
		var saved bytes.Buffer
		archive := zip.NewWriter(&saved)
		part("moss")(archive, name)
		must(archive.Close())
		if _, _, err := readWorkbook(saved.Bytes()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

// FuzzWorkbookRecords changes the XML of a sheet, since a changed archive would only fail its checksum.
func FuzzWorkbookRecords(f *testing.F) {
	base := workbook(papers)
	entrytest.Fuzz(f, func(xml []byte) ([]paper.Record, []paper.Problem, error) {
		return readWorkbook(withSheet(base, part(string(xml))))
	}, rowsOf(`<c r="A1" t="s"><v>2</v></c><c t="inlineStr"><is><t>Moss</t></is></c><c s="0"><v>2031</v></c>`, 2))
}
