package sheet

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"citewatch/domain/format/entry"
	"citewatch/domain/format/list"
	"citewatch/domain/paper"
)

// MaxWorkbookBytes limits a workbook as a file, unpacked, and as the text of its cells.
// The last can be the largest, since any number of cells may share one long string.
const MaxWorkbookBytes = 128 << 20

const (
	maxSheets = 50
	// cellBytes is what even an empty cell counts for, since a row is filled up to its last one.
	cellBytes = 16
	// A part of more than maxPartInMemory is unpacked to a temporary file.
	maxPartInMemory = 8 << 20
)

var errTooLarge = fmt.Errorf("the workbook unpacks to over %d MB: split it, or save its sheet as CSV", MaxWorkbookBytes>>20)

// IsWorkbook reports whether a file starts as an Excel workbook does, and any other zip archive.
func IsWorkbook(start []byte) bool { return bytes.HasPrefix(start, []byte("PK\x03\x04")) }

// OpenWorkbook returns the text of an .xlsx file, and its parser. It takes the first visible sheet with a column of titles,
// or else the first table, or else a plain list. A problem's line is its row.
func (c Columns) OpenWorkbook(data []byte) (io.Reader, entry.Parser, error) {
	tables, err := tablesOf(data)
	if err != nil {
		return nil, nil, err
	}
	if len(tables) == 0 {
		return nil, nil, errors.New("the workbook is empty")
	}
	chosen := slices.MaxFunc(tables, func(a, b table) int { return cmp.Compare(a.rank, b.rank) })
	return strings.NewReader(chosen.source), func(s *entry.Stream) error {
		if chosen.rank == noTable {
			if list.Read(s) != nil {
				return errors.New(`no sheet of the workbook holds a table of papers: put the heading "Title" above their titles`)
			}
			return nil
		}
		err := c.read(s, "\t")
		for _, t := range tables {
			if t.name != chosen.name && t.rank >= identifiersOnly {
				s.Problems = append(s.Problems, paper.Problem{
					Line: 1, Reason: fmt.Sprintf("only the sheet %q was read: save %q as a file of its own to bring it too", chosen.name, t.name),
				})
			}
		}
		return err
	}, nil
}

// A table is a sheet of a workbook, as text with tabs between its cells and a line for each row.
type table struct {
	name, source string
	rank         sheetRank
}

// A sheetRank orders the sheets of a workbook by how surely they hold papers.
type sheetRank int

const (
	noTable sheetRank = iota
	unknownColumns
	identifiersOnly
	titled
)

func rankOf(source string) sheetRank {
	switch h, isTable := findHeader(source, "\t"); {
	case !isTable:
		return noTable
	case h.has(titleColumn):
		return titled
	case h.has(namingColumns):
		return identifiersOnly
	}
	return unknownColumns
}

func tablesOf(data []byte) (tables []table, err error) {
	if len(data) > MaxWorkbookBytes {
		return nil, errTooLarge
	}
	if err := checkArchive(data); err != nil {
		return nil, err
	}
	// The library trusts the indexes in a file, and a damaged one must not end the process.
	defer func() {
		if cause := recover(); cause != nil {
			tables, err = nil, fmt.Errorf("the workbook is damaged: %v", cause)
		}
	}()
	workbook, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit: MaxWorkbookBytes, UnzipXMLSizeLimit: maxPartInMemory, ShortDatePattern: isoDay,
	})
	if err != nil {
		return nil, fmt.Errorf("the workbook is damaged: %w", err)
	}
	defer workbook.Close()
	if err := showDatesAsISO(workbook); err != nil {
		return nil, fmt.Errorf("the workbook's styles are damaged: %w", err)
	}
	room := MaxWorkbookBytes
	names := workbook.GetSheetList()
	if len(names) > maxSheets {
		return nil, fmt.Errorf("the workbook has over %d sheets: save the one with the papers as a file of its own", maxSheets)
	}
	for _, name := range names {
		if visible, _ := workbook.GetSheetVisible(name); !visible {
			continue
		}
		source, err := textOf(workbook, name, room)
		if err != nil {
			return nil, err
		}
		room -= len(source)
		if strings.TrimSpace(source) != "" {
			tables = append(tables, table{name, source, rankOf(source)})
		}
	}
	return tables, nil
}

// oneLine keeps a break within a cell, as a vertical tab, from counting as a row.
var oneLine = strings.NewReplacer("\r", "\v", "\n", "\v")

func textOf(workbook *excelize.File, name string, room int) (string, error) {
	rows, err := workbook.Rows(name)
	if err != nil {
		return "", fmt.Errorf("the sheet %q is damaged: %w", name, err)
	}
	defer rows.Close()
	var source strings.Builder
	writer := csv.NewWriter(&source)
	writer.Comma = '\t'
	for rows.Next() {
		cells, err := rows.Columns()
		if err != nil {
			return "", fmt.Errorf("the sheet %q is damaged: %w", name, err)
		}
		room--
		for _, cell := range cells {
			room -= len(cell) + cellBytes
		}
		if room < 0 {
			return "", errTooLarge
		}
		_ = writer.Write(entry.Map(cells, oneLine.Replace)) // a Builder takes everything
	}
	writer.Flush()
	return source.String(), rows.Error()
}
