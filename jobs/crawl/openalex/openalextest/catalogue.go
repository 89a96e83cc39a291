// Package openalextest is a stand-in for OpenAlex that holds its clients to the service's contract.
package openalextest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Key is the one API key that a Catalogue accepts.
const Key = "invented-key"

// A Work is an invented paper. Its ids are spelled short, as in "W1".
type Work struct {
	ID, DOI, Title     string
	Published, Created string
	Author, ORCID      string
	// AuthorID and Scope are such as "A5001" and "T10001".
	AuthorID, Scope string
	Cites           []string
}

// A Scope is an invented topic, subfield or institution. Its path is such as "topics/T10001".
type Scope struct{ Path, Name string }

// A Catalogue serves works by OpenAlex's rules. Change its fields only while no request is under way.
type Catalogue struct {
	Scopes []Scope
	// Allowance is the credits of a day, or 0 for no limit. Spent counts them, and Refused the requests beyond.
	Allowance, Spent, Refused int
	// Shuffles makes works of one date change their order even in a list with no sort.
	Shuffles bool
	// Cut, if set, may take works from a list of citations, as a search that runs out of time does.
	Cut func(all []Work) (served []Work, count, milliseconds int)
	// Miscount is added to a work's count of citations.
	Miscount map[string]int

	mutex  sync.Mutex
	works  map[string]Work
	byName map[string][]string // the ids of the works that have a DOI or fit a filter's value
	random *rand.Rand
}

// New returns a catalogue of these works.
func New(works ...Work) *Catalogue {
	c := &Catalogue{works: map[string]Work{}, byName: map[string][]string{}, Miscount: map[string]int{}, random: rand.New(rand.NewPCG(1, 2))}
	c.Add(works...)
	return c
}

func (w Work) names() []string {
	names := []string{"doi:" + w.DOI, "openalex:" + w.ID, "authorships.author.id:" + w.AuthorID,
		"authorships.author.orcid:https://orcid.org/" + w.ORCID,
		"primary_topic.id:" + w.Scope, "primary_topic.subfield.id:" + w.Scope, "authorships.institutions.lineage:" + w.Scope}
	for _, cited := range w.Cites {
		names = append(names, "cites:"+cited)
	}
	return names
}

// Add puts works into the catalogue.
func (c *Catalogue) Add(works ...Work) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, w := range works {
		c.add(w)
	}
}

func (c *Catalogue) add(w Work) {
	c.works[w.ID] = w
	for _, name := range w.names() {
		c.byName[name] = append(c.byName[name], w.ID)
	}
}

// Remove takes a work out.
func (c *Catalogue) Remove(id string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.remove(id)
}

func (c *Catalogue) remove(id string) Work {
	w := c.works[id]
	for _, name := range w.names() {
		c.byName[name] = slices.DeleteFunc(c.byName[name], func(other string) bool { return other == id })
	}
	delete(c.works, id)
	return w
}

// Merge gives a work another id, in all references too. The old one is then not found.
func (c *Catalogue) Merge(old, survivor string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	w := c.remove(old)
	w.ID = survivor
	c.add(w)
	for _, id := range slices.Clone(c.byName["cites:"+old]) {
		citing := c.remove(id)
		citing.Cites = append(slices.DeleteFunc(slices.Clone(citing.Cites), func(cited string) bool { return cited == old }), survivor)
		c.add(citing)
	}
}

// NewDay renews the allowance, and returns what the day before has spent.
func (c *Catalogue) NewDay() (spent int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	spent, c.Spent = c.Spent, 0
	return spent
}

func (c *Catalogue) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	entity, id, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, "/services/openalex"), "/"), "/")
	price := 0
	if id == "" {
		price = 1
	}
	if r.URL.Query().Has("search") {
		price = 10
	}
	if c.Allowance > 0 && c.Spent+price > c.Allowance {
		c.Refused++
		w.Header().Set("Retry-After", "50000")
		http.Error(w, `{"error": "Rate limit exceeded", "reason": "daily_budget"}`, http.StatusTooManyRequests)
		return
	}
	c.Spent += price
	body, status := c.answer(r, entity, id)
	w.WriteHeader(status)
	_, _ = w.Write([]byte(body))
}

func (c *Catalogue) answer(r *http.Request, entity, id string) (body string, status int) {
	var found []string
	switch entity {
	case "works":
		if id == "" {
			return c.list(r)
		}
		for _, work := range slices.Concat(c.byName[id], c.byName["openalex:"+id]) {
			found = append(found, c.spell(c.works[work]))
		}
	case "authors":
		if works := c.byName[cmp.Or(orcidFilter(id), "authorships.author.id:"+id)]; len(works) > 0 {
			first := c.works[works[0]]
			found = append(found, fmt.Sprintf(`{"id": "https://openalex.org/%s", "display_name": %q, "works_count": %d}`,
				first.AuthorID, first.Author, len(works)))
		}
	default:
		found = c.scopes(entity, id, r.FormValue("search"))
		if id == "" {
			return fmt.Sprintf(`{"meta": {"count": %d}, "results": [%s]}`, len(found), strings.Join(found, ",")), http.StatusOK
		}
	}
	if len(found) == 0 {
		return "<html>Not found</html>", http.StatusNotFound
	}
	return found[0], http.StatusOK
}

func orcidFilter(id string) string {
	if orcid, ok := strings.CutPrefix(id, "orcid:"); ok {
		return "authorships.author.orcid:https://orcid.org/" + orcid
	}
	return ""
}

func (c *Catalogue) scopes(entity, id, search string) (found []string) {
	for _, s := range c.Scopes {
		kind, own, _ := strings.Cut(s.Path, "/")
		if kind != entity || own != id && (search == "" || !strings.Contains(strings.ToLower(s.Name), strings.ToLower(search))) {
			continue
		}
		if kind == "subfields" {
			own = s.Path
		}
		within := map[string]string{"subfields": `"field": {"display_name": "Arts and Humanities"}`,
			"topics":       `"subfield": {"display_name": "History"}`,
			"institutions": `"geo": {"city": "Fenby", "country": "Sweden"}`}[kind]
		found = append(found, fmt.Sprintf(`{"id": "https://openalex.org/%s", "display_name": %q, "works_count": 4100, %s}`, own, s.Name, within))
	}
	return found
}

func (c *Catalogue) list(r *http.Request) (body string, status int) {
	query := r.URL.Query()
	works, ok := c.filtered(query.Get("filter"))
	size, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "25"))
	page, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	offset := (page - 1) * size
	switch {
	case strings.Contains(r.URL.RawQuery, "_created_date") || strings.Contains(r.URL.RawQuery, "_updated_date"):
		return `{"error": "Plan upgrade required"}`, http.StatusTooManyRequests
	case !ok || size > 100 || offset >= 10_000 || query.Has("api_key"):
		return `{"error": "Invalid query parameters error."}`, http.StatusBadRequest
	case query.Has("cursor") && r.Header.Get("Authorization") != "Bearer "+Key:
		return `{"error": "A key is required"}`, http.StatusUnauthorized
	case query.Has("cursor"):
		offset, _ = strconv.Atoi(query.Get("cursor"))
	}
	slices.SortFunc(works, func(a, b Work) int { return cmp.Compare(a.ID, b.ID) })
	if sorted := query.Has("sort"); !query.Has("cursor") && (sorted || c.Shuffles) {
		c.random.Shuffle(len(works), func(i, j int) { works[i], works[j] = works[j], works[i] })
	}
	if query.Get("sort") == "publication_date:desc" {
		slices.SortStableFunc(works, func(a, b Work) int { return cmp.Compare(b.Published, a.Published) })
	}
	count, took := len(works), 40
	if c.Cut != nil && strings.HasPrefix(query.Get("filter"), "cites:") {
		works, count, took = c.Cut(works)
	}
	var results []string
	for _, w := range works[min(offset, len(works)):min(offset+size, len(works))] {
		results = append(results, c.spell(w))
	}
	next := "null"
	if query.Has("cursor") && len(results) > 0 {
		next = fmt.Sprintf(`"%d"`, offset+size)
	}
	return fmt.Sprintf(`{"meta": {"count": %d, "db_response_time_ms": %d, "next_cursor": %s}, "results": [%s]}`,
		count, took, next, strings.Join(results, ",")), http.StatusOK
}

func (c *Catalogue) filtered(filters string) (works []Work, ok bool) {
	from, until, chosen := "", "9999", map[string]bool{}
	for filter := range strings.SplitSeq(filters, ",") {
		switch name, value, _ := strings.Cut(filter, ":"); {
		case name == "from_publication_date":
			from = value
		case name == "to_publication_date":
			until = value
		case strings.Count(value, "|") >= 100 || value == "":
			return nil, false
		default:
			for one := range strings.SplitSeq(value, "|") {
				for _, id := range c.byName[name+":"+one] {
					chosen[id] = true
				}
			}
		}
	}
	for id := range chosen {
		if w := c.works[id]; from <= w.Published && w.Published <= until {
			works = append(works, w)
		}
	}
	return works, true
}

func (c *Catalogue) spell(w Work) string {
	references := []string{}
	for _, cited := range w.Cites {
		references = append(references, "https://openalex.org/"+cited)
	}
	cites, _ := json.Marshal(references)
	return fmt.Sprintf(`{"id": "https://openalex.org/%s", "doi": %q, "title": %q, "publication_date": %q, "created_date": %q, "cited_by_count": %d,
		"authorships": [{"author": {"id": %q, "display_name": %q, "orcid": %q}}], "referenced_works": %s}`,
		w.ID, w.DOI, cmp.Or(w.Title, "Paper "+w.ID), w.Published, w.Created, len(c.byName["cites:"+w.ID])+c.Miscount[w.ID],
		w.AuthorID, cmp.Or(w.Author, "Una Pell"), w.ORCID, cites)
}
