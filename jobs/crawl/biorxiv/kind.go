package biorxiv

import (
	"fmt"

	"citewatch/domain/format/biorxiv"
	"citewatch/domain/source"
)

const allSubjects = "all"

var subjects = map[Server][]string{
	BioRxiv: {
		"Animal Behavior and Cognition", "Biochemistry", "Bioengineering", "Bioinformatics", "Biophysics",
		"Cancer Biology", "Cell Biology", "Developmental Biology", "Ecology", "Evolutionary Biology", "Genetics",
		"Genomics", "Immunology", "Microbiology", "Molecular Biology", "Neuroscience", "Paleontology", "Pathology",
		"Pharmacology and Toxicology", "Physiology", "Plant Biology", "Scientific Communication and Education",
		"Synthetic Biology", "Systems Biology", "Zoology",
	},
	MedRxiv: {
		"Addiction Medicine", "Allergy and Immunology", "Anesthesia", "Cardiovascular Medicine",
		"Dentistry and Oral Medicine", "Dermatology", "Emergency Medicine",
		"Endocrinology (including Diabetes Mellitus and Metabolic Disease)", "Epidemiology", "Forensic Medicine",
		"Gastroenterology", "Genetic and Genomic Medicine", "Geriatric Medicine", "Health Economics",
		"Health Informatics", "Health Policy", "Health Systems and Quality Improvement", "Hematology", "HIV/AIDS",
		"Infectious Diseases (except HIV/AIDS)", "Intensive Care and Critical Care Medicine", "Medical Education",
		"Medical Ethics", "Nephrology", "Neurology", "Nursing", "Nutrition", "Obstetrics and Gynecology",
		"Occupational and Environmental Health", "Oncology", "Ophthalmology", "Orthopedics", "Otolaryngology",
		"Pain Medicine", "Palliative Medicine", "Pathology", "Pediatrics", "Pharmacology and Therapeutics",
		"Primary Care Research", "Psychiatry and Clinical Psychology", "Public and Global Health",
		"Radiology and Imaging", "Rehabilitation Medicine and Physical Therapy", "Respiratory Medicine",
		"Rheumatology", "Sexual and Reproductive Health", "Sports Medicine", "Surgery", "Toxicology",
		"Transplantation", "Urology",
	},
}

// Kind implements harvest.Harvester. A subject's value is also what its records have in Categories.
func (c *Client) Kind() source.Kind {
	label := c.server.label()
	choices := []source.Choice{{Value: allSubjects, Label: "All subjects"}}
	for _, subject := range subjects[c.server] {
		choices = append(choices, source.Choice{Value: biorxiv.Subject(subject), Label: subject})
	}
	return source.Kind{
		Name:     string(c.server),
		Service:  service.Name,
		Label:    label + " subject",
		Covers:   "New and revised " + label + " preprints in a subject, with abstracts and without references.",
		Prompt:   "Subject",
		Example:  choices[1].Value,
		Choices:  choices,
		Schedule: "10 5 * * *",
		Parse: func(input string) (source.Target, error) {
			for _, choice := range choices {
				if choice.Value == biorxiv.Subject(input) {
					return source.Target{Value: choice.Value, Name: label + ": " + choice.Label}, nil
				}
			}
			return source.Target{}, fmt.Errorf("%s has no subject %q; choose one from the list", label, input)
		},
	}
}
