package jobs_test

import (
	"fmt"
	"slices"
	"strings"

	"citewatch/domain/inbox"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/profile/upload"
	"citewatch/domain/relevance"
	"citewatch/jobs/index"
)

// Each step does one thing to both the installation and the model.

var (
	modelTopics   = []string{"otter", "heron", "limpet", "urchin"}
	modelAuthors  = []string{"Ida Mörk", "Rowan Vale", "Bo Tarn"}
	modelClassics = []string{"10.5555/classic.1", "10.5555/classic.2"}
)

func pick[T any](r *run, from []T) T { return from[r.random.IntN(len(from))] }

func (r *run) steps() []func() {
	return slices.Concat(
		slices.Repeat([]func(){r.importPapers, r.addInterest, r.mark}, 4),
		slices.Repeat([]func(){r.editInterest, r.removeInterest, r.restoreInterest, r.addReferences, r.unmark, r.digest, r.follow}, 2),
		[]func(){r.pause, r.rate, r.knew, r.addSeed, r.upload, r.mergeVersion, r.hastyDigest, r.replaceProfile},
		[]func(){r.editShared, r.leaveAndReturn, r.recommend, r.post})
}

// newRecord returns a record of a paper under a DOI and a title that no other has.
func (r *run) newRecord(p *modelPaper) paper.Record {
	r.records++
	title := strings.Join(p.topics, " and ") + " in"
	for range 4 {
		title += fmt.Sprintf(" %c%c%c%c%c", 'b'+r.random.IntN(24), 'a'+r.random.IntN(26), 'a'+r.random.IntN(26), 'a'+r.random.IntN(26), 'q')
	}
	p.titles, p.dois = append(p.titles, title), append(p.dois, fmt.Sprint("10.5555/model.", r.records))
	return r.recordOf(p)
}

func (r *run) recordOf(p *modelPaper) paper.Record {
	return paper.Record{Title: p.titles[0], DOI: p.dois[0], Authors: []string{p.author}, Venue: "Invented Letters", Date: "2031", References: cites(p.cites...)}
}

func (r *run) bring(p *modelPaper) {
	record := r.newRecord(p)
	if r.random.IntN(5) == 0 {
		r.History(record)
	} else {
		r.News(record)
		p.arrived = r.now
	}
	r.say("%s comes, by %s, citing %v, as news at %d", p.titles[0], p.author, p.cites, p.arrived)
	r.papers, p.unmatched = append(r.papers, p), true
}

func (r *run) importPapers() {
	for range 1 + r.random.IntN(2) {
		p := &modelPaper{topics: slices.Compact([]string{pick(r, modelTopics), pick(r, modelTopics)}), author: pick(r, modelAuthors)}
		if r.random.IntN(4) == 0 {
			p.cites = []string{pick(r, modelClassics)}
		}
		r.bring(p)
	}
}

// somePaper is usually a recent one, which may still be waiting.
func (r *run) somePaper() *modelPaper {
	return pick(r, r.papers[max(0, len(r.papers)-pick(r, []int{4, 8, len(r.papers)})):])
}

func (r *run) work(p *modelPaper) library.WorkID { return r.WorkOf(library.Public, p.dois[0]) }

func (r *run) addReferences() {
	p := r.somePaper()
	p.cites = append(p.cites, pick(r, modelClassics))
	r.say("%s gains references: %v", p.titles[0], p.cites)
	r.History(r.recordOf(p))
	r.grew(p)
}

// mergeVersion brings another version of a paper, and has an admin merge the two:
// after both are matched, before either is, or in a race with the matchers.
func (r *run) mergeVersion() {
	switch r.random.IntN(3) {
	case 0:
		first := r.somePaper()
		second := r.bringVersionOf(first)
		r.awaitMatchers()
		r.mergeEitherWay(first, second)
	case 1:
		r.whileMatchersWait(func() {
			r.importPapers()
			first := r.papers[len(r.papers)-1]
			r.mergeEitherWay(first, r.bringVersionOf(first))
		})
	default:
		first := r.somePaper()
		r.mergeEitherWay(first, r.bringVersionOf(first))
	}
}

func (r *run) bringVersionOf(p *modelPaper) *modelPaper {
	version := &modelPaper{topics: p.topics, author: p.author}
	r.bring(version)
	r.noteHits()
	return version
}

func (r *run) mergeEitherWay(kept, lost *modelPaper) {
	if r.random.IntN(2) == 0 {
		kept, lost = lost, kept
	}
	r.say("%s is merged into %s", lost.titles[0], kept.titles[0])
	_, err := library.Merge(r.t.Context(), r.Pool, r.work(kept), r.work(lost))
	r.Must(err)
	r.merge(kept, lost)
}

// whileMatchersWait holds the locks of an installation's two shares, and checks that this did keep their matchers still.
func (r *run) whileMatchersWait(do func()) {
	ctx := r.t.Context()
	cursors := func() []library.EventID {
		cursors, err := postgres.Column[library.EventID](ctx, r.Pool, `SELECT last_event_id FROM shares WHERE modulus > 1 ORDER BY id`)
		r.Must(err)
		return cursors
	}
	r.Must(postgres.Alone(ctx, r.Pool, "share 1", func() error {
		return postgres.Alone(ctx, r.Pool, "share 2", func() error {
			r.say("the matchers wait")
			before := cursors()
			do()
			if !slices.Equal(cursors(), before) {
				r.t.Error("the matchers went on")
			}
			return nil
		})
	}))
}

// upload has a user bring a paper with words and pages that the public record lacks, which must change nothing for the others.
func (r *run) upload() {
	u, p := pick(r, r.users), r.somePaper()
	r.say("%s uploads %s", u.Email, p.titles[0])
	entry := fmt.Sprintf("@article{k, title={%s}, doi={%s}, pages={1--9}, abstract={On %s.}}", p.titles[0], p.dois[0], strings.Join(modelTopics, ", "))
	id, err := upload.Start(r.t.Context(), r.Pool, u.ID, upload.Read, []upload.File{{Name: "mine.bib", Content: strings.NewReader(entry)}})
	r.Must(err)
	r.Must(index.Upload(r.t.Context(), r.Pool, id))
	u.of(p).imported, u.of(p).read = true, true
}

// anyProfile may return one that follows the lab's.
func (r *run) anyProfile() (*modelUser, *modelProfile) {
	u := pick(r, r.users)
	return u, pick(r, u.profiles)
}

// someProfile returns one with its owner.
func (r *run) someProfile() (*modelUser, *modelProfile) {
	u, p := r.anyProfile()
	if p.follows != nil {
		return r.ownerOf(p.follows), p.follows
	}
	return u, p
}

func (r *run) someDraft(kind profile.Kind) (profile.Draft, modelVersion) {
	value := pick(r, map[profile.Kind][]string{profile.Keywords: modelTopics, profile.Author: modelAuthors, profile.Citation: modelClassics}[kind])
	draft, err := profile.ParseDraft(kind, value)
	r.Must(err)
	return draft, modelVersion{kind: kind, value: value, since: r.now}
}

func (p *modelProfile) hasSame(v modelVersion, seed *modelPaper) bool {
	return slices.ContainsFunc(p.interests, func(i *modelInterest) bool { return i.active() && i.last().value == v.value && i.seed == seed })
}

func (r *run) add(u *modelUser, p *modelProfile, draft profile.Draft, v modelVersion, seed *modelPaper) {
	id, err := edit.Add(r.t.Context(), r.Pool, u.ID, p.id, draft)
	r.Must(err)
	r.say("%s adds %s %q to %d as %d", u.Email, v.kind, draft.Value, p.id, id)
	r.added(p, id, v, seed)
}

func (r *run) added(p *modelProfile, id profile.InterestID, v modelVersion, seed *modelPaper) {
	if !p.hasSame(v, seed) {
		p.interests = append(p.interests, &modelInterest{id: id, versions: []modelVersion{v}, seed: seed})
		r.changed(p)
	}
}

func (r *run) addInterest() {
	u, p := r.someProfile()
	draft, v := r.someDraft(pick(r, []profile.Kind{profile.Keywords, profile.Keywords, profile.Author, profile.Citation}))
	r.add(u, p, draft, v, nil)
}

func (r *run) addSeed() {
	if u, p := r.someProfile(); u.learns {
		seed := r.somePaper()
		r.add(u, p, profile.Draft{Kind: profile.Seed, Value: "doi:" + seed.dois[0]}, modelVersion{kind: profile.Seed, since: r.now}, seed)
	}
}

// someInterest returns one that is active or removed, or nil if the profile that it picks has none.
func (r *run) someInterest(active bool) (*modelUser, *modelProfile, *modelInterest) {
	u, p := r.someProfile()
	those := slices.DeleteFunc(slices.Clone(p.interests), func(i *modelInterest) bool { return i.active() != active })
	if len(those) == 0 {
		return u, p, nil
	}
	return u, p, pick(r, those)
}

// refusedAsSame checks that a change is refused if, and only if, the profile has such an interest already.
func (r *run) refusedAsSame(err error, same bool) bool {
	if _, refused := invalid.Message(err); !same || !refused {
		r.Must(err)
		if same {
			r.t.Fatal("a profile took the same interest twice")
		}
	}
	return same
}

func (r *run) editInterest() {
	u, p, i := r.someInterest(true)
	if i == nil || i.seed != nil {
		return
	}
	draft, v := r.someDraft(i.last().kind)
	r.say("%s edits %d to %q", u.Email, i.id, v.value)
	err := edit.Update(r.t.Context(), r.Pool, nil, u.ID, i.id, draft)
	if unchanged := v.value == i.last().value; !r.refusedAsSame(err, !unchanged && p.hasSame(v, nil)) && !unchanged {
		i.last().until = r.now
		i.versions = append(i.versions, v)
		r.changed(p)
	}
}

func (r *run) removeInterest() {
	u, p, i := r.someInterest(true)
	if i == nil {
		return
	}
	if i.seed != nil {
		r.awaitMatchers()
	}
	r.say("%s removes %d", u.Email, i.id)
	interest, err := profile.GetInterest(r.t.Context(), r.Pool, u.ID, i.id)
	r.Must(err)
	r.Must(edit.Remove(r.t.Context(), r.Pool, u.ID, interest))
	i.last().until = r.now
	r.changed(p)
}

func (r *run) restoreInterest() {
	u, p, i := r.someInterest(false)
	if i == nil {
		return
	}
	r.say("%s restores %d", u.Email, i.id)
	if r.refusedAsSame(edit.Restore(r.t.Context(), r.Pool, u.ID, i.id), p.hasSame(*i.last(), i.seed)) {
		return
	}
	i.last().until = 0
	r.changed(p)
	for reached := range r.reachedBy(p) {
		reached.catchingUp = true
		for _, h := range reached.papers {
			h.passedOver = false
		}
	}
}

func (r *run) newProfile(u *modelUser) *modelProfile {
	r.records++
	return &modelProfile{id: r.Profile(u.User, profile.Document{Name: fmt.Sprint("Profile ", r.records)}), claims: map[*modelPaper]*claim{}}
}

func (r *run) replaceProfile() {
	u, p := r.someProfile()
	if r.random.IntN(2) == 0 {
		return
	}
	if u.learns {
		r.awaitMatchers()
	}
	r.say("%s deletes profile %d", u.Email, p.id)
	wasShared := p.shared != 0
	if wasShared {
		r.unshare(u, p)
	}
	r.Must(edit.DeleteProfile(r.t.Context(), r.Pool, u.ID, p.id))
	if *p = *r.newProfile(u); wasShared {
		r.share(u, p)
	}
}

func (r *run) pause() {
	u, p := r.anyProfile()
	r.awaitMatchers()
	p.paused = !p.paused
	r.say("%s sets profile %d paused: %v", u.Email, p.id, p.paused)
	r.Must(profile.SetPaused(r.t.Context(), r.Pool, u.ID, p.id, p.paused))
}

func (r *run) setMark(u *modelUser, p *modelPaper, mark inbox.Mark, on bool) {
	r.say("%s sets %s on %s: %v", u.Email, mark, p.titles[0], on)
	_, _, err := inbox.SetMarks(r.t.Context(), r.Pool, u.ID, []library.WorkID{r.work(p)}, mark, on)
	r.Must(err)
	if mark == inbox.Read {
		u.of(p).read = on
	} else {
		u.of(p).dismissed = on
	}
}

func (r *run) mark() {
	if r.random.IntN(3) == 0 {
		r.awaitMatchers()
	}
	r.setMark(pick(r, r.users), r.somePaper(), pick(r, []inbox.Mark{inbox.Dismissed, inbox.Read}), true)
}

func (r *run) unmark() {
	u := pick(r, r.users)
	for _, p := range slices.Backward(r.papers) {
		if h := u.of(p); h.dismissed || h.read && !h.imported {
			r.awaitMatchers()
			r.setMark(u, p, inbox.Dismissed, false)
			r.setMark(u, p, inbox.Read, false)
			return
		}
	}
}

func (r *run) knew() {
	u, p := pick(r, r.users), r.somePaper()
	r.say("%s knew %s", u.Email, p.titles[0])
	_, err := inbox.JudgeNovelty(r.t.Context(), r.Pool, u.ID, r.work(p), true)
	r.Must(err)
	u.of(p).knew = true
}

// rate answers the alert that the paper has, which then needs no email. No rating hides a later hit.
func (r *run) rate() {
	u, p := r.anyProfile()
	rating, rated := relevance.NotForMe, r.somePaper()
	if u.learns {
		rating = pick(r, relevance.Ratings)
	}
	r.say("%s rates %s in %d: %s", u.Email, rated.titles[0], p.id, rating)
	r.Must(relevance.Rate(r.t.Context(), r.Pool, u.ID, p.id, r.work(rated), rating))
	mayHaveAlert := u.of(rated).recommended || slices.ContainsFunc(u.profiles, func(p *modelProfile) bool { return u.mayList(p, rated) || p.claims[rated] != nil })
	h := u.of(rated)
	h.rated, h.excused = true, h.excused || mayHaveAlert
}
