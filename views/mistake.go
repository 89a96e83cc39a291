package views

import "github.com/a-h/templ"

// A Mistake is why a form was refused, with the name of the field that is to be mended. The zero Mistake is none.
type Mistake struct{ Field, Message string }

// MistakeIn returns the Mistake, or none if there is no message.
func MistakeIn(field, message string) Mistake {
	if message == "" {
		return Mistake{}
	}
	return Mistake{field, message}
}

const mistakeID = "mistake"

// fieldAttrs are the attributes of a field. The one at fault takes the focus, which also scrolls to it without JavaScript.
func (m Mistake) fieldAttrs(field string) templ.Attributes {
	if m.Field != field {
		return nil
	}
	return templ.Attributes{"aria-invalid": "true", "aria-describedby": mistakeID, "autofocus": true}
}

// buttonAttrs is fieldAttrs for a button, which stands in for a list of tick boxes.
func (m Mistake) buttonAttrs(field string) templ.Attributes {
	marks := m.fieldAttrs(field)
	delete(marks, "aria-invalid")
	return marks
}
