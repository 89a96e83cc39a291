package zotero

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"citewatch/domain/format/export"
	"citewatch/domain/format/zoteroapi"
	"citewatch/domain/library"
	"citewatch/domain/paper"
)

// A SaveState says what became of a saved paper.
type SaveState string

// The states. Only an item that is Made is ever changed.
const (
	Planned      SaveState = "planned"
	Made         SaveState = "made"
	AlreadyThere SaveState = "already there"
	Gone         SaveState = "gone" // it was made, and has been removed in Zotero
)

// A Save is a saved paper, with what Zotero has been told of it.
type Save struct {
	ID               int64
	WorkID           library.WorkID
	State            SaveState
	ItemKey, NoteKey zoteroapi.Key
	// NoteVersion is the one that citewatch's last write gave the note.
	NoteVersion zoteroapi.Version

	// The tags and the note as they are now, as they were last tried, and as Zotero is known to have been given them.
	Tags, TriedTags, SentTags []string
	Note, TriedNote, SentNote string
	// Settled is false until the outcome of the last attempt is known.
	Settled bool
	// Refusal is the status with which Zotero refused it, or 0.
	Refusal int

	SavedAt time.Time
	// SavedAgain is set if it has been unsaved and saved since the last attempt.
	SavedAgain bool
	InLibrary  bool
	Collection zoteroapi.Key
}

// editedNote is the NoteVersion of a note that was changed before its version was learned.
const editedNote = -1

// Keys returns those under which Zotero may have the item and its note.
func (s *Save) Keys() []zoteroapi.Key {
	return slices.DeleteFunc([]zoteroapi.Key{s.ItemKey, s.NoteKey}, func(key zoteroapi.Key) bool { return key == "" })
}

// plan returns the writes that bring Zotero up to date. item and note are nil if it has nothing under their keys.
func (s *Save) plan(record paper.Record, item, note *zoteroapi.Item, withNote bool) (writes []zoteroapi.Write) {
	itemExists := item != nil && !bool(item.Data.Deleted)
	neverMade := s.State == Planned && item == nil
	switch {
	case itemExists:
		writes = s.planTags(*item, note)
	case !neverMade && !s.SavedAgain:
		// The user has removed the item in Zotero, or had one of their own. It is not made until they save the paper anew.
		if s.State != AlreadyThere {
			s.State = Gone
		}
		withNote = false
	case s.InLibrary:
		s.State, s.ItemKey, s.NoteKey = AlreadyThere, "", ""
		withNote = false
	default:
		// An attempt that got no answer is repeated under the same key, so that it cannot make a second item.
		if isRetry := neverMade && s.ItemKey != ""; !isRetry {
			s.startOver()
			note = nil
		}
		writes = []zoteroapi.Write{s.newItem(record)}
	}
	if withNote && s.Note != s.SentNote {
		writes = append(writes, s.planNote(note)...)
	}
	s.TriedTags, s.TriedNote, s.Settled = s.Tags, s.Note, len(writes) == 0
	return writes
}

// planTags returns the write, if any, that brings the tags of an existing item up to date.
func (s *Save) planTags(item zoteroapi.Item, note *zoteroapi.Item) []zoteroapi.Write {
	if !s.Settled {
		s.learnOutcome(item, note)
	}
	s.State = Made
	tags, changed := mergeTags(item.Data.Tags, s.SentTags, s.Tags)
	if !changed {
		s.SentTags = s.Tags
		return nil
	}
	return []zoteroapi.Write{{Key: s.ItemKey, Version: item.Version, Tags: tags}}
}

// startOver forgets what Zotero has been sent, and picks the key of a new item.
func (s *Save) startOver() {
	s.State, s.ItemKey, s.SentTags = Planned, zoteroapi.NewKey(), nil
	s.NoteKey, s.NoteVersion, s.SentNote = "", 0, ""
}

func (s *Save) newItem(record paper.Record) zoteroapi.Write {
	fields := export.ZoteroFields(record)
	fields.Title = cmp.Or(fields.Title, record.Title) // a paper that no service knows goes by its identifier, as it does in the app
	tags, _ := mergeTags(nil, nil, s.Tags)
	return zoteroapi.NewItem(s.ItemKey, fields, tags, s.Collection)
}

// learnOutcome tells from what Zotero has now how much of an unanswered attempt went through.
func (s *Save) learnOutcome(item zoteroapi.Item, note *zoteroapi.Item) {
	if s.State == Planned {
		s.SentTags = s.TriedTags
	} else {
		var sent []string
		for _, tag := range slices.Concat(s.SentTags, s.TriedTags) {
			untouched := slices.Contains(s.SentTags, tag) && slices.Contains(s.TriedTags, tag)
			if (untouched || hasTag(item.Data.Tags, tag)) && !slices.Contains(sent, tag) {
				sent = append(sent, tag)
			}
		}
		s.SentTags = sent
	}
	switch {
	case note == nil || s.TriedNote == s.SentNote:
	case note.HasNote(s.TriedNote), s.TriedNote == "" && bool(note.Data.Deleted):
		s.SentNote, s.NoteVersion = s.TriedNote, note.Version
	case s.NoteVersion == 0:
		s.SentNote, s.NoteVersion = s.TriedNote, editedNote
	}
}

// planNote leaves alone a note that someone has changed or removed in Zotero. New text then becomes a note of its own.
func (s *Save) planNote(note *zoteroapi.Item) []zoteroapi.Write {
	untouched := note != nil && !bool(note.Data.Deleted) && note.Version == s.NoteVersion
	switch {
	case untouched:
		return []zoteroapi.Write{{Key: s.NoteKey, Version: note.Version, Note: zoteroapi.NoteHTML(s.Note), Deleted: s.Note == ""}}
	case s.Note == "":
		s.SentNote = ""
		return nil
	case s.NoteKey == "" || s.NoteVersion != 0 || note != nil:
		s.NoteKey, s.NoteVersion, s.SentNote = zoteroapi.NewKey(), 0, ""
	}
	return []zoteroapi.Write{zoteroapi.NewNote(s.NoteKey, s.ItemKey, s.Note)}
}

// mergeTags applies the difference between sent and wanted to the tags that Zotero has, so that changes made there are kept.
func mergeTags(theirs []zoteroapi.Tag, sent, wanted []string) (merged []zoteroapi.Tag, changed bool) {
	merged = []zoteroapi.Tag{}
	for _, tag := range theirs {
		if slices.Contains(sent, tag.Tag) && !slices.Contains(wanted, tag.Tag) {
			changed = true
		} else {
			merged = append(merged, tag)
		}
	}
	for _, tag := range wanted {
		if !slices.Contains(sent, tag) && !hasTag(theirs, tag) {
			merged, changed = append(merged, zoteroapi.Tag{Tag: tag}), true
		}
	}
	return merged, changed
}

func hasTag(tags []zoteroapi.Tag, name string) bool {
	return slices.ContainsFunc(tags, func(t zoteroapi.Tag) bool { return t.Tag == name })
}

// applyOutcomes notes how the save's writes went. The save stays unsettled after a failure that another attempt may mend.
func (s *Save) applyOutcomes(outcomes map[zoteroapi.Key]zoteroapi.Outcome) {
	item, wroteItem := outcomes[s.ItemKey]
	note, wroteNote := outcomes[s.NoteKey]
	if item.Status == http.StatusOK {
		s.State, s.SentTags = Made, s.Tags
	}
	if note.Status == http.StatusOK {
		s.SentNote, s.NoteVersion = s.Note, note.Version
	}
	// A note fails with its item, so the item's status is the one that tells why.
	status := item.Status
	if wroteNote && (!wroteItem || status == http.StatusOK) {
		status = note.Status
	}
	switch status {
	case http.StatusOK:
		s.Settled = true
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge:
		s.Settled, s.Refusal = true, status
	}
}
