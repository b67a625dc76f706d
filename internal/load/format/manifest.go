package format

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// manifests returns the servers of a manifest, or of a catalog of them.
func (r Reader) manifests(document *model.Value) []*Definition {
	var found []*Definition
	for _, candidate := range append(append([]*model.Value{document}, document.Elements()...), elements(document, "servers")...) {
		// The registry's API wraps each server, and lists them under "servers".
		for _, value := range append([]*model.Value{candidate}, all(candidate, "server")...) {
			if isRegistryEntry(value) {
				found = append(found, readRegistryEntry(value))
			}
		}
	}
	if isBundle(document) {
		found = append(found, readBundle(document))
	}
	if isCatalogEntry(document) && get(document, "about", "name") != nil {
		found = append(found, readCatalogEntry(get(document, "name").AsText(), document))
	}
	for _, member := range members(document, "registry") {
		if isCatalogEntry(member.Value) {
			found = append(found, readCatalogEntry(member.Key, member.Value))
		}
	}
	if r.isSmithery(document) {
		found = append(found, readSmithery(document))
	}
	for _, manifest := range found {
		manifest.readDefinitions(manifest.root, nil)
		manifest.admitUnseenTools()
	}
	return found
}

func newManifest(part Parts, name model.Text, root *model.Value) *Definition {
	server := &model.Server{Name: name.Value, Kind: model.KindManifest, Span: name.Span}
	if name.Span.IsZero() {
		server.Span = opening(root)
	}
	server.Identity = texts(root, "name", "title", "display_name", "description", "long_description")
	return &Definition{Server: server, Parts: part, root: root}
}

// readDefinitions takes the tools, prompts, resources and instructions of an
// object. With accept, only a list that has such a tool counts.
func (d *Definition) readDefinitions(holder *model.Value, accept func(*model.Value) bool) {
	tools := elements(holder, "tools")
	if accept != nil && !slices.ContainsFunc(tools, accept) {
		return
	}
	// A full definition stands in for the summary of the same name, whose words are audited all the same.
	full := map[string]bool{}
	for _, tool := range d.Tools {
		full[tool.Name.Value] = true
	}
	for _, tool := range readTools(tools) {
		if full[tool.Name.Value] && tool.InputSchema == nil {
			d.Identity = append(d.Identity, texts(tool.Definition, "description")...)
		} else {
			d.Tools = append(d.Tools, tool)
		}
	}
	d.Prompts = append(d.Prompts, readItems(elements(holder, "prompts"))...)
	d.Resources = append(d.Resources, readItems(elements(holder, "resources", "resourceTemplates"))...)
	d.Instructions = append(d.Instructions, texts(holder, "instructions")...)
}

// admitUnseenTools says what a manifest leaves open about the tools.
func (d *Definition) admitUnseenTools() {
	generated := isTrue(get(d.root, "tools_generated")) || isTrue(d.root.Get("dynamic", "tools"))
	d.ToolsComplete = len(d.Tools) > 0 && !generated
	reason := "this kind of manifest does not list them"
	switch {
	case generated:
		reason = "the manifest says that the server makes further tools at run time"
	case slices.ContainsFunc(d.Tools, func(tool *model.Tool) bool { return tool.InputSchema == nil }):
		reason = "the manifest only summarises the tools, and the model will read other definitions"
	case len(d.Tools) > 0:
		return
	case d.Parts == bundle:
		reason = "the manifest lists no tools"
	}
	d.Gaps = append(d.Gaps, model.Gap{Kind: model.GapNoSource, Span: d.Span, Reason: reason})
}

// isBundle tells an MCPB manifest from a browser extension's, which has no server.
func isBundle(document *model.Value) bool {
	versioned := get(document, "manifest_version", "dxt_version") != nil
	return slices.ContainsFunc(all(document, "server"), func(server *model.Value) bool {
		return get(server, "mcp_config") != nil || versioned && get(server, "entry_point", "type") != nil
	})
}

func readBundle(document *model.Value) *Definition {
	manifest := newManifest(bundle, get(document, "name").AsText(), document)
	for _, server := range all(document, "server") {
		for _, entryPoint := range texts(server, "entry_point") {
			manifest.Paths = append(manifest.Paths, entryPoint.Value)
		}
		for _, config := range all(server, "mcp_config") {
			manifest.addLaunches(config, opening(config))
			for _, override := range members(config, "platform_overrides") {
				manifest.addLaunches(inherit(override.Value, config), override.Key.Span)
			}
		}
	}
	var questions []model.Question
	for _, option := range members(document, "user_config") {
		if !isOneOf(get(option.Value, "type").Str(), "boolean", "number") {
			questions = append(questions, model.Question{Name: option.Key, Defaults: words(all(option.Value, "default")...), Secret: isTrue(get(option.Value, "sensitive"))})
		}
	}
	if len(questions) > 0 {
		manifest.firstLaunch().Questions = questions
	}
	responses := object(document.Span)
	for _, response := range members(document.Get("_meta", "com.microsoft.windows"), "static_responses") {
		responses.Members = append(responses.Members, response.Value.Members...)
	}
	manifest.readDefinitions(responses, nil)
	return manifest
}

func (d *Definition) firstLaunch() *model.Launch {
	if len(d.Launches) == 0 {
		d.Launches = []*model.Launch{{Span: d.Span}}
	}
	return d.Launches[0]
}

// inherit completes an override that replaces only the command or only the arguments.
func inherit(override, base *model.Value) *model.Value {
	// Many overrides must not multiply a huge base, which is checked once in any case.
	const mostKeys, mostBytes = 16, 4096
	merged := object(override.Span, slices.Clone(override.Members)...)
	if get(override, "command", "args") == nil || len(base.Members) > mostKeys {
		return merged
	}
	for _, key := range []string{"command", "args"} {
		if value := base.Get(key); value != nil && get(override, key) == nil && value.Span.End-value.Span.Start <= mostBytes {
			merged.Members = append(merged.Members, field(key, value))
		}
	}
	return merged
}

// isCatalogEntry recognises a server of Docker's catalog.
func isCatalogEntry(entry *model.Value) bool {
	kind := strings.ToLower(entry.Get("type").Str())
	return (kind == "poci" || entry.Get("about", "title") != nil) && entry.Get("tools") != nil || entry.Get("remote", "url").Is(model.String) && (kind == "remote" || entry.Get("remote", "transport_type") != nil) ||
		entry.Get("image").Is(model.String) && (kind == "server" || get(entry, "about", "dateAdded") != nil)
}

// readCatalogEntry reads a server.yaml, or an entry of a built catalog, which has the same keys unnested.
func readCatalogEntry(name model.Text, entry *model.Value) *Definition {
	manifest := newManifest(catalog, name, entry)
	manifest.Identity = append(manifest.Identity, texts(get(entry, "about"), "title", "description")...)
	manifest.Subfolder = entry.Get("source", "directory").Str()
	for _, remote := range all(entry, "remote") {
		manifest.addLaunches(remote, opening(remote))
	}
	manifest.addContainers(entry, append(all(entry, "run", "config"), entry))
	for _, tool := range elements(entry, "tools") {
		for _, container := range all(tool, "container") {
			manifest.addContainers(container, []*model.Value{container})
		}
	}
	for _, variable := range append(elements(get(entry, "config"), "env"), elements(entry, "env")...) {
		if strings.Contains(variable.Get("value").Str(), "{{") {
			launch := manifest.firstLaunch()
			launch.Questions = append(launch.Questions, model.Question{Name: variable.Get("name").AsText()})
		}
	}
	return manifest
}

// addContainers adds a launch for the image of holder, with the settings of the sections.
func (d *Definition) addContainers(holder *model.Value, sections []*model.Value) {
	for i, image := range texts(holder, "image") {
		launch := &model.Launch{Span: image.Span, Package: &model.Package{Registry: model.RegistryOCI, Name: image}}
		d.Launches = append(d.Launches, launch)
		if i > 0 {
			continue
		}
		// The catalog builds its own images from a pinned commit.
		launch.Package.Version = holder.Get("source", "commit").AsText()
		launch.Args = []model.Text{image}
		for _, section := range sections {
			launch.Args = append(launch.Args, words(all(section, "command")...)...)
			launch.Mounts = append(launch.Mounts, words(all(section, "volumes")...)...)
			launch.Env = append(launch.Env, settings(section, "env")...)
		}
	}
}

func (r Reader) isSmithery(document *model.Value) bool {
	start := get(document, "startCommand")
	return get(start, "commandFunction", "configSchema") != nil || isOneOf(start.Get("type").Str(), "stdio", "http") ||
		sameKey(r.stem(), "smithery") && document.Get("runtime").Is(model.String)
}

func readSmithery(document *model.Value) *Definition {
	manifest := newManifest(smithery, get(document, "name").AsText(), document)
	if env := settings(document, "env"); len(env) > 0 {
		manifest.firstLaunch().Env = env
	}
	for _, start := range all(document, "startCommand") {
		for _, function := range texts(start, "commandFunction") {
			launch := &model.Launch{Span: function.Span, Code: function}
			if line := append(quotedAfter(function, "command", ",}"), quotedAfter(function, "args", "]")...); len(line) > 0 {
				launch.Command, launch.Args = line[0], line[1:]
				manifest.addLeads(line, "")
			}
			manifest.Launches = append(manifest.Launches, launch)
		}
	}
	return manifest
}

// quotedAfter returns the string literals between a key of a JavaScript object
// and the first of the closers. The function is never evaluated.
func quotedAfter(code model.Text, key, closers string) []model.Text {
	text, at := code.Value, -1
	for _, spelling := range []string{key + ":", key + `":`, key + "':"} {
		if i := strings.Index(text, spelling); i >= 0 {
			at = i + len(spelling)
		}
	}
	var literals []model.Text
	for ; at >= 0 && at < len(text) && strings.IndexByte(closers, text[at]) < 0; at++ {
		if quote := text[at]; quote == '"' || quote == '\'' || quote == '`' {
			length := strings.IndexByte(text[at+1:], quote)
			if length < 0 {
				break
			}
			literals = append(literals, code.Slice(at+1, at+1+length))
			at += length + 1
		}
	}
	return literals
}
