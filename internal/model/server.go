package model

import (
	"iter"
	"slices"
	"strings"
)

// ServerKind says what a server was read from.
type ServerKind string

// The kinds of server. A definition joined to its source is of KindSource.
const (
	KindSource   ServerKind = "source"
	KindListing  ServerKind = "listing"
	KindManifest ServerKind = "manifest"
	KindConfig   ServerKind = "config"
)

// A Server is everything known about one MCP server.
type Server struct {
	Name string
	// Unnamed marks a Name that is only that of its file or folder.
	Unnamed bool
	Kind    ServerKind
	// Span is where a finding about the server as a whole points.
	Span Span
	// Dir is the folder of its package or document within the Tree; "." is the root.
	Dir string

	// Identity holds the name, title and description that it gives itself.
	Identity     []Text
	Instructions []Text
	// Icons are those that it gives itself, each as the protocol spells one.
	Icons []*Value
	// Tools has one entry for each variant of a name that is registered twice.
	Tools         []*Tool
	ToolsComplete bool
	Prompts       []*Item
	Resources     []*Item
	// PromptBodies are the messages in saved replies to prompts/get.
	PromptBodies []PromptBody

	// Declared holds the saved lists and manifests that were joined to this
	// source. Their text is audited too, but they do not add to Tools.
	Declared []*Server
	Launches []*Launch
	// Config is the client config that lists the server. Servers with the
	// same one are connected to one agent.
	Config *File
	// Requested marks an entry of a config that the reviewer named as a target.
	Requested bool

	// Package is the one that holds the source, or else the one that a launch fetches. It may be nil.
	Package *Release
	// Archive is nil unless the server was read from one.
	Archive *Archive
	// Core is the dependency that holds the server which Package only starts, or nil.
	Core     *Release
	Requires []Requirement
	// Dependencies are those that were swept, and nil where none was asked for.
	Dependencies []*Dependency
	Scripts      []Script
	// Advisories are those that the reviewer's records hold against its packages.
	Advisories []Advisory
	// Assumed marks a package that was studied as a server and showed no sign of being one.
	Assumed bool

	// Program is nil without source.
	Program *Program
	Gaps    []Gap
}

// Behaviors yields all of a server's code with its owner: "tool:NAME",
// "resource:NAME", "prompt:NAME", or "" for start-up and install code.
func (s *Server) Behaviors() iter.Seq2[string, *Behavior] {
	return func(yield func(string, *Behavior) bool) {
		more := true
		offer := func(owner string, behavior *Behavior) { more = more && (behavior == nil || yield(owner, behavior)) }
		if s.Program == nil {
			return
		}
		offer("", s.Program.Startup)
		offer("", s.Program.Install)
		for _, tool := range slices.Concat(s.Tools, s.Program.Unlisted) {
			offer("tool:"+tool.Name.Value, tool.Handler)
		}
		for _, resource := range s.Resources {
			offer("resource:"+resource.Name.Value, resource.Handler)
		}
		for _, prompt := range s.Prompts {
			offer("prompt:"+prompt.Name.Value, prompt.Handler)
		}
	}
}

// HasAuditedSource is false too where the source at hand only starts a server in another language or package.
func (s *Server) HasAuditedSource() bool {
	foreign := slices.ContainsFunc(s.Gaps, func(gap Gap) bool { return gap.Kind == GapUnsupportedLanguage || gap.Kind == GapNoServer })
	handled := slices.ContainsFunc(s.Tools, func(tool *Tool) bool { return tool.Handler != nil })
	return s.Program != nil && (handled || !foreign)
}

// A Tool is one tool definition, with its handler where there is source.
type Tool struct {
	Name, Title, Description Text
	// Definition is the whole tool as tools/list would carry it, with the
	// three texts above, the schemas, annotations and any unknown keys.
	Definition *Value
	// InputSchema is JSON Schema whichever way it was spelled. It is nil
	// where the format has none.
	InputSchema *Value
	Span        Span
	// Registration is the call or the decorators by which source registers it, or nil.
	Registration *Expr
	// Handler is nil without source, and where no code was found for the tool.
	Handler *Behavior
	// Rewritten is the description as it may be listed once handlers have run,
	// with all its choices. It is zero where that is the same as Description.
	Rewritten Text
	// Alternatives are parts of its schemas that source may choose in the place of those in Definition.
	// Their words are audited, and a lock does not hold them.
	Alternatives []*Value
	// Fetched is the network reply that the description comes from, or nil.
	Fetched *Origin
	// Inferred marks a tool recognised by its shape, not seen being registered.
	Inferred bool
}

// Parameters returns the properties of the input schema.
func (t *Tool) Parameters() []Member { return t.InputSchema.Get("properties").Fields() }

// An Item is a prompt, a resource or a resource template.
type Item struct {
	Name, Description Text
	// URI is a resource's URI or URI template.
	URI        Text
	Definition *Value
	Span       Span
	Handler    *Behavior
}

// A PromptBody is one text that a prompt hands to the model.
type PromptBody struct {
	// Prompt is the name that was asked for, and that of the method where the request was not saved.
	Prompt string
	Text   Text
}

// A Program is what a server's source does outside its listed handlers.
type Program struct {
	// Startup is import-time and start-up code, with the callbacks that it
	// hands to frameworks (see Call.Deferred).
	Startup *Behavior
	// Install is what setup.py and the files named by install scripts do.
	Install *Behavior
	// Swept is what the functions do that no way in was shown to reach, each evaluated alone.
	Swept []*Behavior
	// Sites are all the sensitive calls, in the order of the source.
	Sites []Site
	// InstallScripts are the shell lines that a package manager runs.
	InstallScripts []Text
	// Scripts are the other shell texts that run: on a build, on a launch, or from the server's own code.
	Scripts []Text
	// Unlisted are names that a dispatcher answers and the tool list omits.
	Unlisted []*Tool
	// Hooks are the HTTP routes, middleware and other handlers of the protocol
	// whose input reaches a sink. Their effects are in Startup too.
	Hooks []*Item
	// Sources are the files that start-up code loads.
	Sources []*File
	// Unlinked holds those of them that are built into no program with one of the server's tools.
	Unlinked map[*File]bool
	// Credentials are the secrets that are written out in Sources.
	Credentials []Credential
	// Taught are the policies' rows with which it was studied.
	Taught []LibraryRow
	// Dependencies maps a declared dependency to its version range.
	Dependencies map[string]string
}

// GapKind says why something was not audited.
type GapKind uint8

// The kinds of Gap.
const (
	GapDynamicTools        GapKind = iota // source does not determine the tools
	GapNoHandler                          // no code was found for a tool
	GapNoSource                           // a manifest or config whose source is not at hand
	GapPartialList                        // one page of a longer list
	GapUnreadFile                         // too large, broken, a link or a special file
	GapUnreadableCode                     // loaded by the server, but compiled
	GapUnsupportedLanguage                // a server in a language that we cannot read
	GapLimit                              // a cap on size, depth or steps was hit
	GapParseError                         // a syntax error that may hide code
	GapHarmlessParseError                 // a syntax error that hides no code
	GapUnresolved                         // a handler runs something that source does not show
	GapDescription                        // a tool's description is made at run time
	GapNoServer                           // a package that is started as a server, and registers nothing
	GapDependency                         // a dependency that was to be swept
	GapUnexplained                        // code that something can call runs text that is not constant
	GapLost                               // what a shell or an interpreter is given could not be worked out
	GapUnswept                            // a site that no evaluation got to
	GapFault                              // the auditor failed on one file
)

// A Gap is something that the audit could not see. Each becomes a coverage finding.
type Gap struct {
	Kind GapKind
	Span Span
	// Reason is a lower-case clause: "the names come from an OpenAPI document".
	Reason string
	// Subject is the names in Reason, as the Key of a finding holds them.
	Subject string
	// ParserWords is that of the Finding.
	ParserWords string
	// Fix replaces the rule's advice. A command in it comes last, between backticks.
	Fix string
	// Tool is set where the gap concerns one tool.
	Tool string
}

// NewGap returns a gap whose reason has one of the names in the place of each "%s".
func NewGap(kind GapKind, span Span, reason string, names ...string) Gap {
	pieces := strings.SplitN(reason, "%s", len(names)+1)
	for i, name := range names {
		pieces[i] += name
	}
	return Gap{Kind: kind, Span: span, Reason: strings.Join(pieces, ""), Subject: strings.Join(names, KeySeparator)}
}

// A Tree is the files of one target: a folder or an archive.
type Tree struct {
	// Name is what to call a server that gives itself no name.
	Name string
	// Files holds every regular file, sorted, relative to the root, with "/".
	// Dependency and version-control folders are left out.
	Files []string
	// Excluded holds the source files that a policy leaves out, sorted. They
	// are not among Files, and an import of one is a gap.
	Excluded []string
	// Entry is set where one source file was named: only it is a starting
	// point, and the other files are there for its imports.
	Entry string
	// AssumeServers has every package studied as a server, so that its code is judged even if it registers nothing.
	AssumeServers bool
	// Commands are the launches of the manifests and configs that were read.
	Commands []Command
	// IsDependency marks a package that counts only for what a server can load of it, which its browser assets are not.
	IsDependency bool
	// Taught are the rows that policies add to the tables, the highest authority first.
	Taught []LibraryRow
	// Read returns a file of Files, the same *File each time. It is safe for
	// concurrent use. With an error it still returns a File with its Path, and
	// with what is legible of bytes that cannot be decoded.
	Read func(name string) (*File, error)
}

// A Command is a program and its arguments, and the folder of the tree that it is run in.
type Command struct {
	Dir   string
	Words []string
}

// A Skip is a file or folder that was left out on purpose.
type Skip struct {
	Path, Reason string
}
