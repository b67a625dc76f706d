// Package coverage reports what an audit could not see, since unseen is not clean.
package coverage

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Analyzer turns every gap into a finding.
var Analyzer = &analysis.Analyzer{Name: "coverage", Run: run}

func run(pass *analysis.Pass) {
	for _, gap := range pass.Server.Gaps {
		if gap.Kind == model.GapDescription && isInSavedList(pass.Server, gap.Tool) {
			continue
		}
		rule, unseen := describe(gap.Kind, pass.Server.Kind)
		finding := model.Finding{Rule: rule, Span: gap.Span, Message: unseen, Key: gap.Subject, ParserWords: gap.ParserWords, Fix: gap.Fix}
		if gap.Reason != "" {
			finding.Message += ": " + gap.Reason
		}
		if gap.Span.IsZero() {
			finding.Span = pass.Server.Span
		}
		if gap.Kind == model.GapNoSource && pass.Server.Requested {
			finding.AtLeast = model.Low // The reviewer asked about this very server, and gets no answer.
		}
		if gap.Kind == model.GapLost {
			finding.AtLeast = model.Medium // A value that was lost on its way is not a harmless one.
		}
		if gap.Tool != "" {
			finding.Tools = []string{gap.Tool}
		}
		pass.Report(finding)
	}
	for _, policy := range pass.Policies {
		if policy.RequireSource && !pass.Server.HasAuditedSource() {
			pass.Report(model.Finding{
				Rule: "coverage/source-required", Span: pass.Server.Span, Breaches: policy.Rank,
				Message: "source is required, and this server's was not audited",
			})
		}
	}
}

// isInSavedList reports whether a tools/list reply beside the source has the tool, and so the words that were sent.
func isInSavedList(server *model.Server, name string) bool {
	return slices.ContainsFunc(server.Declared, func(list *model.Server) bool {
		return list.Kind == model.KindListing && slices.ContainsFunc(list.Tools, func(tool *model.Tool) bool { return tool.Name.Value == name })
	})
}

// describe returns a gap's rule, and says what went unaudited.
func describe(gap model.GapKind, server model.ServerKind) (rule, unseen string) {
	switch gap {
	case model.GapDynamicTools:
		return "coverage/dynamic-tools", "some tools were not audited"
	case model.GapNoHandler:
		return "coverage/no-handler", "the tool's behaviour was not audited"
	case model.GapDescription:
		return "coverage/computed-description", "what the model is told was not audited"
	case model.GapNoSource:
		return describeMissingSource(server)
	case model.GapPartialList:
		return "coverage/partial-list", "only a part of the list was audited"
	case model.GapUnreadFile:
		return "coverage/unread-file", "a file was not audited"
	case model.GapUnreadableCode:
		return "coverage/compiled-code", "code that the server loads was not audited"
	case model.GapUnsupportedLanguage:
		return "coverage/unsupported-language", "the tools were not audited"
	case model.GapParseError:
		return "coverage/syntax-error", "some code was not audited"
	case model.GapHarmlessParseError:
		return "coverage/unknown-syntax", "some syntax was passed over"
	case model.GapUnexplained:
		return "coverage/unexplained-call", "nothing accounts for a sensitive call"
	case model.GapUnresolved, model.GapLost:
		return "coverage/unresolved-call", "a call was not audited"
	case model.GapNoServer:
		return "coverage/server-elsewhere", "the tools were not audited"
	case model.GapDependency:
		return "coverage/dependency", "not all that the server can load was swept"
	case model.GapFault:
		return "coverage/analysis-cut-short", "mcpaudit failed here, and some code was not audited"
	default:
		return "coverage/analysis-cut-short", "the analysis stopped at a limit"
	}
}

func describeMissingSource(server model.ServerKind) (rule, unseen string) {
	switch server {
	case model.KindConfig:
		return "coverage/config-entry", "only the launch was audited, not the tools"
	case model.KindListing:
		return "coverage/no-tool-list", "the tools were not audited"
	default:
		return "coverage/no-source", "no source was found, so the tools were not audited"
	}
}
