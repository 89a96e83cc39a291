package format

import (
	"encoding/json"

	"citewatch/domain/paper"
)

const (
	// maxRecordBytes is a long book with its references.
	maxRecordBytes = 8 << 20

	// A batch is what is in memory at once. The library stores it in shorter steps.
	batchRecords = 1000
	batchBytes   = 4 << 20
)

// recordBytes estimates the bytes that a record takes in memory, where even an empty reference or name takes some.
func recordBytes(r paper.Record) int {
	const referenceBytes, itemBytes = 200, 32
	encoded, _ := json.Marshal(r) // it has only strings, numbers and lists
	return len(encoded) + referenceBytes*len(r.References) + itemBytes*(len(r.Authors)+len(r.Sections)+len(r.Affiliations)+len(r.Collections))
}

// A Batch measures the records that wait to be stored together.
type Batch struct{ records, bytes int }

// Add counts a record in. An empty one stands for a problem.
func (b *Batch) Add(r paper.Record) { b.records, b.bytes = b.records+1, b.bytes+recordBytes(r) }

// IsFull reports whether the records should be stored before more are read.
func (b *Batch) IsFull() bool { return b.records >= batchRecords || b.bytes >= batchBytes }
