package target

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/load/installed"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A wrapper is a package that registers nothing, and starts the server in another: its core.

// mayWrap reports whether a target is a command that says it has to do with MCP, and has no server of its own.
func (t *Target) mayWrap() bool {
	manifest := t.files.Manifest(".")
	return manifest != nil && t.files.IsWhole() && t.files.Tree != nil && len(manifest.Programs) > 0 && len(manifest.Requires) > 0 &&
		strings.Contains(strings.ToLower(manifest.Name+manifest.About), "mcp") &&
		!slices.ContainsFunc(slices.Concat(t.Servers, t.Bystanders), func(server *model.Server) bool { return server.Program != nil })
}

func offers(server *model.Server) bool {
	return server != nil && len(server.Tools)+len(server.Prompts)+len(server.Resources) > 0
}

// followWrapper gives a root package that offers nothing the server of a package that it
// holds or imports, or else a gap that names where the server may be.
func (o *opener) followWrapper(ctx context.Context, t *Target) error {
	const mostStudied = 4
	wrapper := t.root()
	if wrapper == nil || offers(wrapper) {
		return nil
	}
	if i := slices.IndexFunc(t.Servers, func(nested *model.Server) bool { return nested.Program != nil && offers(nested) }); i >= 0 {
		if t.installed != nil {
			adopt(wrapper, t.Servers[i])
		}
		return nil
	}
	var absent []string
	studied, imported := 0, importsOf(wrapper)
	for _, needed := range wrapper.Requires {
		ecosystem := t.files.Manifest(".").Ecosystem
		if installed.IsFramework(needed.Name) || !slices.Contains(imported, model.Release{Ecosystem: ecosystem, Name: needed.Name}) {
			continue
		}
		pkg := o.resolve(t, ".", ecosystem, needed)
		if pkg == nil {
			absent = append(absent, "`"+strings.TrimSpace(needed.Name+" "+needed.Range)+"`")
		}
		if pkg == nil || studied == mostStudied || !pkg.MayHoldServer(ctx) {
			continue
		}
		studied++
		core, err := o.openInstalled(ctx, pkg, true)
		if err != nil {
			return err
		}
		if offers(core.server) {
			adopt(wrapper, core.server)
			wrapper.Core = cmp.Or(core.server.Core, &pkg.Release)
			o.list(core)
			return nil
		}
	}
	if wrapper.Assumed {
		wrapper.Gaps = append(wrapper.Gaps, missingCore(wrapper, absent))
	}
	return nil
}

func missingCore(wrapper *model.Server, absent []string) model.Gap {
	const mostNamed = 6
	if len(absent) == 0 {
		return model.NewGap(model.GapNoServer, wrapper.Span, "no server was recognised in the package or in what it imports")
	}
	names := strings.Join(absent[:min(len(absent), mostNamed)], " or ")
	if len(absent) > mostNamed {
		names += " or another"
	}
	gap := model.Gap{Kind: model.GapNoServer, Span: wrapper.Span, Reason: "the package registers no tool, and may start a server in " + names + ", which is not installed"}
	if wrapper.Package != nil {
		if command := download(*wrapper.Package, wrapper.Package.Version); command != "" {
			gap.Fix = "Install it with its dependencies, without running any, and add --installed " + downloads + ": `" + command + "`"
		}
	}
	return gap
}

// adopt makes a core's definitions the wrapper's. The code of both runs, so both are judged.
func adopt(wrapper, core *model.Server) {
	wrapper.ToolsComplete = core.ToolsComplete && !slices.ContainsFunc(wrapper.Gaps, func(gap model.Gap) bool { return gap.Kind != model.GapHarmlessParseError })
	wrapper.Tools, wrapper.Prompts, wrapper.Resources, wrapper.Assumed = core.Tools, core.Prompts, core.Resources, false
	wrapper.Identity, wrapper.Instructions = slices.Concat(wrapper.Identity, core.Identity), slices.Concat(wrapper.Instructions, core.Instructions)
	wrapper.Gaps, wrapper.Scripts = slices.Concat(wrapper.Gaps, core.Gaps), slices.Concat(wrapper.Scripts, core.Scripts)

	own, both := *wrapper.Program, *core.Program
	both.Startup, both.Install = together(own.Startup, both.Startup), together(own.Install, both.Install)
	both.InstallScripts, both.Scripts = slices.Concat(own.InstallScripts, both.InstallScripts), slices.Concat(own.Scripts, both.Scripts)
	both.Sources, both.Credentials = slices.Concat(own.Sources, both.Sources), slices.Concat(own.Credentials, both.Credentials)
	both.Swept, both.Sites, both.Hooks = slices.Concat(own.Swept, both.Swept), slices.Concat(own.Sites, both.Sites), slices.Concat(own.Hooks, both.Hooks)
	both.Taught = own.Taught // A core is studied with the reviewer's rows, which are among these.
	*wrapper.Program = both
}

func together(first, second *model.Behavior) *model.Behavior {
	if first == nil || second == nil {
		return cmp.Or(first, second)
	}
	both := *second
	both.Effects, both.Sinks = slices.Concat(first.Effects, second.Effects), slices.Concat(first.Sinks, second.Sinks)
	both.Calls, both.Checks = slices.Concat(first.Calls, second.Calls), slices.Concat(first.Checks, second.Checks)
	both.Resolved = first.Resolved && second.Resolved
	return &both
}
