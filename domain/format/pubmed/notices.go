package pubmed

import (
	"strings"

	"citewatch/domain/format/reply"
	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// ApplyTypes notes what MEDLINE's publication types say about a paper. Europe PMC uses them too.
func ApplyTypes(record *paper.Record, types []string) {
	record.Type = reply.First(types)
	for _, name := range types {
		switch strings.ToLower(strings.TrimSpace(name)) {
		case "preprint":
			record.Type = paper.Preprint
		case "retracted publication":
			record.Updates = append(record.Updates, paper.Update{Kind: paper.Retraction})
		}
	}
}

var notices = map[string]paper.UpdateKind{
	"erratum": paper.Correction, "expressionofconcern": paper.Concern, "retraction": paper.Retraction,
}

// ApplyLink notes a MEDLINE link between a paper and a notice, such as "ErratumIn" or,
// as Europe PMC spells it, "Retraction of". Other links are ignored.
func ApplyLink(record *paper.Record, relation string, other paper.ID) {
	relation = strings.Join(text.Words(relation), "")
	for notice, kind := range notices {
		switch {
		case relation == notice+"in":
			record.Updates = append(record.Updates, paper.Update{Kind: kind})
		// Without the other paper's id, the notice would seem to be about itself.
		case other != "" && (relation == notice+"of" || relation == notice+"for"):
			record.Updates = append(record.Updates, paper.Update{Kind: kind, Of: other})
		}
	}
}
