package chat

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// mattermostLength is in characters. Mattermost would cut a longer message wherever the limit fell.
const mattermostLength = 16_383

type mattermostMessage struct {
	Text string `json:"text"`
}

// mattermost writes Markdown.
func mattermost(m message) (string, bool) {
	paragraphs := []string{"#### " + mattermostText(m.heading)}
	if m.isTest {
		paragraphs[0] = mattermostText(m.heading)
	}
	for _, it := range m.items {
		lines := []string{"**" + mattermostLink(it.title, it.link) + "**"}
		for _, text := range []string{it.byline, it.adds} {
			if text != "" {
				lines = append(lines, startOfLine(mattermostText(text)))
			}
		}
		paragraphs = append(paragraphs, strings.Join(append(lines, "*"+mattermostText(it.reason)+"*"), "\n"))
	}
	if m.footer != "" {
		paragraphs = append(paragraphs, mattermostLink(m.footer, m.footerLink))
	}
	text := strings.Join(paragraphs, "\n\n")
	return encode(mattermostMessage{text}), utf8.RuneCountInString(text) <= mattermostLength
}

// The server turns Slack's <!channel> and <address|text> into its own markup before it reads any backslash.
var mattermostEntities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// mattermostText also breaks up mentions, channels, hashtags and emoji, which are looked for after the Markdown has been read.
func mattermostText(s string) string {
	return mattermostEntities.Replace(backslashed(breakAfter(s, "@~#:"), "\\`*_[]~|#$"))
}

func mattermostLink(text, link string) string {
	if link == "" {
		return mattermostText(text)
	}
	return "[" + mattermostText(text) + "](" + link + ")"
}

// startOfLine keeps a line of Markdown from being taken for a list, a heading or a rule.
func startOfLine(s string) string {
	if first, _ := utf8.DecodeRuneInString(s); !unicode.IsLetter(first) {
		return zeroWidthSpace + s
	}
	return s
}
