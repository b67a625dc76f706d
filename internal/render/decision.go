package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// The decision is what text, Markdown and HTML open with: a row for each server, and then its card. Nothing here is escaped.

// byUrgency returns the servers with those that need a decision first.
func byUrgency(report mcpaudit.Report) []mcpaudit.Server {
	order := []mcpaudit.Verdict{mcpaudit.Reject, mcpaudit.Review, mcpaudit.Unaudited, mcpaudit.Clean}
	return slices.SortedStableFunc(slices.Values(report.Servers), func(a, b mcpaudit.Server) int {
		return slices.Index(order, a.Verdict) - slices.Index(order, b.Verdict)
	})
}

// subject says whom the report's verdict is about, which is rarely all of its servers.
func subject(report mcpaudit.Report) string {
	if len(report.Servers) == 1 {
		return report.Servers[0].Name
	}
	alike := 0
	for _, server := range report.Servers {
		if server.Verdict == report.Verdict || server.Verdict == mcpaudit.Unaudited && report.Verdict == mcpaudit.Review {
			alike++
		}
	}
	if alike == 0 || alike == len(report.Servers) {
		return plural(len(report.Servers), "server")
	}
	return fmt.Sprintf("%d of %s", alike, plural(len(report.Servers), "server"))
}

// provenance says what a server is: its package with the step between two versions, its address, or its file.
func provenance(server mcpaudit.Server) string {
	switch pkg := server.Package; {
	case pkg != nil && server.Changes != nil && server.Changes.From != nil && *server.Changes.From != *pkg:
		if from := server.Changes.From; from.Name == pkg.Name {
			return packageName(*from) + " → " + cmp.Or(pkg.Version, "any version")
		}
		return packageName(*server.Changes.From) + " → " + packageName(*pkg)
	case pkg != nil:
		return packageName(*pkg)
	case len(server.Remotes) > 0 && !hasSource(server):
		return server.Remotes[0].URL
	}
	return server.Location.Path
}

func packageName(pkg mcpaudit.Package) string { return strings.TrimSpace(pkg.Name + " " + pkg.Version) }

func reason(server mcpaudit.Server) string {
	switch {
	case server.Profile.Reason != "":
		return server.Profile.Reason
	case server.Verdict == mcpaudit.Unaudited:
		return "neither its tools nor its source was seen"
	case server.Changes != nil:
		return "nothing new above info"
	case !hasSource(server):
		return "nothing in its definitions; code not seen"
	}
	return "nothing above info"
}

// card returns what has changed in a server, and what it can do. It names at most limit of anything.
func card(server mcpaudit.Server, limit int) []fact {
	facts := append(approvalFacts(server.Changes), changeFacts(server.Changes, limit)...)
	add := func(label string, values ...string) {
		if value := strings.Join(slices.DeleteFunc(values, func(s string) bool { return s == "" }), "; "); value != "" {
			facts = append(facts, fact{label, value})
		}
	}
	if server.Core != nil {
		add("starts", "the server in "+packageName(*server.Core))
	}
	for _, remote := range server.Remotes {
		add("address", remote.URL+" over "+remote.Transport, "authentication: "+cmp.Or(remote.Authentication, "none is set, though it may ask for OAuth"))
	}
	profile := server.Profile
	if len(server.Tools) > 0 {
		add("tools", someOf(toolNames(server), limit))
	}
	if hasSource(server) && server.Verdict != mcpaudit.Unaudited {
		add("touches", cmp.Or(touches(server, limit), "nothing that was seen"))
		add("sends to", destinations(server, limit)...)
		add("ledger", ledgerLine(server.Sites))
	}
	add("secrets", someOf(profile.Secrets, limit))
	add("outside text", prefixed("reaches the model through ", someOf(profile.OutsideContent, limit)))
	add("caller's code", prefixed("is run by ", someOf(profile.RunsCode, limit)))
	add("dependencies", sweptDependencies(server.Dependencies, limit))
	add("not seen", unseenOf(server)...)
	if len(profile.Deny) > 0 {
		left := map[mcpaudit.Severity]string{mcpaudit.Low: "every finding", mcpaudit.Medium: "every finding above low", mcpaudit.High: "the rejection"}
		add("deny", strings.Join(profile.Deny, ", ")+" in the client to clear "+left[profile.DenyClears])
	}
	for _, step := range profile.NextSteps {
		add("next", step)
	}
	return facts
}

// ledgerLine says what accounts for the sensitive calls, as in "40 sensitive calls: 37 explained, 2 in unused code, 1 unexplained".
func ledgerLine(sites *mcpaudit.Sites) string {
	if sites == nil {
		return ""
	}
	var grades []string
	for i, n := range [...]int{sites.Attributed + sites.Startup, sites.Unreferenced, sites.Unexplained} {
		if n > 0 {
			grades = append(grades, fmt.Sprint(n, [...]string{" explained", " in unused code", " unexplained"}[i]))
		}
	}
	return plural(sites.Total, "sensitive call") + prefixed(": ", strings.Join(grades, ", "))
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// approvalFacts says whether this is the release that the lock approves, and on which terms.
func approvalFacts(changes *mcpaudit.Changes) []fact {
	if changes == nil || changes.Approval == nil {
		return nil
	}
	approval := changes.Approval
	words := map[lock.Standing]string{
		lock.Approved: "yes", lock.Unchecked: "as an archive, whose hash cannot be checked here", lock.Expired: "no longer",
		lock.OtherVersion: "no, another release is", lock.OtherArchive: "no, another archive of this version is",
	}[lock.Standing(approval.State)]
	return []fact{{"approved", words + prefixed("; last day ", approval.Expires) + prefixed("; note: ", approval.Note)}}
}

// libraryFacts lists the rows that were taught, and the libraries that most lack some.
func libraryFacts(record mcpaudit.Record, limit int) []fact {
	var facts []fact
	for _, taught := range record.Taught[:min(len(record.Taught), limit)] {
		facts = append(facts, fact{"taught", taughtRow(taught)})
	}
	if more := len(record.Taught) - len(facts); more > 0 {
		facts = append(facts, fact{"taught", plural(more, "more row") + "; use --verbose"})
	}
	for _, library := range record.UnknownLibraries[:min(len(record.UnknownLibraries), limit)] {
		facts = append(facts, fact{"no rows", unknownLibrary(library)})
	}
	return facts
}

func taughtRow(taught mcpaudit.TaughtRow) string {
	return fmt.Sprintf("%s (%s:%d)", taught.Row, taught.Location.Path, taught.Location.Line)
}

func unknownLibrary(library mcpaudit.UnknownLibrary) string {
	return library.Name + " is handed an argument in " + plural(library.Calls, "call") + ": " + someOf(library.Functions, maxNamed)
}

func changeFacts(changes *mcpaudit.Changes, limit int) []fact {
	if changes == nil {
		return nil
	}
	if changes.IsNew {
		return []fact{{"changes", "the server is new"}}
	}
	flaws := func(list []mcpaudit.Flaw) string {
		phrases := make([]string, len(list))
		for i, flaw := range list {
			phrases[i] = flaw.Summary + " (" + flaw.Rule + prefixed(" in ", someOf(flaw.Tools, min(limit, maxNamed))) + ")"
		}
		return strings.Join(phrases, "; ")
	}
	powers := make([]string, len(changes.NewPowers))
	for i, kind := range changes.NewPowers {
		powers[i] = deed(kind)
	}
	facts := slices.DeleteFunc([]fact{
		{"tools added", someOf(changes.ToolsAdded, limit)},
		{"tools removed", someOf(changes.ToolsRemoved, limit)},
		{"tools changed", someOf(changes.ToolsChanged, limit)},
		{"new hosts", someOf(changes.NewHosts, limit)},
		{"new powers", strings.Join(powers, ", ")},
		{"fixed", flaws(changes.Fixed)},
		{"new findings", flaws(changes.Introduced)},
	}, func(f fact) bool { return f.value == "" })
	if len(facts) == 0 {
		return []fact{{"changes", "none in its tools, hosts, powers or flaws"}}
	}
	return facts
}

// deed words a kind of effect.
func deed(kind string) string {
	return cmp.Or(map[model.EffectKind]string{
		model.FileRead: "reads files", model.FileWrite: "writes files", model.FileDelete: "deletes files", model.Network: "uses the network",
		model.Process: "starts programs", model.Code: "evaluates code", model.DBRead: "reads a database", model.DBWrite: "changes a database",
		model.Message: "sends messages", model.SecretRead: "reads stored secrets", model.Persistence: "arranges to run again",
		model.SelfModify: "changes its own code",
	}[model.EffectKind(kind)], kind)
}

func effectsOf(server mcpaudit.Server) []mcpaudit.Effect {
	effects := slices.Clone(server.StartupEffects)
	for _, tool := range server.Tools {
		effects = append(effects, tool.Effects...)
	}
	for _, item := range slices.Concat(server.Prompts, server.Resources) {
		effects = append(effects, item.Effects...)
	}
	return effects
}

// details returns those of one kind of effect, sorted. One that source does not determine is "".
func details(effects []mcpaudit.Effect, kind model.EffectKind) []string {
	var found []string
	for _, effect := range effects {
		if effect.Kind == string(kind) {
			found = append(found, effect.Detail)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func touches(server mcpaudit.Server, limit int) string {
	effects := effectsOf(server)
	var deeds []string
	for _, kind := range effectOrder {
		named := details(effects, kind)
		if len(named) == 0 || kind == model.Env || kind == model.Opaque {
			continue
		}
		phrase := deed(string(kind))
		if kind == model.Process && named[len(named)-1] != "" {
			if named[0] == "" {
				named = append(named[1:], "others")
			}
			phrase += " (" + someOf(named, limit) + ")"
		}
		deeds = append(deeds, phrase)
	}
	return strings.Join(deeds, ", ")
}

func destinations(server mcpaudit.Server, limit int) []string {
	places := []string{someOf(server.Hosts, limit), prefixed("any host that the caller names, through ", someOf(server.Profile.AnyHost, limit))}
	if len(server.Profile.AnyHost) == 0 && slices.Contains(details(effectsOf(server), model.Network), "") {
		places = append(places, "a host that is chosen at run time")
	}
	return places
}

func unseenOf(server mcpaudit.Server) []string {
	unseen := slices.Clone(server.Profile.Unseen)
	if !hasSource(server) && len(server.Tools) > 0 {
		unseen = append(unseen, "the code")
	}
	if libraries := slices.DeleteFunc(details(effectsOf(server), model.Opaque), func(name string) bool { return name == "" }); len(libraries) > 0 {
		unseen = append(unseen, "what is done with arguments by "+someOf(libraries, maxNamed))
	}
	return unseen
}

func sweptDependencies(dependencies []mcpaudit.Dependency, limit int) string {
	if len(dependencies) == 0 {
		return ""
	}
	var partial []string
	for _, dependency := range dependencies {
		if !dependency.Complete {
			partial = append(partial, dependency.Package.Name)
		}
	}
	return fmt.Sprintf("%d swept for theft and implants", len(dependencies)) + prefixed("; only in part: ", someOf(partial, limit))
}

// cutCommand parts advice from the command that it ends in, which must be shown unbroken.
func cutCommand(advice string) (words, command string) {
	if words, command, found := strings.Cut(advice, ": `"); found && strings.IndexByte(command, '`') == len(command)-1 {
		return words + ":", strings.TrimSuffix(command, "`")
	}
	return advice, ""
}

// ignoreEntry is what sets one finding aside, as an item of "ignore" in a policy.
func ignoreEntry(finding mcpaudit.Finding) string {
	return fmt.Sprintf("{rule: %s, fingerprint: %s, reason: WHY}", finding.Rule, finding.Fingerprint)
}

// sharedFix is the advice for all the findings of one rule. A command is for one server only, and stands in its card.
func sharedFix(group []mcpaudit.Finding) string {
	isCommand := func(finding mcpaudit.Finding) bool {
		_, command := cutCommand(finding.Fix)
		return command != ""
	}
	if i := slices.IndexFunc(group, func(f mcpaudit.Finding) bool { return !isCommand(f) }); i >= 0 {
		return group[i].Fix
	}
	return `Take the step under "next" in the server's summary.`
}
