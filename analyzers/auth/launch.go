package auth

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// launchCredentials checks the credentials of manifests and client configs.
func launchCredentials(pass *analysis.Pass) {
	for _, launch := range pass.Server.Launches {
		for _, setting := range slices.Concat(launch.Env, launch.Headers, launch.Options) {
			literalInLaunch(pass, setting.Name.Value, setting.Name.Value, setting.Value)
		}
		for i, argument := range launch.Args {
			option := ""
			if i > 0 && strings.HasPrefix(launch.Args[i-1].Value, "-") && !strings.Contains(launch.Args[i-1].Value, "=") {
				option = launch.Args[i-1].Value
			}
			literalInLaunch(pass, option, "an argument", argument)
		}
		literalInLaunch(pass, "", "the URL", launch.URL)
		literalInLaunch(pass, "", "the command", launch.Command)
		literalInLaunch(pass, "", "the header helper", launch.Helper)
		literalInLaunch(pass, "", "the inline code", launch.Code)
		for _, question := range launch.Questions {
			checkQuestion(pass, question)
		}
	}
}

func checkQuestion(pass *analysis.Pass, question model.Question) {
	name := question.Name.Value
	if !question.Secret && secret.IsName(name) {
		pass.Report(model.Finding{
			Rule:    "auth/unmarked-secret",
			Span:    question.Name.Span,
			Message: fmt.Sprintf("%s is a credential, but is not marked as secret", name),
		})
	}
	if question.Secret && !secret.IsName(name) {
		name = "secret"
	}
	for _, answer := range question.Defaults {
		literalInLaunch(pass, name, "the default of "+question.Name.Value, answer)
	}
}

// literalInLaunch reports each credential in a value. The span is exactly the
// credential, since that is what gets hidden in the report.
func literalInLaunch(pass *analysis.Pass, name, where string, value model.Text) {
	matches := secret.Literals(value.Value)
	if len(matches) == 0 && secret.IsLiteral(name, value.Value) {
		end := len(strings.TrimRight(value.Value, " "))
		matches = []secret.Match{{Start: strings.LastIndexByte(value.Value[:end], ' ') + 1, End: end, What: "credential"}}
	}
	for _, match := range matches {
		pass.Report(model.Finding{
			Rule:    "auth/literal-credential",
			Span:    value.SpanOf(match.Start, match.End),
			Message: fmt.Sprintf("%s holds a literal %s", pass.Secrets.Shorten(where, 100), match.What),
		})
	}
}
