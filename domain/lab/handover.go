package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/inbox"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/source/poll"
)

// handOver gives the lab a copy of a profile whose owner is leaving, with all that the lab could see of it.
// The owner keeps the original, as a private profile. All members are locked.
func handOver(ctx context.Context, tx pgx.Tx, s Shared) error {
	// The heir is by preference a member who can sign in, then a follower, an editor, a manager, and last the longest-standing.
	heir, err := postgres.Value[account.UserID](ctx, tx, `
		SELECT m.user_id FROM lab_members m JOIN users u ON u.id = m.user_id WHERE lab_id = $1 AND m.user_id <> $2
		ORDER BY disabled,
		         NOT EXISTS (SELECT FROM profiles WHERE (follows_id, user_id) = ($3, m.user_id)),
		         (m.user_id = ANY ($4)) IS NOT TRUE,
		         NOT manager, joined_at
		LIMIT 1`, s.LabID, s.Owner, s.ProfileID, s.Editors)
	if errors.Is(err, postgres.ErrNotFound) {
		return unshare(ctx, tx, s)
	}
	if err != nil {
		return fmt.Errorf("find who takes over a profile: %w", err)
	}
	into, err := profileOfHeir(ctx, tx, s, heir)
	if err != nil {
		return err
	}
	if err := copyInterests(ctx, tx, s, heir, into); err != nil {
		return fmt.Errorf("hand over a profile: %w", err)
	}
	if err := delivery.HandOverChannels(ctx, tx, s.ProfileID, into); err != nil {
		return err
	}
	if err := postgres.Exec(ctx, tx, `
		WITH owner AS (DELETE FROM profile_editors WHERE shared_id = $1 AND user_id = $3)
		UPDATE shared_profiles SET profile_id = $2 WHERE id = $1`, s.ID, into, heir); err != nil {
		return fmt.Errorf("share the copy of a profile: %w", err)
	}
	copied, err := profile.Get(ctx, tx, heir, into)
	if err != nil {
		return fmt.Errorf("read the copy of a profile: %w", err)
	}
	return delivery.AddLabChange(ctx, tx, heir,
		delivery.LabChange{Kind: delivery.ProfileHandedOver, Lab: s.Lab, Profile: s.Name, ProfileID: into, Paused: copied.Paused})
}

// profileOfHeir brings all followers up to date, and returns the heir's profile. One who did not follow gets a paused one, which emails them nothing.
func profileOfHeir(ctx context.Context, tx pgx.Tx, s Shared, heir account.UserID) (profile.ID, error) {
	followers, err := followersOf(ctx, tx, s.ProfileID)
	if err != nil {
		return 0, err
	}
	for _, f := range followers {
		if err := Relay(ctx, tx, f.ID); err != nil {
			return 0, err
		}
	}
	if at := slices.IndexFunc(followers, func(f follower) bool { return f.UserID == heir }); at >= 0 {
		return followers[at].ID, nil
	}
	id, err := profile.CreateFollower(ctx, tx, heir, s.ProfileID, s.Name, s.Lab)
	if err != nil {
		return 0, err
	}
	return id, profile.SetPaused(ctx, tx, heir, id, true)
}

// copyInterests gives the heir's profile the interests that the lab sees, and has them go on from where the owner's have come.
func copyInterests(ctx context.Context, tx pgx.Tx, s Shared, heir account.UserID, into profile.ID) error {
	const shown = `FROM active_interests i WHERE profile_id = $1 AND ` + isShown
	const isPublic = `NOT EXISTS (SELECT FROM works WHERE id = i.work_id AND owner_id IS NOT NULL)`
	if err := postgres.Exec(ctx, tx, `SELECT pin_works(array_agg(work_id)) `+shown+` AND work_id IS NOT NULL`, s.ProfileID); err != nil {
		return err
	}
	public, err := postgres.Column[profile.InterestID](ctx, tx, `SELECT id `+shown+` AND `+isPublic, s.ProfileID)
	if err != nil {
		return err
	}
	// An identifier that has not been looked up yet stands for a work of the owner's alone, so the heir gives it anew.
	unknown, err := postgres.All[profile.Interest](ctx, tx, `SELECT i.id, kind, value `+shown+` AND NOT `+isPublic, s.ProfileID)
	if err != nil {
		return err
	}
	copies, err := profile.TakeOver(ctx, tx, s.ProfileID, into, public)
	if err != nil {
		return err
	}
	for _, original := range unknown {
		added, err := edit.Add(ctx, tx, heir, into, original.Draft)
		if _, overLimit := invalid.Message(err); overLimit {
			continue // the heir's limits must not keep anyone from leaving
		}
		if err != nil {
			return err
		}
		if err := profile.BackdateCopy(ctx, tx, profile.Copy{Original: original.ID, Copied: added}); err != nil {
			return err
		}
	}
	if err := poll.Copy(ctx, tx, copies); err != nil {
		return err
	}
	if err := profile.CopyVerdicts(ctx, tx, s.Owner, heir, into); err != nil {
		return err
	}
	if err := inbox.RenameInterests(ctx, tx, into, copies); err != nil {
		return err
	}
	return catchUp(ctx, tx, s.Owner, heir, into, copies)
}

// catchUp has the copies matched against all that the owner's matcher has yet to see. The heir's matcher may be ahead of it.
func catchUp(ctx context.Context, tx pgx.Tx, owner, heir account.UserID, into profile.ID, copies []profile.Copy) error {
	followed, err := match.LastMatchedEvent(ctx, tx, owner)
	if err != nil {
		return err
	}
	polled, err := postgres.Column[profile.InterestID](ctx, tx, `
		SELECT id FROM interests JOIN polls ON interest_id = id WHERE profile_id = $1`, into)
	if err != nil {
		return err
	}
	for _, c := range copies {
		if !slices.Contains(polled, c.Copied) {
			continue
		}
		if err := handOverUnmatched(ctx, tx, owner, heir, c, followed); err != nil {
			return fmt.Errorf("pass on what interest %d has just found: %w", c.Original, err)
		}
	}
	return match.CatchUpProfile(ctx, tx, into, followed)
}

// unmatchedSightings is what the poll of @interest has found, and the matcher of @owner, which stands at @followed, has yet to see.
const unmatchedSightings = `
	SELECT s.* FROM sightings s JOIN interests i ON (i.id, i.version) = (s.interest_id, s.version)
	WHERE i.id = @interest AND s.news
	  AND s.work_id IN (SELECT work_id FROM work_events WHERE id > @followed AND owner_id = @owner)
	  AND NOT EXISTS (SELECT FROM reasons WHERE (user_id, work_id, interest_id) = (@owner, s.work_id, i.id))`

// handOverUnmatched makes what a poll has found, and nobody has matched yet, news for the heir.
// It was news for the owner alone, and the copy of the poll has seen it, so it would otherwise never reach the lab.
func handOverUnmatched(ctx context.Context, tx pgx.Tx, owner, heir account.UserID, c profile.Copy, followed library.EventID) error {
	arguments := pgx.NamedArgs{"interest": c.Original, "owner": owner, "followed": followed}
	unmatched, err := postgres.One[struct {
		Count  int
		Public []library.WorkID
	}](ctx, tx, `
		SELECT count(*), array_agg(w.id) FILTER (WHERE w.owner_id IS NULL) AS public
		FROM (`+unmatchedSightings+`) s JOIN works w ON w.id = s.work_id`, arguments)
	if err != nil || unmatched.Count == 0 {
		return err
	}
	// A feed's items, whose keys start with their interest's id, are left out: poll.Copy has the next poll find them again.
	records, err := postgres.All[pageRecord](ctx, tx, `
		WITH s AS (`+unmatchedSightings+`)
		SELECT key, head, sections, refs FROM (`+sightedRecords+`) o WHERE NOT starts_with(key, @interest::bigint || ' ')`, arguments)
	if err != nil {
		return err
	}
	private, err := storeCopies(ctx, tx, heir, records)
	if err != nil {
		return err
	}
	copied, err := profile.GetInterest(ctx, tx, heir, c.Copied)
	if err != nil {
		return err
	}
	if err := poll.AddSightings(ctx, tx, copied, private, true); err != nil {
		return err
	}
	return library.MakeNews(ctx, tx, heir, unmatched.Public)
}

// lockIdentityForHandOver takes the identity lock, which comes before any other, if a member who leaves shares a polled interest.
// Handing that over may copy records and make papers news.
func lockIdentityForHandOver(ctx context.Context, tx pgx.Tx, member account.UserID, id ID) error {
	sharesPoll, err := postgres.Value[bool](ctx, tx, `
		SELECT EXISTS (
			SELECT FROM shared_profiles JOIN interests i USING (profile_id)
			WHERE lab_id = $1 AND user_id = $2 AND (kind = 'url' OR EXISTS (SELECT FROM polls WHERE interest_id = i.id)))`, id, member)
	if err != nil || !sharesPoll {
		return err
	}
	return library.LockIdentity(ctx, tx)
}
