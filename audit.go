package mcpaudit

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mcpaudit/mcpaudit/analyzers/coverage"
	"github.com/mcpaudit/mcpaudit/internal/analysis"
	"github.com/mcpaudit/mcpaudit/internal/decide"
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/redact"
	"github.com/mcpaudit/mcpaudit/rules"
)

// An audit carries one run through its stages.
type audit struct {
	options Options
	instructions
	analyzers []*analysis.Analyzer

	targets []*target
	// passedOver are the targets that IfPresent skipped.
	passedOver []model.Skip
	// results has one entry for each of servers().
	results  []analysis.Result
	findings []decide.Finding
	redactor *redact.Redactor
	notes    []string
}

// begin loads and understands the targets.
func begin(ctx context.Context, paths []string, options Options) (*audit, error) {
	given, err := options.read()
	if err != nil {
		return nil, err
	}
	a := &audit{options: options, instructions: given, analyzers: analyzers()}
	return a, a.openAll(ctx, paths)
}

func (a *audit) servers() []*model.Server {
	var servers []*model.Server
	for _, t := range a.targets {
		servers = append(servers, t.servers...)
	}
	return servers
}

func (a *audit) note(format string, args ...any) {
	a.notes = append(a.notes, fmt.Sprintf(format, args...))
}

// analyze runs the analyzers, and decides on what they find.
func (a *audit) analyze(ctx context.Context) (err error) {
	passes := a.passes()
	a.options.progress("analyzing " + count(len(passes), "server"))
	if a.results, err = analysis.RunAll(ctx, a.analyzers, passes); err != nil {
		return err
	}
	owners := map[*model.Server]*target{}
	results := a.results
	for _, t := range a.targets {
		known := len(a.findings)
		for _, result := range results[:len(t.servers)] {
			owners[result.Server] = t
			if err := a.add(result.Server, append(result.Findings, faultFindings(result)...), t.config.Severities); err != nil {
				return err
			}
		}
		a.findings = append(a.findings[:known], decide.DropShared(a.findings[known:])...)
		results = results[len(t.servers):]
		// What concerns no single server belongs to a nameless one.
		nobody := &model.Server{Span: t.servers[0].Span}
		owners[nobody] = t
		if err := a.add(nobody, t.findings, t.config.Severities); err != nil {
			return err
		}
	}
	decide.Sort(a.findings)
	a.redactor = redact.New(credentials(a.findings))
	decide.Fingerprint(a.findings, a.redactor.Source)
	return a.suppress(owners)
}

func (a *audit) add(server *model.Server, found []model.Finding, severities map[string]model.Severity) error {
	merged, err := decide.Merge(server, found, severities)
	a.findings = append(a.findings, merged...)
	return err
}

// passes returns what the analyzers are told of each server.
func (a *audit) passes() []analysis.Pass {
	var passes []analysis.Pass
	for _, t := range a.targets {
		policy := t.config.Policy
		if a.options.Strict != nil {
			policy.Lenient = !*a.options.Strict
		}
		for _, server := range t.servers {
			passes = append(passes, analysis.Pass{Server: server, Policy: policy})
		}
		if a.approved == nil && t.approved != nil {
			a.hold(passes[len(passes)-len(t.servers):], t.approved, t)
		}
	}
	if a.approved != nil && len(a.targets) > 0 {
		a.hold(passes, a.approved, a.targets[0])
	}
	analysis.Connect(passes, a.options.Together)
	return passes
}

// hold gives the passes their approved state. Servers that only the lock has
// are reported at t, unless a hook may have named only some of them.
func (a *audit) hold(passes []analysis.Pass, approved *lock.File, t *target) {
	states, absent := approved.Pair(convert(passes, func(pass analysis.Pass) *model.Server { return pass.Server }))
	for i := range passes {
		passes[i].Locked, passes[i].Approved = true, states[i]
	}
	if a.options.IfPresent && len(absent) > 0 {
		a.note("The lock holds %s more than this audit saw.", count(len(absent), "server"))
		return
	}
	for _, name := range absent {
		t.findings = append(t.findings, model.Finding{Rule: "drift/removed", Key: "server " + name, Message: fmt.Sprintf("server `%s` is gone", name)})
	}
}

// faultFindings words the panics of analyzers as gaps in the audit's coverage.
func faultFindings(result analysis.Result) []model.Finding {
	if len(result.Faults) == 0 {
		return nil
	}
	gaps := convert(result.Faults, func(fault analysis.Fault) model.Gap {
		return model.Gap{Kind: model.GapFault, Span: result.Server.Span, Reason: fmt.Sprintf("the %s checks stopped early: %s", fault.Analyzer, fault.Cause)}
	})
	pass := analysis.Pass{Server: &model.Server{Name: result.Server.Name, ToolsComplete: true, Gaps: gaps}}
	coverage.Analyzer.Run(&pass)
	return pass.Findings
}

// credentials returns the places that findings call a hard-coded credential.
func credentials(findings []decide.Finding) []model.Span {
	const hardCodedPassword, hardCodedKey, hardCodedCredential = 259, 321, 798 // CWE
	var spans []model.Span
	for i := range findings {
		rule, _ := rules.Lookup(findings[i].Rule)
		if slices.ContainsFunc(rule.CWE, func(cwe int) bool {
			return cwe == hardCodedPassword || cwe == hardCodedKey || cwe == hardCodedCredential
		}) {
			spans = append(spans, findings[i].Span)
		}
	}
	return spans
}

// suppress applies the ignores and the baseline, and reports the ignores that did nothing.
func (a *audit) suppress(owners map[*model.Server]*target) error {
	ignorer := decide.NewIgnorer(time.Now())
	for _, t := range a.targets {
		ignorer.Offer(t.config.Ignores, t.comments)
	}
	for i := range a.findings {
		finding := &a.findings[i]
		t := owners[finding.Server]
		ignorer.Apply(finding, t.config.Ignores, []string{finding.Path(), t.inner(finding.Path())})
	}
	if stale := ignorer.Stale(); len(stale) > 0 {
		a.note("%s had no effect (policy/stale-ignore).", count(len(stale), "ignore"))
		known := len(a.findings)
		if err := a.add(&model.Server{}, stale, a.targets[0].config.Severities); err != nil {
			return err
		}
		decide.Fingerprint(a.findings[known:], a.redactor.Source)
		decide.Sort(a.findings)
	}
	decide.Baseline(a.findings, a.baseline)
	return nil
}
