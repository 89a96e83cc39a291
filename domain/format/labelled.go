package format

import (
	"fmt"
	"regexp"
	"strings"
)

// fieldLabel is the name of a field at the start of a line: alone, before a colon or a cell, or as a tag.
// No printed reference starts so.
var fieldLabel = regexp.MustCompile(`(?m)^[ \t]*"?((?i:title|authors?|author names|author information|abstract|source|` +
	`keywords|author keywords|affiliations?|document type))"?[ \t]*(?:[:,;\t]|$)|^(TI|T1|AU|A1)[: ] *\S`)

// refuseLabelledText refuses a text that describes papers field by field in a way that citewatch does not know,
// or that is itself a paper. As a list, its labels and the references that it cites would pass for the user's papers.
func refuseLabelledText(start string) error {
	var first string
	for _, match := range fieldLabel.FindAllStringSubmatch(start, -1) {
		label := match[1] + match[2]
		if first == "" {
			first = label
		} else if !strings.EqualFold(label, first) {
			return fmt.Errorf("the file only looks like a list of references: its lines have labels such as %q and %q. "+
				"If it is a database's export, export it as RIS; if it is a manuscript, bring its PDF or only its references", first, label)
		}
	}
	return nil
}
