package match

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
)

// A collector sorts a batch's findings into one intake for each reader.
type collector struct {
	// owners has the user of each profile that is being matched. One that was made meanwhile is left out: it is newer than the news.
	owners  map[profile.ID]account.UserID
	intakes map[account.UserID]*inbox.Intake
}

func (c collector) intakeOf(id profile.ID) *inbox.Intake {
	user := c.owners[id]
	if c.intakes[user] == nil {
		c.intakes[user] = &inbox.Intake{UserID: user, Passed: map[library.WorkID]inbox.Cause{}}
	}
	return c.intakes[user]
}

func (c collector) add(f inbox.Finding) {
	in := c.intakeOf(f.ProfileID)
	in.Findings = append(in.Findings, f)
}

// find returns what the batch brings the users of some profiles.
func (b *batch) find(ctx context.Context, db postgres.DB, profiles []profile.Revision) ([]*inbox.Intake, error) {
	c := collector{owners: map[profile.ID]account.UserID{}, intakes: map[account.UserID]*inbox.Intake{}}
	for _, p := range profiles {
		if b.onlyProfile == 0 || p.ID == b.onlyProfile {
			c.owners[p.ID] = p.UserID
		}
	}
	if err := b.findHits(ctx, db, c); err != nil {
		return nil, err
	}
	if err := b.findSuggestions(ctx, db, c); err != nil {
		return nil, err
	}
	if err := b.noteExamples(ctx, db, c); err != nil {
		return nil, err
	}
	intakes := make([]*inbox.Intake, 0, len(c.intakes))
	for _, user := range slices.Sorted(maps.Keys(c.intakes)) {
		intakes = append(intakes, c.intakes[user])
	}
	return intakes, nil
}

// findHits tries the news against the interests as they were when it arrived.
func (b *batch) findHits(ctx context.Context, db postgres.DB, c collector) error {
	search := profile.Search{
		Papers:     b.papers,
		Users:      slices.Compact(slices.Sorted(maps.Values(c.owners))),
		EndedAfter: &b.arrivals[0].At, // the oldest
		Counts:     b.isNewsFor,
	}
	hits, err := search.Hits(ctx, db)
	if err != nil {
		return err
	}
	ended := map[profile.InterestID][]profile.Hit{}
	for _, hit := range hits {
		i, arrivals := hit.Interest, b.byPaper[hit.PaperID]
		isBeingMatched := c.owners[i.ProfileID] != 0 && (b.onlyInterest == nil || b.onlyInterest.ID == i.ID)
		if !isBeingMatched || !anyConcerns(arrivals, i.UserID) {
			continue
		}
		if i.Active() {
			c.add(findingOf(hit, arrivals[0].WorkID))
		} else {
			ended[i.ID] = append(ended[i.ID], hit)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(ended)) {
		if err := b.rematchEnded(ctx, db, c, ended[id]); err != nil {
			return err
		}
	}
	return search.NoteReadable(ctx, db)
}

// isNewsFor reports whether a paper arrived for an interest's user while that version of the interest held.
func (b *batch) isNewsFor(i profile.Interest, paper library.PaperID) bool {
	return slices.ContainsFunc(b.byPaper[paper], func(a library.Arrival) bool { return a.Concerns(i.UserID) && i.HeldAt(a.At) })
}

// rematchEnded takes the hits of one interest that has been edited or removed since they arrived. They are treated as if they had been
// waiting for a digest at the time: listed if the profile still wants them, and recorded as dropped unless this interest still finds them.
func (b *batch) rematchEnded(ctx context.Context, db postgres.DB, c collector, hits []profile.Hit) error {
	ended := hits[0].Interest
	foundBy := map[library.WorkID]profile.Interest{} // the version that each work hit
	for _, hit := range hits {
		foundBy[b.byPaper[hit.PaperID][0].WorkID] = hit.Interest
	}
	// The edit itself has dealt with the works that were matched before it.
	matchedBefore, err := inbox.FoundBefore(ctx, db, ended, slices.Collect(maps.Keys(foundBy)))
	if err != nil {
		return fmt.Errorf("find what interest %d has found before: %w", ended.ID, err)
	}
	for _, work := range matchedBefore {
		delete(foundBy, work)
	}
	findings, err := Findings(ctx, db, ended.UserID, ended.ProfileID, slices.Sorted(maps.Keys(foundBy)))
	if err != nil {
		return err
	}
	for _, f := range findings {
		c.add(f)
		if f.InterestID == ended.ID {
			delete(foundBy, f.WorkID)
		}
	}
	return c.addDrops(ctx, db, foundBy)
}

// addDrops records that works have lost their reason. Each is given with the version, of one interest, that had found it.
func (c collector) addDrops(ctx context.Context, db postgres.DB, foundBy map[library.WorkID]profile.Interest) error {
	names := map[int]string{} // by version
	for work, i := range foundBy {
		if names[i.Version] == "" {
			named, err := profile.Names(ctx, db, i.UserID, []profile.Interest{i})
			if err != nil {
				return err
			}
			names[i.Version] = named[i.ID]
		}
		cause := inbox.Edited
		if i.Removed {
			cause = inbox.Removed
		}
		in := c.intakeOf(i.ProfileID)
		in.Dropped = append(in.Dropped, inbox.Drop{
			WorkID: work, ProfileID: i.ProfileID, InterestID: i.ID, InterestName: names[i.Version], Cause: cause, DroppedAt: *i.Until,
		})
	}
	return nil
}

func (b *batch) findSuggestions(ctx context.Context, db postgres.DB, c collector) error {
	verdicts, err := b.suggester.Suggest(ctx, db, slices.Sorted(maps.Keys(c.owners)))
	if err != nil {
		return err
	}
	unread, err := relevance.InUnreadLanguages(ctx, db, verdicts)
	if err != nil {
		return err
	}
	var readable []relevance.Verdict
	for i, v := range verdicts {
		if unread[i] {
			c.intakeOf(v.ProfileID).Passed[v.WorkID] = inbox.OtherLanguage
		} else {
			readable = append(readable, v)
		}
	}
	kept, over, err := relevance.WithinAmounts(ctx, db, readable)
	if err != nil {
		return err
	}
	for _, v := range over {
		c.intakeOf(v.ProfileID).Passed[v.WorkID] = inbox.OverAmount
	}
	for _, v := range kept {
		if b.spellings[v.PaperID] == nil {
			b.spellings[v.PaperID] = relevance.SpellingOf(b.papers.Record(v.PaperID))
		}
		c.add(suggestionOf(v, b.spellings[v.PaperID]))
	}
	return nil
}

var exampleCauses = map[relevance.ExampleKind]inbox.Cause{
	relevance.Seed: inbox.IsSeed, relevance.Liked: inbox.Liked, relevance.Disliked: inbox.Disliked,
}

// noteExamples records the news that a profile does not score because it is one of its own seeds or rated papers.
func (b *batch) noteExamples(ctx context.Context, db postgres.DB, c collector) error {
	fresh := map[library.WorkID][]library.Arrival{}
	for _, a := range b.arrivals {
		if a.Fresh && b.onlyInterest == nil {
			fresh[a.WorkID] = append(fresh[a.WorkID], a)
		}
	}
	examples, err := relevance.ExamplesAmong(ctx, db, slices.Collect(maps.Keys(c.owners)), slices.Collect(maps.Keys(fresh)))
	if err != nil {
		return fmt.Errorf("look for the profiles' examples among the news: %w", err)
	}
	for _, e := range examples {
		if cause := exampleCauses[e.Kind]; cause != "" && anyConcerns(fresh[e.WorkID], c.owners[e.ProfileID]) {
			c.intakeOf(e.ProfileID).Passed[e.WorkID] = cause
		}
	}
	return nil
}

func findingOf(hit profile.Hit, work library.WorkID) inbox.Finding {
	return inbox.Finding{ProfileID: hit.Interest.ProfileID, InterestID: hit.Interest.ID, WorkID: work, Reason: inbox.Reason{Explanation: hit.Explanation}}
}

func suggestionOf(v relevance.Verdict, spelling relevance.Spelling) inbox.Finding {
	return inbox.Finding{ProfileID: v.ProfileID, InterestID: v.Nearest.InterestID, WorkID: v.WorkID, Reason: inbox.Suggested(v, spelling)}
}
