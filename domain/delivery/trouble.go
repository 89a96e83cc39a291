package delivery

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/source"
	"citewatch/domain/task"
)

// TroubleKind says what is not working.
type TroubleKind string

// The kinds. A Trouble's Name is that of the source or the channel, the page's address, or the text of the query.
const (
	SourceFails TroubleKind = "source"
	// PageFails is a watched page that was read before. A PageNeverRead most likely has a mistyped address.
	PageFails       TroubleKind = "page"
	PageNeverRead   TroubleKind = "unread page"
	UnreadableQuery TroubleKind = "query"
	// UnreadableLabQuery is in a lab's profile that the user follows.
	UnreadableLabQuery TroubleKind = "lab query"
	// JobSetAside waits for an admin.
	JobSetAside  TroubleKind = "set aside"
	ChannelFails TroubleKind = "channel"
	ZoteroFails  TroubleKind = "zotero"
	// ZoteroNeedsUser has an Error that says what to do.
	ZoteroNeedsUser TroubleKind = "zotero advice"
)

// A Trouble is something that a user's profiles depend on and that is not working.
type Trouble struct {
	Kind  TroubleKind
	Name  string
	Error string
	Since time.Time
	// Interest is set for a query or a page of the user's own. Profile is set for any query, page or channel.
	Interest profile.InterestID
	Profile  profile.ID
}

// interestsReliedOn are the interests i that bring each user papers: those of their active profiles, and of the ones that they follow.
const interestsReliedOn = `(
	SELECT p.user_id, p.id AS profile_id, p.follows_id IS NOT NULL AS followed, i.id, i.kind, i.value, i.unreadable_since
	FROM profiles p JOIN active_interests i ON i.profile_id = coalesce(p.follows_id, p.id) WHERE NOT p.paused) i`

// troubles lists everyone's, with the columns of a Trouble, its user_id, and the time tell_at from which the user is told.
// A service that may recover by itself is given @patience.
const troubles = sourceTroubles +
	` UNION ALL ` + pollTroubles +
	` UNION ALL ` + pageTroubles +
	` UNION ALL ` + queryTroubles +
	` UNION ALL ` + jobTroubles +
	` UNION ALL ` + zoteroTroubles +
	` UNION ALL ` + channelTroubles

// A failing source concerns everyone who has an interest other than a watched URL, since those look in all sources.
const sourceTroubles = `
	SELECT u.id AS user_id, '` + string(SourceFails) + `' AS kind, s.name, s.error, s.failing_since AS since,
	       s.failing_since + @patience::interval AS tell_at, 0::bigint AS interest, 0::bigint AS profile
	FROM sources s, users u
	WHERE s.failing_since IS NOT NULL AND NOT s.paused
	  AND EXISTS (SELECT FROM ` + interestsReliedOn + ` WHERE i.user_id = u.id AND kind <> 'url')`

// A user's failing polls are one trouble for each service.
const pollTroubles = `
	SELECT i.user_id, '` + string(SourceFails) + `', CASE i.kind WHEN 'keywords' THEN 'PubMed' ELSE 'OpenAlex' END,
	       min(error), min(failing_since), min(failing_since) + @patience::interval, 0, 0
	FROM polls JOIN ` + interestsReliedOn + ` ON i.id = interest_id
	WHERE failing_since IS NOT NULL AND i.kind <> 'url' GROUP BY 1, 3`

// An address that a user watches in several profiles is one trouble, and leads by preference to an interest that they can change.
const pageTroubles = `
	SELECT i.user_id, CASE count(last_success_at) WHEN 0 THEN '` + string(PageNeverRead) + `' ELSE '` + string(PageFails) + `' END, i.value,
	       min(error), min(failing_since), min(failing_since) + @patience::interval,
	       coalesce(min(i.id) FILTER (WHERE NOT followed), 0), min(i.profile_id)
	FROM polls JOIN ` + interestsReliedOn + ` ON i.id = interest_id
	WHERE failing_since IS NOT NULL AND i.kind = 'url' GROUP BY 1, 3`

const queryTroubles = `
	SELECT user_id, CASE WHEN followed THEN '` + string(UnreadableLabQuery) + `' ELSE '` + string(UnreadableQuery) + `' END, value, '',
	       unreadable_since, unreadable_since, CASE WHEN followed THEN 0 ELSE id END, profile_id
	FROM ` + interestsReliedOn + ` WHERE unreadable_since IS NOT NULL`

// A job that is set aside concerns those who may miss papers by it. One for an interest or a Zotero library concerns only its users.
const jobTroubles = `
	SELECT p.user_id, '` + string(JobSetAside) + `', '', '', min(set_aside_at), min(set_aside_at), 0, 0
	FROM job_deaths d, profiles p
	WHERE set_aside_at IS NOT NULL AND NOT p.paused
	  AND queue NOT IN ('` + task.UploadQueue + `', '` + task.MailQueue + `', '` + task.AccountMailQueue + `', '` + task.ChatQueue + `')
	  AND (arguments->'interest_id' IS NULL OR EXISTS (
	       SELECT FROM active_interests WHERE id = (arguments->'interest_id')::bigint AND profile_id = coalesce(p.follows_id, p.id)))
	  AND (queue <> '` + task.ZoteroQueue + `' OR (arguments->'user_id')::bigint = p.user_id)
	GROUP BY p.user_id`

// What only the user can put right in Zotero is told at once, and is not told again as a failure.
const zoteroTroubles = `
	SELECT user_id, '` + string(ZoteroFails) + `', 'Your Zotero library', error, failing_since, failing_since + @patience::interval, 0, 0
	FROM zotero_connections WHERE upload_id IS NOT NULL AND failing_since IS NOT NULL AND error <> advice
	UNION ALL
	SELECT user_id, '` + string(ZoteroNeedsUser) + `', '', advice, advice_since, advice_since, 0, 0
	FROM zotero_connections WHERE advice <> ''`

// A channel that has stopped is told of at once, and any other after an hour of failing.
const channelTroubles = `
	SELECT c.user_id, '` + string(ChannelFails) + `', c.name, o.error, o.failing_since,
	       o.failing_since + CASE WHEN o.stopped THEN interval '0' ELSE interval '1 hour' END, 0, c.profile_id
	FROM chat_outbox o JOIN active_channels c ON c.id = o.channel_id WHERE o.failing_since IS NOT NULL`

// Troubles returns the troubles that a user should be told of.
func Troubles(ctx context.Context, db postgres.DB, user account.UserID) ([]Trouble, error) {
	return postgres.All[Trouble](ctx, db, `
		SELECT kind, name, error, since, interest, profile FROM (`+troubles+`) t WHERE user_id = @user AND tell_at <= now() ORDER BY name, interest`,
		pgx.StrictNamedArgs{"user": user, "patience": source.ReportFailingAfter})
}
