// Package citereport counts the citations of the papers that a profile tracks, for a report that others will read.
//
// A citation is one work citing another, as the library knows them. Every figure, list and file is made
// from the same list of those, which is also what each paper's own page counts.
package citereport

import (
	"context"
	"fmt"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/person"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/upload"
	"citewatch/domain/query"
	"citewatch/domain/search"
)

// A Tracker is a profile that tracks citations, of papers or of an author.
type Tracker struct {
	ID   profile.ID
	Name string
	// Own is set if the user has imported their own papers into it.
	Own bool
}

// Trackers returns a user's profiles that have a report, their own papers first.
func Trackers(ctx context.Context, db postgres.DB, user account.UserID) ([]Tracker, error) {
	trackers, err := postgres.All[Tracker](ctx, db, `
		SELECT id, name, lower($2) = ANY (imported_as || lower(name)) AS own FROM profiles p
		WHERE user_id = $1 AND EXISTS (SELECT FROM active_interests WHERE profile_id = p.id AND kind IN ($3, $4))
		ORDER BY own DESC, lower(name)`, user, upload.OwnProfile, profile.Citation, profile.Citers)
	if err != nil {
		return nil, fmt.Errorf("list the profiles that track citations: %w", err)
	}
	return trackers, nil
}

// A Subject is what a report is about.
type Subject struct {
	Tracker
	// People are the authors whose citations the profile follows.
	People []profile.Interest
	// Papers are the tracked works and all by those people, each once, newest first. They have no abstracts.
	Papers []library.Paper

	user account.User
	// named holds the works that the profile tracks one by one.
	named map[library.WorkID]bool
}

// SubjectOf returns the subject of one of a user's profiles. It is Empty if that tracks no citations.
func SubjectOf(ctx context.Context, db postgres.DB, user account.User, id profile.ID) (Subject, error) {
	s := Subject{user: user, named: map[library.WorkID]bool{}}
	var err error
	if s.Tracker, err = postgres.One[Tracker](ctx, db, `
		SELECT id, name, lower($3) = ANY (imported_as || lower(name)) AS own FROM profiles WHERE user_id = $1 AND id = $2`,
		user.ID, id, upload.OwnProfile); err != nil {
		return s, err
	}
	kinds := []profile.Kind{profile.Citation, profile.Citers}
	interests, _, err := profile.PageOfInterests(ctx, db, user.ID, id, kinds, library.Page{Size: 2 * profile.MaxWorks})
	if err != nil {
		return s, err
	}
	works, err := postgres.Column[library.WorkID](ctx, db, `
		SELECT DISTINCT cited_id FROM (`+polledWorks+`) polled`, id)
	if err != nil {
		return s, fmt.Errorf("list the works whose citations are tracked: %w", err)
	}
	for _, i := range interests {
		if i.Kind == profile.Citation {
			s.named[i.WorkID] = true
			continue
		}
		s.People = append(s.People, i)
		if i.FollowsName() {
			theirs, err := worksUnderName(ctx, db, user.ID, i.Value)
			if err != nil {
				return s, err
			}
			works = append(works, theirs...)
		}
	}
	s.Papers, err = library.Headings(ctx, db, user.ID, works)
	return s, err
}

// polledWorks pairs each interest of the profile $1 with the works whose citations OpenAlex is asked for on its behalf.
const polledWorks = `
	SELECT id AS interest_id, work_id AS cited_id FROM active_interests WHERE profile_id = $1 AND kind = 'citation'
	UNION ALL
	SELECT i.id, k.work_id FROM active_interests i JOIN polls p ON p.interest_id = i.id
	JOIN work_keys k ON k.key = ANY (p.works) AND k.owner_id IS NULL
	WHERE i.profile_id = $1 AND i.kind = 'citers'`

// Empty reports whether the profile tracks no citations.
func (s Subject) Empty() bool { return len(s.named) == 0 && len(s.People) == 0 }

func (s Subject) works() []library.WorkID {
	works := make([]library.WorkID, len(s.Papers))
	for i, p := range s.Papers {
		works[i] = p.WorkID
	}
	return works
}

// worksUnderName includes those that are known only from references, and leaves out what is taken for a namesake's.
func worksUnderName(ctx context.Context, db postgres.DB, user account.UserID, name string) (works []library.WorkID, err error) {
	author, err := query.ByAuthor(name)
	if err != nil {
		return nil, fmt.Errorf("read a followed name: %w", err)
	}
	for _, citedOnly := range []bool{false, true} {
		found, err := search.Works(ctx, db, user, search.Request{Query: author, Order: search.Newest, CitedOnly: citedOnly})
		if err != nil {
			return nil, fmt.Errorf("find the works under a name: %w", err)
		}
		works = append(works, found...)
	}
	if judged, err := profile.HasJudgedName(ctx, db, user, name); err != nil || !judged {
		return works, err
	}
	attributions, err := profile.Attribute(ctx, db, user, name, works)
	works = nil
	for _, a := range slices.DeleteFunc(attributions, func(a profile.Attribution) bool { return a.Authorship == person.Namesakes }) {
		works = append(works, a.WorkID)
	}
	return works, err
}
