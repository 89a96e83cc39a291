package web

import (
	"net/url"

	"github.com/labstack/echo/v4"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/views"
	"citewatch/views/route"
)

func (s *server) notesForm(c echo.Context) error {
	p, err := library.Get(ctx(c), s.Pool, me(c).ID, pathID[library.WorkID](c))
	if err != nil {
		return err
	}
	notes := p.Marks.Notes
	return s.render(c, views.NotesForm{Paper: p, Shown: notes, Tags: views.TypedTags(notes.Tags), Note: notes.Note,
		Back: backTo(c, route.Work(p.WorkID))}.Page())
}

func (s *server) writeNotes(c echo.Context) error {
	before, err := library.Get(ctx(c), s.Pool, me(c).ID, pathID[library.WorkID](c))
	if err != nil {
		return err
	}
	form := views.NotesForm{Paper: before, Shown: inbox.ParseNotes(c.FormValue("shown_tags"), c.FormValue("shown_note")),
		Tags: field(c, "tags"), Note: c.FormValue("note"), Back: localAddress(field(c, "back"))}
	after, err := inbox.WriteNotes(ctx(c), s.Pool, me(c).ID, before.WorkID, form.Shown, inbox.ParseNotes(form.Tags, form.Note))
	if message, mendable := refused(c, err); mendable && !isHTMX(c) {
		form.Problem = message
		return s.render(c, form.Page())
	}
	if err != nil {
		return err
	}
	if field(c, "unsave") != "" {
		papers, _, err := inbox.SetMarks(ctx(c), s.Pool, me(c).ID, []library.WorkID{after.WorkID}, inbox.Saved, false)
		if err != nil {
			return err
		}
		after = papers[0]
	}
	return s.respondInPlace(c, views.Outcome{Message: views.NotesOutcome(after.Marks), Undo: undoNotes(c, before, after)}, views.UpdatedNotes(after))
}

// undoNotes returns the address that puts back what was there before. A note is too long for the cookie of a form without JavaScript.
func undoNotes(c echo.Context, before, after library.Paper) string {
	if !isHTMX(c) {
		return ""
	}
	undo := url.Values{
		"shown_tags": {views.TypedTags(after.Marks.Tags)},
		"shown_note": {after.Marks.Note},
		"tags":       {views.TypedTags(before.Marks.Tags)},
		"note":       {before.Marks.Note},
	}
	if !before.Marks.Saved {
		undo.Set("unsave", "yes")
	}
	return route.Notes(after.WorkID) + "?" + undo.Encode()
}
