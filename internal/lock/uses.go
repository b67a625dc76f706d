package lock

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// The kinds of Fact that say what a program or a host is used for. The first release recorded neither.
const (
	// Command is a program with its subcommand: "git pull".
	Command model.EffectKind = "command"
	// Request is a method that may change something, and a host: "DELETE api.example.com".
	Request model.EffectKind = "request"
)

// Undetermined stands for a subcommand or a method that source does not determine.
const Undetermined = "*"

var programWords = sync.OnceValue(func() map[string]table.Set { return table.Sets("subcommands.txt") })

// Base returns the fact of the program or the host that a Command or a Request uses, and whether it is one of these.
func (f Fact) Base() (Fact, bool) {
	first, rest, _ := strings.Cut(f.Detail, " ")
	if f.Kind == Request {
		return Fact{Kind: model.Network, Detail: rest}, true
	}
	return Fact{Kind: model.Process, Detail: first}, f.Kind == Command
}

// request returns the detail of an effect's Request, or "".
func request(effect *model.Effect) string {
	if effect.Kind != model.Network || slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, effect.Method) {
		return ""
	}
	method := effect.Method
	if method == "" {
		method = Undetermined
	}
	return strings.TrimSpace(method + " " + effect.Detail)
}

// subcommand returns the detail of a command's Command, or "".
func subcommand(words []string) string {
	program := snippet.Program(words[0])
	depth := 0
	for levels, section := range []string{"one-level", "two-levels"} {
		if programWords()[section][strings.TrimSuffix(program, ".exe")] {
			depth = levels + 1
		}
	}
	var found []string
	for i := 1; i < len(words) && len(found) < depth; i++ {
		switch word := words[i]; {
		case programWords()["value-options"][word]:
			i++
		case strings.HasPrefix(word, "-"):
		case strings.ContainsAny(word, "${"):
			found, depth = append(found, Undetermined), 0
		default:
			if found = append(found, word); programWords()["groups"][program+"+"+word] {
				depth++
			}
		}
	}
	if found == nil {
		return ""
	}
	return program + " " + strings.Join(found, " ")
}
