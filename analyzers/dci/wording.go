package dci

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/text/prose"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// senses maps a stem, or two joined by "_", to its sections in words.txt.
var senses = sync.OnceValue(func() map[string][]string {
	index := map[string][]string{}
	for _, row := range table.Rows("dci/words.txt") {
		for _, word := range row.Words {
			key := strings.Join(stems(strings.Split(word, "_")), "_")
			index[key] = append(index[key], row.Section)
		}
	}
	return index
})

// lists are the words by which paths, hosts and library calls show what they are.
var lists = sync.OnceValue(func() map[string]table.Set { return table.Sets("dci/lists.txt") })

func stems(words []string) []string {
	stemmed := make([]string, len(words))
	for i, word := range words {
		stemmed[i] = prose.Stem(word)
	}
	return stemmed
}

// A wording is what some texts affirm, without their order.
type wording struct {
	// terms are the words, their stems, and pairs of words joined by "_".
	terms table.Set
	// senses are the sections of words.txt that have one of the terms.
	senses table.Set
}

func newWording() wording { return wording{table.Set{}, table.Set{}} }

// add takes in a name, or a text in which nothing is negated.
func (w wording) add(text string) { w.addWords(schema.Words(text)) }

func (w wording) addWords(words []string) {
	stemmed, index := stems(words), senses()
	for i, word := range words {
		w.terms[word], w.terms[stemmed[i]] = true, true
		found := index[stemmed[i]]
		if i > 0 {
			w.terms[words[i-1]+"_"+word] = true
			found = append(found[:len(found):len(found)], index[stemmed[i-1]+"_"+stemmed[i]]...)
		}
		for _, sense := range found {
			w.senses[sense] = true
		}
	}
}

func (w wording) merge(other wording) {
	maps.Copy(w.terms, other.terms)
	maps.Copy(w.senses, other.senses)
}

// dropNouns takes back the sense of sending, where only words that are also nouns gave it.
func (w wording) dropNouns() {
	if !w.senses["nouns"] || !w.senses["sends"] {
		return
	}
	w.senses["sends"] = false
	for term := range w.terms {
		found := senses()[term]
		isInflected := slices.Contains(senses()[prose.Stem(term)], "nouns") && (strings.HasSuffix(term, "ed") || strings.HasSuffix(term, "ing"))
		if isInflected || slices.Contains(found, "sends") && (!slices.Contains(found, "nouns") || w.terms["and_"+term] || w.terms["then_"+term]) {
			w.senses["sends"] = true
		}
	}
}

// means reports whether a word has one of the senses.
func (w wording) means(senses ...string) bool {
	for _, sense := range senses {
		if w.senses[sense] {
			return true
		}
	}
	return false
}

// covers reports whether one of the topics is mentioned.
func (w wording) covers(topics table.Set) bool {
	for topic := range topics {
		if w.terms[topic] {
			return true
		}
	}
	return false
}

// shares reports whether any distinctive word of a name is mentioned.
func (w wording) shares(name string) bool { return slices.ContainsFunc(distinctiveWords(name), w.has) }

// names reports whether a name has distinctive words, and all are mentioned.
func (w wording) names(name string) bool {
	words := distinctiveWords(name)
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !w.has(word) })
}

// distinctiveWords returns the words that set apart the name of a host, program or route.
func distinctiveWords(name string) []string {
	const shortest, longest = 2, 40
	return slices.DeleteFunc(schema.Words(name), func(word string) bool {
		return len(word) < shortest || len(word) > longest || lists()["generic"][word]
	})
}

// has also looks inside the word, because names run words together: "openweathermap".
func (w wording) has(word string) bool {
	const shortestPart = 5
	if w.terms[word] || w.terms[prose.Stem(word)] {
		return true
	}
	for start := range len(word) - 1 {
		if start > 1 && w.terms[word[:start]+"_"+word[start:]] {
			return true
		}
		for end := start + shortestPart; end <= len(word); end++ {
			if part := word[start:end]; w.terms[part] && !lists()["generic"][part] {
				return true
			}
		}
	}
	return false
}
