package launch

import (
	"regexp"
	"slices"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// reference matches a config's ${NAME:-default}, with the default as its first group, and a manifest's {name}, with the name as its third.
var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[\w:]+:-([^{}]+)\}|(\$?)\{([\w-]+)\}`) })

// withDefaults returns a launch as it runs when the user sets no variable.
func withDefaults(written *model.Launch) *model.Launch {
	answers := map[string]model.Text{}
	for _, question := range written.Questions {
		if len(question.Defaults) > 0 {
			answers[question.Name.Value] = question.Defaults[0]
		}
	}
	launch := *written
	launch.Args, launch.Env = slices.Clone(launch.Args), slices.Clone(launch.Env)
	launch.Command, launch.URL = filled(launch.Command, answers), filled(launch.URL, answers)
	for i, argument := range launch.Args {
		launch.Args[i] = filled(argument, answers)
	}
	for i, variable := range launch.Env {
		launch.Env[i].Value = filled(variable.Value, answers)
	}
	return &launch
}

// filled puts the defaults into a text. Each keeps its own place in the document.
func filled(text model.Text, answers map[string]model.Text) model.Text {
	const mostAdded = 1 << 16 // bytes; one long default could be referred to very often
	var b model.TextBuilder
	done, added := 0, 0
	for _, at := range reference().FindAllStringSubmatchIndex(text.Value, -1) {
		var fallback model.Text
		if at[2] >= 0 {
			fallback = text.Slice(at[2], at[3])
		} else if fallback = answers[text.Value[at[6]:at[7]]]; at[4] != at[5] || fallback.Value == "" || added > mostAdded {
			continue
		}
		b.AddText(text.Slice(done, at[0]))
		b.AddText(fallback)
		done, added = at[1], added+len(fallback.Value)
	}
	if done == 0 {
		return text
	}
	b.AddText(text.Slice(done, len(text.Value)))
	return b.Text(text.Span)
}
