package citereport

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/person"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/query"
	"citewatch/domain/search"
	"citewatch/domain/text"
)

const (
	// Examined is how many of the newest papers under the user's name are judged.
	Examined = 200
	// comparedWith is how many of the user's own papers, and of those that they have disowned, each is compared with.
	comparedWith = 150
	// mostNames is how many people may be taken for the user, where several are on the same number of papers.
	mostNames = 3
)

// OwnNames returns the name that is on most of the papers that are tracked one by one, if it is on at least half.
// Among such names the one in the user's email address goes first. Otherwise those that tie are all returned.
func (s Subject) OwnNames() []string {
	names, bylines := paper.Names{}, [][]*paper.Author{}
	for _, p := range s.Papers {
		if s.named[p.WorkID] && len(p.Authors) > 0 {
			bylines = append(bylines, names.Read(p.Authors))
		}
	}
	people, ranking := peopleAmong(slices.Concat(bylines...)), ranking[personKey]{}
	for _, byline := range bylines {
		on := &citingPaper{}
		for _, author := range byline {
			if key, ok := people[author]; ok && !paper.IsGroup(author.Printed) {
				ranking.add(key, author.Printed, on, 0)
			}
		}
	}
	// A name must be on half the papers. One paper is enough only if the user has imported it as their own.
	needed := max((len(bylines)+1)/2, 2-oneIf(s.Own))
	recurring := slices.DeleteFunc(ranking.top(len(ranking)), func(c Citer) bool { return c.Papers < needed })
	if at := slices.IndexFunc(recurring, func(c Citer) bool { return isInAddress(c.Name, s.user.Email) }); at >= 0 {
		return []string{recurring[at].Name}
	}
	var own []string
	for _, c := range recurring[:min(len(recurring), mostNames)] {
		if c.Papers == recurring[0].Papers {
			own = append(own, c.Name)
		}
	}
	return own
}

// isInAddress reports whether an email address has a name's surname. A short one must be a word of its own, since "li" is also in "alice".
func isInAddress(name, email string) bool {
	const shortest = 4
	mailbox, _, _ := strings.Cut(email, "@")
	words, surname := text.Words(mailbox), paper.ParseName(name).Surname
	return slices.Contains(words, surname) || len(surname) >= shortest && strings.Contains(strings.Join(words, ""), surname)
}

// A Proposal is a paper that may be the user's, and is not in the report.
type Proposal struct {
	WorkID library.WorkID
	// Printed is the user's name as the paper has it, and Coauthors are those of its authors who are on the user's papers too.
	Printed   string
	Coauthors []string
	// Likely is set if more than the name fits: co-authors, the subject or the institution.
	Likely bool
}

// Proposals are what a user is asked about.
type Proposals struct {
	Names []string
	// Open has the likely ones first, and otherwise the newest.
	Open []Proposal
	// Unexamined counts the older papers under the names, which come up as those before them are answered.
	Unexamined int
	Answers    []profile.OwnAnswer
}

// Works returns those of the open proposals.
func (p Proposals) Works() []library.WorkID {
	works := make([]library.WorkID, len(p.Open))
	for i, proposal := range p.Open {
		works[i] = proposal.WorkID
	}
	return works
}

// Likely counts the open proposals that are.
func (p Proposals) Likely() (count int) {
	for _, proposal := range p.Open {
		count += oneIf(proposal.Likely)
	}
	return count
}

// Proposals finds the papers under the user's name that the profile does not track, and of
// which they have not said that they are another's.
func (s Subject) Proposals(ctx context.Context, db postgres.DB) (p Proposals, err error) {
	if p.Answers, err = profile.OwnAnswers(ctx, db, s.user.ID); err != nil {
		return p, err
	}
	// A yes that this profile does not track is asked again, or the paper would be missing from the report for good.
	p.Answers = slices.DeleteFunc(p.Answers, func(a profile.OwnAnswer) bool { return a.Mine && !s.named[a.WorkID] })
	p.Names = s.OwnNames()
	if len(p.Names) == 0 {
		return p, nil
	}
	found, err := papersUnderNames(ctx, db, s.user.ID, p.Names)
	if err != nil {
		return p, fmt.Errorf("find the papers under the user's name: %w", err)
	}
	settled := map[library.WorkID]bool{}
	var own, disowned []library.WorkID
	for _, work := range s.works() {
		settled[work] = true
		if s.named[work] && len(own) < comparedWith {
			own = append(own, work)
		}
	}
	for _, a := range p.Answers {
		settled[a.WorkID] = true
		if !a.Mine && len(disowned) < comparedWith {
			disowned = append(disowned, a.WorkID)
		}
	}
	found = slices.DeleteFunc(found, func(work library.WorkID) bool { return settled[work] })
	p.Unexamined = max(0, len(found)-Examined)
	if len(found) > 0 {
		p.Open, err = s.judge(ctx, db, p.Names, found[:len(found)-p.Unexamined], own, disowned)
	}
	return p, err
}

// papersUnderNames returns the works of the papers by any of the names, newest first.
func papersUnderNames(ctx context.Context, db postgres.DB, user account.UserID, names []string) ([]library.WorkID, error) {
	var byAny query.AnyOf
	for _, name := range names {
		if author, err := query.ByAuthor(name); err == nil { // what is too long for a name finds nothing
			byAny = append(byAny, author)
		}
	}
	if len(byAny) == 0 {
		return nil, nil
	}
	return search.Works(ctx, db, user, search.Request{Query: byAny, Order: search.Newest})
}

// judge makes a proposal of each asked work that has one of the names, by comparing it with the user's own and disowned works.
func (s Subject) judge(ctx context.Context, db postgres.DB, names []string, asked, own, disowned []library.WorkID) ([]Proposal, error) {
	heads, err := library.Heads(ctx, db, s.user.ID, slices.Concat(asked, own, disowned))
	if err != nil {
		return nil, err
	}
	var stems, colleagues []string
	for _, head := range heads {
		stems = append(stems, person.Stems(head)...)
	}
	common, err := library.CommonStems(ctx, db, slices.Compact(slices.Sorted(slices.Values(stems))))
	if err != nil {
		return nil, fmt.Errorf("find the common words of papers: %w", err)
	}
	proposals := make([]Proposal, len(asked))
	for _, name := range names {
		parsed := person.ParseName(name)
		tracesOf := func(works []library.WorkID) (traces []person.Trace) {
			for _, work := range works {
				traces = append(traces, parsed.TraceOf(heads[work], func(stem string) bool { return common[stem] }))
			}
			return traces
		}
		theirs, notTheirs := tracesOf(own), tracesOf(disowned)
		for _, t := range theirs {
			colleagues = append(colleagues, t.Coauthors...)
		}
		team := paper.NewTeam(slices.Compact(slices.Sorted(slices.Values(colleagues))))
		read := paper.Names{}
		for i, t := range tracesOf(asked) {
			if t.Printed == "" || proposals[i].Likely {
				continue
			}
			proposals[i] = Proposal{WorkID: asked[i], Printed: t.Printed, Likely: person.Judge(t, theirs, notTheirs) == person.Theirs}
			for _, author := range read.Read(t.Coauthors) {
				if team.Has(author) {
					proposals[i].Coauthors = append(proposals[i].Coauthors, author.Printed)
				}
			}
		}
	}
	proposals = slices.DeleteFunc(proposals, func(p Proposal) bool { return p.WorkID == 0 })
	slices.SortStableFunc(proposals, func(a, b Proposal) int { return cmp.Compare(oneIf(b.Likely), oneIf(a.Likely)) })
	return proposals, nil
}
