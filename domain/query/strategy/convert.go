package strategy

import "slices"

// A role is what a part of a strategy does for the whole. It decides which way a doubt is settled.
type role int

const (
	// wanted is the role of all that is not excluded. In doubt it finds too much.
	wanted role = iota
	// excluded is the role of what follows a NOT. In doubt it excludes too little.
	excluded
	// spared is excluded from an exclusion, like the humans of "not (animals not humans)". In doubt it spares too much.
	spared
)

func (r role) underNot() role {
	if r == excluded {
		return spared
	}
	return excluded
}

// A reading is a part of a strategy in some target's terms.
type reading[T any] struct {
	// form is set unless there is no way at all to say the part.
	form *T
	// untestable is set if the target cannot tell which papers the part finds. Its form may then stand in for it.
	untestable bool
	// assumedTrue is set if it is untestable and true of most papers to come, as a date or a language is. So is any OR that it is in.
	assumedTrue bool
	// byHeadings is set if the searcher gave no words for it, but only headings.
	byHeadings bool
}

func exactly[T any](form T) reading[T] { return reading[T]{form: &form} }
func untestable[T any]() reading[T]    { return reading[T]{untestable: true} }
func assumedTrue[T any]() reading[T]   { return reading[T]{untestable: true, assumedTrue: true} }

// A target is something that a strategy is put into: our own queries, or PubMed's syntax.
type target[T any] interface {
	Term(*term, *Line, role) (reading[T], error)
	Own(ownQuery, *Line, role) (reading[T], error)
	// Near is given both sides as they would be joined by AND.
	Near(o *operation, sides []T, l *Line, r role) reading[T]
	Line(*Line, role, T) T
	Join(operator, []T) T
}

// A converter puts a strategy into a target so that no paper is lost. What cannot be tested is left out of an AND and
// excludes nothing. In an OR its stand-in counts beside the words that the searcher gave for unindexed records.
type converter[T any] struct {
	target target[T]
	done   map[lineInRole]reading[T]
}

type lineInRole struct {
	line *Line
	role role
}

func newConverter[T any](t target[T]) converter[T] {
	return converter[T]{t, map[lineInRole]reading[T]{}}
}

func (f converter[T]) convert(n node, l *Line, r role) (reading[T], error) {
	switch n := n.(type) {
	case *term:
		return f.target.Term(n, l, r)
	case ownQuery:
		return f.target.Own(n, l, r)
	case reference:
		return f.convertLine(n.line, r)
	}
	o, _ := n.(*operation) // there is no other kind
	parts := make([]reading[T], len(o.parts))
	for i, part := range o.parts {
		own := r
		if o.operator == not && i > 0 {
			own = r.underNot()
		}
		var err error
		if parts[i], err = f.convert(part, l, own); err != nil {
			return reading[T]{}, err
		}
	}
	switch tested := forms(parts, false); {
	case o.operator == or:
		return f.anyOf(parts, r), nil
	case o.operator == not:
		return f.without(parts[0], parts[1], r), nil
	case o.operator == near && len(tested) == len(parts):
		return f.target.Near(o, tested, l, r), nil
	}
	return f.allOf(parts, r), nil
}

func (f converter[T]) convertLine(l *Line, r role) (reading[T], error) {
	if known, ok := f.done[lineInRole{l, r}]; ok {
		return known, nil
	}
	whole, err := f.convert(l.node, l, r)
	if err != nil {
		return whole, inLine(l, err)
	}
	if whole.form != nil {
		whole.form = new(f.target.Line(l, r, *whole.form))
	}
	f.done[lineInRole{l, r}] = whole
	return whole, nil
}

func forms[T any](parts []reading[T], withStandIns bool) (all []T) {
	for _, part := range parts {
		if part.form != nil && (withStandIns || !part.untestable) {
			all = append(all, *part.form)
		}
	}
	return all
}

func (f converter[T]) joined(o operator, parts []T, isStandIn bool) reading[T] {
	switch len(parts) {
	case 0:
		return untestable[T]()
	case 1:
		return reading[T]{form: &parts[0], untestable: isStandIn}
	}
	return reading[T]{form: new(f.target.Join(o, parts)), untestable: isStandIn}
}

func (f converter[T]) allOf(parts []reading[T], r role) reading[T] {
	tested := forms(parts, false)
	switch {
	case r == excluded && len(tested) < len(parts):
		return untestable[T]()
	case !slices.ContainsFunc(parts, func(part reading[T]) bool { return !part.assumedTrue }):
		return assumedTrue[T]()
	case len(tested) == 0 && r == wanted:
		return f.joined(and, forms(parts, true), true)
	}
	return f.joined(and, tested, false)
}

func (f converter[T]) anyOf(parts []reading[T], r role) reading[T] {
	tested := forms(parts, false)
	switch {
	case r == wanted && slices.ContainsFunc(parts, func(part reading[T]) bool { return part.assumedTrue }):
		return assumedTrue[T]()
	case r == wanted:
		// A filter of types and headings has no words of the searcher's for the records that are not indexed.
		hasWords := slices.ContainsFunc(parts, func(part reading[T]) bool { return !part.untestable && !part.byHeadings })
		hasType := len(tested) < len(forms(parts, true))
		whole := f.joined(or, forms(parts, true), !hasWords && hasType)
		whole.byHeadings = !hasWords
		return whole
	case r == spared && len(tested) < len(parts):
		return untestable[T]()
	}
	return f.joined(or, tested, false)
}

func (f converter[T]) without(kept, unwanted reading[T], r role) reading[T] {
	switch {
	case unwanted.untestable && r == excluded:
		return untestable[T]()
	case unwanted.untestable || kept.form == nil:
		return kept
	}
	return f.joined(not, []T{*kept.form, *unwanted.form}, kept.untestable)
}
