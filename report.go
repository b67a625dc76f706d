package mcpaudit

import (
	"slices"
)

// SchemaVersion is the version of the JSON form of a [Report]. Within one
// version, fields and effect kinds are added but never removed.
const SchemaVersion = 1

// A Report is the result of an audit. It marshals to the JSON report, and none
// of the slices that JSON shows is nil.
//
// Secrets are redacted in every string. Nothing is escaped: the strings hold
// audited text, with any control characters and markup that it had.
type Report struct {
	SchemaVersion int      `json:"schema_version"`
	Verdict       Verdict  `json:"verdict"`
	Servers       []Server `json:"servers"`
	// Findings are sorted by falling severity, then by location.
	Findings []Finding `json:"findings"`
	Audit    Record    `json:"audit"`
}

// Verdict sums up a report or a server by its worst finding.
type Verdict string

// The verdicts.
const (
	Clean  Verdict = "clean"  // nothing worse than info
	Review Verdict = "review" // low or medium
	Reject Verdict = "reject" // high or critical
	// Unaudited is only that of a server: neither its tools nor its source was seen, and nothing rejects it.
	Unaudited Verdict = "unaudited"
)

// Severity is how bad a finding is.
type Severity string

// The severities, in rising order.
const (
	Info     Severity = "info"
	Low      Severity = "low"
	Medium   Severity = "medium"
	High     Severity = "high"
	Critical Severity = "critical"
)

// AtLeast reports whether s is as bad as floor, or worse.
func (s Severity) AtLeast(floor Severity) bool {
	rising := []Severity{Info, Low, Medium, High, Critical}
	return slices.Index(rising, s) >= slices.Index(rising, floor)
}

// A Server is one audited MCP server.
type Server struct {
	Name string `json:"name"`
	// Kind is "source", "listing", "manifest" or "config".
	Kind     string   `json:"kind"`
	Verdict  Verdict  `json:"verdict"`
	Location Location `json:"location"`
	// Package is the one that was audited or, without source, the one that the launch fetches. It is nil where that is not known.
	Package *Package `json:"package"`
	// SHA256 is that of the archive that it came in, in hex, or empty.
	SHA256 string `json:"sha256,omitempty"`
	// Core is the dependency in which the server lives, where Package only starts it.
	Core *Package `json:"core,omitempty"`
	// ToolsComplete is false where more tools may exist than are listed.
	ToolsComplete bool `json:"tools_complete"`
	// Tools has one entry for each variant of a name that is registered twice.
	Tools     []Tool `json:"tools"`
	Prompts   []Item `json:"prompts"`
	Resources []Item `json:"resources"`
	// StartupEffects are those of code that runs before any tool is called.
	StartupEffects []Effect `json:"startup_effects"`
	// Hosts are the hosts that the source is known to contact, sorted.
	Hosts    []string  `json:"hosts"`
	Defences []Defence `json:"defences"`
	// Sites is nil without source.
	Sites *Sites `json:"sites"`
	// UnexplainedSites are those that Sites.Unexplained counts.
	UnexplainedSites []Site `json:"unexplained_sites"`
	// Remotes are the addresses at which its launches reach it.
	Remotes []Remote `json:"remotes"`
	// Dependencies are those that were swept.
	Dependencies []Dependency `json:"dependencies"`
	Profile      Profile      `json:"profile"`
	// Changes is nil unless the server was compared with an old version or a lock.
	Changes *Changes `json:"changes,omitempty"`
}

// A Package is a published release.
type Package struct {
	// Ecosystem is "npm", "pypi", "go" or "oci".
	Ecosystem string `json:"ecosystem"`
	Name      string `json:"name"`
	// Version is empty where a launch pins none and nothing is installed.
	Version string `json:"version"`
}

// Sites counts the sensitive calls in a server's source by what accounts for them. The four grades add up to Total.
type Sites struct {
	Total int `json:"total"`
	// Attributed ones are reached by a handler.
	Attributed int `json:"attributed"`
	// Startup ones are reached by importing, starting or installing the server, or by a hook of the protocol.
	Startup int `json:"startup"`
	// Unreferenced ones stand in a function that nothing names.
	Unreferenced int `json:"unreferenced"`
	// Unexplained ones can be called, and no way in was shown to call them.
	Unexplained int `json:"unexplained"`
}

// A Site is one sensitive call.
type Site struct {
	// Name is that of the library's function, or of a method of an unknown receiver.
	Name     string   `json:"name"`
	Location Location `json:"location"`
}

// A Tool is what one tool says and, where there is source, what it does.
type Tool struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Parameters  []string `json:"parameters"`
	Location    Location `json:"location"`
	// Handler is nil where the tool's code was not seen.
	Handler *Location `json:"handler"`
	Effects []Effect  `json:"effects"`
}

// An Item is a prompt, a resource or a resource template.
type Item struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// URI is empty for a prompt.
	URI      string   `json:"uri,omitempty"`
	Location Location `json:"location"`
	// Handler is nil where the item's code was not seen.
	Handler *Location `json:"handler"`
	Effects []Effect  `json:"effects"`
}

// An Effect is something that code does to the world. A list of effects holds
// each pair of kind and detail once.
type Effect struct {
	// Kind is a word such as "network" or "file-write".
	Kind string `json:"kind"`
	// Detail is the host, program, path, variable or dependency, and "" where
	// source does not determine it.
	Detail string `json:"detail"`
	// Disclosed is false where the tool's own words do not cover the effect.
	Disclosed bool `json:"disclosed"`
	// Routine marks an effect that counts as disclosed because it needs no mention, such as a cache or a setting.
	Routine  bool     `json:"routine"`
	Location Location `json:"location"`
}

// A Defence says whether a server has one protection, such as an origin check.
type Defence struct {
	Name string `json:"name"`
	// State is "seen", "not seen" or "not applicable".
	State string `json:"state"`
	// Location is where it was seen, or nil.
	Location *Location `json:"location"`
}

// A Finding is one cause of concern, with its evidence.
type Finding struct {
	// Rule is an id of the form "analyzer/name".
	Rule string `json:"rule"`
	// Summary is the rule's own phrase, the same for all its findings.
	Summary  string   `json:"summary"`
	Severity Severity `json:"severity"`
	// Confidence is "high", "medium" or "low".
	Confidence string `json:"confidence"`
	CWE        []int  `json:"cwe"`
	// OWASP holds ids of the OWASP MCP Top 10, such as "MCP05".
	OWASP []string `json:"owasp"`
	// Server is empty for a finding that concerns no single server.
	Server string `json:"server"`
	// ServerIndexes are the places in the report's Servers of all that have the finding. Names may repeat there.
	ServerIndexes []int `json:"-"`
	// Tools, Resources and Prompts name all that reach the finding.
	Tools     []string `json:"tools"`
	Resources []string `json:"resources"`
	Prompts   []string `json:"prompts"`
	Message   string   `json:"message"`
	Fix       string   `json:"fix"`
	// Location is the sink, the offending words, or the line whose fix covers several sinks.
	Location Location `json:"location"`
	// Flow leads from an argument to the sink. It may be empty.
	Flow []Step `json:"flow"`
	// Rewordings are set on a finding about changed words.
	Rewordings []Rewording `json:"rewordings,omitempty"`
	// Related has every sink that the finding stands for, where they are several. They have no excerpts.
	Related []Step `json:"related"`
	// Fingerprint rests on facts, so it survives moved lines, a renamed folder and a reworded message.
	Fingerprint string `json:"fingerprint"`
	// Identity has a hash for each flaw and tool that the finding stands for. A baseline compares them.
	Identity []string `json:"identity"`
	// LineHash is GitHub's primaryLocationLineHash for the location's first line.
	LineHash string `json:"-"`
}

// A Step is one place on a finding's trace, or one of its sinks.
type Step struct {
	Location Location `json:"location"`
	Message  string   `json:"message"`
}

// A Location is a range in a file. Lines and columns start at 1, columns count
// code points, and EndColumn is exclusive.
type Location struct {
	// Path is relative to the working directory, with "/". Standard input is
	// "-", and an archive's entry "pkg.tgz!/path".
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`

	// RepositoryPath is the file on disk, which for an entry is its archive,
	// relative to the root of the enclosing git checkout, or else to the
	// working directory. It is set for findings and their steps.
	RepositoryPath string `json:"-"`
	// Excerpt holds the first few lines of the range. It is set for findings and their steps.
	Excerpt []SourceLine `json:"-"`
}

// A SourceLine is one line of an excerpt, without its line ending, split around
// the part that lies in the range. A part that is too long is cut, with "…".
type SourceLine struct {
	Number                int
	Before, Marked, After string
}

// A Record holds what someone else needs to check or repeat an audit.
type Record struct {
	// Version is that of mcpaudit.
	Version string   `json:"version"`
	Targets []Target `json:"targets"`
	// Options are those that differ from their defaults, named as the command's flags.
	Options []Setting `json:"options"`
	// Policy holds the entries of the configuration files that were obeyed.
	Policy []Setting `json:"policy"`
	// Taught are the rows of those files, and UnknownLibraries the ones that most lack rows.
	Taught           []TaughtRow      `json:"taught"`
	UnknownLibraries []UnknownLibrary `json:"unknown_libraries"`
	// Model is nil unless an encoder read the descriptions.
	Model *Model `json:"model"`
	// FailOn is the threshold that they set for the exit code, or empty.
	FailOn Severity `json:"fail_on,omitempty"`
	// Baselines are the paths of those that were applied.
	Baselines []string `json:"-"`
	// Read lists the files that were audited.
	Read    []string `json:"read"`
	Skipped []Skip   `json:"skipped"`
	// Suppressed findings are not among the report's findings, and do not affect its verdict.
	Suppressed []Suppressed `json:"suppressed"`
	// Notes are sentences that every reader should see, such as that the
	// target's own ignores were found and not obeyed.
	Notes []string `json:"notes"`
	// Limits are sentences on what a static audit cannot show.
	Limits []string `json:"limits"`
}

// A Target is one file, folder or archive that was named, or an installed package that one led to.
type Target struct {
	Path string `json:"path"`
	// Digest is "sha256:" and hex digits. It covers the names and text of the
	// files that were read or can run, wherever the target lies.
	Digest string `json:"digest"`
}

// A Setting is one option or policy entry. A name may occur more than once.
type Setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A Skip is a file or folder that was left out on purpose.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// A Suppressed is a finding that the reviewer has set aside.
type Suppressed struct {
	Finding Finding `json:"finding"`
	// By is "config", "comment" or "baseline".
	By     string `json:"by"`
	Reason string `json:"reason"`
}
