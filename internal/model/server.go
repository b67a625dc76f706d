package model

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
	Kind ServerKind
	// Span is where a finding about the server as a whole points.
	Span Span
	// Dir is the folder of its package or document within the Tree; "." is the root.
	Dir string

	// Identity holds the name, title and description that it gives itself.
	Identity     []Text
	Instructions []Text
	// Tools has one entry for each variant of a name that is registered twice.
	Tools         []*Tool
	ToolsComplete bool
	Prompts       []*Item
	Resources     []*Item

	// Declared holds the saved lists and manifests that were joined to this
	// source. Their text is audited too, but they do not add to Tools.
	Declared []*Server
	Launches []*Launch
	// Config is the client config that lists the server. Servers with the
	// same one are connected to one agent.
	Config *File

	// Program is nil without source.
	Program *Program
	Gaps    []Gap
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

// A Program is what a server's source does outside its listed handlers.
type Program struct {
	// Startup is import-time and start-up code, with the callbacks that it
	// hands to frameworks (see Call.Deferred).
	Startup *Behavior
	// Install is what setup.py and the files named by install scripts do.
	Install *Behavior
	// InstallScripts are the shell lines that a package manager runs.
	InstallScripts []Text
	// Unlisted are names that a dispatcher answers and the tool list omits.
	Unlisted []*Tool
	// Sources are the files that start-up code loads.
	Sources []*File
	// Credentials are the secrets that are written out in them.
	Credentials []Credential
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
	GapFault                              // the auditor failed on one file
)

// A Gap is something that the audit could not see. Each becomes a coverage finding.
type Gap struct {
	Kind GapKind
	Span Span
	// Reason is a lower-case clause: "the names come from an OpenAPI document".
	Reason string
	// Key stands for Reason in a fingerprint, where it is set. It is never shown.
	Key string
	// Tool is set where the gap concerns one tool.
	Tool string
}

// A Tree is the files of one target: a folder or an archive.
type Tree struct {
	// Name is what to call a server that gives itself no name.
	Name string
	// Files holds every regular file, sorted, relative to the root, with "/".
	// Dependency and version-control folders are left out.
	Files []string
	// Entry is set where one source file was named: only it is a starting
	// point, and the other files are there for its imports.
	Entry string
	// Read returns a file of Files, the same *File each time. It is safe for
	// concurrent use. With an error it still returns a File with its Path, and
	// with what is legible of bytes that cannot be decoded.
	Read func(name string) (*File, error)
}

// A Skip is a file or folder that was left out on purpose.
type Skip struct {
	Path, Reason string
}
