package tex

import (
	"cmp"
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Split yields the stretches of s in order, and whether each is a formula. A formula comes
// without its dollar signs, and the prose with any commands such as \emph resolved.
func Split(s string) iter.Seq2[string, bool] {
	if HasCommands(s) {
		s = Text(s)
	}
	return func(yield func(string, bool) bool) {
		prose := 0
		for at := 0; at < len(s); at++ {
			if s[at] != '$' || twoPrices.MatchString(s[at:]) {
				continue
			}
			if found := formula.FindString(s[at:]); found != "" {
				if prose < at && !yield(s[prose:at], false) || !yield(strings.Trim(found, "$"), true) {
					return
				}
				prose, at = at+len(found), at+len(found)-1
			}
		}
		if prose < len(s) {
			yield(s[prose:], false)
		}
	}
}

var (
	mathSigns = pairs(`le ≤  leq ≤  ge ≥  geq ≥  ne ≠  neq ≠  approx ≈  sim ∼  simeq ≃  equiv ≡  propto ∝  ll ≪  gg ≫  lesssim ≲  gtrsim ≳
		times ×  cdot ·  pm ±  mp ∓  div ÷  circ ∘  star ⋆  ast *  otimes ⊗  oplus ⊕  odot ⊙  infty ∞  partial ∂  nabla ∇  ell ℓ  hbar ħ
		to →  rightarrow →  leftarrow ←  leftrightarrow ↔  Rightarrow ⇒  mapsto ↦  uparrow ↑  downarrow ↓  in ∈  notin ∉  subset ⊂  subseteq ⊆
		cup ∪  cap ∩  sum ∑  prod ∏  int ∫  sqrt √  forall ∀  exists ∃  langle ⟨  rangle ⟩  ldots …  dots …  cdots ⋯  prime ′  mid |  perp ⊥`)
	mathStyle = regexp.MustCompile(`\\(?:(?:math|text)[a-z]*|operatorname|boldsymbol|bm|rm|bf|it|cal|` +
		`left|right|[bB]igg?|(?:wide)?(?:hat|tilde)|bar|vec|overline|underline)\b ?`)
	mathFraction = regexp.MustCompile(`\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}`)
	mathCommand  = regexp.MustCompile(`\\([a-zA-Z]+|.)`)
	mathScript   = regexp.MustCompile(`([\^_])(?:\{+([^{}]*)\}+|(.))`)
	scripts      = map[string][2][]rune{
		"^": {[]rune("0123456789+-()ni∘*′"), []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱ°*′")},
		"_": {[]rune("0123456789+-()aeijkmnptx"), []rune("₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₐₑᵢⱼₖₘₙₚₜₓ")},
	}
)

// Plain writes a formula as readable text, for where it cannot be typeset: O(n^2 \log n) becomes O(n² log n).
func Plain(math string) string {
	math = mathStyle.ReplaceAllString(math, "")
	math = mathFraction.ReplaceAllStringFunc(math, func(fraction string) string {
		parts := mathFraction.FindStringSubmatch(fraction)
		return bracket(parts[1]) + "/" + bracket(parts[2])
	})
	math = mathCommand.ReplaceAllStringFunc(math, func(command string) string {
		name := command[1:]
		if strings.ContainsAny(name, `,;:! \`) {
			return " "
		}
		return cmp.Or(mathSigns[name], symbols[name], symbols[strings.TrimPrefix(name, "var")], name)
	})
	math = mathScript.ReplaceAllStringFunc(math, func(script string) string {
		parts := mathScript.FindStringSubmatch(script)
		return shift(parts[1], parts[2]+parts[3])
	})
	return strings.Join(strings.Fields(strings.NewReplacer("{", "", "}", "", "~", " ").Replace(math)), " ")
}

// shift raises or lowers s if Unicode has all its characters in that place.
func shift(sign, s string) string {
	level, moved := string(scripts[sign][0]), scripts[sign][1]
	shifted := ""
	for _, r := range s {
		at := strings.IndexRune(level, r)
		if at < 0 {
			return sign + bracket(s)
		}
		shifted += string(moved[utf8.RuneCountInString(level[:at])])
	}
	return shifted
}

func bracket(s string) string {
	if strings.ContainsAny(s, "+-/ ") {
		return "(" + s + ")"
	}
	return s
}

// Readable returns s with its formulas as plain text.
func Readable(s string) string {
	var readable strings.Builder
	for stretch, isFormula := range Split(s) {
		if isFormula {
			stretch = Plain(stretch)
		}
		readable.WriteString(stretch)
	}
	return readable.String()
}
