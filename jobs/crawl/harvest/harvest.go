// Package harvest is the contract between the crawler and each kind of source.
package harvest

import (
	"context"
	"errors"
	"time"

	"citewatch/domain/paper"
	"citewatch/domain/source"
)

// A Harvester reads one kind of source. It keeps no state between pages: the
// crawler commits each page with its cursor, and any process may ask for the next.
type Harvester interface {
	Kind() source.Kind
	Page(ctx context.Context, request Request) (Page, error)
}

// A Finder is a Harvester whose targets are picked by name.
type Finder interface {
	// Find returns the targets that a name might mean, the best first.
	Find(ctx context.Context, name string) ([]source.Choice, error)
}

// A Divisible is a Harvester whose backfill may be read in parts, the newest days first. It must serve each paper as
// it is today whichever days are asked for. One that lists its newest papers first anyway need not be Divisible.
type Divisible interface {
	// Divisible only marks the type.
	Divisible()
}

// A Request asks for one page of what a target added or changed in a window.
type Request struct {
	Target string
	// From and Until are whole UTC days, both included, and stay fixed through a run.
	From, Until time.Time
	// EndsEarly is set if the days after Until have been read already, so that nothing is gained by going past it.
	EndsEarly bool
	// Past is set once a source's backfill is over.
	Past *Past
	// Cursor is empty for the first page, and after that the previous Page.Next.
	Cursor string
	// TakesGaps is set once the source has failed several times in a row. A harvester may then go on past a list that ends early.
	TakesGaps bool
}

// Past is what a source has read before, for a harvester that must look outside the window for what has been added late.
type Past struct {
	// Added is the day on which the source was added. It has read from First to Last.
	Added, First, Last time.Time
}

// A Page is one reply of a source.
type Page struct {
	Items []Item
	// Problems names each record that could not be read. They do not fail the page.
	Problems []string
	// Next is empty only when the whole window has been served.
	Next string
	// Total is the number of records in the window, or 0 if the source does not say.
	Total int
	// Note is what the source says about the request, such as how it read a query.
	Note string
	// Gap says which papers may have been passed over.
	Gap string
	// Snapshot is set if the source has only what it shows now, whatever the window.
	Snapshot bool
	// Name replaces the source's name once the service has told it, such as a journal's title.
	Name string
}

// Records returns the record of each item.
func (p Page) Records() []paper.Record {
	records := make([]paper.Record, len(p.Items))
	for i, item := range p.Items {
		records[i] = item.Record
	}
	return records
}

// An Item is a record as a source served it. Its Record.ID is stable within the source.
type Item struct {
	Record paper.Record
	// Served is when the source added or changed the record, if it says.
	Served time.Time
	// Revised marks a later version of a paper, or a change to its record, rather than
	// its first appearance. Record.Date is then the first version's date, or empty if unknown.
	Revised bool
}

var (
	// ErrCursorExpired makes the crawler start the window again from its first page.
	ErrCursorExpired = errors.New("the source no longer accepts its page token")
	// ErrUnknownPaper is a service's definite answer that it has no such paper.
	ErrUnknownPaper = errors.New("no such paper")
)
