package jobs_test

import (
	"cmp"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/profile"
)

// This file states the promises for a small world of invented papers, with no database. Where the product is free to
// go either way, as when a click races the matcher, the model says what must happen and what may, and no more.

type moment int

// A modelPaper is a work. Its records share their topics and author, so it only ever gains.
type modelPaper struct {
	titles, dois []string
	topics       []string
	author       string
	cites        []string
	// arrived is 0 for history.
	arrived moment
	// unmatched is set from a change until the matchers are known to have seen it.
	unmatched bool
	// mergedUnmatched is set if it merged before the matchers were known to have seen both papers.
	mergedUnmatched bool
	// arrivedLast is the latest arrival among the papers that have merged into it. It may have been matched by that before it merged.
	arrivedLast moment
}

type modelVersion struct {
	kind         profile.Kind
	value        string
	since, until moment // until is 0 while it holds
}

func (v modelVersion) matches(p *modelPaper) bool {
	switch v.kind {
	case profile.Keywords:
		return slices.Contains(p.topics, v.value)
	case profile.Author:
		return p.author == v.value
	case profile.Citation:
		return slices.Contains(p.cites, v.value)
	}
	return false
}

func (v modelVersion) heldAt(t moment) bool { return v.since <= t && (v.until == 0 || t < v.until) }

type modelInterest struct {
	id       profile.InterestID
	versions []modelVersion
	seed     *modelPaper
}

func (i *modelInterest) last() *modelVersion { return &i.versions[len(i.versions)-1] }
func (i *modelInterest) active() bool        { return i.last().until == 0 }

// A claim is what one profile has on one paper.
type claim struct {
	// whilePaused is set if the paper first hit the profile while that was paused.
	whilePaused bool
	// listed is set if it must be in the profile's list.
	listed bool
	// forgotten is set if it was not listed when the profile passed to another owner, who may know nothing of it.
	forgotten bool
	// byLostArrival is set if the paper merged before it was matched, and hits only by the later of the two arrivals.
	// A merged work keeps the earlier one, so whether this claim is listed depends on whether the matcher came first.
	byLostArrival bool
}

type modelProfile struct {
	id        profile.ID
	paused    bool
	interests []*modelInterest
	// claims has the papers that hit an interest as it was when they arrived.
	claims map[*modelPaper]*claim

	// shared is set for a profile that the lab has, and follows for one that stands for it and has no interests of its own.
	shared  profile.SharedID
	follows *modelProfile
	// since is when its user began to follow. A paper that arrived before then may come, but need not.
	since moment
	// posted has the papers that its channel has been sent, if it has one.
	posted map[*modelPaper]bool
}

// goesBy returns the interests that find its papers.
func (p *modelProfile) goesBy() []*modelInterest { return cmp.Or(p.follows, p).interests }

// wants reports whether a paper satisfies one of the profile's interests as they are now.
func (p *modelProfile) wants(paper *modelPaper) bool {
	return slices.ContainsFunc(p.goesBy(), func(i *modelInterest) bool { return i.active() && i.last().matches(paper) })
}

// changed applies a change to the interests: what the profile still wants stays, or comes back, and the rest goes.
func (p *modelProfile) changed() {
	for paper, c := range p.claims {
		c.listed = p.wants(paper)
	}
}

// A history is what one user has done with one paper, and it with them.
type history struct {
	sent, dismissed, read, knew, imported, rated bool
	// recommended is set if a colleague has put it in their inbox.
	recommended bool
	// excused is set if the user had the paper at a time when it could have been passed over for that.
	excused bool
	// passedOver is set if it surely was, or came only to paused profiles. Only a new reason can then send it.
	passedOver bool
}

type modelUser struct {
	account.User
	// learns is set for a user who has seeds and likes papers, and so gets suggestions that the model does not foresee.
	learns   bool
	profiles []*modelProfile
	papers   map[*modelPaper]*history
	// catchingUp is set from the restoring of an interest until the matchers are known to have seen to it.
	catchingUp bool
}

func (u *modelUser) of(p *modelPaper) *history {
	if u.papers[p] == nil {
		u.papers[p] = &history{}
	}
	return u.papers[p]
}

func (u *modelUser) has(paper *modelPaper) bool {
	h := u.of(paper)
	return h.dismissed || h.read || h.knew || h.imported || slices.ContainsFunc(u.profiles, func(p *modelProfile) bool {
		return slices.ContainsFunc(p.interests, func(i *modelInterest) bool { return i.active() && i.seed == paper })
	})
}

// mustList is "every hit is delivered" and "nothing vanishes".
func (u *modelUser) mustList(p *modelProfile, paper *modelPaper) bool {
	c := p.claims[paper]
	return c != nil && c.listed && !c.forgotten && !c.byLostArrival && paper.arrived > p.since
}

// mayList is "news belongs to an arrival". What was sent stays, and an upload may add words that only its owner sees.
func (u *modelUser) mayList(p *modelProfile, paper *modelPaper) bool {
	h := u.of(paper)
	byLastArrival := paper.mergedUnmatched && slices.ContainsFunc(p.goesBy(), func(i *modelInterest) bool {
		return i.active() && i.last().heldAt(paper.arrivedLast) && i.last().matches(paper)
	})
	return paper.arrived != 0 && (u.learns || h.sent || h.imported || byLastArrival || p.claims[paper] != nil && p.wants(paper))
}

func (u *modelUser) mustMail(paper *modelPaper) bool {
	h := u.of(paper)
	return !h.sent && !h.excused && !u.has(paper) && (h.recommended || slices.ContainsFunc(u.profiles, func(p *modelProfile) bool {
		return u.mustList(p, paper) && !p.paused && !p.claims[paper].whilePaused
	}))
}

// mayMail is "nothing comes twice".
func (u *modelUser) mayMail(paper *modelPaper) bool {
	h := u.of(paper)
	return !h.sent && !u.has(paper) && (u.learns || !h.passedOver) &&
		(h.recommended || slices.ContainsFunc(u.profiles, func(p *modelProfile) bool { return !p.paused && u.mayList(p, paper) }))
}

type model struct {
	now    moment
	users  []*modelUser
	papers []*modelPaper
}

// changed is called after any change to a profile's interests, which its followers share.
func (m *model) changed(p *modelProfile) {
	for _, affected := range m.reachedBy(p) {
		affected.changed()
	}
}

// reachedBy returns a profile and those that follow it, with their users.
func (m *model) reachedBy(p *modelProfile) map[*modelUser]*modelProfile {
	reached := map[*modelUser]*modelProfile{}
	for _, u := range m.users {
		if at := slices.IndexFunc(u.profiles, func(own *modelProfile) bool { return own == p || own.follows == p }); at >= 0 {
			reached[u] = u.profiles[at]
		}
	}
	return reached
}

// noteHits is called after every step.
func (m *model) noteHits() {
	for _, u := range m.users {
		for _, paper := range m.papers {
			hitBefore := slices.ContainsFunc(u.profiles, func(p *modelProfile) bool { return p.claims[paper] != nil })
			var paused, active bool
			for _, p := range u.profiles {
				if first := p.noteHit(paper); first {
					paused, active = paused || p.paused, active || !p.paused
				}
			}
			if h := u.of(paper); active {
				h.passedOver = false
			} else if paused && !hitBefore && paper.arrived == m.now {
				h.passedOver = true
			}
		}
	}
}

func (p *modelProfile) noteHit(paper *modelPaper) (first bool) {
	for _, i := range p.goesBy() {
		for _, v := range i.versions {
			if paper.arrived == 0 || !v.heldAt(paper.arrived) || !v.matches(paper) {
				continue
			}
			if p.claims[paper] == nil {
				first, p.claims[paper] = true, &claim{whilePaused: p.paused}
			}
			p.claims[paper].listed = p.claims[paper].listed || v.until == 0
			p.claims[paper].byLostArrival = false
		}
	}
	return first
}

// grew is called when a paper gains something, which may be a new reason for anyone.
func (m *model) grew(paper *modelPaper) {
	paper.unmatched = true
	for _, u := range m.users {
		u.of(paper).passedOver = false
	}
}

// matched is called once the matchers have caught up. They may have found a paper at any time since it changed.
func (m *model) matched() {
	for _, u := range m.users {
		for _, paper := range m.papers {
			h := u.of(paper)
			h.excused = h.excused || u.has(paper) && (paper.unmatched || u.catchingUp)
		}
		u.catchingUp = false
	}
	for _, paper := range m.papers {
		paper.unmatched = false
	}
}

// turnTaken is called after a digest, or a turn for one with nothing to say.
func (m *model) turnTaken(u *modelUser) {
	for _, paper := range m.papers {
		if h := u.of(paper); u.has(paper) {
			settled := !paper.unmatched && !u.catchingUp
			h.excused = true
			h.passedOver = h.passedOver || settled && slices.ContainsFunc(u.profiles, func(p *modelProfile) bool { return u.mustList(p, paper) })
		}
	}
}

func (m *model) merge(kept, lost *modelPaper) {
	kept.titles, kept.dois, kept.cites = append(kept.titles, lost.titles...), append(kept.dois, lost.dois...), append(kept.cites, lost.cites...)
	unmatched := kept.unmatched || lost.unmatched || slices.ContainsFunc(m.users, func(u *modelUser) bool { return u.catchingUp })
	kept.mergedUnmatched = kept.mergedUnmatched || lost.mergedUnmatched || unmatched
	kept.arrivedLast = max(kept.arrivedLast, lost.arrivedLast, kept.arrived, lost.arrived)
	if kept.arrived == 0 || lost.arrived != 0 && lost.arrived < kept.arrived {
		kept.arrived = lost.arrived
	}
	for _, u := range m.users {
		a, b := u.of(kept), u.of(lost)
		*a = history{sent: a.sent || b.sent, dismissed: a.dismissed || b.dismissed, read: a.read || b.read, knew: a.knew || b.knew,
			imported: a.imported || b.imported, rated: a.rated || b.rated, recommended: a.recommended || b.recommended,
			excused: a.excused || b.excused || a.rated || b.rated}
		for _, p := range u.profiles {
			p.merge(kept, lost)
			if c := p.claims[kept]; c != nil && kept.mergedUnmatched {
				c.byLostArrival = true // noteHit clears it again for a hit by the earlier arrival
			}
		}
	}
	m.papers = slices.DeleteFunc(m.papers, func(p *modelPaper) bool { return p == lost })
	m.grew(kept)
}

func (p *modelProfile) merge(kept, lost *modelPaper) {
	if a, b := p.claims[kept], p.claims[lost]; a == nil && b != nil {
		p.claims[kept] = b
	} else if b != nil {
		*a = claim{whilePaused: a.whilePaused || b.whilePaused, listed: a.listed || b.listed, forgotten: a.forgotten || b.forgotten}
	}
	delete(p.claims, lost)
	if p.posted[lost] {
		p.posted[kept] = true
	}
	// Of two seeds that become the same, the older stays.
	seeded := false
	p.interests = slices.DeleteFunc(p.interests, func(i *modelInterest) bool {
		if i.seed == lost {
			i.seed = kept
		}
		isTwin := i.seed == kept && i.active() && seeded
		seeded = seeded || i.seed == kept && i.active()
		return isTwin
	})
}
