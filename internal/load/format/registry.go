package format

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// isRegistryEntry recognises every version of the registry's server.json.
func isRegistryEntry(value *model.Value) bool {
	name := get(value, "name")
	if !name.Is(model.String) {
		return false
	}
	schema := value.Get("$schema").Str()
	namespace, _, qualified := strings.Cut(name.Str(), "/")
	return strings.Contains(schema, "modelcontextprotocol") && strings.Contains(schema, "server") ||
		slices.ContainsFunc(elements(value, "packages"), func(p *model.Value) bool { return get(p, "registryType", "registry_name") != nil }) ||
		slices.ContainsFunc(elements(value, "remotes"), func(remote *model.Value) bool {
			return isOneOf(get(remote, "type", "transport_type").Str(), "sse", "streamable-http", "streamable", "http")
		}) ||
		qualified && strings.Contains(namespace, ".") && get(value, "description") != nil &&
			(value.Get("version_detail") != nil || value.Get("version") != nil && value.Get("repository", "source") != nil)
}

func readRegistryEntry(entry *model.Value) *Definition {
	manifest := newManifest(registry, get(entry, "name").AsText(), entry)
	manifest.Icons = elements(entry, "icons")
	manifest.Subfolder = get(get(entry, "repository"), "subfolder").Str()
	for _, published := range elements(entry, "packages") {
		manifest.addPackage(published)
	}
	for _, remote := range elements(entry, "remotes") {
		manifest.addRemote(remote)
	}
	// ToolHive's catalog keeps the tools of each image in an extension.
	provided := entry.Get("_meta", "io.modelcontextprotocol.registry/publisher-provided")
	for _, image := range members(provided, "io.github.stacklok") {
		definitions := elements(image.Value, "tool_definitions")
		if len(definitions) == 0 {
			definitions = elements(image.Value, "tools")
		}
		manifest.Tools = append(manifest.Tools, readTools(definitions)...)
	}
	return manifest
}

func (d *Definition) addPackage(published *model.Value) {
	kind := get(published, "registryType", "registry_name").Str()
	if kind == "docker" {
		kind = model.RegistryOCI
	}
	launch := &model.Launch{Span: opening(published), Command: get(published, "runtimeHint").AsText()}
	d.Launches = append(d.Launches, launch)
	name := get(published, "identifier", "name").AsText()
	identifiers := texts(published, "identifier")
	if len(identifiers) == 0 {
		identifiers = texts(published, "name")
	}
	slices.Reverse(identifiers)
	version, hash := get(published, "version").AsText(), get(published, "fileSha256").AsText()
	for i, identifier := range identifiers {
		d.Packages = append(d.Packages, identifier.Value)
		variant := d.variant(launch, i)
		variant.Span, variant.Package = identifier.Span, &model.Package{Registry: kind, Name: identifier, Version: version, Hash: hash, Sources: texts(published, "registryBaseUrl")}
	}
	addArguments(launch, elements(published, "runtimeArguments"))
	if name.Value != "" {
		launch.Args = append(launch.Args, name)
	}
	addArguments(launch, elements(published, "packageArguments"))
	launch.Env = settings(published, "environmentVariables")
	for _, variable := range elements(published, "environmentVariables") {
		addQuestions(launch, get(variable, "name").AsText(), variable)
	}
	for _, transport := range all(published, "transport") {
		d.addRemote(transport)
	}
}

func (d *Definition) addRemote(remote *model.Value) {
	for i, url := range texts(remote, "url") {
		launch := &model.Launch{Span: url.Span, URL: url}
		d.Launches = append(d.Launches, launch)
		if i > 0 {
			continue
		}
		launch.Headers = settings(remote, "headers")
		for _, header := range elements(remote, "headers") {
			addQuestions(launch, get(header, "name").AsText(), header)
		}
		addQuestions(launch, model.Text{}, remote)
	}
}

func addArguments(launch *model.Launch, arguments []*model.Value) {
	for _, argument := range arguments {
		name := get(argument, "name", "valueHint").AsText()
		if get(argument, "type").Str() != "positional" && strings.HasPrefix(name.Value, "-") {
			launch.Args = append(launch.Args, name)
		}
		values := words(all(argument, "value", "default")...)
		switch {
		case argument.Is(model.String):
			values = words(argument)
		case get(argument, "format").Str() == "boolean":
			values = slices.DeleteFunc(values, func(value model.Text) bool { return value.Value == "true" })
		case len(values) == 0 && get(argument, "valueHint", "placeholder", "format") != nil:
			values = []model.Text{word("{value}", argument.Span)}
		}
		launch.Args = append(launch.Args, values...)
		addQuestions(launch, name, argument)
	}
}

// addQuestions notes what an input asks the user for: its variables, or itself where it has no fixed value.
func addQuestions(launch *model.Launch, name model.Text, input *model.Value) {
	secret := isTrue(get(input, "isSecret"))
	for _, variable := range members(input, "variables") {
		launch.Questions = append(launch.Questions, model.Question{
			Name: variable.Key, Defaults: texts(variable.Value, "value", "default"), Secret: secret || isTrue(get(variable.Value, "isSecret")),
		})
	}
	isText := !isOneOf(get(input, "format").Str(), "boolean", "number", "filepath") && get(input, "choices") == nil
	if name.Value != "" && get(input, "value") == nil && isText {
		launch.Questions = append(launch.Questions, model.Question{Name: name, Secret: secret})
	}
}
