package web

import (
	"cmp"
	"errors"
	"slices"

	"github.com/labstack/echo/v4"

	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/addbox"
	"citewatch/domain/profile/tryout"
	"citewatch/domain/text/discourse"
	"citewatch/views"
	"citewatch/views/route"
)

func readTrackForm(c echo.Context) (views.Track, error) {
	form := views.Track{Kind: profile.Kind(field(c, "kind")), Value: field(c, "value"), In: field(c, "in"),
		Profile: fieldID[profile.ID](c, "profile"), NewName: field(c, "new_profile"), DropsFilters: field(c, "without") != ""}
	if form.Kind == profile.Keywords {
		form.Keywords, form.MustFind = typedKeywords(c), typedMustFind(c)
	}
	form.Purpose, _ = discourse.ParsePurpose(field(c, "purpose")) // an unknown one is none
	if !slices.Contains(profile.Kinds, form.Kind) {
		return form, echo.ErrNotFound
	}
	return form, nil
}

// draftsOf returns one draft, or several for a list of queries.
func draftsOf(c echo.Context, form views.Track) ([]profile.Draft, error) {
	switch work := fieldID[library.WorkID](c, "work"); {
	case work != 0 && form.Kind.AboutWork():
		return []profile.Draft{{Kind: form.Kind, WorkID: work}}, nil
	case form.Kind == profile.Keywords:
		return keywordDrafts(form)
	case form.Kind == profile.URL && form.In == views.PubMed:
		form.Value = profile.PubMedAddress(form.Value)
	}
	draft, err := profile.ParseDraft(form.Kind, form.Value)
	return []profile.Draft{draft}, err
}

func (s *server) trackForm(c echo.Context) error {
	form, err := readTrackForm(c)
	if err != nil {
		return err
	}
	return s.showTrack(c, form, nil)
}

// showTrack shows the form with a preview of what was typed, and the reason if saving it was refused.
func (s *server) showTrack(c echo.Context, page views.Track, failure error) (err error) {
	setPageAddress(c, route.TrackIn(page.Profile, profile.Draft{Kind: page.Kind, Value: page.Value, WorkID: fieldID[library.WorkID](c, "work")}))
	if page.Profiles, err = profile.List(ctx(c), s.Pool, me(c).ID); err != nil {
		return err
	}
	drafts, mistake := draftsOf(c, page)
	switch {
	case mistake == nil:
		page.InterestCount = len(drafts)
		if err := s.previewDraft(c, &page, asOne(drafts)); err != nil {
			return err
		}
	case page.Kind.AboutWork():
		// A work that is only cited has no text to be a seed with, but its citations can be tracked.
		titled, err := addbox.Titled(ctx(c), s.Pool, me(c).ID, page.Value, page.Kind == profile.Citation)
		if err != nil {
			return err
		}
		page.Candidates = views.PaperEntries(titled)
		mistake = invalid.Input("%w No paper in the library has such a title either.", mistake)
	}
	isBlankForm := page.Value == "" && mistake != nil && !posted(c)
	switch tooMany := tryout.ValidateMustFind(page.MustFind); {
	case len(page.Candidates) > 0, isBlankForm: // neither is a mistake
	case mistake != nil:
		page.Mistake, _ = refusedAt(c, "value", mistake)
	case tooMany != nil:
		page.Mistake, _ = refusedAt(c, "must_find", tooMany)
	case page.NewName != "" || len(page.Profiles) == 0:
		page.Mistake, _ = refusedAt(c, "new_profile", failure)
	default:
		page.Mistake, _ = refusedAt(c, "profile", failure)
	}
	return s.render(c, page.Page())
}

// draftPreview is how many papers are shown for an interest that is not saved yet.
const draftPreview = 5

func (s *server) previewDraft(c echo.Context, page *views.Track, draft profile.Draft) (err error) {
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
	if page.Tracked, err = profile.TrackedAmong(ctx(c), s.Pool, me(c).ID, draft); err != nil {
		return err
	}
	page.Preview, err = s.preview(c, profile.Interest{Draft: draft, UserID: me(c).ID}, draftPreview)
	if err != nil || draft.Kind != profile.Keywords {
		return err
	}
	page.Preview.Respelling.Of.ProfileID = page.Profile
	return s.examineKeywords(c, &page.Preview, draft, page.MustFind)
}

func (s *server) track(c echo.Context) error {
	form, err := readTrackForm(c)
	if err != nil {
		return err
	}
	drafts, err := draftsOf(c, form)
	if cmp.Or(err, tryout.ValidateMustFind(form.MustFind)) != nil || field(c, "preview") != "" {
		return s.showTrack(c, form, nil)
	}
	added, err := addbox.Add(ctx(c), s.Pool, me(c).ID, form.Profile, form.NewName, drafts)
	if err == nil && form.MustFind != "" && len(drafts) == 1 {
		err = profile.SetMustFind(ctx(c), s.Pool, me(c).ID, slices.Concat(added.New, added.Had)[0], form.MustFind)
	}
	if _, ok := refused(c, err); ok {
		return s.showTrack(c, form, err)
	}
	if err != nil {
		return err
	}
	return s.reportAddition(c, added)
}
