package fetch

import (
	"net/url"
	"strings"
)

// robotRules are the lines of a robots.txt that apply to this crawler, read as RFC 9309 asks.
// The temoto/robotstxt library would not do: one stray line makes it reject the whole
// file, and it breaks ties by order instead of in favour of Allow.
type robotRules []robotRule

type robotRule struct {
	pattern string
	allows  bool
}

func parseRobots(file string) robotRules {
	var ours, everyones robotRules
	var named, forUs, forEveryone, inRules bool
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(file, "\ufeff"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		field, value, _ := strings.Cut(line, ":")
		field = strings.ToLower(strings.TrimSpace(field))
		value = strings.TrimSpace(value)
		switch field {
		case "user-agent":
			if inRules {
				forUs, forEveryone, inRules = false, false, false
			}
			token, _, _ := strings.Cut(value, "/")
			forUs = forUs || strings.EqualFold(token, product)
			forEveryone = forEveryone || token == "*"
			named = named || forUs
		case "allow", "disallow":
			inRules = true
			rule := robotRule{pattern: unescaped(value), allows: field == "allow"}
			if forUs {
				ours = append(ours, rule)
			} else if forEveryone {
				everyones = append(everyones, rule)
			}
		}
	}
	if named {
		return ours
	}
	return everyones
}

// allow follows the longest rule that matches, and Allow in a tie. An empty rule thus forbids nothing.
func (rules robotRules) allow(path string) bool {
	path = unescaped(path)
	best := robotRule{allows: true}
	for _, rule := range rules {
		beats := len(rule.pattern) > len(best.pattern) || len(rule.pattern) == len(best.pattern) && rule.allows
		if beats && rule.matches(path) {
			best = rule
		}
	}
	return best.allows
}

// matches reads * as any text and a final $ as the end of the path.
func (r robotRule) matches(path string) bool {
	pattern, toEnd := strings.CutSuffix(r.pattern, "$")
	parts := strings.Split(pattern, "*")
	rest, found := strings.CutPrefix(path, parts[0])
	for _, part := range parts[1:] {
		if found {
			_, rest, found = strings.Cut(rest, part)
		}
	}
	// The last part was matched as early as possible, but may occur again at the end.
	reachesEnd := rest == "" || len(parts) > 1 && strings.HasSuffix(path, parts[len(parts)-1])
	return found && (!toEnd || reachesEnd)
}

// unescaped makes "/%7Eida" and "/~ida" one path.
func unescaped(path string) string {
	if plain, err := url.PathUnescape(path); err == nil {
		return plain
	}
	return path
}
