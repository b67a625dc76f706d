package model

import "strings"

// Spellings returns the texts that the value may have, with HoleMark for what
// is computed. A list is spelled as a command line, its items joined by spaces.
func (d Data) Spellings() []string {
	var texts []string
	for _, choice := range d.Choices {
		texts = append(texts, choice.Value)
	}
	switch {
	case len(texts) > 0:
		return texts
	case d.Text.Value != "":
		return []string{d.Text.Value}
	case len(d.Items) == 0 || d.Name != "":
		return nil
	}
	for _, item := range d.Items {
		spellings := append(item.Spellings(), HoleMark)
		texts = append(texts, spellings[0])
	}
	return []string{strings.Join(texts, " ")}
}
