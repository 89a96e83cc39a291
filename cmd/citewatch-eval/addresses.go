package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"citewatch/domain/account"
	"citewatch/domain/lab"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// variants are the addresses at which a route is visited, with a name in braces for each value of the account.
// A route that is not here is visited as it stands, which is an error if it has a parameter.
func variants() map[string][]string {
	return map[string][]string{
		"/link/:token":            {"/link/{link}"},
		"/unsubscribe/:token":     {"/unsubscribe/{unsubscribe}"},
		"/rate/:token":            {"/rate/{rating}?work={sent}"},
		"/":                       {"/", "/?page=9", "/?page=2&start={sent}", "/?show=all", "/?show=all&page=30", "/?order=best", "/?q=learning", "/?show=all&order=best", "/?show=all&q=learning", "/?reason=authors", "/?profile={main}", "/?profile={side}"},
		"/why":                    {"/why", "/why?id=10.5555/unknown"},
		"/works/:id":              {"/works/{sent}", "/works/{seed}"},
		"/works/:id/why":          {"/works/{sent}/why", "/works/{unsent}/why"},
		"/works/:id/notes":        {"/works/{sent}/notes"},
		"/works/:id/unimport":     {"/works/{seed}/unimport"},
		"/digests/:id":            {"/digests/{digest}", "/digests/{digest}?page=5"},
		"/saved":                  {"/saved", "/saved?tag=grant", "/saved?list=read", "/saved?list=dismissed", "/saved?list=imported", "/saved?list=imported&page=30"},
		"/export":                 {"/export?list=alerts"},
		"/imports/:id":            {"/imports/{upload}", "/imports/{upload}?list=added"},
		"/profiles/:id":           {"/profiles/{main}", "/profiles/{side}"},
		"/profiles/:id/papers":    {"/profiles/{main}/papers", "/profiles/{main}/papers?page=30", "/profiles/{side}/papers"},
		"/profiles/:id/interests": {"/profiles/{main}/interests?kind=seed", "/profiles/{main}/interests?kind=seed&page=30"},
		"/profiles/:id/add":       {"/profiles/{main}/add"},
		"/profiles/:id/learned":   {"/profiles/{main}/learned", "/profiles/{side}/learned"},
		"/profiles/:id/settings":  {"/profiles/{main}/settings"},
		"/profiles/:id/chat":      {"/profiles/{main}/chat"},
		"/profiles/:id/move":      {"/profiles/{main}/move"},
		"/profiles/:id/log":       {"/profiles/{main}/log"},
		"/profiles/:id/methods":   {"/profiles/{main}/methods"},

		"/ratings":                  {"/ratings", "/ratings?profile={main}"},
		"/profiles/:id/near-misses": {"/profiles/{main}/near-misses"},
		"/track":                    {"/track?kind=keywords&value=learning", "/track?kind=seed&work={sent}"},
		"/interests/:id":            {"/interests/{keywords}", "/interests/{seeded}", "/interests/{author}"},
		"/interests/:id/changes":    {"/interests/{keywords}/changes?version=2"},
		"/interests/:id/people":     {"/interests/{author}/people"},
		"/search":                   {"/search", "/search?q=learning"},
		"/authors":                  {"/authors?name=Wei+Wang"},
		"/admin/sources/:id":        {"/admin/sources/{source}"},
		"/admin/works/:id/merge":    {"/admin/works/{sent}/merge?other=/works/{unsent}"},

		"/profiles/:id/citations":            {"/profiles/{main}/citations"},
		"/profiles/:id/citations/sentences":  {"/profiles/{main}/citations/sentences"},
		"/profiles/:id/citations/yours":      {"/profiles/{main}/citations/yours"},
		"/profiles/:id/citations/not-citing": {"/profiles/{main}/citations/not-citing"},

		"/labs/:id":           {"/labs/{lab}"},
		"/profiles/:id/share": {"/profiles/{side}/share"},
		"/shared/:id":         {"/shared/{shared}", "/shared/{shared}?interests_page=30"},
		"/shared/:id/add":     {"/shared/{shared}/add"},
		"/lists/:id":          {"/lists/{list}"},
		"/lists/:id/note":     {"/lists/{list}/note?work={sent}"},
		"/works/:id/share":    {"/works/{sent}/share"},

		"/help/:page":        {"/help/first-hour.md"},
		"/help/images/:name": {"/help/images/add.png"},

		// This one waits for a provider, and the measured site has none.
		"/sign-on/callback": nil,

		// These are files, which are as long as their lists.
		"/feeds/:token":       nil,
		"/feeds/lists/:token": nil,
		"/settings/data":      nil,
		"/static/:version/*":  nil,
	}
}

// downloads are sent as they are read.
func downloads() []string {
	return []string{"/feeds/{feed}", "/export?list=alerts&format=ris", "/export?list=imported&format=csl", "/profiles/{main}/log?format=csv"}
}

// pageAddresses returns the variants of every route of the site that answers a GET.
func (s site) pageAddresses() ([]string, error) {
	var addresses []string
	for _, route := range s.Routes() {
		if route.Method != http.MethodGet {
			continue
		}
		listed, ok := variants()[route.Path]
		switch {
		case ok:
			addresses = append(addresses, listed...)
		case strings.ContainsAny(route.Path, ":*"):
			return nil, fmt.Errorf("the route %s needs an address among the variants", route.Path)
		default:
			addresses = append(addresses, route.Path)
		}
	}
	slices.Sort(addresses)
	return addresses, nil
}

// addLab gives the account a lab, which has its main profile and a list of its latest papers.
func addLab(ctx context.Context, db postgres.DB, user account.User) error {
	const listed = 60
	id, err := lab.Create(ctx, db, user, "The lab")
	if err != nil {
		return err
	}
	main, err := postgres.Value[profile.ID](ctx, db, `SELECT min(id) FROM profiles`)
	if err != nil {
		return err
	}
	if _, err := lab.Share(ctx, db, user.ID, main, id); err != nil {
		return err
	}
	list, err := lab.CreateList(ctx, db, user.ID, id, "Journal club")
	if err != nil {
		return err
	}
	works, err := postgres.Column[library.WorkID](ctx, db, `SELECT id FROM papers WHERE owner_id IS NULL ORDER BY id DESC LIMIT $1`, listed)
	for i := 0; i < len(works) && err == nil; i++ {
		_, err = lab.AddToList(ctx, db, user.ID, list, works[i], "For next week.")
	}
	return err
}

// accountValues returns what fills in the addresses for the one account that there is.
func accountValues(ctx context.Context, db postgres.DB, user account.User) (*strings.Replacer, error) {
	link, err := account.Link{Purpose: account.Reset, UserID: user.ID, Email: user.Email}.Issue(ctx, db)
	if err != nil {
		return nil, err
	}
	values, err := postgres.Column[[]string](ctx, db, `
		WITH latest AS (SELECT * FROM digests ORDER BY id DESC LIMIT 1)
		SELECT ARRAY['{' || key || '}', value] FROM json_each_text(json_build_object(
			'main', (SELECT min(id) FROM profiles), 'side', (SELECT max(id) FROM profiles), 'feed', (SELECT max(feed_token) FROM profiles),
			'lab', (SELECT id FROM labs), 'shared', (SELECT id FROM shared_profiles), 'list', (SELECT id FROM lab_lists),
			'digest', (SELECT id FROM latest), 'rating', (SELECT rating_token FROM latest),
			'sent', (SELECT work_id FROM alerts WHERE digest_id = (SELECT id FROM latest) ORDER BY created_at DESC, work_id LIMIT 1),
			'unsent', (SELECT min(id) FROM papers p WHERE NOT EXISTS (SELECT FROM alerts WHERE work_id = p.id)),
			'seed', (SELECT max(work_id) FROM interests), 'upload', (SELECT id FROM uploads), 'source', (SELECT min(id) FROM sources),
			'seeded', (SELECT id FROM interests WHERE kind = 'seed' ORDER BY work_id DESC LIMIT 1),
			'keywords', (SELECT min(id) FROM interests WHERE kind = 'keywords'), 'author', (SELECT min(id) FROM interests WHERE kind = 'author')))`)
	return strings.NewReplacer(append(slices.Concat(values...), "/link/{link}", link, "{unsubscribe}", user.UnsubscribeToken)...), err
}
