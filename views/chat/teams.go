package chat

// teamsBytes is under half of the 28 kB that Teams allows, since it may count two bytes for each character.
// A workflow accepts a request before it posts the card, so nobody would hear of one that was too large.
const teamsBytes = 13_000

type teamsMessage struct {
	Type        string            `json:"type"`
	Attachments []teamsAttachment `json:"attachments"`
}

type teamsAttachment struct {
	ContentType string    `json:"contentType"`
	Content     teamsCard `json:"content"`
}

type teamsCard struct {
	Schema  string           `json:"$schema"`
	Type    string           `json:"type"`
	Version string           `json:"version"`
	Body    []teamsParagraph `json:"body"`
	Teams   teamsLayout      `json:"msteams"`
}

type teamsLayout struct {
	Width string `json:"width"`
}

type teamsParagraph struct {
	Type      string     `json:"type"`
	Spacing   string     `json:"spacing,omitempty"`
	Separator bool       `json:"separator,omitempty"`
	Inlines   []teamsRun `json:"inlines"`
}

type teamsRun struct {
	Type   string      `json:"type"`
	Text   string      `json:"text"`
	Size   string      `json:"size,omitempty"`
	Weight string      `json:"weight,omitempty"`
	Colour string      `json:"color,omitempty"`
	Subtle bool        `json:"isSubtle,omitempty"`
	Action teamsAction `json:"selectAction,omitzero"`
}

type teamsAction struct {
	Type string `json:"type"`
	URL  string `json:"url"`
}

// teams writes an Adaptive Card of text runs, which unlike its text blocks take no Markdown.
func teams(m message) (string, bool) {
	var body []teamsParagraph
	add := func(spacing string, run teamsRun, link string) {
		if run.Text == "" {
			return
		}
		// A run would still have {{DATE(…)}} worked out, and <at> is how a mention starts.
		run.Type, run.Text = "TextRun", breakAfter(run.Text, "{<")
		if link != "" {
			run.Colour, run.Action = "Accent", teamsAction{"Action.OpenUrl", link}
		}
		body = append(body, teamsParagraph{Type: "RichTextBlock", Spacing: spacing, Separator: spacing == "Medium", Inlines: []teamsRun{run}})
	}
	add("", teamsRun{Text: m.heading, Size: "Medium", Weight: "Bolder"}, "")
	for _, it := range m.items {
		add("Medium", teamsRun{Text: it.title, Weight: "Bolder"}, it.link)
		add("None", teamsRun{Text: it.byline, Size: "Small", Subtle: true}, "")
		add("Small", teamsRun{Text: it.adds}, "")
		add("Small", teamsRun{Text: it.reason, Size: "Small", Subtle: true}, "")
	}
	add("Medium", teamsRun{Text: m.footer}, m.footerLink)
	card := teamsCard{Schema: "http://adaptivecards.io/schemas/adaptive-card.json", Type: "AdaptiveCard", Version: "1.2",
		Body: body, Teams: teamsLayout{"Full"}}
	encoded := encode(teamsMessage{Type: "message", Attachments: []teamsAttachment{{"application/vnd.microsoft.card.adaptive", card}}})
	return encoded, len(encoded) <= teamsBytes
}
