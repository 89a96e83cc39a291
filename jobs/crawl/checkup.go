package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"citewatch/domain/checkup"
	"citewatch/domain/format/reply"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/source"
	"citewatch/domain/source/fulltext"
	"citewatch/domain/source/poll"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/crawl/harvest"
	"citewatch/jobs/crawl/listing"
)

// A probe asks one service something, and says how it answered.
type probe struct {
	subject string
	ask     func(context.Context) (string, error)
}

// CheckUp asks each service that is in use the kind of question that the crawler asks it, and stores nothing.
func (c *Crawler) CheckUp(ctx context.Context) ([]checkup.Finding, error) {
	sources, err := source.List(ctx, c.pool)
	if err != nil {
		return nil, fmt.Errorf("list the sources: %w", err)
	}
	sources = slices.DeleteFunc(sources, func(s source.Source) bool { return s.Paused })
	others, err := c.serviceProbes(ctx)
	if err != nil {
		return nil, fmt.Errorf("find the services in use: %w", err)
	}
	probes := append(c.sourceProbes(sources), others...)

	const atOnce = 4 // each holds a connection to the database while it waits for its turn
	findings := make([]checkup.Finding, len(probes))
	turns := make(chan struct{}, atOnce)
	var running sync.WaitGroup
	for i, p := range probes {
		turns <- struct{}{}
		running.Go(func() {
			findings[i] = p.run(ctx)
			<-turns
		})
	}
	running.Wait()
	if len(sources) == 0 {
		findings = append(findings, checkup.Finding{
			Subject: "Sources", Verdict: checkup.NeedsALook, Detail: "None is being crawled. Add some under Admin → Sources.",
		})
	}
	return findings, nil
}

func (p probe) run(ctx context.Context) checkup.Finding {
	answer, failure := p.ask(ctx)
	if failure == nil {
		return checkup.Finding{Subject: p.subject, Verdict: checkup.Works, Detail: answer}
	}
	detail := strings.TrimSuffix(postgres.Storable(failure), ".") + ". " + adviceOn(failure)
	return checkup.Finding{Subject: p.subject, Verdict: checkup.Fails, Detail: strings.TrimSpace(detail)}
}

func adviceOn(failure error) string {
	status, _ := errors.AsType[*fetch.StatusError](failure)
	switch {
	case errors.Is(failure, fetch.ErrOffline), errors.Is(failure, fetch.ErrNotPublic):
		return "CITEWATCH_OFFLINE and CITEWATCH_ALLOW_NETWORKS say where the crawler may go."
	case errors.As(failure, new(*fetch.UnreachableError)):
		return "Check that this machine can reach the web. If that needs a proxy, set HTTPS_PROXY and HTTP_PROXY."
	case errors.Is(failure, fetch.ErrBotWall), listing.HasStatus(failure, http.StatusForbidden):
		return "The service, or a filter on this network, turns citewatch away. A contact address under Admin → Users may help."
	case errors.Is(failure, reply.ErrUnexpected):
		return "Either something else answers in the service's place, such as a network's sign-in page, " +
			"or the service has changed and citewatch needs an upgrade."
	case status != nil && status.Status >= http.StatusInternalServerError:
		return "The fault is the service's. citewatch will catch up once it is back."
	}
	return ""
}

// sourceProbes tries one source of each kind that has a single service, a failing one if there is any.
// Sources with addresses of their own, such as feeds, are all tried.
func (c *Crawler) sourceProbes(sources []source.Source) []probe {
	var chosen []source.Source
	for _, s := range sources {
		harvester := c.harvesterOf(s.Kind)
		hasOneService := harvester != nil && harvester.Kind().Service != ""
		sharesService := func(other source.Source) bool { return hasOneService && other.Kind == s.Kind }
		if at := slices.IndexFunc(chosen, sharesService); at < 0 {
			chosen = append(chosen, s)
		} else if s.Failing() {
			chosen[at] = s
		}
	}
	probes := make([]probe, len(chosen))
	for i, s := range chosen {
		probes[i] = pageProbe(s.Name, c.pagerOf(s.Kind), lastWeek(s.Target))
	}
	return probes
}

func pageProbe(subject string, page pager, request harvest.Request) probe {
	return probe{subject, func(ctx context.Context) (string, error) {
		p, err := page(ctx, request)
		if err == nil && len(p.Items) == 0 && len(p.Problems) > 0 {
			err = fmt.Errorf("%w: none of its records can be read (%s)", reply.ErrUnexpected, p.Problems[0])
		}
		return fmt.Sprintf("It answers. Records in its first reply: %d.", len(p.Items)), err
	}}
}

// serviceProbes tries the services that users' interests need, whatever the sources are. It sends nothing that a user has typed.
func (c *Crawler) serviceProbes(ctx context.Context) ([]probe, error) {
	// muchCited is the work that OpenAlex's own manual asks about.
	const muchCited paper.ID = "openalex:W2741809807"
	var probes []probe
	polled, err := poll.ServicesInUse(ctx, c.pool)
	if err != nil {
		return nil, err
	}
	if polled.OpenAlex {
		probes = append(probes, pageProbe("Citations and authors in OpenAlex", func(ctx context.Context, r harvest.Request) (harvest.Page, error) {
			return c.openalex.Citing(ctx, []paper.ID{muchCited}, r.From, "")
		}, lastWeek("")))
	}
	if polled.PubMed {
		probes = append(probes, pageProbe("Searches in PubMed", c.pubmed.Page, lastWeek("otters[mh]")))
	}
	followUps, err := source.FollowUps(ctx, c.pool)
	if err != nil {
		return nil, err
	}
	for _, f := range followUps {
		probes = append(probes, pageProbe(f.Name, c.pagerOfFollowUp(f), lastWeek("")))
	}
	copies, err := fulltext.Samples(ctx, c.pool)
	for _, open := range copies {
		site, get := c.locateCopy(open.Head)
		if subject := "Open copies from " + site; !slices.ContainsFunc(probes, func(p probe) bool { return p.subject == subject }) {
			probes = append(probes, probe{subject, func(ctx context.Context) (string, error) { return tryCopy(ctx, get) }})
		}
	}
	return probes, err
}

func tryCopy(ctx context.Context, get func(context.Context) (fetch.Response, error)) (string, error) {
	response, err := get(ctx)
	switch {
	case err != nil:
		return "", err
	case response.Status == http.StatusNotFound:
		return "It answers, though it has no copy of the paper that was tried.", nil
	}
	return "It answers.", response.Err()
}
