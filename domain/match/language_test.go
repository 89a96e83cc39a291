package match_test

import (
	"maps"
	"slices"
	"testing"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/query"
	"citewatch/domain/search"
	"citewatch/domain/text"
	"citewatch/jobs/jobstest"
)

// All the papers here are invented.

func TestLanguagesLimitSuggestionsButNotHits(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Background()
	const german, bare = "Sea otter predation und der Rand vom kelp forest", "Otter predation am kelp forest: urchins und sea otter"
	seeds := []string{"10.5555/invented.2"}
	anyLanguage := w.Reader("any@example.org", profile.Document{Name: "Otters", Seeds: seeds})
	english := w.Reader("english@example.org", profile.Document{Name: "Otters", Seeds: seeds})
	searcher := w.Reader("searcher@example.org", profile.Document{Name: "Otters", Keywords: []string{"Seeigel"}})
	for _, user := range []account.User{english, searcher} {
		w.Must(account.SetLanguages(t.Context(), w.Pool, user.ID, []text.Language{text.English}))
	}
	w.News(paper.Record{Title: bare}, paper.Record{Title: german, References: []paper.Reference{{DOI: seeds[0]}},
		Abstract: "Wir haben die Otter an der Küste gezählt und festgestellt, dass sich ihre Zahl verdoppelt hat. Die Otter halten die Seeigel (urchins, predation) von dem Kelp fern, der sich deshalb schnell erholt."})
	w.Run()
	for user, want := range map[account.User][]string{anyLanguage: {bare, german}, english: {bare}, searcher: {german}} {
		if got := slices.Sorted(maps.Keys(w.Alerts(user))); !slices.Equal(got, want) {
			t.Errorf("%s gets %q, want %q", user.Email, got, want)
		}
	}
}

func TestKeywordsWorkOnChineseAndJapanese(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	const chinese, scrambled, japanese = "基于深度学习的海獭识别", "学校深处的温度与习惯", "ラッコの個体数をドローンで数える"
	wanted := map[string][]string{
		"深度学习":           {chinese},
		"海獭 识别":          {chinese},
		"abstract:CNN模型": {chinese},
		"温度 NOT 海獭":      {scrambled},
		"ドローン":           {japanese},
		"ﾗｯｺ":            {japanese},
		"機械学習 OR 深度学习":   {japanese, chinese},
		"トローン":           nil,
	}
	readers := map[string]account.User{}
	for typed := range wanted {
		readers[typed] = w.Reader(string(rune('a'+len(readers)))+"@example.org", profile.Document{Name: "Otters", Keywords: []string{typed}})
	}
	w.News(paper.Record{Title: chinese, Abstract: "我们使用CNN模型分析照片。"}, paper.Record{Title: scrambled}, paper.Record{Title: japanese, Abstract: "機械学習により画像を解析した。"})
	w.Run()
	for typed, want := range wanted {
		q, err := query.Parse(typed)
		w.Must(err)
		results, _, err := search.Page(t.Context(), w.Pool, library.Public, search.Request{Query: q}, library.Page{Size: 10})
		w.Must(err)
		var found []string
		for _, result := range results {
			found = append(found, result.Title)
		}
		slices.Sort(found)
		if alerted := slices.Sorted(maps.Keys(w.Alerts(readers[typed]))); !slices.Equal(found, want) || !slices.Equal(alerted, want) {
			t.Errorf("%s finds %q and alerts to %q, want %q", typed, found, alerted, want)
		}
	}
}
