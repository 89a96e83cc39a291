package web

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/labstack/echo/v4"

	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/profile/status"
	"citewatch/domain/profile/tryout"
	"citewatch/domain/query/strategy"
	"citewatch/domain/source/poll"
	"citewatch/domain/text"
	"citewatch/views"
	"citewatch/views/route"
	"citewatch/views/words"
)

// withStatuses adds to each interest its work, and how its poll and look-up stand.
func (s *server) withStatuses(c echo.Context, interests []profile.Interest) ([]views.Interest, error) {
	statuses, err := status.Of(ctx(c), s.Pool, me(c).ID, interests)
	var described []views.Interest
	for _, one := range statuses {
		described = append(described, views.Interest(one))
	}
	return described, err
}

// myVersions returns the versions of the interest in the address, the last first.
func (s *server) myVersions(c echo.Context) ([]profile.Interest, error) {
	return profile.Versions(ctx(c), s.Pool, me(c).ID, pathID[profile.InterestID](c))
}

func (s *server) interest(c echo.Context) error {
	return s.showInterest(c, pathID[profile.InterestID](c), views.InterestPage{})
}

func (s *server) showInterest(c echo.Context, id profile.InterestID, page views.InterestPage) error {
	versions, err := profile.Versions(ctx(c), s.Pool, me(c).ID, id)
	if err != nil {
		return err
	}
	setPageAddress(c, route.Interest(versions[0].ID))
	if page.Profile, err = profile.Get(ctx(c), s.Pool, me(c).ID, versions[0].ProfileID); err != nil {
		return err
	}
	if page.Versions, err = s.withStatuses(c, versions); err != nil {
		return err
	}
	if versions[0].Active() {
		if page.Preview, err = s.preview(c, versions[0], pageSize); err != nil {
			return err
		}
	}
	if page.Preview.Seeds != nil {
		page.Preview.Seeds.Mistake = page.Mistake
	}
	if versions[0].Active() && versions[0].Kind == profile.Keywords {
		if err := s.describeKeywords(c, &page, versions); err != nil {
			return err
		}
	}
	return s.render(c, page.Page())
}

// describeKeywords fills in the forms that hold nothing refused, and adds how the keywords were read and what their last edit changed.
func (s *server) describeKeywords(c echo.Context, page *views.InterestPage, versions []profile.Interest) error {
	present := versions[0]
	if page.Keywords.Text == "" {
		// A syntax that the marks tell is not chosen, so that another strategy can be pasted over this one.
		if page.Keywords = present.TypedKeywords(); present.Dialect != strategy.Own && present.Dialect == strategy.Detect(present.Value) {
			page.Keywords.Dialect = ""
		}
	}
	mustFind, err := profile.MustFind(ctx(c), s.Pool, me(c).ID, present.ID)
	if err != nil {
		return err
	}
	page.MustFind = cmp.Or(page.MustFind, mustFind)
	if compared, incomparable := tryout.Compare(versions, present.Version); incomparable == nil {
		difference, err := s.countDifference(c, compared)
		if err != nil {
			return err
		}
		page.Difference = &difference
	}
	return s.examineKeywords(c, &page.Preview, present.Draft, mustFind)
}

func (s *server) saveMustFind(c echo.Context) error {
	id, typed := pathID[profile.InterestID](c), typedMustFind(c)
	if mistake, ok := refusedAt(c, "must_find", tryout.ValidateMustFind(typed)); ok {
		return s.showInterest(c, id, views.InterestPage{MustFind: typed, Mistake: mistake})
	}
	if err := profile.SetMustFind(ctx(c), s.Pool, me(c).ID, id, typed); err != nil {
		return err
	}
	return redirect(c, route.Interest(id))
}

// editInterest saves what was typed, or goes back to an earlier version.
func (s *server) editInterest(c echo.Context) error {
	versions, err := s.myVersions(c)
	if err != nil {
		return err
	}
	present := versions[0]
	var draft profile.Draft
	switch at := slices.IndexFunc(versions, func(v profile.Interest) bool { return v.Version == number(c, "version") }); {
	case at >= 0:
		draft = versions[at].Draft
	case present.Kind == profile.Keywords:
		draft, err = typedKeywords(c).Draft()
	default:
		draft, err = profile.ParseDraft(present.Kind, field(c, "value"))
	}
	if err == nil {
		err = edit.Update(ctx(c), s.Pool, s.Encoder, me(c).ID, present.ID, draft)
	}
	if mistake, ok := refusedAt(c, "value", err); ok {
		return s.showInterest(c, present.ID, views.InterestPage{Typed: field(c, "value"), Keywords: typedKeywords(c), Mistake: mistake})
	}
	if err != nil {
		return err
	}
	if versions, err = s.myVersions(c); err != nil {
		return err
	}
	return s.done(c, route.Interest(present.ID), editOutcome(number(c, "shown_version"), present.Version, versions[0].Version))
}

// editOutcome says what an edit did, from the version that its form showed and those before and after it.
func editOutcome(shown, before, after int) string {
	const saved = "Saved. This version applies to the papers that arrive from now on, and to those that wait for your digest."
	switch {
	case after == before:
		return "That is how it was already, so nothing has changed."
	case shown > 0 && shown != before:
		return saved + fmt.Sprintf(" It replaces version %d, which was saved after you opened the page. You can go back to that below.", before)
	}
	return saved
}

func (s *server) checkInterest(c echo.Context) error {
	id := pathID[profile.InterestID](c)
	if err := poll.Now(ctx(c), s.Pool, me(c).ID, id); err != nil {
		return err
	}
	return s.done(c, route.Interest(id), "It is being checked now.")
}

// chooseNamesake replaces an author's name with the one person whom the user means.
func (s *server) chooseNamesake(c echo.Context) error {
	name, err := profile.GetInterest(ctx(c), s.Pool, me(c).ID, pathID[profile.InterestID](c))
	if err != nil {
		return err
	}
	person, err := profile.ParseDraft(name.Kind, field(c, "author"))
	if err != nil {
		return err
	}
	if err := edit.Update(ctx(c), s.Pool, s.Encoder, me(c).ID, name.ID, person); err != nil {
		return err
	}
	return redirect(c, route.Interest(name.ID))
}

func (s *server) removeInterest(c echo.Context) error {
	versions, err := s.myVersions(c)
	if err != nil {
		return err
	}
	interest := versions[0]
	described, err := s.withStatuses(c, versions[:1])
	if err != nil {
		return err
	}
	if err := edit.Remove(ctx(c), s.Pool, me(c).ID, interest); err != nil {
		return err
	}
	name := text.Shorten(words.Title(described[0].Name()), words.NameLength)
	outcome := views.Outcome{Message: "Removed: " + name, Undo: route.Interest(interest.ID) + "/restore"}
	return s.doneWithToast(c, route.Profile(interest.ProfileID)+"#follows", outcome)
}

func (s *server) restoreInterest(c echo.Context) error {
	versions, err := s.myVersions(c)
	if err != nil {
		return err
	}
	err = edit.Restore(ctx(c), s.Pool, me(c).ID, versions[0].ID)
	if mistake, ok := refusedAt(c, "restore", err); ok {
		return s.showInterest(c, versions[0].ID, views.InterestPage{Mistake: mistake})
	}
	if err != nil {
		return err
	}
	return s.done(c, route.Profile(versions[0].ProfileID), "The interest is back, and what arrived meanwhile is being matched.")
}
