package profile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/person"
	"citewatch/domain/postgres"
)

// A Verdict is a user's word on whether a work is by the person whom they follow under a name.
type Verdict string

// The verdicts.
const (
	Undecided Verdict = ""
	Theirs    Verdict = "yes"
	NotTheirs Verdict = "no"
)

// FollowsName reports whether the draft is about a person who is known by name alone, and so may have namesakes.
func (d Draft) FollowsName() bool { return d.Kind.AboutPerson() && d.AuthorID() == "" }

// An Attribution says whose a work is that bears a followed name.
type Attribution struct {
	WorkID library.WorkID
	person.Trace
	Verdict    Verdict
	Authorship person.Authorship
}

// Verdicts returns what the user has said of the works under a name.
func Verdicts(ctx context.Context, db postgres.DB, user account.UserID, name string) (map[library.WorkID]Verdict, error) {
	verdicts, err := postgres.Value[map[library.WorkID]Verdict](ctx, db, `
		SELECT coalesce(json_object_agg(work_id, CASE WHEN theirs THEN $3::text ELSE $4::text END), '{}')
		FROM author_verdicts WHERE user_id = $1 AND name = $2`, user, paper.ParsePerson(name).Key(), Theirs, NotTheirs)
	if err != nil {
		return nil, fmt.Errorf("read what was said of the name: %w", err)
	}
	return verdicts, nil
}

// Attribute judges works under a name by what the user has said of these and others. It keeps their order.
func Attribute(ctx context.Context, db postgres.DB, user account.UserID, name string, works []library.WorkID) ([]Attribution, error) {
	verdicts, err := Verdicts(ctx, db, user, name)
	if err != nil {
		return nil, err
	}
	traces, err := tracesOf(ctx, db, user, name, slices.AppendSeq(slices.Clone(works), maps.Keys(verdicts)))
	if err != nil {
		return nil, err
	}
	said := map[Verdict][]person.Trace{}
	for work, verdict := range verdicts {
		said[verdict] = append(said[verdict], traces[work])
	}
	attributions := make([]Attribution, len(works))
	for i, work := range works {
		a := Attribution{WorkID: work, Trace: traces[work], Verdict: verdicts[work]}
		switch a.Verdict {
		case Theirs:
			a.Authorship = person.Theirs
		case NotTheirs:
			a.Authorship = person.Namesakes
		case Undecided:
			a.Authorship = person.Judge(a.Trace, said[Theirs], said[NotTheirs])
		}
		attributions[i] = a
	}
	return attributions, nil
}

func tracesOf(ctx context.Context, db postgres.DB, user account.UserID, name string, works []library.WorkID) (map[library.WorkID]person.Trace, error) {
	heads, err := library.Heads(ctx, db, user, works)
	if err != nil {
		return nil, err
	}
	var stems []string
	for _, head := range heads {
		stems = append(stems, person.Stems(head)...)
	}
	common, err := library.CommonStems(ctx, db, stems)
	followed, traces := person.ParseName(name), make(map[library.WorkID]person.Trace, len(heads))
	for work, head := range heads {
		traces[work] = followed.TraceOf(head, func(stem string) bool { return common[stem] })
	}
	return traces, err
}

// SetVerdicts records, or for Undecided takes back, what a user says of works under a name. It is a step of the
// package edit, and returns the interests that follow the name.
func SetVerdicts(ctx context.Context, tx pgx.Tx, user account.UserID, name string, verdicts map[library.WorkID]Verdict) ([]Interest, error) {
	key := paper.ParsePerson(name).Key()
	if err := postgres.Exec(ctx, tx, `
		WITH said AS (SELECT key::bigint AS work_id, value AS verdict FROM json_each_text($3)),
		withdrawn AS (DELETE FROM author_verdicts WHERE user_id = $1 AND name = $2 AND work_id IN (SELECT work_id FROM said WHERE verdict = ''))
		INSERT INTO author_verdicts AS v (user_id, name, work_id, theirs) SELECT $1, $2, work_id, verdict = $4 FROM said WHERE verdict <> ''
		ON CONFLICT (user_id, name, work_id) DO UPDATE SET theirs = excluded.theirs, decided_at = excluded.decided_at WHERE v.theirs <> excluded.theirs`,
		user, key, verdicts, Theirs); err != nil {
		return nil, fmt.Errorf("record whose papers they are: %w", err)
	}
	followers, err := postgres.All[Interest](ctx, tx, selectActive+`user_id = $1 AND kind IN ($2, $3) ORDER BY id`, user, Author, Citers)
	if err != nil {
		return nil, fmt.Errorf("find the interests that follow the name: %w", err)
	}
	followers = slices.DeleteFunc(followers, func(i Interest) bool { return paper.ParsePerson(i.Value).Key() != key })
	for _, i := range followers {
		if err := bumpRevision(ctx, tx, user, i.ProfileID); err != nil {
			return nil, err
		}
	}
	return followers, nil
}

// A nameHit is a hit on a name. It holds only if the work that bears the name is by the person who is meant, and not by a namesake.
type nameHit struct {
	Hit
	work library.WorkID
}

// withoutNamesakes keeps the hits that are not a namesake's, with the name as the work prints it. It marks the doubtful ones, and puts them last.
func withoutNamesakes(ctx context.Context, db postgres.DB, nameHits []nameHit) (hits []Hit, err error) {
	type follower struct {
		user account.UserID
		name string
	}
	works := map[follower][]library.WorkID{}
	for _, c := range nameHits {
		f := follower{c.Interest.UserID, c.Interest.Value}
		works[f] = append(works[f], c.work)
	}
	attributions := map[follower][]Attribution{}
	for f, own := range works {
		if attributions[f], err = Attribute(ctx, db, f.user, f.name, own); err != nil {
			return nil, err
		}
	}
	var doubtful []Hit
	for _, c := range nameHits {
		f := follower{c.Interest.UserID, c.Interest.Value}
		a := attributions[f][0] // they are in the order of that follower's nameHits
		attributions[f] = attributions[f][1:]
		c.Explanation.Author = cmp.Or(a.Printed, f.name)
		c.Explanation.Name = f.name
		c.Explanation.Doubtful = a.Authorship == person.Doubtful
		switch a.Authorship {
		case person.Theirs:
			hits = append(hits, c.Hit)
		case person.Doubtful:
			doubtful = append(doubtful, c.Hit)
		case person.Namesakes:
		}
	}
	return append(hits, doubtful...), nil
}

// GroupByPerson returns the groups of works that are likely by one person each. Works with different verdicts are never in one.
func GroupByPerson(attributions []Attribution) (groups [][]Attribution) {
	traces := make([]person.Trace, len(attributions))
	for i, a := range attributions {
		traces[i] = a.Trace
	}
	for _, places := range person.Groups(traces) {
		byVerdict := map[Verdict][]Attribution{}
		for _, place := range places {
			a := attributions[place]
			byVerdict[a.Verdict] = append(byVerdict[a.Verdict], a)
		}
		for _, verdict := range slices.Sorted(maps.Keys(byVerdict)) {
			groups = append(groups, byVerdict[verdict])
		}
	}
	return groups
}

// HasJudgedName reports whether a user has said of any work whether it is by the person whom they follow under a name.
func HasJudgedName(ctx context.Context, db postgres.DB, user account.UserID, name string) (bool, error) {
	return postgres.Value[bool](ctx, db, `
		SELECT EXISTS (SELECT FROM author_verdicts WHERE user_id = $1 AND name = $2)`, user, paper.ParsePerson(name).Key())
}
