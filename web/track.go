package web

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/query"
	"citewatch/domain/search"
	"citewatch/domain/text"
	"citewatch/domain/text/discourse"
	"citewatch/views"
	"citewatch/views/route"
)

func readTrackForm(c echo.Context) (views.Track, error) {
	form := views.Track{Kind: profile.Kind(field(c, "kind")), Value: field(c, "value"), In: field(c, "in"),
		Profile: fieldID[profile.ID](c, "profile"), NewName: field(c, "new_profile")}
	form.Purpose, _ = discourse.ParsePurpose(field(c, "purpose")) // an unknown one is none
	if !slices.Contains(profile.Kinds, form.Kind) {
		return form, echo.ErrNotFound
	}
	return form, nil
}

func draftOf(c echo.Context, form views.Track) (profile.Draft, error) {
	switch work := fieldID[library.WorkID](c, "work"); {
	case work != 0 && form.Kind.AboutWork():
		return profile.Draft{Kind: form.Kind, WorkID: work}, nil
	case form.Kind == profile.URL && form.In == views.PubMed:
		return profile.ParseDraft(form.Kind, profile.PubMedAddress(form.Value))
	}
	// What was typed is checked by itself first, so that the place of a mistake is counted in it.
	draft, err := profile.ParseDraft(form.Kind, form.Value)
	if err != nil || form.Kind != profile.Keywords {
		return draft, err
	}
	return profile.ParseDraft(form.Kind, query.For(form.Purpose, query.Within(query.Field(form.In), form.Value)))
}

func (s *server) trackForm(c echo.Context) error { return s.showTrack(c, nil) }

// showTrack shows the form with a preview of what was typed, and the reason if saving it was refused.
func (s *server) showTrack(c echo.Context, failure error) error {
	page, err := readTrackForm(c)
	if err != nil {
		return err
	}
	if page.Profiles, err = profile.List(ctx(c), s.Pool, me(c).ID); err != nil {
		return err
	}
	draft, mistake := draftOf(c, page)
	switch {
	case mistake == nil:
		if err := s.previewDraft(c, &page, draft); err != nil {
			return err
		}
	case page.Kind.AboutWork():
		if page.Candidates, err = s.papersTitled(c, page.Kind, page.Value); err != nil {
			return err
		}
	}
	if len(page.Candidates) == 0 && (page.Value != "" || posted(c)) {
		page.Problem, _ = refused(c, errors.Join(mistake, failure))
	}
	if page.Problem != "" && mistake != nil && page.Kind.AboutWork() {
		page.Problem += " No paper in the library has such a title either."
	}
	return s.render(c, page.Page())
}

func (s *server) previewDraft(c echo.Context, page *views.Track, draft profile.Draft) (err error) {
	const shown = 10
	page.Draft = &draft
	if draft.WorkID != 0 {
		if page.Work, err = library.Get(ctx(c), s.Pool, me(c).ID, draft.WorkID); err != nil {
			return err
		}
		draft.WorkID = page.Work.WorkID
	} else if draft.Kind.AboutWork() {
		if draft.WorkID, err = library.Find(ctx(c), s.Pool, me(c).ID, paper.ID(draft.Value)); err != nil && !errors.Is(err, postgres.ErrNotFound) {
			return err
		}
	}
	page.Preview, err = s.preview(c, profile.Interest{Draft: draft, UserID: me(c).ID}, shown)
	return err
}

// papersTitled returns the papers whose title has all the words that were typed. A work
// that is only cited has no text to be a seed with, but its citations can be tracked.
func (s *server) papersTitled(c echo.Context, kind profile.Kind, typed string) ([]views.Entry, error) {
	words := slices.DeleteFunc(text.Words(typed), text.IsStopWord)
	q, mistake := query.Parse(query.Within("title", strings.Join(words, " ")))
	if mistake != nil {
		return nil, nil //nolint:nilerr // what cannot be a title has no candidates
	}
	recorded, _, err := search.Page(ctx(c), s.Pool, me(c).ID, search.Request{Query: q}, library.Page{Size: 10})
	if err != nil || kind == profile.Seed {
		return views.PaperEntries(search.PapersOf(recorded)), err
	}
	cited, _, err := search.Page(ctx(c), s.Pool, me(c).ID, search.Request{Query: q, CitedOnly: true}, library.Page{Size: 5})
	return views.PaperEntries(search.PapersOf(append(recorded, cited...))), err
}

func (s *server) track(c echo.Context) error {
	form, err := readTrackForm(c)
	if err != nil {
		return err
	}
	draft, err := draftOf(c, form)
	if err != nil {
		return s.showTrack(c, nil)
	}
	var added profile.InterestID
	if form.NewName != "" || form.Profile == 0 {
		form.Profile, added, err = edit.AddToNamed(ctx(c), s.Pool, me(c).ID, form.NewName, draft)
	} else {
		added, err = edit.Add(ctx(c), s.Pool, me(c).ID, form.Profile, draft)
	}
	if _, ok := refused(c, err); ok {
		return s.showTrack(c, err)
	}
	if err != nil {
		return err
	}
	return redirect(c, route.With(route.Profile(form.Profile), "added", fmt.Sprint(added)))
}
