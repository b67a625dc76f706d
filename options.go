package mcpaudit

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/decide"
	"github.com/mcpaudit/mcpaudit/internal/load"
	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/target"
)

// Options are the reviewer's choices. The zero value is the command's default.
type Options struct {
	// Source is the folder with the source of a definition, where it does not lie beside it.
	Source string
	// Sources are further ones. Where there are several, each joins the definitions that name its package or a path in it.
	Sources []string
	// Installed are folders with the packages that configs and manifests name: a
	// node_modules, a virtual environment, or a cache of npx or uv.
	Installed []string
	// ThisMachine adds the configs of the current user's MCP clients to the targets, and that user's caches to Installed.
	ThisMachine bool
	// Dependencies also sweeps the installed packages that the servers can load, for theft and implants.
	Dependencies bool
	// Advisories is a folder or a ZIP of OSV records, to hold each server's package against.
	Advisories string
	// Model is the folder of the encoder that is to read the descriptions too. It replaces a policy's.
	Model string
	// RequireSource makes a server whose source was not audited a high finding.
	RequireSource bool
	// IfPresent skips the targets that hold no server, and audits a source
	// file as part of its whole package. The report may then be empty.
	IfPresent bool
	// Together says that the servers will be connected to one agent, so the
	// cross-server rules apply. They always apply within one client config.
	Together bool

	// Allowlist, unless nil, denies every tool that it does not match. It
	// holds names or globs, each with an optional "server::".
	Allowlist []string
	// Strict says whether a tool off the allowlist is high or only medium.
	// Where it is nil the configuration decides, and by default it is high.
	Strict *bool

	// Config, Baseline and Lock are the paths of a policy, of an earlier JSON
	// report whose findings are known, and of an approved state.
	Config, Baseline, Lock string
	// Configs are the paths of further policies. The limits of each hold, and
	// none can set aside a breach of an earlier one's.
	Configs []string
	// Drop names the servers that [Lock] takes out of the lock.
	Drop []string
	// Note, unless nil, is the one that [Lock] gives each approval. Otherwise a renewed one keeps its own.
	Note *string
	// Expires is the same for an approval's last day, such as "2030-01-31", or [Never].
	Expires string
	// Today, unless empty, is the day by which approvals and ignores expire, in the place of the clock's in UTC.
	Today string
	// TrustTarget also obeys the targets' own .mcpaudit.yml, mcpaudit.lock and
	// ignore comments. Leave it off for code that is under review.
	TrustTarget bool

	// Example adds a bundled server with deliberate flaws to the targets.
	Example bool
	// Stdin is read for the target "-".
	Stdin io.Reader
	// Progress, unless nil, is told of each stage as it begins, in words for a person.
	Progress func(activity string)
}

// Never is the [Options].Expires of an approval that does not end.
const Never = "never"

// instructions are the reviewer's files, read.
type instructions struct {
	// policies always has a first layer, which the flags join.
	policies config.Stack
	baseline []decide.Known
	// modelFolder is "" without an encoder.
	modelFolder string
	// approved is zero without a lock.
	approved target.Lock
	now      time.Time
}

func (o Options) read() (given instructions, err error) {
	if given.now = time.Now(); o.Today != "" {
		if given.now, err = model.ParseDay(o.Today); err != nil {
			return given, fmt.Errorf("--today %w", err)
		}
	}
	if _, err := model.ParseDay(o.Expires); err != nil && o.Expires != "" && o.Expires != Never {
		return given, fmt.Errorf("--expires %w, or %q", err, Never)
	}
	for _, pattern := range o.Allowlist {
		if err := config.CheckGlob(pattern); err != nil {
			return given, fmt.Errorf("in the allowlist, %w", err)
		}
	}
	for i, path := range o.configs() {
		policy, err := readOption(path, config.Parse)
		if err != nil {
			return given, err
		}
		if policy.BaselineFile, err = readBaseline(policy, path); err != nil {
			return given, err
		}
		if policy.Model != "" {
			if given.modelFolder = policy.Model; !filepath.IsAbs(policy.Model) {
				given.modelFolder = filepath.Join(filepath.Dir(path), policy.Model)
			}
		}
		if i == 0 {
			policy.AddFlags(o.Allowlist, o.RequireSource)
		}
		given.policies = given.policies.Push(policy, ".")
	}
	given.modelFolder = cmp.Or(o.Model, given.modelFolder)
	if given.baseline, err = readOption(o.Baseline, decide.ParseBaseline); err != nil {
		return given, err
	}
	given.approved, err = readOption(o.Lock, func(file *model.File) (target.Lock, error) {
		approved, err := lock.Parse(file)
		return target.Lock{File: approved, Source: file, Dir: "."}, err
	})
	return given, err
}

// configs returns the paths of the policies in order, and "" where there is none.
func (o Options) configs() []string {
	if o.Config == "" && len(o.Configs) > 0 {
		return o.Configs
	}
	return append([]string{o.Config}, o.Configs...)
}

func (o Options) sources() []string {
	return slices.DeleteFunc(append([]string{o.Source}, o.Sources...), func(path string) bool { return path == "" })
}

func readOption[Content any](path string, parse func(*model.File) (Content, error)) (content Content, err error) {
	if path == "" {
		return content, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return content, err
	}
	text, err := document.Decode(string(data))
	if err != nil {
		return content, fmt.Errorf("%s: %w", load.Shown(path), err)
	}
	return parse(&model.File{Path: load.Shown(path), Data: text})
}

// describe lists the options that differ from their defaults.
func (o Options) describe() []Setting {
	settings := []Setting{}
	each := func(name string, paths []string) []Setting {
		return convert(paths, func(path string) Setting { return Setting{name, path} })
	}
	for _, path := range slices.Concat(each("source", o.sources()), each("installed", o.Installed), each("config", o.configs()), []Setting{{"advisories", o.Advisories}, {"baseline", o.Baseline}, {"lock", o.Lock}}) {
		if path.Value != "" {
			settings = append(settings, Setting{path.Name, load.Shown(path.Value)})
		}
	}
	for _, flag := range []struct {
		name string
		on   bool
	}{{"require-source", o.RequireSource}, {"if-present", o.IfPresent}, {"together", o.Together}, {"trust-target", o.TrustTarget}, {"this-machine", o.ThisMachine}, {"dependencies", o.Dependencies}} {
		if flag.on {
			settings = append(settings, Setting{flag.name, "true"})
		}
	}
	if o.Today != "" {
		settings = append(settings, Setting{"today", o.Today})
	}
	if o.Allowlist != nil {
		settings = append(settings, Setting{"allowlist", strings.Join(o.Allowlist, ",")})
	}
	if o.Strict != nil {
		settings = append(settings, Setting{"strict", strconv.FormatBool(*o.Strict)})
	}
	return settings
}

func (o Options) progress(activity string) {
	if o.Progress != nil {
		o.Progress(activity)
	}
}
