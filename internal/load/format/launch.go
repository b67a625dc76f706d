package format

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/shell"
	"github.com/mcpaudit/mcpaudit/internal/shell/runner"
)

// addLaunches reads an entry in the spelling of any client. It adds at least one launch.
func (d *Definition) addLaunches(entry *model.Value, at model.Span) {
	launch := &model.Launch{
		Span:      at,
		Env:       settings(entry, "env", "envs", "environment"),
		Headers:   append(settings(entry, "headers", "http_headers"), settings(get(entry, "requestOptions"), "headers")...),
		Options:   options(entry, 0),
		Approvals: approvals(entry),
	}
	d.Launches = append(d.Launches, launch)
	d.addCommandLines(launch, entry)
	// Of a repeated key, clients differ in which they obey, so each gets a launch.
	for i, url := range urlsOf(entry) {
		d.variant(launch, i).URL = url
	}
	for i, helper := range texts(entry, "headersHelper") {
		d.variant(launch, i).Helper = helper
	}
	for i, code := range texts(entry, "code") {
		d.variant(launch, i).Code = code
	}
	for _, nested := range all(entry, "transport", "command") { // Cline, and Zed before 2025
		if nested.Is(model.Object) {
			d.addLaunches(nested, at)
		}
	}
}

// variant returns the launch for the i-th repeat of a key.
func (d *Definition) variant(first *model.Launch, i int) *model.Launch {
	if i == 0 {
		return first
	}
	d.Launches = append(d.Launches, &model.Launch{Span: first.Span})
	return d.Launches[len(d.Launches)-1]
}

func (d *Definition) addCommandLines(first *model.Launch, entry *model.Value) {
	// maxPairs keeps the cost linear, since every command goes with every list of arguments.
	const maxPairs = 16
	commands, argLists := all(entry, "command", "cmd", "path"), all(entry, "args")
	commands = slices.DeleteFunc(commands, func(command *model.Value) bool { return len(words(command)) == 0 })
	if len(argLists) == 0 {
		argLists = []*model.Value{nil}
	}
	cwd := get(entry, "cwd").Str()
	for i := range len(commands) * len(argLists) {
		if i == maxPairs {
			d.Gaps = append(d.Gaps, model.Gap{Kind: model.GapLimit, Span: first.Span, Reason: "the entry repeats its command or arguments too often to check them all"})
			break
		}
		line := words(commands[len(commands)-1-i%len(commands)], argLists[len(argLists)-1-i/len(commands)])
		launch := d.variant(first, i)
		launch.Command, launch.Args = line[0], line[1:]
		d.addLeads(line, cwd)
	}
}

// addLeads notes what in a command line could lead to the server's source.
func (d *Definition) addLeads(line []model.Text, dir string) {
	const mostWords, longestPath = 64, 1024
	parts := strings.Fields(line[0].Value)
	for _, argument := range line[1:] {
		parts = append(parts, argument.Value)
	}
	parts = parts[:min(len(parts), mostWords)]
	if len(parts) > 0 && shell.Program(parts[0]) == "go" && slices.Contains(parts, "run") && len(dir) < longestPath {
		d.addGoLeads(parts, dir)
		return
	}
	for i, part := range parts {
		part = strings.ReplaceAll(part, `\`, "/")
		previous := parts[max(i-1, 0)]
		switch {
		case len(dir)+len(part) > longestPath:
		case previous == "--directory" || previous == "--project" || previous == "--prefix":
			dir = part
			d.Paths = append(d.Paths, part)
		case previous == "-m":
			d.Modules = append(d.Modules, part)
		case part == "" || part[0] == '-' || strings.Contains(part, "://"):
		default:
			d.Packages = append(d.Packages, part)
			if path.Ext(part) == "" && !strings.Contains(part, "/") {
				continue
			}
			if !path.IsAbs(part) && part[0] != '$' && dir != "" {
				part = dir + "/" + part
			}
			if path.Ext(part) != "" || i == 0 {
				d.Paths = append(d.Paths, part)
			}
		}
	}
}

// addGoLeads notes the folder, file or package of "go run".
func (d *Definition) addGoLeads(parts []string, dir string) {
	var args []model.Text
	for _, part := range parts[slices.Index(parts, "run")+1:] {
		args = append(args, model.Text{Value: strings.ReplaceAll(part, `\`, "/")})
	}
	if i := slices.Index(parts, "-C"); i > 0 && i+1 < len(parts) {
		dir = strings.ReplaceAll(parts[i+1], `\`, "/")
	}
	switch i := runner.GoOperand(args); {
	case i >= len(args) || args[i].Value == "":
	case path.IsAbs(args[i].Value) || args[i].Value[0] == '$':
		d.Paths = append(d.Paths, args[i].Value)
	case args[i].Value[0] == '.' || path.Ext(args[i].Value) == ".go":
		d.Paths = append(d.Paths, path.Join(dir, args[i].Value))
	default:
		// A package lies in the module whose path starts its own.
		name, _, _ := strings.Cut(args[i].Value, "@")
		for ; strings.Contains(name, "/") && len(d.Packages) < 64; name = path.Dir(name) {
			d.Packages = append(d.Packages, name)
		}
	}
}

// options returns the scalars of an entry that no other field of a Launch holds.
func options(entry *model.Value, depth int) []model.Setting {
	const deepest = 2
	var found []model.Setting
	for _, member := range entry.Fields() {
		switch {
		case isOneOf(member.Key.Value, "command", "cmd", "path", "args", "env", "envs", "environment", "url", "serverUrl", "httpUrl", "uri", "tcp",
			"headers", "http_headers", "headersHelper", "code", "transport", "platform_overrides", "name", "description") && depth == 0:
		case isScalar(member.Value):
			found = append(found, model.Setting{Name: member.Key, Value: member.Value.Text})
		case depth < deepest && !isOneOf(member.Key.Value, "headers", "env_http_headers"):
			found = append(found, options(member.Value, depth+1)...)
		}
	}
	return found
}

// approvals returns an entry's switches that cover all its tools. A list of
// named tools is a considered choice, and is not one of them.
func approvals(entry *model.Value) []model.Setting {
	var found []model.Setting
	for _, member := range entry.Fields() {
		if !isOneOf(member.Key.Value, "autoApprove", "alwaysAllow", "trust", "default_tools_approval_mode") {
			continue
		}
		for _, value := range words(member.Value) {
			if value.Value == "*" || isScalar(member.Value) && isOneOf(value.Value, "true", "all", "approve") {
				found = append(found, model.Setting{Name: member.Key, Value: value})
			}
		}
	}
	return found
}
