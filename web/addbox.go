package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/profile"
	"citewatch/domain/profile/addbox"
	"citewatch/domain/query/strategy"
	"citewatch/domain/search"
	"citewatch/views"
	"citewatch/views/route"
	"citewatch/views/words"
)

func (s *server) addForm(c echo.Context) error {
	p, err := profile.Get(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c))
	if err != nil {
		return err
	}
	return s.render(c, views.AddQuestions{Into: views.OwnTarget(p)}.Page())
}

// addTyped adds what is in a profile's Add box, or first asks what is unclear.
func (s *server) addTyped(c echo.Context) error {
	sized, err := s.mySizedProfile(c)
	if err != nil {
		return err
	}
	page, err := s.readAddBox(c, views.OwnTarget(sized.Profile), sized, me(c).ID)
	if _, isMistake := invalid.Message(err); err != nil && !isMistake {
		return err
	}
	if len(page.Items) == 1 && page.Items[0].IsStrategy() {
		// The form for keywords shows how each line was read, and lets another syntax be chosen.
		typed := page.Items[0].Text
		form := views.Track{Kind: profile.Keywords, Value: typed, Keywords: profile.TypedKeywords{Text: typed}, Profile: sized.ID}
		return s.showTrack(c, form, nil)
	}
	if mistake, ok := refusedAt(c, views.AddField, err); ok {
		return s.showProfile(c, views.AddBox{Typed: page.Box.Typed, Mistake: mistake})
	}
	return s.addOrAsk(c, page, func(drafts []profile.Draft) (string, error) {
		added, err := addbox.Add(ctx(c), s.Pool, me(c).ID, sized.ID, "", drafts)
		return route.Addition(added.Profile, added.New, added.Had), err
	})
}

// readAddBox works out what each thing in the box may mean, among the papers that viewer can see.
// It is an error if the box holds one thing, and that is not understood.
func (s *server) readAddBox(c echo.Context, into views.AddTarget, sized profile.Sized, viewer account.UserID) (page views.AddQuestions, err error) {
	typed := strategy.Tidy(c.FormValue(views.AddField))
	page = views.AddQuestions{Into: into, Box: views.AddBox{Typed: typed}, LikelyUse: addbox.LikelyUse(typed, sized)}
	setPageAddress(c, into.Address)
	if page.Items, err = addbox.Read(typed); err != nil {
		return page, err
	}
	if err := addbox.Weigh(ctx(c), s.Pool, viewer, page.Items); err != nil {
		return page, err
	}
	if len(page.Items) == 1 && page.Items[0].Refused() {
		return page, invalid.Input("%s", page.Items[0].Problem)
	}
	page.Answers = answersTo(c, page.Items)
	return page, nil
}

func answersTo(c echo.Context, items []addbox.Item) addbox.Answers {
	answers := addbox.Answers{Options: map[string]string{}, Papers: addbox.PaperUse(field(c, views.PapersField))}
	for _, item := range items {
		answers.Options[item.Key()] = field(c, item.Key())
	}
	return answers
}

// addOrAsk shows the questions that are still open. If there are none, it calls add and leads to the address
// that add returns. The lines that were not understood go along in that address, and so stay in the box.
func (s *server) addOrAsk(c echo.Context, page views.AddQuestions, add func([]profile.Draft) (string, error)) (err error) {
	const roomInAddress = 1000
	drafts, complete := addbox.Chosen(page.Items, page.Answers)
	if !complete || field(c, "preview") != "" {
		return s.askAbout(c, page)
	}
	var unread []string
	for _, item := range page.Items {
		if item.Refused() {
			unread = append(unread, item.Text)
		}
	}
	left, address := strings.Join(unread, "\n"), ""
	switch {
	case len(drafts) == 0:
		err = invalid.Input("All of it is left out, so there is nothing to add. Tick what you want below.")
	case len(left) > roomInAddress:
		err = invalid.Input("Too much of this was not understood to be kept for later. Correct or delete those lines first.")
	default:
		address, err = add(drafts)
	}
	if mistake, ok := refusedAt(c, views.AddField, err); ok {
		page.Box.Mistake = mistake
		return s.askAbout(c, page)
	}
	if err != nil {
		return err
	}
	return redirect(c, route.With(address, views.AddField, left))
}

func (s *server) askAbout(c echo.Context, page views.AddQuestions) error {
	var offered []profile.Draft
	for _, item := range page.Items {
		for _, option := range item.Options {
			offered = append(offered, option.Draft)
		}
	}
	tracked, err := profile.TrackedAmong(ctx(c), s.Pool, me(c).ID, offered...)
	if err != nil {
		return err
	}
	page.Tracked = tracked.In(page.Into.Own)
	if len(page.Items) == 1 {
		draft := page.Picked(page.Items[0]).Draft
		if draft.Kind == profile.Seed && cmp.Or(page.Answers.Papers, page.LikelyUse) == addbox.Citations {
			draft.Kind = profile.Citation
		}
		if page.Preview, err = s.preview(c, profile.Interest{Draft: draft, UserID: me(c).ID}, draftPreview); err != nil {
			return err
		}
		page.Previewed, page.Preview.OmitsSources = &draft, true
		if page.Preview.Respelling.Of.ProfileID = page.Into.Own; page.Into.Own == 0 {
			page.Preview.Respelling = views.Respelling{} // it leads to a form that only adds to the user's own profiles
		}
		page.Preview.Reading, page.Preview.Share = "", search.Share{} // the option says both
	}
	return s.render(c, page.Page())
}

// justAdded describes the addition that the address names, as far as it is the profile's and has not been undone.
func (s *server) justAdded(c echo.Context, id profile.ID) (added views.Addition, err error) {
	const glimpse = 3
	for name, list := range map[string]*[]views.Interest{route.Added: &added.New, route.Had: &added.Had} {
		interests, err := profile.InterestsAmong(ctx(c), s.Pool, me(c).ID, id, addedIDs(c, name))
		if err != nil {
			return added, err
		}
		if *list, err = s.withStatuses(c, interests); err != nil {
			return added, err
		}
	}
	if only, ok := added.Only(); ok {
		added.Preview, err = s.preview(c, only.Interest, glimpse)
		added.Preview.OmitsSources = true
	}
	return added, err
}

// reportedAtOnce is the most interests that an addition's report names: both uses of as many papers as the box takes.
const reportedAtOnce = 2 * addbox.MaxItems

// addedIDs returns the interests that the report of an addition names under one parameter.
func addedIDs(c echo.Context, name string) []profile.InterestID {
	ids := fieldIDs[profile.InterestID](c, name)
	return ids[:min(len(ids), reportedAtOnce)]
}

// reportAddition leads to the profile, which says what was added.
func (s *server) reportAddition(c echo.Context, added addbox.Addition) error {
	if len(slices.Concat(added.New, added.Had)) > reportedAtOnce {
		return s.done(c, route.Profile(added.Profile), "Added "+words.Count(len(added.New), "interest")+".")
	}
	return redirect(c, route.Addition(added.Profile, added.New, added.Had))
}

func (s *server) undoAddition(c echo.Context) error {
	p, err := profile.Get(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c))
	if err != nil {
		return err
	}
	undone, err := addbox.Undo(ctx(c), s.Pool, me(c).ID, p.ID, addedIDs(c, route.Added))
	if err != nil {
		return err
	}
	said := "Undone: " + words.Count(undone, "interest") + " taken out again."
	if undone == 0 {
		said = "That was undone already."
	}
	return s.done(c, backTo(c, route.Profile(p.ID)), said)
}
