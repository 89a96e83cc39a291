package inbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
)

// Publish returns a user's findings as other people may have them: a lab's members, or the readers of a chat.
// It leaves out the papers that have no public record, and the hits that only the user's own records support.
func Publish(ctx context.Context, db postgres.DB, owner account.UserID, findings []Finding) ([]Finding, error) {
	var works []library.WorkID
	for _, f := range findings {
		works = append(works, f.WorkID, f.Reason.Work)
	}
	views, err := viewsOf(ctx, db, owner, works)
	if err != nil {
		return nil, err
	}
	mayRestOnPrivateRecord := func(f Finding) bool { return f.Reason.isHit() && views[f.WorkID].hasPrivateRecord() }
	var public, doubted []Finding
	for _, f := range findings {
		if !views[f.WorkID].hasPublicRecord() {
			continue
		}
		public = append(public, f)
		if mayRestOnPrivateRecord(f) {
			doubted = append(doubted, f)
		}
	}
	confirmed, err := publicHits(ctx, db, owner, doubted, views)
	if err != nil {
		return nil, fmt.Errorf("try hits again on the public papers: %w", err)
	}
	var published []Finding
	for _, f := range public {
		found := views[f.WorkID]
		if mayRestOnPrivateRecord(f) {
			at := slices.IndexFunc(confirmed, func(h profile.Hit) bool { return h.Interest.ID == f.InterestID && h.PaperID == found.public.ID })
			if at < 0 {
				continue
			}
			// The reason is now the public paper's, so the user's own records play no part in it.
			f.Reason.Explanation, found.own = confirmed[at].Explanation, found.public
		}
		f.Reason = f.Reason.published(found, views[f.Reason.Work])
		published = append(published, f)
	}
	return published, nil
}

// published returns the reason without the name of any private paper. It may name the profile's description, which a lab sees anyway.
func (r Reason) published(found, named workViews) Reason {
	r.Relayed = true
	r.Name = "" // it would offer the buttons that judge namesakes, which are the owner's
	if r.isCloseToDescription() && r.Itself == "" {
		if found.hasPrivateRecord() {
			r.Likeness = r.withoutOverlap()
		}
		return r
	}
	// A paper that the owner has saved teaches the profile, but nobody else is told that it was saved.
	namesPrivatePaper := r.Likeness != nil && (r.Nearest == relevance.Saved || r.Itself != "" || !named.hasPublicRecord())
	if given, ok := r.fromPublicRecords(found, named); ok && !namesPrivatePaper {
		return given
	}
	r.Work, r.Title, r.SelfCitation, r.Sentence = 0, "", false, ""
	if r.Likeness != nil {
		r.Likeness = r.withoutOverlap()
		r.Nearest = ""
		if r.Itself != relevance.Liked {
			r.Itself = ""
		}
	}
	return r
}

// A PublishedAlert is a public paper with what Publish leaves of one profile's reasons for it. It has at least one.
type PublishedAlert struct {
	library.Paper
	FoundAt time.Time
	// Reasons are the strongest first.
	Reasons []Reason
}

// PublishAlerts applies Publish to a profile's reasons for some works. It keeps their order, and leaves out those that are left without a reason.
func PublishAlerts(ctx context.Context, db postgres.DB, owner account.UserID, of profile.ID, works []library.WorkID) ([]PublishedAlert, error) {
	if len(works) == 0 {
		return nil, nil
	}
	rows, err := postgres.All[struct {
		Finding
		FoundAt time.Time
	}](ctx, db, `
		SELECT profile_id, coalesce(interest_id, 0) AS interest_id, work_id, detail AS reason, a.created_at AS found_at
		FROM reasons JOIN alerts a USING (user_id, work_id)
		WHERE user_id = $1 AND profile_id = $2 AND work_id = ANY ($3)
		ORDER BY reasons.strength DESC, interest_id`, owner, of, works)
	if err != nil {
		return nil, fmt.Errorf("read a profile's reasons: %w", err)
	}
	findings, foundAt := make([]Finding, len(rows)), map[library.WorkID]time.Time{}
	for i, row := range rows {
		findings[i], foundAt[row.WorkID] = row.Finding, row.FoundAt
	}
	if findings, err = Publish(ctx, db, owner, findings); err != nil {
		return nil, err
	}
	reasons := map[library.WorkID][]Reason{}
	for _, f := range findings {
		reasons[f.WorkID] = append(reasons[f.WorkID], f.Reason)
	}
	papers, err := library.InOrder(ctx, db, library.Public, works)
	if err != nil {
		return nil, err
	}
	var alerts []PublishedAlert
	for _, p := range papers {
		if len(reasons[p.WorkID]) > 0 {
			alerts = append(alerts, PublishedAlert{Paper: p, FoundAt: foundAt[p.WorkID], Reasons: reasons[p.WorkID]})
		}
	}
	return alerts, nil
}
