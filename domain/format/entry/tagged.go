package entry

import "slices"

// A Tagged gathers the entries of a format in which a tag opens each field, and further lines may continue it.
type Tagged struct {
	// Entry reads the fields of one entry.
	Entry func(Fields) Entry
	// List is given each entry as it ends.
	List *List

	fields  Fields // nil between entries
	start   int    // the entry's line
	inField bool
	tag     string   // of the open field
	more    []string // its further lines
}

// CutShort is the warning for a last entry that lacks the line with which its format ends each.
const CutShort = "it has no ER line at its end, so the file may have been cut short"

// InEntry reports whether an entry is open.
func (t *Tagged) InEntry() bool { return t.fields != nil }

// Has reports whether the open entry has a field.
func (t *Tagged) Has(tag string) bool { return t.fields[tag] != nil }

// InField reports whether the open field has one of these tags.
func (t *Tagged) InField(tags ...string) bool { return t.inField && slices.Contains(tags, t.tag) }

// Add opens a field, and an entry if none is open.
func (t *Tagged) Add(line int, tag, value string) {
	t.EndField()
	if t.fields == nil {
		t.fields, t.start = Fields{}, line
	}
	t.fields.Add(tag, value)
	t.tag, t.inField = tag, true
}

// Continue adds a line to the open field, if there is one.
func (t *Tagged) Continue(text string) {
	if t.inField {
		t.more = append(t.more, text)
	}
}

// EndField closes the open field, so that the lines up to the next tag are passed over.
func (t *Tagged) EndField() {
	t.fields.Continue(t.tag, t.more)
	t.inField, t.more = false, nil
}

// End closes the open entry, if there is one, with any warnings about it.
func (t *Tagged) End(warnings ...string) {
	t.EndField()
	if t.fields == nil {
		return
	}
	e := t.Entry(t.fields)
	e.warnings = append(e.warnings, warnings...)
	t.List.Add(t.start, e)
	t.fields = nil
}
