package sheet

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"
)

// Excel's numbered formats for dates. The library prints shortDate in a pattern that it is given.
const (
	shortDate    = 14
	dayMonthYear = 15 // 3-Sep-31
	monthYear    = 17 // Sep-31
)

const isoDay, isoMonth = "yyyy-mm-dd", "yyyy-mm"

// literalText is what a number format prints as it stands, and its colours and locales.
var literalText = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|\\.`)

// showDatesAsISO changes the workbook's date formats to YYYY-MM-DD. A cell holds its date
// exactly, but would be read as it is shown, such as "03/09/21", which could be three dates.
func showDatesAsISO(workbook *excelize.File) error {
	styles := workbook.Styles
	if styles == nil || styles.CellXfs == nil {
		return nil
	}
	if styles.NumFmts != nil {
		for _, custom := range styles.NumFmts.NumFmt {
			custom.FormatCode = cmp.Or(isoFormatFor(custom.FormatCode), custom.FormatCode)
		}
	}
	monthStyle := sync.OnceValues(func() (int, error) { return workbook.NewStyle(&excelize.Style{CustomNumFmt: new(isoMonth)}) })
	for _, style := range styles.CellXfs.Xf {
		switch format := style.NumFmtID; {
		case format == nil:
		case *format == dayMonthYear:
			*format = shortDate
		case *format == monthYear:
			id, err := monthStyle()
			if err != nil {
				return err
			}
			*format = *styles.CellXfs.Xf[id].NumFmtID
		}
	}
	return nil
}

// isoFormatFor returns the format that shows as much of a date as code does, or "" if that shows no year and month.
func isoFormatFor(code string) string {
	switch code = strings.ToLower(literalText.ReplaceAllString(code, "")); {
	case !strings.Contains(code, "yy") || !strings.Contains(code, "m"):
		return ""
	case strings.Contains(code, "d"):
		return isoDay
	}
	return isoMonth
}
