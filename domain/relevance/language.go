package relevance

import (
	"context"
	"fmt"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// InUnreadLanguages returns the places of those verdicts whose papers are in a language that the profile's user has left out.
func InUnreadLanguages(ctx context.Context, db postgres.DB, verdicts []Verdict) (map[int]bool, error) {
	if len(verdicts) == 0 {
		return nil, nil
	}
	profiles, works := make([]profile.ID, len(verdicts)), make([]library.WorkID, len(verdicts))
	for i, v := range verdicts {
		profiles[i], works[i] = v.ProfileID, v.WorkID
	}
	unread, err := postgres.Value[map[int]bool](ctx, db, `
		SELECT coalesce(json_object_agg(place - 1, true), '{}') FROM unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY v (profile_id, work_id, place)
		JOIN profiles p ON p.id = v.profile_id JOIN users u ON u.id = p.user_id
		WHERE u.languages <> '{}' AND unread_language(u.id, v.work_id) IS NOT NULL`, profiles, works)
	if err != nil {
		return nil, fmt.Errorf("check the suggestions' languages: %w", err)
	}
	return unread, nil
}
