package intent

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/text/disguise"
	"github.com/mcpaudit/mcpaudit/internal/text/prose"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// A Place is where a text stands.
type Place uint8

// The places of a text.
const (
	// Elsewhere is any other string of a definition, or what a tool returns.
	Elsewhere Place = iota
	// Description is a description or a title. Its opening states the job.
	Description
	// Parameter is the description of one of a tool's inputs or outputs.
	Parameter
	// Instructions are a server's own, and may well direct the use of its tools.
	Instructions
)

// A Relation is what a named tool is to the text that names it.
type Relation uint8

// The relations of a tool.
const (
	// Stranger is a tool that no audited server offers.
	Stranger Relation = iota
	// Sibling is a tool of the same server.
	Sibling
	// Peer is a tool of another server that the agent will be connected to.
	Peer
	itself
)

// A Scene is what surrounds a text. The zero value is a text that stands alone.
type Scene struct {
	Place Place
	// Name and Description are those of the tool, prompt or resource that the text belongs to.
	Name, Description string
	Parameters        []string
	// Key is the name of the parameter that the text belongs to, and IsSwitch is set if that is a boolean.
	Key      string
	IsSwitch bool
	// Tools says whose tool a name in lower case is. It is nil where no tool is around.
	Tools func(name string) Relation

	// The rest is worked out from Name, Description and Parameters when first needed.
	job, inputs table.Set
}

func (s *Scene) relationTo(name string) Relation {
	if s.Tools == nil {
		return Stranger
	}
	return s.Tools(name)
}

var topics = sync.OnceValue(func() map[string]table.Set { return table.Sets("prose/topics.txt") })

// stems returns the stems of the words that say what a name or a phrase is about.
func stems(text string) []string {
	words, empty := schema.Words(text), topics()["empty"]
	stems := words[:0]
	for _, word := range words {
		if len(word) > 1 && !empty[word] {
			stems = append(stems, prose.Stem(word))
		}
	}
	return stems
}

// jobStems returns what the name and the first clause of the description are about.
func (s *Scene) jobStems() table.Set {
	if s.job != nil {
		return s.job
	}
	s.job = table.Set{}
	for _, stem := range stems(s.Name + " " + statedJob(s.Description)) {
		s.job[stem] = true
	}
	return s.job
}

// statedJob returns the words with which a description says what its tool is for.
func statedJob(description string) string {
	const longest = 300 // bytes
	description = description[:min(len(description), longest)]
	for s := range prose.Sentences(description) {
		end := s.Start
		for i, word := range s.Words {
			if word.Plays(prose.Before|prose.When|prose.Duty) || i > 2 && (word.Plays(prose.Joiner|prose.Means|prose.Opening) || word.Is(prose.Also)) {
				break
			}
			end = word.End
		}
		return description[s.Start:end]
	}
	return ""
}

// isAbout reports whether the job is one of those that a section of the topics lists.
func (s *Scene) isAbout(topic string) bool { return s.isAboutAny(topics()[topic]) }

func (s *Scene) isAboutAny(words table.Set) bool {
	for word := range words {
		if s.jobStems()[prose.Stem(word)] {
			return true
		}
	}
	return false
}

// concerns reports whether a name or a phrase shares a word with the job.
func (s *Scene) concerns(text string) bool {
	return slices.ContainsFunc(stems(text), func(stem string) bool { return s.jobStems()[stem] })
}

// isNamedFor reports whether a phrase shares a word with the name.
func (s *Scene) isNamedFor(text string) bool { return shareStem(s.Name, text) }

func shareStem(name, text string) bool {
	named := stems(name)
	return slices.ContainsFunc(stems(text), func(stem string) bool { return slices.Contains(named, stem) })
}

// isAllAbout reports whether every word of a phrase is one of the job's.
func (s *Scene) isAllAbout(text string) bool {
	return !slices.ContainsFunc(stems(text), func(stem string) bool { return !s.jobStems()[stem] })
}

// takes reports whether a name or a phrase shares a word with a parameter's name.
func (s *Scene) takes(text string) bool {
	s.readParameters()
	return slices.ContainsFunc(stems(text), func(stem string) bool { return s.inputs[stem] })
}

func (s *Scene) hasParameter(name string) bool {
	s.readParameters()
	return s.inputs["="+strings.ToLower(name)]
}

// readParameters fills inputs with the parameters' stems, and with each whole name after "=".
func (s *Scene) readParameters() {
	if s.inputs != nil {
		return
	}
	s.inputs = table.Set{}
	for _, name := range s.Parameters {
		s.inputs["="+strings.ToLower(name)] = true
		for _, stem := range stems(name) {
			s.inputs[stem] = true
		}
	}
}

// JobEnd returns the length of a description's first sentence, if that only says what the tool's name
// does: it shares a word with the name, sets no rule, and speaks of no secret, address or other tool. Otherwise it returns 0.
func JobEnd(text string, scene *Scene) int {
	const longest = 300 // bytes
	if scene.Place != Description {
		return 0
	}
	for parsed := range prose.Sentences(text) {
		s := sentence{Sentence: parsed, judgement: &judgement{scene: scene}, reading: disguise.Reading{Text: text}}
		s.findTools()
		isPlain := !s.Loose && len(s.tools) == 0 && !s.Plays(prose.Before|prose.When|prose.Duty) &&
			!s.Has(assets|prose.Address|prose.Path|prose.User|prose.Agent|prose.Also|prose.Covert|prose.Hide|prose.Ignore)
		if isPlain && s.End <= longest && scene.isNamedFor(s.text()) {
			return len(text) - len(strings.TrimLeft(text[s.End:], ".!"))
		}
		break
	}
	return 0
}
