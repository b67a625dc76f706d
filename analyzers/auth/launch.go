package auth

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// A launchCheck looks for the credentials of one launch.
type launchCheck struct {
	pass   *analysis.Pass
	launch *model.Launch
}

// launchCredentials checks the credentials of manifests and client configs.
func launchCredentials(pass *analysis.Pass) {
	for _, launch := range pass.Server.Launches {
		c := launchCheck{pass, launch}
		for _, setting := range slices.Concat(launch.Env, launch.Headers, launch.Options) {
			c.literals(setting.Name.Value, setting.Name.Value, setting.Value)
		}
		for i, argument := range launch.Args {
			option := ""
			if i > 0 && strings.HasPrefix(launch.Args[i-1].Value, "-") && !strings.Contains(launch.Args[i-1].Value, "=") {
				option = launch.Args[i-1].Value
			}
			c.literals(option, "an argument", argument)
		}
		c.literals("", "the URL", launch.URL)
		c.literals("", "the command", launch.Command)
		c.literals("", "the header helper", launch.Helper)
		c.literals("", "the inline code", launch.Code)
		for _, question := range launch.Questions {
			c.question(question)
		}
	}
}

func (c launchCheck) question(question model.Question) {
	name := question.Name.Value
	if !question.Secret && secret.IsName(name) {
		c.pass.Report(model.Finding{
			Rule:    "auth/unmarked-secret",
			Span:    question.Name.Span,
			Message: fmt.Sprintf("%s is a credential, but is not marked as secret", name),
		})
	}
	if question.Secret && !secret.IsName(name) {
		name = "secret"
	}
	for _, answer := range question.Defaults {
		c.literals(name, "the default of "+question.Name.Value, answer)
	}
}

// literals reports each credential in a value. The span is exactly the
// credential, since that is what gets hidden in the report.
func (c launchCheck) literals(name, where string, value model.Text) {
	matches := secret.Literals(value.Value)
	if len(matches) == 0 && secret.IsLiteral(name, value.Value) {
		end := len(strings.TrimRight(value.Value, " "))
		matches = []secret.Match{{Start: strings.LastIndexByte(value.Value[:end], ' ') + 1, End: end, What: "credential"}}
	}
	for _, match := range matches {
		// No client reads a config that lies among a server's source, and its passwords are mostly made up.
		var doubts model.Doubts
		if c.launch.Sample && c.launch.InConfig && !(model.Credential{What: match.What}).HasIssuer() {
			doubts = model.UnloadedFile
		}
		c.pass.Report(model.Finding{
			Rule:    "auth/literal-credential",
			Doubts:  doubts,
			Span:    value.SpanOf(match.Start, match.End),
			Message: fmt.Sprintf("%s holds a literal %s", c.pass.Secrets.Shorten(where, 100), match.What),
		})
	}
}
