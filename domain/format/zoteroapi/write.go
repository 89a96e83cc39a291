package zoteroapi

import (
	"html"
	"net/http"
	"strings"
)

// A Write makes an item if its Version is 0. Otherwise it changes the properties that it has, if the item still has that version.
type Write struct {
	Key     Key     `json:"key"`
	Version Version `json:"version"`
	Fields
	ParentItem  Key      `json:"parentItem,omitempty"`
	Note        string   `json:"note,omitempty"`
	Tags        []Tag    `json:"tags,omitzero"`
	Collections []Key    `json:"collections,omitzero"`
	Relations   *noLinks `json:"relations,omitempty"`
	Deleted     bool     `json:"deleted,omitempty"`
}

type noLinks struct{}

// NewItem makes a paper in a collection.
func NewItem(key Key, fields Fields, tags []Tag, collection Key) Write {
	return Write{Key: key, Fields: fields, Tags: append([]Tag{}, tags...), Collections: []Key{collection}, Relations: &noLinks{}}
}

// NewNote makes a note under an item.
func NewNote(key, parent Key, plain string) Write {
	return Write{
		Key: key, Fields: Fields{ItemType: "note"}, ParentItem: parent, Note: NoteHTML(plain),
		Tags: []Tag{}, Collections: []Key{}, Relations: &noLinks{},
	}
}

// NoteHTML returns plain text as a note, with a paragraph for each line.
func NoteHTML(plain string) string {
	var paragraphs []string
	for line := range strings.SplitSeq(plain, "\n") {
		if line != "" {
			paragraphs = append(paragraphs, "<p>"+html.EscapeString(line)+"</p>")
		}
	}
	return strings.Join(paragraphs, "\n")
}

// HasNote reports whether the item is the note that NoteHTML makes of a text, however Zotero spaces and escapes it.
func (it Item) HasNote(plain string) bool {
	bare := func(note string) string { return strings.Join(strings.Fields(html.UnescapeString(note)), "") }
	return bare(it.Data.Note) == bare(NoteHTML(plain))
}

// A Report is the reply to some writes, by their places in the request.
type Report struct {
	Successful map[int]struct{ Version Version }
	Unchanged  map[int]string
	Failed     map[int]struct{ Code int }
}

// An Outcome is what became of one write: an HTTP status, and after a success the item's version.
type Outcome struct {
	Status  int
	Version Version
}

// Outcomes returns one for each write that the report answers. One that it does not mention has the status 0.
func (r Report) Outcomes(writes []Write) map[Key]Outcome {
	outcomes := make(map[Key]Outcome, len(writes))
	for i, w := range writes {
		outcome := Outcome{Status: r.Failed[i].Code}
		if saved, ok := r.Successful[i]; ok {
			outcome = Outcome{http.StatusOK, saved.Version}
		} else if _, ok := r.Unchanged[i]; ok {
			outcome = Outcome{http.StatusOK, w.Version}
		}
		outcomes[w.Key] = outcome
	}
	return outcomes
}
