package text

import (
	"regexp"
	"slices"
	"strings"
)

// A spellingRule rewrites a British spelling. Its pattern is slow, so it is tried only on words that contain
// one of its hints. A hint has three letters or more.
type spellingRule struct {
	hints   []string
	pattern *regexp.Regexp
	with    string
}

func respell(hints, pattern, with string) spellingRule {
	return spellingRule{strings.Fields(hints), regexp.MustCompile(pattern), with}
}

// spellingRules go by the parts of words, so that they hold for compounds and inflections too. They only have to
// bring two spellings together: no page shows their result.
var spellingRules = []spellingRule{
	respell("our", `(arb|ard|arm|behavi|cand|clam|col|demean|endeav|fav|ferv|flav|`+
		`hon|hum|lab|neighb|od|parl|ranc|rig|rum|savi?|splend|succ|tum|val|vap|vig)our`, "${1}or"),
	respell("haem", `^haem(s?)$`, "heme$1"),
	respell("haem", `haem`, "hem"),
	respell("aem aes aet", `ae(mi|mog|sthe|tiol|tiopath)`, "e$1"),
	respell("focuss", `focuss(e|ing)`, "focus$1"),
	respell("oed oes", `(^|o|^an|^di|anti|non|para|peri|trans|lymph|myx|papill)oe(dem|soph|str)`, "${1}e$2"),
	respell("bre tre gre vre chre", `(calib|cent|fib|goit|lit|lust|maneuv|meag|met|mit|och|sab|somb|spect|theat|tit)`+
		`r(?:e(s?)|(ed))$`, "${1}er$2$3"),
	respell("centring", `centring`, "centering"),
	respell("maneuvr", `maneuvr`, "maneuver"),
	respell("centre fibre", `(cent|fib)re([a-ce-z][a-z]{2})`, "${1}er$2"),
	respell("fenc cenc tenc", `(defe|offe|lice|prete)nc(e|ing)`, "${1}ns$2"),
	respell("logu", `logu(?:e(s?)|(ed|ing))$`, "log$1$2"),
	respell("ell all", `(cancel|channel|counsel|dial|fuel|label|level|model|panel|signal|total|travel|tunnel)l(ed|ing|ers?|ors?|ists?)$`, "$1$2"),
	respell("nrol lfil stil nstal", `(enrol|fulfil|distil|instal|instil)(s?|ments?)$`, "${1}l$2"),
	respell("lys", `(.[a-z]l)ys(e[ds]?|ers?|ing|able)$`, "${1}yz$2"),
	respell("practis", `practis(e|ing)`, "practic$1"),
	respell("gramme gramma", `gramm(?:e(s?)|(ers?|abl[ey]|ability))$`, "gram$1$2"),
	respell("neurone", `neurone(s?)$`, "neuron$1"),
	respell("tyre", `^tyre(s?)$`, "tire$1"),
	respell("disc", `^disc(s?)$`, "disk$1"),
}

var partReplacer = strings.NewReplacer(britishParts...)

// britishParts are pairs of a British part of a word and its American form.
var britishParts = []string{
	"archaeo", "archeo", "caec", "cec", "caesar", "cesar", "caesium", "cesium", "chimaer", "chimer", "faec", "fec", "gynaec", "gynec",
	"caerul", "cerul", "chaet", "chet", "hyaen", "hyen", "paeni", "peni", "oenolog", "enolog", "copoei", "copei",
	"discectom", "diskectom", "enquir", "inquir", "mollusk", "mollusc", "woollen", "woolen",
	"mediaev", "mediev", "naev", "nev", "paed", "ped", "palaeo", "paleo",
	"amoeb", "ameb", "coeli", "celi", "foet", "fet", "homoeo", "homeo", "manoeuv", "maneuv", "pnoe", "pne", "rrhoe", "rrhe",
	"acknowledgement", "acknowledgment", "aeroplane", "airplane", "ageing", "aging", "aluminium", "aluminum", "artefact", "artifact",
	"grey", "gray", "jewellery", "jewelry", "judgement", "judgment", "leuco", "leuko", "liquorice", "licorice", "mould", "mold",
	"moult", "molt", "plough", "plow", "sceptic", "skeptic", "skilful", "skillful", "ecialit", "ecialt", "sulph", "sulf", "yoghurt", "yogurt"}

var (
	iseHints  = []string{"ise", "isi", "isa"}
	iseEnding = regexp.MustCompile(`^(.{2,}[^aeiouw]|.*(?:her|arch)[ao])` +
		`is(e[ds]?|ers?|ing|ingly|ations?|ational|ationally|abl[ey]|ability|ances?|ants?)$`)
	// alwaysIse end the words that Americans too spell with -ise, less that ending.
	alwaysIse = strings.Fields(`advert adv chast circumc conc dem desp dev exc exerc expert franch improv inc merchand parad pr prec
		prem prom rev sunr superv surm telev treat upr`)
)

// american returns a folded word in American spelling.
func american(word string) string {
	const shortest = 4
	if len(word) < shortest || !mayBeBritish(word) {
		return word
	}
	return withIze(withRules(word))
}

// britishTriples marks the last three letters of every hint and British part. Most words have none of them, and skip the rules.
var britishTriples = func() (set [1 << 15]bool) {
	hints := slices.Clone(iseHints)
	for _, rule := range spellingRules {
		hints = append(hints, rule.hints...)
	}
	for pair := range slices.Chunk(britishParts, 2) {
		hints = append(hints, pair[0])
	}
	for _, hint := range hints {
		set[triple(hint[len(hint)-3:])] = true
	}
	return set
}()

func triple(s string) int { return int(s[0]&31)<<10 | int(s[1]&31)<<5 | int(s[2]&31) }

func mayBeBritish(word string) bool {
	for at := range len(word) - 2 {
		if britishTriples[triple(word[at:])] {
			return true
		}
	}
	return false
}

func withRules(word string) string {
	word = partReplacer.Replace(word)
	for _, rule := range spellingRules {
		if hasAny(word, rule.hints...) {
			word = rule.pattern.ReplaceAllString(word, rule.with)
		}
	}
	return word
}

func withIze(word string) string {
	if !hasAny(word, iseHints...) {
		return word
	}
	parts := iseEnding.FindStringSubmatch(word)
	if parts == nil || parts[1] == "ar" || slices.ContainsFunc(alwaysIse, func(root string) bool { return strings.HasSuffix(parts[1], root) }) {
		return word
	}
	return parts[1] + "iz" + parts[2]
}

func hasAny(word string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(word, part) })
}

// likelyEndings are tried after the start of a word, since a rule may need more letters than a wildcard query gives.
var likelyEndings = strings.Fields("e ing ation r a o c d v h ia ic mi emi the sthe")

// AmericanStarts returns how the words that start with some folded letters may start in American spelling:
// "tumor" for "tumour", but also "randomize" and "randomization" for "randomis".
func AmericanStarts(start string) (starts []string) {
	const shortest = 4 // fewer letters start too many other words
	if len(start) < shortest {
		return nil
	}
	for _, next := range slices.Concat([]string{""}, likelyEndings) {
		spelled := american(start + next)
		isCovered := func(shorter string) bool { return strings.HasPrefix(spelled, shorter) }
		if !isCovered(start) && !slices.ContainsFunc(starts, isCovered) {
			starts = append(starts, spelled)
		}
	}
	return starts
}

// AmericanEnd returns the American spelling of the folded letters that end a word: "ization" for "isation".
func AmericanEnd(end string) string {
	const anyStart = "stem"
	if spelled := american(end); spelled != end {
		return spelled
	}
	return strings.TrimPrefix(american(anyStart+end), anyStart)
}
