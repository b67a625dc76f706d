package mcpaudit

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/mcpaudit/mcpaudit/analyzers"
	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/analyzers/coverage"
	"github.com/mcpaudit/mcpaudit/internal/decide"
	"github.com/mcpaudit/mcpaudit/internal/load"
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/internal/target"
	"github.com/mcpaudit/mcpaudit/rules"
)

const exampleFolder = "examples/notes"

//go:embed examples/notes
var example embed.FS

// An audit carries one run through its stages.
type audit struct {
	options Options
	instructions
	analyzers []*analysis.Analyzer
	// isOld marks the old side of a diff, whose findings no baseline hides, and isNew the other.
	isOld, isNew bool

	targets []*target.Target
	// passedOver are the targets that IfPresent skipped.
	passedOver []model.Skip
	secrets    *secret.Set
	// general holds the findings that concern a target and no single server.
	general map[*target.Target][]model.Finding
	// results has one entry for each of servers().
	results  []analysis.Result
	findings []decide.Finding
	notes    []string
}

// begin loads and understands the targets.
func begin(ctx context.Context, paths []string, options Options) (*audit, error) {
	given, err := options.read()
	if err != nil {
		return nil, err
	}
	a := &audit{options: options, instructions: given, analyzers: analyzers.All(), general: map[*target.Target][]model.Finding{}}
	how := target.Options{
		Options:  load.Options{Stdin: options.Stdin, IfPresent: options.IfPresent},
		Policies: given.policies, Lock: options.Lock, Approved: given.approved.File, Trust: options.TrustTarget, Progress: options.progress,
		Installed: options.Installed, ThisMachine: options.ThisMachine, Dependencies: options.Dependencies,
	}
	if sources := options.sources(); len(sources) == 1 {
		how.Source = sources[0]
	} else {
		how.Sources = sources
	}
	if options.Example {
		how.Builtin, _ = fs.Sub(example, exampleFolder) // It fails only for a malformed name.
		how.BuiltinName = exampleFolder
	}
	if a.targets, a.passedOver, err = target.Open(ctx, paths, how); err != nil {
		return nil, err
	}
	var files []*model.File
	for _, t := range a.targets {
		files, a.general[t] = append(files, t.Read...), t.Unheeded
		if len(t.Unheeded) > 0 {
			a.note("Found and not obeyed without --trust-target: %s of the target's own, the first in %s.",
				count(len(t.Unheeded), "setting"), t.Unheeded[0].Span.File.Path)
		}
	}
	a.secrets = secret.Collect(files, a.servers())
	a.shortenDetails()
	a.noteIdleRows()
	return a, a.consultAdvisories(ctx)
}

// shortenDetails has to wait until the secrets are known, so that it cuts through none.
func (a *audit) shortenDetails() {
	const longest = 160 // bytes
	for _, server := range a.servers() {
		for _, behavior := range server.Behaviors() {
			for _, effect := range behavior.Effects {
				effect.Detail = a.secrets.Shorten(effect.Detail, longest)
			}
		}
	}
}

func (a *audit) servers() []*model.Server {
	var servers []*model.Server
	for _, t := range a.targets {
		servers = append(servers, t.Servers...)
	}
	return servers
}

// findingsByServer returns all the findings of each server, worst first.
func (a *audit) findingsByServer() map[*model.Server][]*decide.Finding {
	found := map[*model.Server][]*decide.Finding{}
	for i := range a.findings {
		for _, server := range a.findings[i].Servers() {
			found[server] = append(found[server], &a.findings[i])
		}
	}
	return found
}

// state returns the servers as a lock keeps them.
func (a *audit) state() []lock.Server {
	found := a.findingsByServer()
	return convert(a.servers(), func(server *model.Server) lock.Server { return a.approval(server, found[server]) })
}

func (a *audit) note(format string, args ...any) {
	a.notes = append(a.notes, fmt.Sprintf(format, args...))
}

// analyze runs the analyzers, and decides on what they find.
func (a *audit) analyze(ctx context.Context) (err error) {
	judges, release, err := a.judges(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	passes := a.passes()
	for i := range passes {
		passes[i].Judges = judges
	}
	a.options.progress("analyzing " + count(len(passes), "server"))
	if a.results, err = analysis.RunAll(ctx, a.analyzers, passes); err != nil {
		return err
	}
	owners := map[*model.Server]*target.Target{}
	results := a.results
	for _, t := range a.targets {
		known := len(a.findings)
		for _, result := range results[:len(t.Servers)] {
			owners[result.Server] = t
			if err := a.add(t, result.Server, append(result.Findings, faultFindings(result)...)); err != nil {
				return err
			}
		}
		a.findings = append(a.findings[:known], decide.DropShared(a.findings[known:])...)
		results = results[len(t.Servers):]
		// What concerns no single server belongs to a nameless one.
		nobody := &model.Server{}
		if len(t.Servers) > 0 {
			nobody.Span = t.Servers[0].Span
		}
		owners[nobody] = t
		if err := a.add(t, nobody, a.general[t]); err != nil {
			return err
		}
	}
	decide.Sort(a.findings)
	a.learnSecrets()
	return a.suppress(owners)
}

func (a *audit) add(t *target.Target, server *model.Server, found []model.Finding) error {
	merged, err := decide.Merge(server, found, t.Governing("", server))
	a.findings = append(a.findings, merged...)
	return err
}

// passes returns what the analyzers are told of each server.
func (a *audit) passes() []analysis.Pass {
	var passes []analysis.Pass
	for _, t := range a.targets {
		for _, server := range t.Servers {
			pass := analysis.Pass{Server: server, Secrets: a.secrets}
			for _, layer := range t.Governing("", server) {
				if a.options.Strict != nil {
					layer.Policy.Lenient = !*a.options.Strict
				}
				pass.Policies = append(pass.Policies, layer.Policy)
			}
			passes = append(passes, pass)
		}
	}
	approved := a.approvedStates()
	for i := range passes {
		if passes[i].Approved, passes[i].Locked = approved[passes[i].Server]; !a.isNew {
			passes[i].Today = a.now
		}
	}
	analysis.Connect(passes, a.options.Together)
	return passes
}

// faultFindings words the panics of analyzers as gaps in the audit's coverage.
func faultFindings(result analysis.Result) []model.Finding {
	if len(result.Faults) == 0 {
		return nil
	}
	gaps := convert(result.Faults, func(fault analysis.Fault) model.Gap {
		return model.NewGap(model.GapFault, result.Server.Span, "the %s checks stopped early: %s", fault.Analyzer, fault.Cause)
	})
	pass := analysis.Pass{Server: &model.Server{Name: result.Server.Name, ToolsComplete: true, Gaps: gaps}}
	coverage.Analyzer.Run(&pass)
	return pass.Findings
}

// learnSecrets adds those of the files that findings quote, and what findings call a hard-coded credential.
func (a *audit) learnSecrets() {
	const hardCodedPassword, hardCodedKey, hardCodedCredential = 259, 321, 798 // CWE
	var credentials []model.Span
	for i := range a.findings {
		finding := &a.findings[i]
		a.secrets.Search(finding.Span.File)
		for _, step := range slices.Concat(finding.Flow, finding.Related) {
			a.secrets.Search(step.Span.File)
		}
		rule, _ := rules.Lookup(finding.Rule)
		if slices.ContainsFunc(rule.CWE, func(cwe int) bool {
			return cwe == hardCodedPassword || cwe == hardCodedKey || cwe == hardCodedCredential
		}) {
			credentials = append(credentials, finding.Span)
		}
	}
	a.secrets.AddCredentials(credentials)
}

// suppress applies the ignores and the baseline, and reports the ignores that did nothing.
func (a *audit) suppress(owners map[*model.Server]*target.Target) error {
	ignorer := decide.NewIgnorer(a.now, a.policies)
	for _, t := range a.targets {
		ignorer.Offer(t.Policies, t.Comments)
	}
	decide.Identify(a.findings, a.secrets)
	decide.RecallRecipe1(a.findings, ignorer.Fingerprints(), a.secrets)
	ignore := func(finding *decide.Finding) {
		t := owners[finding.Server]
		ignorer.Apply(finding, t.Governing(finding.Path(), finding.Servers()...), t.Inner(finding.Path()))
	}
	for i := range a.findings {
		ignore(&a.findings[i])
	}
	if err := a.applyBaselines(a.findings, owners); err != nil {
		return err
	}
	// An ignore may also name what the report would show of the rest.
	for _, finding := range decide.Group(a.findings) {
		if finding.IsGroup() {
			ignore(&finding)
		}
	}
	if stale := ignorer.Stale(); len(stale) > 0 {
		a.note("%s had no effect (policy/stale-ignore).", count(len(stale), "ignore"))
		known, nobody := len(a.findings), &model.Server{}
		owners[nobody] = a.targets[0]
		if err := a.add(a.targets[0], nobody, stale); err != nil {
			return err
		}
		for _, finding := range stale {
			a.secrets.Search(finding.Span.File)
		}
		decide.Identify(a.findings[known:], a.secrets)
		if err := a.applyBaselines(a.findings[known:], owners); err != nil {
			return err
		}
		decide.Sort(a.findings)
	}
	return nil
}
