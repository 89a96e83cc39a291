package delivery

import (
	"context"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// Contents are as much of what a digest carries as one email or one page shows.
type Contents struct {
	Groups []Group
	// Notices are those that are shown, and AllNotices counts them all.
	Notices    []inbox.Notice
	AllNotices int
	Troubles   []Trouble
	Quiet      []QuietProfile
	// RatingToken lets its papers be rated without signing in.
	RatingToken string
}

// A Group is the alerts whose strongest reason is in one profile, best first.
type Group struct {
	Profile   string
	ProfileID profile.ID
	// FromColleagues is set for the papers that were sent, which have no profile.
	FromColleagues bool
	// Works are all of them, and Alerts those that are shown.
	Works  []library.WorkID
	Alerts []inbox.Alert
	// Kinds counts the Works by their strongest reasons.
	Kinds map[profile.Kind]int
}

// Papers returns the number of alerts.
func (c Contents) Papers() (count int) {
	for _, group := range c.Groups {
		count += len(group.Works)
	}
	return count
}

func (c Contents) empty() bool { return len(c.Groups)+c.AllNotices+len(c.Troubles)+len(c.Quiet) == 0 }

// How much one email shows, to stay under the 100 kB at which Gmail clips a message. The app has the rest.
const papersInEmail, noticesInEmail = 40, 20

// emailContents shares the room among the profiles, a paper at a time, so that a busy one does not crowd out a quiet one.
func emailContents(ctx context.Context, db postgres.DB, user account.UserID, id inbox.DigestID) (Contents, error) {
	return contentsOf(ctx, db, user, id, library.Page{Size: noticesInEmail}, func(groups []Group) (shown []library.WorkID) {
		for round := range papersInEmail {
			for _, group := range groups {
				if round < len(group.Works) && len(shown) < papersInEmail {
					shown = append(shown, group.Works[round])
				}
			}
		}
		return shown
	})
}

// PageOfContents returns a page of the papers of one of a user's digests, group after group, and a page of its notices.
func PageOfContents(ctx context.Context, db postgres.DB, user account.UserID, id inbox.DigestID, papers, notices library.Page) (Contents, error) {
	return contentsOf(ctx, db, user, id, notices, func(groups []Group) (all []library.WorkID) {
		for _, group := range groups {
			all = append(all, group.Works...)
		}
		return library.Cut(all, papers)
	})
}

// contentsOf reads the alerts that pick chooses, and the troubles that there are now.
func contentsOf(ctx context.Context, db postgres.DB, user account.UserID, id inbox.DigestID, notices library.Page,
	pick func([]Group) []library.WorkID) (c Contents, err error) {
	if c.Groups, err = groupsOf(ctx, db, user, id); err != nil {
		return c, err
	}
	alerts, err := inbox.Alerts(ctx, db, user, pick(c.Groups))
	if err != nil {
		return c, err
	}
	for _, a := range alerts {
		a.Reasons = withoutPaused(a.Reasons)
		group := &c.Groups[slices.IndexFunc(c.Groups, func(g Group) bool { return slices.Contains(g.Works, a.WorkID) })]
		group.Alerts = append(group.Alerts, a)
	}
	if c.Notices, c.AllNotices, err = inbox.Notices(ctx, db, user, id, notices); err != nil {
		return c, err
	}
	if c.RatingToken, err = postgres.Value[string](ctx, db, `SELECT rating_token FROM digests WHERE user_id = $1 AND id = $2`, user, id); err != nil {
		return c, err
	}
	if c.Quiet, err = quietProfiles(ctx, db, user, id); err != nil {
		return c, err
	}
	c.Troubles, err = Troubles(ctx, db, user)
	return c, err
}

func groupsOf(ctx context.Context, db postgres.DB, user account.UserID, id inbox.DigestID) (groups []Group, err error) {
	profiles, err := profile.ListWithFollowed(ctx, db, user)
	if err != nil {
		return nil, err
	}
	names := map[profile.ID]string{}
	for _, p := range profiles {
		names[p.ID] = p.Name
	}
	placed, err := inbox.InDigest(ctx, db, user, id)
	if err != nil {
		return nil, err
	}
	for _, p := range placed {
		fromColleague := p.Kind == inbox.Colleague
		at := slices.IndexFunc(groups, func(g Group) bool { return g.ProfileID == p.ProfileID && g.FromColleagues == fromColleague })
		if at < 0 {
			at = len(groups)
			groups = append(groups, Group{Profile: names[p.ProfileID], ProfileID: p.ProfileID, FromColleagues: fromColleague, Kinds: map[profile.Kind]int{}})
		}
		groups[at].Works = append(groups[at].Works, p.WorkID)
		groups[at].Kinds[p.Kind]++
	}
	return groups, nil
}

// withoutPaused leaves out the reasons of paused profiles, unless all have been paused since the digest was opened.
func withoutPaused(reasons []inbox.Reason) []inbox.Reason {
	if active := slices.DeleteFunc(slices.Clone(reasons), func(r inbox.Reason) bool { return r.Paused }); len(active) > 0 {
		return active
	}
	return reasons
}
