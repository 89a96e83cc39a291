package relevance

import "slices"

const (
	maxSubjects = 8
	// sameSubject is the mean likeness to a subject's papers at which another belongs with them.
	sameSubject = 0.025
)

// subjects groups examples by what they are about. Splitting a subject does little harm, and lumping two drowns the smaller.
func (s *space) subjects(wanted examples) []examples {
	var subjects []examples
	for _, e := range wanted {
		likeness := make([]float32, len(subjects))
		s.withDense(s.papers[e.PaperID], func(weights []float32) {
			for i, subject := range subjects {
				for _, member := range subject {
					likeness[i] += s.papers[member.PaperID].dot(weights) / float32(len(subject))
				}
			}
		})
		if len(subjects) == 0 || len(subjects) < maxSubjects && slices.Max(likeness) < sameSubject {
			subjects = append(subjects, examples{e})
			continue
		}
		closest := slices.Index(likeness, slices.Max(likeness))
		subjects[closest] = append(subjects[closest], e)
	}
	return subjects
}
