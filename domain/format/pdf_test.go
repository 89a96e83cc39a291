package format_test

import (
	"bytes"
	"errors"
	"testing"

	"citewatch/domain/format/pdf"
	"citewatch/domain/format/pdf/pdftest"
)

func TestReadsPDFs(t *testing.T) {
	const title = "An invented account of moss on roofs"
	records, problems, err := readAll(bytes.NewReader(pdftest.Paper{Title: title}.Bytes()))
	if len(records) != 1 || records[0].Title != title || problems != nil || err != nil {
		t.Errorf("a paper gave %+v, %v, %v", records, problems, err)
	}

	scan := pdftest.File{Title: title, Pages: []pdftest.Page{""}}
	records, problems, err = readAll(bytes.NewReader(scan.Bytes()))
	if len(records) != 1 || len(problems) != 1 || problems[0].Reason != pdf.ErrScanned.Error() || err != nil {
		t.Errorf("a scan with a title gave %+v, %v, %v", records, problems, err)
	}

	scan.Title = ""
	if _, _, err := readAll(bytes.NewReader(scan.Bytes())); !errors.Is(err, pdf.ErrScanned) {
		t.Errorf("a scan without one gave %v", err)
	}
}
